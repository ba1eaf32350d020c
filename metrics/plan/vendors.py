"""What vendors declare of their systems: when a new version went live, and what it was trained on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from labelling.cameras import cameras_by_key, find_camera, list_cameras
from labelling.clocks import has_clock
from labelling.errors import Refusal
from labelling.footage.catalogue import camera_recordings
from labelling.names import name_key
from labelling.spans import Spans
from labelling.study import Row, Study
from labelling.tables import Shape, Table
from labelling.tables.shapes import CAMERA, END, START
from metrics.systems import System, Version
lazy from labelling.footage.intake import probe_files

TRAINING_DATES = Shape("training dates", (replace(CAMERA, required=False), START, END))


def list_versions(study: Study, system: System) -> list[Version]:
    """In order, with no gap. A system that has declared none has one version, with no name."""
    rows = study.rows("SELECT name, since FROM versions WHERE system = ? ORDER BY since", system.id)
    if not rows or rows[0]["since"] is not None:
        rows.insert(0, {"name": "(first version)" if rows else "", "since": None})
    ends = [*(row["since"] for row in rows[1:]), None]
    return [Version(row["name"], row["since"], until) for row, until in zip(rows, ends, strict=True)]


def declare_version(study: Study, system: System, name: str, since: int | None) -> None:
    """With no `since`, it is the version that the pilot began with. The same name again moves its date."""
    if not name.strip():
        raise Refusal("Give the version a name or a number.")
    if since is not None and not has_clock(since):
        raise Refusal("A new version goes live at a date and time.")
    with study.edit("declare version", system=system.name, version=name.strip(), since=since) as edit:
        rows = study.rows("SELECT * FROM versions WHERE system = ?", system.id)
        edit.remove(
            "versions",
            (row["id"] for row in rows if row["since"] == since or name_key(row["name"]) == name_key(name)),
        )
        edit.put(
            "versions",
            {"id": edit.next_id("versions"), "system": system.id, "name": name.strip(), "since": since},
        )


def declare_training_dates(study: Study, system: System, table: Table) -> int:
    """A row with no camera speaks for all of them."""
    cameras = cameras_by_key(study)
    rows = [
        {
            "camera": (cameras.get(name_key(name)) or find_camera(study, name)).id if name else None,
            "start": start,
            "end": end,
        }
        for name, start, end in table.require_clean()[["camera", "start", "end"]].to_numpy().tolist()
    ]
    return _declare(study, system, rows)


def declare_training_files(study: Study, system: System, paths: Sequence[Path]) -> int:
    """The files are known by their content, so a copy under another name is still found."""
    probed = probe_files(paths)
    if unreadable := [cause for cause in probed.values() if isinstance(cause, str)]:
        raise Refusal("\n".join(unreadable))
    rows = [
        {"file": path.name, "fingerprint": video.fingerprint}
        for path, video in probed.items()
        if not isinstance(video, str)
    ]
    return _declare(study, system, rows)


def _declare(study: Study, system: System, rows: list[Row]) -> int:
    with study.edit("declare training", system=system.name) as edit:
        first = edit.next_id("training")
        edit.put(
            "training",
            *({"id": number, "system": system.id, **row} for number, row in enumerate(rows, first)),
        )
    return len(rows)


def trained_on(study: Study, system: System) -> dict[str, Spans]:
    """By camera name, the time that the vendor has declared as training data."""
    declared = study.rows("SELECT * FROM training WHERE system = ?", system.id)
    files = {row["fingerprint"] for row in declared if row["fingerprint"]}
    dates = [row for row in declared if not row["fingerprint"]]
    trained = {}
    for camera in list_cameras(study) if declared else ():
        by_date = [(row["start"], row["end"]) for row in dates if row["camera"] in (None, camera.id)]
        recordings = camera_recordings(study, camera) if files else []
        by_file = [(each.start, each.end) for each in recordings if each.fingerprint in files]
        trained[camera.name] = Spans(by_date + by_file)
    return trained


def overlap(trained: Mapping[str, Spans], tested: Mapping[str, Spans]) -> int:
    return sum((spans & tested[camera]).length for camera, spans in trained.items() if camera in tested)
