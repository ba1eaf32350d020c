"""Footage that is not where it was: on a drive that is unplugged, or moved."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from labelling.cameras import list_cameras
from labelling.errors import Progress, ignore_progress
from labelling.footage.catalogue import camera_recordings, recording_files, stored_path
from labelling.names import counted
from labelling.study import Row, Study
lazy from labelling.footage.finding import read_each, video_files
lazy from labelling.video.container import fingerprint


def offline_in(study: Study) -> set[int]:
    """The ids of the recordings whose file is not there."""
    # Listing folders is far quicker than asking for each file.
    names_in = cache(_names_in)
    missing = set()
    for camera in list_cameras(study):
        for number, file in recording_files(study, camera):
            folder, _, name = file.rpartition("/")
            present = names_in(folder)
            # A disk may spell a name in another case than the study does.
            if name not in present and not (present and Path(file).exists()):
                missing.add(number)
    return missing


def _names_in(folder: str) -> set[str]:
    with suppress(OSError), os.scandir(f"{folder}/") as entries:
        return {entry.name for entry in entries}
    return set()


def relink(study: Study, paths: Sequence[Path], progress: Progress = ignore_progress) -> str:
    """Look for the offline recordings, by their content. Gives the outcome in words."""
    if not (lost := offline_in(study)):
        return "No footage is offline."
    unlinked = {path.as_posix(): path for path in video_files(paths)}
    names, wanted = set(), Counter[str]()
    # One camera at a time, as freeing a million recordings at once would hold up a window.
    for camera in list_cameras(study):
        for each in camera_recordings(study, camera):
            if each.id in lost:
                names.add(_name(each.file))
                wanted[each.fingerprint] += 1
            else:
                unlinked.pop(str(each.file), None)
    copies: dict[str, list[Path]] = defaultdict(list)
    # Files are seldom renamed, so those with a known name are read first, and the rest only if need be.
    for known in (True, False):
        batch = [path for path in unlinked.values() if (path.name in names) == known]
        for path, content in read_each(batch if len(copies) < len(wanted) else [], fingerprint, progress):
            if content in wanted:
                copies[content].append(path)
    if found := sum(wanted[content] for content in copies):
        with study.edit("relink footage", files=found) as edit:
            for camera in list_cameras(study):
                rows = study.rows("SELECT * FROM recordings WHERE camera = ?", camera.id)
                moved = (row for row in rows if row["id"] in lost and row["fingerprint"] in copies)
                edit.put("recordings", *(_linked(study, row, copies[row["fingerprint"]]) for row in moved))
    rest = f" {len(lost) - found:,} still offline." if found < len(lost) else ""
    return f"Found {counted(found, 'file')} again.{rest}"


def _linked(study: Study, recording: Row, copies: list[Path]) -> Row:
    name = _name(recording["path"])
    return recording | {
        "path": stored_path(study, next((each for each in copies if each.name == name), copies[0]))
    }


def _name(file: str | Path) -> str:
    return os.path.basename(file)  # noqa: PTH119
