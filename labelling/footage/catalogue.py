"""The recordings that a study knows."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from labelling.cameras import Camera, cameras_by_key
from labelling.clock_checks import Check, Clock
from labelling.errors import Refusal
from labelling.footage.reel import Recording, Reel
from labelling.names import name_key
from labelling.spans import Spans
from labelling.study import Edit, Row, Study


def camera_recordings(study: Study, camera: Camera) -> list[Recording]:
    rows = study.rows("SELECT * FROM recordings WHERE camera = ? ORDER BY start", camera.id)
    return [recording_from(study, row) for row in rows]


def load_reel(study: Study, camera: Camera) -> Reel:
    return Reel(camera_recordings(study, camera))


def all_recordings(study: Study) -> dict[int, list[Recording]]:
    """By camera id, in order of time."""
    recordings = defaultdict(list)
    for row in study.rows("SELECT * FROM recordings ORDER BY start"):
        recordings[row["camera"]].append(recording_from(study, row))
    return recordings


def recorded_time(study: Study) -> dict[int, Spans]:
    """By camera id, without the cost of a `Recording` for each file. Any other id gives no time."""
    recorded: dict[int, Spans] = defaultdict(Spans)
    query = (
        "SELECT camera, group_concat(start) AS starts, "
        "group_concat(length) AS lengths FROM recordings GROUP BY 1"
    )
    for row in study.rows(query):
        starts, lengths = (np.fromstring(row[name], np.int64, sep=",") for name in ("starts", "lengths"))
        recorded[row["camera"]] = Spans.from_arrays(starts, starts + lengths)
    return recorded


class Reels(dict[str, Reel]):
    """By camera name, each read when it is first wanted. A name that the study lacks has no footage."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def __missing__(self, name: str) -> Reel:
        camera = cameras_by_key(self._study).get(name_key(name))
        return self.setdefault(name, load_reel(self._study, camera) if camera else Reel(()))


def stated_starts(study: Study) -> dict[int, int]:
    """By recording id, the starts that a clock check has changed, as they were."""
    rows = study.rows("SELECT id, stated_start FROM recordings WHERE stated_start != start")
    return {row["id"]: row["stated_start"] for row in rows}


def stored_path(study: Study, path: Path) -> str:
    """Footage beside or below the study gets a relative path, so that their folder can be moved whole."""
    folder = study.path.as_posix().removesuffix(study.path.name)
    return path.as_posix().removeprefix(folder)


@cache
def _folder_of(path: Path) -> str:
    return str(path.parent)


def recording_from(study: Study, row: Row) -> Recording:
    path = os.path.join(_folder_of(study.path), row["path"])  # noqa: PTH118
    timing = row["start"], row["length"], row["fps"], row["length"] / (row["own_length"] or row["length"])
    return Recording(row["id"], path, row["fingerprint"], *timing, row["pixels"] or 0, bool(row["overlay"]))


def remove_recordings(study: Study, camera: Camera, recordings: Sequence[Recording]) -> None:
    """Forget files that were added by mistake, and the camera too if that leaves it with nothing."""
    with study.edit("remove footage", camera=camera.name) as edit:
        in_use = study.rows(
            """SELECT start_recording AS id FROM labels UNION SELECT end_recording FROM labels
            UNION SELECT recording FROM reviewed UNION SELECT recording FROM unviewable
            UNION SELECT recording FROM counts"""
        )
        used = {row["id"] for row in in_use}
        for recording in recordings:
            if recording.id in used:
                raise Refusal(
                    f"{recording.path.name} has labels or signed-off time, so it stays in the study."
                )
        edit.remove("recordings", (recording.id for recording in recordings))
        forget_if_empty(study, edit, camera)


def forget_if_empty(study: Study, edit: Edit, camera: Camera) -> None:
    """Remove the free reviews that have no footage left, and the camera if it then has nothing."""
    recorded = load_reel(study, camera).recorded
    tasks = study.rows("SELECT * FROM tasks WHERE camera = ?", camera.id)
    emptied = [
        task["id"]
        for task in tasks
        if task["kind"] == "free" and not recorded.crop(task["start"], task["end"])
    ]
    edit.remove("tasks", emptied)
    labelled = study.rows("SELECT id FROM labels WHERE camera = ? LIMIT 1", camera.id)
    if not recorded and not labelled and len(emptied) == len(tasks):
        edit.remove("cameras", [camera.id])


def camera_clocks(study: Study) -> dict[int, Clock]:
    """By camera id, the clocks that have been checked."""
    checks = defaultdict(list)
    for row in study.rows("SELECT * FROM camera_clock_checks"):
        checks[row["camera"]].append(Check.from_row(row))
    return {camera: Clock(each) for camera, each in checks.items()}
