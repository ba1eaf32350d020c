"""Finding video files, and reading what each holds."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from labelling.clocks import DAY, MINUTE, SECOND, show_duration
from labelling.errors import Progress, Refusal, ignore_progress
from labelling.footage.layouts import closed_formats
from labelling.names import listed, natural_order
from labelling.video.index import load_index
from labelling.video.probe import VIDEO_SUFFIXES, Probe, probe

Probed = dict[Path, Probe | str]
"""For each file, what it holds, or why it cannot be read."""

LONGEST_FILE = 31 * DAY
_LEAP = 10 * MINUTE
_FEWEST_BYTES_A_SECOND = 20_000
"""A long file that is thinner than this is read in full, in case most of its length is empty."""


def probe_files(
    paths: Sequence[Path], fps: float | None = None, progress: Progress = ignore_progress
) -> Probed:
    closed = closed_formats()

    def read(path: Path) -> Probe:
        if advice := closed.get(path.suffix.lower()):
            raise Refusal(f"{path} {advice}")
        if (legible := str(path).encode(errors="replace").decode()) != str(path):
            raise Refusal(f"{legible} has characters in its path that cannot be stored. Rename it.")
        return _without_leap(path, probe(path, fps))

    return dict(read_each(video_files(paths), read, progress))


def read_each[Result](
    files: Sequence[Path], read: Callable[[Path], Result], progress: Progress
) -> Iterator[tuple[Path, Result | str]]:
    """Each file with what `read` gives, or why it cannot. Several are read at once, as drives are slow."""

    def attempt(path: Path) -> Result | str:
        try:
            return read(path)
        except Refusal as refusal:
            return str(refusal)
        except OSError as error:
            return f"{path} cannot be read: {error.strerror}."

    pool = ThreadPoolExecutor(max_workers=4)
    try:
        for done, pair in enumerate(zip(files, pool.map(attempt, files), strict=True), 1):
            yield pair
            progress(done, len(files))
    finally:
        pool.shutdown(cancel_futures=True)


def video_files(paths: Sequence[Path]) -> list[Path]:
    """The files that are named, and the videos in or below the folders, in natural order."""
    suffixes, files = VIDEO_SUFFIXES | closed_formats().keys(), set[Path]()
    for path in paths:
        if path.is_dir():
            found = (each for each in path.resolve().rglob("[!.]*") if each.suffix.lower() in suffixes)
            files.update(filter(Path.is_file, found))
        elif path.is_file():
            files.add(path.parent.resolve() / path.name)
        else:
            raise Refusal(f"{path} does not exist.")
    if not files:
        raise Refusal(f"There are no video files in {listed(map(str, paths))}.")
    # Without its suffix a file comes before its copy, `gate (1)`, and is the one that is kept.
    return sorted(files, key=lambda path: (natural_order(str(path).removesuffix(path.suffix)), path.suffix))


def _without_leap(path: Path, video: Probe) -> Probe:
    """One wild timestamp at the end can make a minute's file a day long. It ends where its pictures do."""
    thin = video.length > _LEAP and path.stat().st_size * SECOND < _FEWEST_BYTES_A_SECOND * video.length
    if thin and not video.raw:
        index = load_index(path, None)
        holds = np.diff(index.times)
        leap = int(holds.argmax())
        usual = int(np.sort(holds)[(len(holds) - 1) // 2])
        if holds[leap] > max(_LEAP, 100 * usual) and len(holds) - leap <= max(3, len(holds) // 100):
            video = replace(video, length=int(index.times[leap]) + (0 if index.damaged[leap] else usual))
    if video.length > LONGEST_FILE:
        raise Refusal(f"{path} claims to last {show_duration(video.length)}, so its timestamps are damaged.")
    return video
