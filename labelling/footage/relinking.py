"""Footage that is not where it was: on a drive that is unplugged, or moved."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from labelling.errors import Progress, ignore_progress
from labelling.footage.catalogue import all_recordings, stored_path
from labelling.footage.reel import Recording
from labelling.names import counted
from labelling.study import Study


def offline(recordings: Iterable[Recording]) -> set[int]:
    """The ids of those whose file is not there. Listing folders is far quicker than asking for each file."""
    by_folder = defaultdict(list)
    for recording in recordings:
        folder, name = os.path.split(recording.file)
        by_folder[folder].append((name, recording))
    missing: set[int] = set()
    for folder, files in by_folder.items():
        present: set[str] = set()
        with suppress(OSError), os.scandir(folder) as entries:
            present = {entry.name for entry in entries}
        # A disk may spell a name in another case than the study does.
        missing.update(
            each.id for name, each in files if name not in present and not (present and each.path.exists())
        )
    return missing


def relink(study: Study, paths: Sequence[Path], progress: Progress = ignore_progress) -> str:
    """Look for the offline recordings, by their content. Gives the outcome in words."""
    from labelling.footage.finding import read_each, video_files
    from labelling.video.container import fingerprint

    recordings = [each for of_camera in all_recordings(study).values() for each in of_camera]
    lost, wanted = offline(recordings), defaultdict(list)
    for recording in recordings:
        if recording.id in lost:
            wanted[recording.fingerprint].append(recording)
    linked = {each.path for each in recordings if each.id not in lost}
    names = {each.path.name for each in recordings if each.id in lost}
    # Files are seldom renamed, so those with a known name are read first, and the rest only if need be.
    files = [path for path in video_files(paths) if path not in linked] if lost else []
    found: dict[int, Path] = {}
    for batch in ([f for f in files if f.name in names], [f for f in files if f.name not in names]):
        for path, content in read_each(batch if len(found) < len(lost) else [], fingerprint, progress):
            for recording in wanted.get(content, ()):
                if recording.id not in found or recording.path.name == path.name:
                    found[recording.id] = path
    if found:
        with study.edit("relink footage", files=len(found)) as edit:
            rows = (row for row in study.rows("SELECT * FROM recordings") if row["id"] in found)
            edit.put("recordings", *(row | {"path": stored_path(study, found[row["id"]])} for row in rows))
    if not lost:
        return "No footage is offline."
    rest = f" {len(lost) - len(found):,} still offline." if len(found) < len(lost) else ""
    return f"Found {counted(len(found), 'file')} again.{rest}"
