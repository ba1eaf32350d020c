"""The recordings that a study knows."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from labelling.cameras import Camera, cameras_by_key, list_cameras
from labelling.clock_checks import Check, Clock
from labelling.errors import Refusal
from labelling.footage.reel import Recording, Reel
from labelling.names import name_key
from labelling.spans import Spans, Times
from labelling.study import Edit, Row, Study, kept

_FIELDS = ("id", "path", "fingerprint", "start", "length", "fps", "own_length", "pixels", "overlay")


def camera_recordings(study: Study, camera: Camera) -> list[Recording]:
    query = f"SELECT {', '.join(_FIELDS)} FROM recordings WHERE camera = ? ORDER BY start"
    return _recordings(study, study.tuples(query, camera.id))


def load_reel(study: Study, camera: Camera) -> Reel:
    return Reel(camera_recordings(study, camera))


def all_recordings(study: Study) -> dict[int, list[Recording]]:
    """By camera id, in order of time. Any other id gives none."""
    return defaultdict(list, {camera.id: camera_recordings(study, camera) for camera in list_cameras(study)})


def recording_rows(study: Study, ids: Iterable[int]) -> list[Row]:
    """In order of time."""
    query = "SELECT * FROM recordings WHERE id IN (SELECT value FROM json_each(?)) ORDER BY start"
    return study.rows(query, json.dumps(list(ids)))


def recording_files(study: Study, camera: Camera) -> list[tuple[int, str]]:
    """The id and the file of each, without the cost of a `Recording`."""
    folder, rows = _folder(study), study.tuples("SELECT id, path FROM recordings WHERE camera = ?", camera.id)
    return [(number, _file(folder, path)) for number, path in rows]


def recording_numbers(study: Study, columns: Sequence[str], by: str) -> Iterator[tuple[int, list[Times]]]:
    """For each group of one camera's recordings, its camera's id and those columns, in no order.

    This spares the cost of a row for each file.
    """
    joined = ", ".join(f"group_concat(coalesce({column}, 0))" for column in columns)
    for camera, *texts in study.tuples(f"SELECT camera, {joined} FROM recordings GROUP BY {by}"):
        yield camera, [np.fromstring(text, np.int64, sep=",") for text in texts]


@kept(["cameras", "recordings"])
def recorded_time(study: Study) -> Mapping[int, Spans]:
    """By camera id."""
    return dict.fromkeys((camera.id for camera in list_cameras(study)), Spans()) | {
        camera: Spans.from_arrays(starts, starts + lengths)
        for camera, (starts, lengths) in recording_numbers(study, ["start", "length"], by="camera")
    }


class Reels(dict[str, Reel]):
    """By camera name, each read when it is first wanted. A name that the study lacks has no footage."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def __missing__(self, name: str) -> Reel:
        camera = cameras_by_key(self._study).get(name_key(name))
        return self.setdefault(name, load_reel(self._study, camera) if camera else Reel(()))


def stated_starts(study: Study, camera: Camera) -> dict[int, int]:
    """By recording id, the starts that a clock check has changed, as they were."""
    query = "SELECT id, stated_start FROM recordings WHERE camera = ? AND stated_start != start"
    return dict(study.tuples(query, camera.id))


def stored_path(study: Study, path: Path) -> str:
    """Footage beside or below the study gets a relative path, so that their folder can be moved whole."""
    return path.as_posix().removeprefix(_folder(study))


def _folder(study: Study) -> str:
    return study.path.as_posix().removesuffix(study.path.name)


def _file(folder: str, path: str) -> str:
    return path if path[0] == "/" or path[1:3] == ":/" else folder + path


def recording_from(study: Study, row: Row) -> Recording:
    return _recordings(study, [[row[name] for name in _FIELDS]])[0]


def _recordings(study: Study, rows: Iterable[Sequence[Any]]) -> list[Recording]:
    folder = _folder(study)
    return [
        Recording(
            number,
            _file(folder, path),
            fingerprint,
            start,
            length,
            fps,
            length / (own_length or length),
            pixels or 0,
            bool(overlay),
        )
        for number, path, fingerprint, start, length, fps, own_length, pixels, overlay in rows
    ]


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
