"""Putting right footage that is already in a study: its start, zone, camera, length and clock."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from labelling.cameras import Camera, check_clock, ensure_cameras
from labelling.clock_checks import Check, Clock
from labelling.clocks import SECOND, find_zone, has_clock, to_datetime
from labelling.errors import Refusal
from labelling.footage.catalogue import camera_clocks, camera_recordings, forget_if_empty, recording_rows
from labelling.footage.revision import revise
from labelling.footage.starts import readings
from labelling.names import name_key
from labelling.study import Edit, Row, Study
lazy from labelling.tables import parse_time

_MOST_STRETCH = 1000


@dataclass(frozen=True)
class Correction:
    start: str | None = None
    """Of the earliest file. The others keep their distance from it."""
    zone: str | None = None
    """In which `start` is meant, or without one, in which the files' names should have been read."""
    camera: str | None = None


def correct(study: Study, camera: Camera, recordings: Collection[int], correction: Correction) -> None:
    if correction == Correction():
        raise Refusal("Give a start, a zone or another camera.")
    with study.edit("correct footage", camera=camera.name, files=len(recordings)) as edit:
        rows = _rows(study, recordings)
        changes = _new_starts(study, rows, correction)
        clocked = has_clock(changes[rows[0]["id"]]["stated_start"])
        home = _home(study, edit, camera, correction.camera or camera.name, clocked, len(rows))
        revise(study, edit, {camera.id}, {key: row | {"camera": home.id} for key, row in changes.items()})
        forget_if_empty(study, edit, camera)


def _rows(study: Study, recordings: Collection[int]) -> list[Row]:
    rows = recording_rows(study, recordings)
    if not rows:
        raise Refusal("No recording is chosen.")
    return rows


def _new_starts(study: Study, rows: Sequence[Row], correction: Correction) -> dict[int, Row]:
    if correction.start:
        zone = find_zone(correction.zone or study.zone.key).key
        shift = parse_time(correction.start, zone) - min(row["stated_start"] for row in rows)
        return {row["id"]: {"stated_start": row["stated_start"] + shift, "zone": zone} for row in rows}
    changes = {row["id"]: {"stated_start": row["stated_start"]} for row in rows}
    if correction.zone:
        local = [row for row in rows if row["zone"] and has_clock(row["stated_start"])]
        if not local:
            raise Refusal("These files' starts were not read from local times. Give a start instead.")
        changes |= {row["id"]: _in_zone(row, correction.zone) for row in local}
    return changes


def _in_zone(row: Row, name: str) -> Row:
    zone, shown = find_zone(name), to_datetime(row["stated_start"], ZoneInfo(row["zone"]))
    starts = readings(shown.replace(tzinfo=None), zone)
    # Where both zones repeat the hour on one night, the pass is known already.
    if len(starts) == len(readings(shown.replace(tzinfo=None), ZoneInfo(row["zone"]))) == 2:
        starts = [starts[shown.fold]]
    if len(starts) != 1:
        raise Refusal(
            f"{row['path']} is named for a time that {'happened twice' if starts else 'never happened'} in "
            f"{zone.key}. Correct the other files first, and give this one a start with its offset."
        )
    return {"stated_start": starts[0], "zone": zone.key}


def _home(study: Study, edit: Edit, camera: Camera, name: str, clocked: bool, files: int) -> Camera:
    """The camera that the files will belong to. A clip that is given a start gains a clock."""
    whole, same = files == len(camera_recordings(study, camera)), name_key(name) == name_key(camera.name)
    if whole and (not same or clocked != camera.has_clock) and _has_work_off_footage(study, camera):
        raise Refusal(
            f"Camera '{camera.name}' has imported labels or reviewed time beyond its footage, which "
            "could not follow. Add the files again in a new study, or rename the camera."
        )
    if whole and same and clocked and not camera.has_clock:
        edit.change("cameras", camera.id, has_clock=True)
    return ensure_cameras(study, edit, [(name, clocked)])[name_key(name)]


def _has_work_off_footage(study: Study, camera: Camera) -> bool:
    return bool(
        study.rows(
            """SELECT 1 FROM labels WHERE camera = ?1 AND start_recording IS NULL UNION ALL
            SELECT 1 FROM reviewed s JOIN reviews v ON v.id = s.review JOIN tasks t ON t.id = v.task
            WHERE t.camera = ?1 AND s.recording IS NULL LIMIT 1""",
            camera.id,
        )
    )


def stretch(study: Study, factors: Mapping[int, float]) -> None:
    """Make recordings, by id, last so many times their own length. 1 keeps it, and ends the doubt."""
    if not all(1 / _MOST_STRETCH <= factor <= _MOST_STRETCH for factor in factors.values()):
        raise Refusal(f"Footage can be stretched by {1 / _MOST_STRETCH:g} to {_MOST_STRETCH:,} times.")
    with study.edit("stretch footage", files=len(factors)) as edit:
        rows = _rows(study, factors)
        changes = {
            row["id"]: {
                "length": max(round(row["own_length"] * factors[row["id"]]), 1),
                "length_settled": True,
            }
            for row in rows
        }
        revise(study, edit, {row["camera"] for row in rows}, changes)


def declare_overlay(study: Study, recordings: Collection[int], overlay: bool) -> None:
    with study.edit("describe footage", files=len(recordings), overlay=overlay) as edit:
        edit.put("recordings", *(row | {"overlay": overlay} for row in _rows(study, recordings)))


def check_camera_clocks(study: Study, cameras: Sequence[Camera], check: Check) -> None:
    """Several cameras share a clock where one recorder names all their files."""
    if not cameras:
        raise Refusal("The study has no camera with a wall clock.")
    names = [camera.name for camera in cameras]
    with study.edit("check clock", cameras=names, ahead=check.ahead / SECOND, reset=check.reset) as edit:
        clocks = camera_clocks(study)
        for camera in cameras:
            check_clock(camera, True)
            Clock([*(clocks[camera.id].checks if camera.id in clocks else ()), check]).validate(study.zone)
            row = check.to_row(edit.next_id("camera_clock_checks")) | {"camera": camera.id}
            edit.put("camera_clock_checks", row)
        revise(study, edit, {camera.id for camera in cameras}, {})


def withdraw_camera_check(study: Study, camera: Camera, check: Check) -> None:
    with study.edit("check clock", cameras=[camera.name], withdrawn=check.id) as edit:
        edit.remove("camera_clock_checks", [check.id])
        camera_clocks(study).get(camera.id, Clock(())).validate(study.zone)
        revise(study, edit, {camera.id}, {})
