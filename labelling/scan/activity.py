"""How much a scene changes, and where it is black or frozen."""

import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from labelling.clocks import SECOND
from labelling.spans import Spans
from labelling.video.picture import Picture

ACTIVITY_GAP = SECOND // 5

_CHANGED = 10
"""Grey levels. Averaged over a cell, the noise of a camera at night stays below this."""
_BLACK = 20
_SHORTEST_FREEZE = 20 * SECOND
"""A quiet scene may repeat one picture until its next keyframe, which brings fresh noise."""


class Meter:
    """Is shown a piece's pictures in order, and compares each with the one before."""

    def __init__(self, start: int, end: int) -> None:
        self._start = start
        self.levels = np.zeros(-((start - end) // SECOND), np.float32)
        self._scaler = VideoReformatter()
        self._cells: tuple[int, int] | None = None
        self._last: tuple[int, NDArray[np.int16]] | None = None
        self._dark: list[tuple[int, int]] = []
        self._seen: set[int] = set()
        self._same: list[tuple[int, int]] = []

    def add(self, picture: Picture, time: int) -> None:
        self._cells = self._cells or (
            min(max(picture.width // 2, 1), 320),
            min(max(picture.height // 2, 1), 180),
        )
        grey = self._scaler.reformat(picture.yuv, *self._cells, "gray", interpolation="AREA", threads=1)
        cells = grey.to_ndarray().astype(np.int16)
        # An encoder that is fed one picture goes round the same few versions of it.
        digest = hash(cells.tobytes())
        if self._last:
            then, before = self._last
            change = np.abs(cells - before)
            second = min(max(time - self._start, 0) // SECOND, len(self.levels) - 1)
            changed = np.count_nonzero(change > _CHANGED) / cells.size
            self.levels[second] = np.maximum(self.levels[second], changed)
            if np.count_nonzero(before > _BLACK) < cells.size / 50:
                self._dark.append((then, time))
            elif digest in self._seen:
                self._same.append((then, time))
        self._seen.add(digest)
        self._last = time, cells

    def black(self) -> Spans:
        return Spans(self._dark)

    def frozen(self) -> Spans:
        return Spans((start, end) for start, end in Spans(self._same) if end - start >= _SHORTEST_FREEZE)
