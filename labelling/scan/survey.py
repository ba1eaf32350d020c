"""What the scan knows of one stretch of a camera's timeline."""

import math
from dataclasses import dataclass
from functools import cached_property
from time import sleep

import numpy as np
from numpy.typing import NDArray

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.previews import Preview, piece_numbers, piece_span, preview_at
from labelling.spans import Spans

ACTIVE_SPEED = 4.0
"""The pace while something moves."""

_LEAST_ACTIVITY = 0.0001
"""As a share of the picture: a figure some 20 pixels tall in 1080p."""
_MOST_BACKGROUND = 0.003
_LEAD = SECOND
_SECONDS_BETWEEN_READS = 0.003
"""It is made on a thread, and a day's pieces read in one go would hold up the window's keys."""


@dataclass(frozen=True)
class Part:
    """A scanned piece, or as much of it as plays. `origin` is where its recording starts."""

    start: int
    end: int
    origin: int
    preview: Preview

    @cached_property
    def activity(self) -> NDArray[np.float32]:
        """Each second's, above what a burnt-in clock or a tree adds to every second."""
        levels = self.preview.activity
        background = min(np.sort(levels)[len(levels) // 4], _MOST_BACKGROUND)
        above = levels - 2 * background
        return np.asarray(above * (above >= _LEAST_ACTIVITY), np.float32)

    def placed(self, media_time: Spans) -> Spans:
        return media_time.shift(self.origin).crop(self.start, self.end) if media_time else media_time


class Survey:
    """It never changes. `earlier` saves reading again what an earlier survey of the same time found."""

    def __init__(self, reel: Reel, start: int, end: int, earlier: Survey | None = None) -> None:
        known = {part.start: part for part in earlier.parts} if earlier else {}
        self.parts: list[Part] = []
        for played in reel.cut(start, end):
            recording, origin = played.recording, played.recording.start
            for number in piece_numbers(played.start - origin, played.end - origin):
                first, last = piece_span(recording, number)
                since, until = max(origin + first, played.start), min(origin + last, played.end)
                if since in known:
                    self.parts.append(known[since])
                elif preview := preview_at(recording, first):
                    self.parts.append(Part(since, until, origin, preview))
                    sleep(_SECONDS_BETWEEN_READS)
        parts = self.parts
        self.scanned = Spans((part.start, part.end) for part in parts)
        self.unscanned = reel.recorded.crop(start, end) - self.scanned
        self.black = Spans(span for part in parts for span in part.placed(part.preview.black))
        self.frozen = Spans(span for part in parts for span in part.placed(part.preview.frozen))

        starts, ends, levels = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
        for part in parts:
            activity = part.activity
            seconds = part.origin + part.preview.start + np.arange(len(activity)) * SECOND
            moving = (activity > 0) & (seconds + SECOND > part.start) & (seconds < part.end)
            starts.append(np.maximum(seconds[moving], part.start))
            ends.append(np.minimum(seconds[moving] + SECOND, part.end))
            levels.append(activity[moving])
        self.starts, self.ends = np.concatenate(starts), np.concatenate(ends)
        """The seconds in which something moved."""
        self.levels = np.clip(np.log10(np.concatenate(levels) / _LEAST_ACTIVITY) / 4 + 0.2, 0, 1)
        """How much, from 0 to 1, on a scale that shows a far figure as well as a near lorry."""
        self._active = Spans.from_arrays(self.starts - _LEAD, self.ends + _LEAD)

    def pace(self, time: int) -> float:
        """The most speed that is wise there. It only ever slows playback, and skips nothing."""
        return ACTIVE_SPEED if time in self._active else math.inf
