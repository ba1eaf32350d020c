"""What the scan has left in the cache. A recording is scanned in pieces, each of which stands alone."""

import os
import threading
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from labelling.clocks import MINUTE, SECOND
from labelling.folders import cache_folder
from labelling.footage.reel import Recording
from labelling.spans import Spans, Times

PIECE = 2 * MINUTE
PREVIEW_GAP = SECOND // 2
PREVIEW_SIZE = 640
"""The longer side, in pixels. Smaller footage keeps its size."""
FLAGS = ("damaged", "black", "frozen")

_VERSION = 2


@dataclass(frozen=True)
class Preview:
    """One scanned piece, from `start` to `end`. All its times are the recording's media times.

    Its pictures run from the frame on screen at `start` to the one at `end`, so neighbouring pieces share
    a picture. They are at most `PREVIEW_GAP` apart, or else consecutive frames, except across `damaged`.
    """

    path: Path
    """An H.264 MP4, upright and in square pixels, with no B-frames. There is none if `times` is empty."""
    start: int
    end: int
    times: Times
    """When each picture's source frame starts, which is also the picture's timestamp in the file."""
    ends: Times
    """When each picture's source frame ends."""
    damaged: Spans
    """Time with no picture. The sound frames on both sides of it are among the pictures."""
    black: Spans
    frozen: Spans
    activity: NDArray[np.float32]
    """For each second from `start`, the largest share of the picture that changed at once."""


def preview_at(recording: Recording, media_time: int) -> Preview | None:
    """The finished piece that covers that time. It reads a small file, so keep what it returns."""
    number = media_time // PIECE
    path = piece_path(recording, number)
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file) as saved,
    ):
        video, times = path.with_suffix(".mp4"), saved["times"]
        if len(times):
            os.utime(video)  # Marks it as lately used, and fails if it has been deleted.
        damaged, black, frozen = (Spans.from_arrays(*saved[name]) for name in FLAGS)
        start, end = piece_span(recording, number)
        return Preview(video, start, end, times, saved["ends"], damaged, black, frozen, saved["activity"])
    return None


def claim(recording: Recording, number: int) -> int:
    """A finished piece's size in bytes, or else 0. It now counts as lately used."""
    with suppress(OSError):
        if preview := preview_at(recording, number * PIECE):
            video = preview.path.stat().st_size if len(preview.times) else 0
            return video + piece_path(recording, number).stat().st_size
    return 0


def piece_numbers(start: int, end: int) -> range:
    """The pieces that hold that media time."""
    return range(start // PIECE, (end - 1) // PIECE + 1)


def piece_span(recording: Recording, number: int) -> tuple[int, int]:
    return number * PIECE, min((number + 1) * PIECE, recording.length)


def piece_path(recording: Recording, number: int) -> Path:
    """The piece's table. Its video lies beside it."""
    return scan_folder(recording) / f"{number}.npz"


def scan_folder(recording: Recording) -> Path:
    """Named for the file's content, so it is the same in every study and on every computer."""
    if (carried := recording.path.with_suffix(".previews")).is_dir():  # As in a pack.
        return carried
    name = f"{recording.fingerprint}-{recording.fps}-{recording.stretch}-{_VERSION}"
    return cache_folder() / "scans" / name


def store(recording: Recording, files: Mapping[str, bytes]) -> None:
    """Put scanned files in the cache, each whole or not at all, and every video before its table.

    To move a scan between computers, read the files of `scan_folder` on one and store them on the other.
    """
    folder = scan_folder(recording)
    folder.mkdir(parents=True, exist_ok=True)
    for name in sorted(files):
        draft = folder / f"{os.getpid()}-{threading.get_ident()}.draft"
        draft.write_bytes(files[name])
        draft.replace(folder / Path(name).name)
