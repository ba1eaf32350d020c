"""The scan's previews as a source of pictures. Each is a small copy of one frame of the recording."""

from collections.abc import Iterator, Set
from pathlib import Path
from time import monotonic

import av
from av.video.reformatter import VideoReformatter

from labelling.errors import Refusal
from labelling.footage.reel import Recording
from labelling.scan.previews import PIECE, preview_at
from labelling.spans import Times
from labelling.video.container import open_video
from labelling.video.picture import Box, Picture

_LOOK_AGAIN = 2
"""Seconds until a missing piece is looked for again: the scan may be at work on it."""
_NEAR = 4
"""So few pictures ahead, decoding on is quicker than seeking."""


class PreviewClip:
    """One scanned piece. Its pictures are numbered from 0, and `times` has each one's media time."""

    def __init__(self, path: Path, times: Times) -> None:
        self.path, self.times = path, times
        self.broken = False

    def lacks(self, number: int) -> bool:
        return self.broken

    def fail(self, refusal: Refusal) -> None:
        """The cache may be deleted at any time. The footage itself is then decoded."""
        self.broken = True


class Previews:
    """A recording's scanned pieces, looked up as they are needed."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._pieces: dict[int, tuple[PreviewClip | None, float]] = {}

    def near(self, media_time: int, side: int = -1) -> tuple[PreviewClip, int] | None:
        """The last picture at or before that time, or with `side` 1 the first at or after it."""
        piece, looked = self._pieces.get(media_time // PIECE, (None, -_LOOK_AGAIN))
        if piece is None and monotonic() - looked >= _LOOK_AGAIN:
            found = preview_at(self._recording, media_time)
            piece = PreviewClip(found.path, found.times) if found else None
            self._pieces[media_time // PIECE] = piece, monotonic()
        if piece is None or piece.broken:
            return None
        number = int(piece.times.searchsorted(media_time + (side < 0))) - (side < 0)
        return (piece, number) if 0 <= number < len(piece.times) else None


class PreviewReader:
    """The scan wrote these files, so their timestamps can be trusted and they need no index."""

    def __init__(self, piece: PreviewClip) -> None:
        self._piece = piece
        self._container, self._stream = open_video(piece.path, header_only=True)
        self._stream.cctx.thread_count = 1
        self._scaler = VideoReformatter()
        self._frames: Iterator[av.VideoFrame] = iter(())
        self._last: int | None = None

    def close(self) -> None:
        self._frames = iter(())
        self._container.close()

    def advance(self, target: int, wanted: Set[int], box: Box = None) -> dict[int, Picture]:
        """The target, and any wanted pictures on the way to it."""
        times, found = self._piece.times, {}
        try:
            if self._last is None or not self._last < target <= self._last + _NEAR:
                self._container.seek(int(times[target]), stream=self._stream)
                self._frames = self._container.decode(self._stream)
            for frame in self._frames:
                self._last = number = int(times.searchsorted(frame.pts or 0))
                if frame.is_corrupt or number > target or times[number] != frame.pts:
                    break
                if number in wanted:
                    found[number] = Picture(frame, 1, box, self._scaler, preview=True)
                if number == target:
                    return found
        except av.FFmpegError:
            pass
        raise Refusal(f"{self._piece.path} is damaged.")
