"""Who has been shown alerts for which camera and time, and so whose later labelling of it is not blind."""

import json
from collections import defaultdict
from collections.abc import Mapping

from labelling.cameras import cameras_by_key
from labelling.clocks import MINUTE, now
from labelling.names import name_key
from labelling.reviews.reading import Reading
from labelling.spans import Spans
from labelling.study import Row, Study
from metrics.plan.state import plan_state

ANY_CAMERA = ""
"""For alerts of a camera that the study lacks so far. Its footage may be added later."""

_SAME_FRAMES = ("stretch footage", "correct footage")
"""These rewrite records to keep them on their frames, which is no new judgement."""
_ONE_LOOK = 10 * MINUTE
"""A page that is drawn again within this time, showing nothing new, is still the same look."""

_Looks = dict[tuple[str, int], list[tuple[int, Spans]]]
"""For each person and camera, the log entry of each look and the time that it first showed them."""


def _looks(study: Study) -> _Looks:
    looks = defaultdict(list)
    for row in study.rows(
        """SELECT l.person, l.added, l.spans, coalesce(l.camera, c.id) AS camera FROM looks_history l
        LEFT JOIN cameras c ON l.camera IS NULL ORDER BY l.added"""
    ):
        looks[name_key(row["person"]), row["camera"]].append((row["added"], Spans(json.loads(row["spans"]))))
    return looks


def record_look(study: Study, what: str, system: str | None, shown: Mapping[str, Spans]) -> None:
    """Log that this person is being shown a system's alerts in that time. To import them is no look."""
    cameras, state, looks = cameras_by_key(study), plan_state(study), _looks(study)
    test = state.test_time() if state else {}
    in_test = system is not None and any(spans & test[name] for name, spans in shown.items() if name in test)
    rows = []
    for name, spans in shown.items():
        camera = cameras.get(name_key(name))
        for _, seen in looks[name_key(study.person), camera.id] if camera else ():
            spans -= seen
        if spans and (camera or name == ANY_CAMERA):
            rows.append(
                {"person": study.person, "camera": camera and camera.id, "spans": json.dumps(list(spans))}
            )
    detail = {"what": what, "system": system, "test": in_test}
    recent = "SELECT id FROM log WHERE id > ? AND at > ? AND person = ? AND action = 'look' AND detail = ?"
    repeated = study.rows(
        recent, study.last_entry() - 50, now() - _ONE_LOOK, study.person, json.dumps(detail)
    )
    if rows or not repeated:
        with study.edit("look", what=what, system=system, test=in_test) as edit:
            numbered = enumerate(rows, edit.next_id("looks"))
            edit.put("looks", *({"id": number, **row} for number, row in numbered))


def seen_before(study: Study, entry: int) -> dict[int, Spans]:
    """By camera id, the time whose alerts anyone had been shown before that log entry."""
    seen: dict[int, Spans] = defaultdict(Spans)
    for (_, camera), looks in _looks(study).items():
        for looked, spans in looks:
            if looked < entry:
                seen[camera] |= spans
    return seen


def blind_reading(study: Study) -> Reading | None:
    """The labels and reviewed time as they stand without any edit that was not blind. None if all were.

    An edit is not blind if its maker had been shown the alerts there, or if the picture has them burned in.
    """
    looks = _looks(study)
    lookers = {person for person, _ in looks}
    spellings = (row["person"] for row in study.rows("SELECT DISTINCT person FROM log"))
    people = json.dumps([person for person in spellings if name_key(person) in lookers])

    def knowing(person: str | None, entry: int, row: Row) -> bool:
        theirs = looks.get((name_key(person or ""), row["camera"]), ())
        return any(looked < entry and seen.crop(row["since"], row["until"] + 1) for looked, seen in theirs)

    versions: dict[str, dict[int, bool]] = {}
    for table, query in _VERSIONS.items():
        # For each record: its last blind version, or None if it was removed blind; and its last of all.
        standing: dict[str, int | None] = {}
        latest: dict[str, int] = {}
        rows = study.rows(query, people)
        added = {(row["id"], row["added"]) for row in rows}
        for row in rows:
            if row["action"] in _SAME_FRAMES:
                blind = standing.get(row["id"]) == latest.get(row["id"])
            else:
                blind = not knowing(row["adder"], row["added"], row)
            latest[row["id"]] = row["version"]
            if blind and not row["overlay"]:
                standing[row["id"]] = row["version"]
            removed = row["superseded"] and (row["id"], row["superseded"]) not in added
            if removed and not knowing(row["remover"], row["superseded"], row):
                standing[row["id"]] = None
        # A reading lists only the versions whose standing differs from the study's own.
        stands = set(standing.values())
        versions[table] = {
            row["version"]: row["version"] in stands
            for row in rows
            if (row["version"] in stands) == bool(row["superseded"])
        }
    return Reading(versions) if any(versions.values()) else None


def _versions(table: str, joins: str, camera: str, recording: str, until: str) -> str:
    """Every version of each record that was touched by someone who has looked, or is on burned-in boxes."""
    return f"""
        WITH theirs AS (SELECT id FROM log WHERE person IN (SELECT value FROM json_each(?)))
        SELECT h.rowid AS version, h.id, h.added, h.superseded, {camera} AS camera, r.overlay,
            h.start + coalesce(r.start, 0) AS since, {until} AS until,
            a.action, a.person AS adder, s.person AS remover
        FROM {table}_history h {joins} LEFT JOIN recordings r ON r.id = {recording}
        JOIN log a ON a.id = h.added LEFT JOIN log s ON s.id = h.superseded
        WHERE r.overlay OR h.id IN (
            SELECT id FROM {table}_history WHERE added IN theirs OR superseded IN theirs
        ) ORDER BY h.rowid"""


_VERSIONS = {
    "labels": _versions(
        "labels",
        "LEFT JOIN recordings e ON e.id = h.end_recording",
        "h.camera",
        "h.start_recording",
        "coalesce(h.end + coalesce(e.start, 0), h.start + coalesce(r.start, 0))",
    ),
    "reviewed": _versions(
        "reviewed",
        "JOIN reviews v ON v.id = h.review JOIN tasks t ON t.id = v.task",
        "t.camera",
        "h.recording",
        "h.end - 1 + coalesce(r.start, 0)",
    ),
    "adjudications": _versions("adjudications", "", "h.camera", "NULL", "h.end"),
}
