"""The changes that a study can tell by itself: versions, thresholds, the standard and the cameras."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from labelling.names import listed, name_key
from labelling.standard import Standard
from labelling.study import Row, Study
from metrics.plan.vendors import list_versions
from metrics.systems import list_systems
from metrics.trend.comparing import keys, same_standard
from metrics.trend.model import Record
from metrics.trend.notes import Change
from metrics.trend.records import wordings

_REDEFINED = "the definition changed"


def found_changes(study: Study, records: Sequence[Record]) -> list[Change]:
    """For one system's records of one type, in order."""
    name = records[-1].system
    system = next((each for each in list_systems(study) if name_key(each.name) == name_key(name)), None)
    versions = {
        each.name: Change(each.since, "model", name, f"version {each.name}")
        for each in (list_versions(study, system) if system else ())
        if each.since is not None
    }
    changes = list(versions.values())
    for source in dict.fromkeys(each.source for each in records):
        for before, after in pairwise(each for each in records if each.source == source):
            changes += [
                each
                for each in _between(before, after)
                if each.kind != "model" or after.version not in versions
            ]
    changes += _since(study, records[-1], system.id if system else None)
    return changes


def _between(before: Record, after: Record) -> Iterator[Change]:
    """The day is not known, so they are put where the later footage starts."""
    change = partial(Change, after.span[0], dated=False)
    was, now = keys(before.cameras), keys(after.cameras)
    if before.version and after.version and before.version != after.version:
        yield change("model", after.system, f"version {after.version}")
    if before.threshold != after.threshold:
        yield change("threshold", after.system, _moved(before.threshold, after.threshold))
    if not same_standard(before, after):
        yield change("standard", "", _REDEFINED)
    if added := [each for each in after.cameras if name_key(each) not in was]:
        yield change("camera", "", f"added {listed(added, 3)}")
    if gone := [each for each in before.cameras if name_key(each) not in now]:
        yield change("camera", "", f"left out {listed(gone, 3)}")


def _since(study: Study, latest: Record, system: int | None) -> Iterator[Change]:
    """What has been changed in the study since this was issued, and still differs from it."""

    def edited(kind: str, condition: str, *values: object) -> list[Row]:
        return study.rows(
            f"""SELECT h.*, log.at FROM {kind}_history h JOIN log ON log.id = h.added
            WHERE log.at > ? AND h.superseded IS NULL AND {condition} ORDER BY h.added""",
            latest.issued,
            *values,
        )

    for row in edited("systems", "h.id = ? AND log.action = 'set live threshold'", system):
        if row["threshold"] != latest.threshold:
            yield Change(row["at"], "threshold", latest.system, _moved(latest.threshold, row["threshold"]))
    for row in edited("standards", "true")[-1:]:
        standard = Standard.model_validate_json(row["body"])
        if standard.find(latest.type) and latest.standard not in wordings(study, latest.type):
            yield Change(row["at"], "standard", "", _REDEFINED)
    older = "SELECT c.id FROM cameras_history c JOIN log l ON l.id = c.added WHERE l.at <= ?1"
    covered = keys(latest.cameras)
    rows = edited("cameras", f"h.has_clock AND h.id NOT IN ({older})")
    if new := [row for row in rows if name_key(row["name"]) not in covered]:
        yield Change(new[0]["at"], "camera", "", f"added {listed((row['name'] for row in new), 3)}")


def show_threshold(threshold: float | None) -> str:
    return "none" if threshold is None else f"{threshold:g}"


def _moved(before: float | None, after: float | None) -> str:
    return f"from {show_threshold(before)} to {show_threshold(after)}"
