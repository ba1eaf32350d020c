"""A study's labels as other tools want them: by media file, and timed from its start."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from labelling.cameras import list_cameras
from labelling.footage.catalogue import Reels
from labelling.footage.reel import Recording
from labelling.reviews.reference import ATTRIBUTE
from labelling.study import Study


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    start: int
    end: int
    details: Mapping[str, str]


@dataclass(frozen=True)
class FileLabels:
    camera: str
    name: str
    """Different for each file."""
    media: str | None
    """None for a camera's labels that have a date and no footage. They keep their times."""
    length: int | None
    events: list[Event] = field(default_factory=list)


def by_file(study: Study, events: pd.DataFrame, reviewed: pd.DataFrame) -> list[FileLabels]:
    """Each file that was reviewed or labelled. An event goes with the file in which it starts."""
    cameras = {camera.name: camera for camera in list_cameras(study)}
    reels = Reels(study)
    files: dict[tuple[str, int | None], FileLabels] = {}

    def file_of(camera: str, recording: Recording | None) -> FileLabels:
        key = camera, recording.id if recording else None
        if key not in files:
            media = None if cameras[camera].has_clock else f"{camera}.mp4"
            name = f"{len(files) + 1} {recording.path.stem if recording else camera}"
            path = recording.path.absolute().as_posix() if recording else media
            length = _file_time(recording, recording.end) if recording else None
            files[key] = FileLabels(camera, name, path, length)
        return files[key]

    for camera, start, end in reviewed[["camera", "start", "end"]].itertuples(index=False):
        for piece in reels[camera].cut(start, end):
            file_of(camera, piece.recording)
        if not reels[camera].pieces:
            file_of(camera, None)
    described = [name for name in events if name not in ("camera", "type", "start", "end", "certain")]
    for row in events.to_dict("records"):
        recording = reels[row["camera"]].at(row["start"])
        details = {str(name).removeprefix(ATTRIBUTE): row[name] for name in described if row[name]}
        file_of(row["camera"], recording).events.append(
            Event(
                row["type"],
                _file_time(recording, row["start"]),
                _file_time(recording, row["end"]),
                details if row["certain"] else details | {"certain": "no"},
            )
        )
    return list(files.values())


def _file_time(recording: Recording | None, time: int) -> int:
    return round((time - recording.start) / recording.stretch) if recording else time
