"""Trails: stretches of preview, each folded into one picture, and dealt out a sheet at a time."""

import math
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from labelling.clocks import MINUTE, SECOND
from labelling.scan.survey import Part, Survey
from labelling.scan.workers import Workers
from labelling.spans import Spans, Times
lazy from labelling.scan.folding import fold

FOLDING_PROCESSES = 2
TRAILS_ON_A_SHEET = 6
LONGEST = MINUTE
SHORTEST = 4 * SECOND

_MOVEMENT_IN_A_TRAIL = 0.12
"""Activity, added up over its seconds."""
_MOVING_SECONDS_IN_A_TRAIL = 20
_SHEETS_AHEAD = 3


@dataclass(frozen=True)
class Strip:
    """The preview pictures that cover a stretch of the timeline, with no damage between them."""

    start: int
    end: int
    video: Path
    origin: int
    times: Times
    ends: Times
    """Of each picture's source frame, on the timeline."""

    def cut(self, start: int, end: int) -> Strip:
        kept = slice(max(self.times.searchsorted(start, "right") - 1, 0), self.ends.searchsorted(end) + 1)
        return Strip(start, end, self.video, self.origin, self.times[kept], self.ends[kept])

    @property
    def gap(self) -> int:
        """The furthest that two pictures are apart with frames left out between them."""
        return int(np.diff(self.times)[self.ends[:-1] < self.times[1:]].max(initial=0))


@dataclass(frozen=True)
class Trail:
    strip: Strip
    pixels: NDArray[np.uint8]
    """RGB."""
    sources: NDArray[np.uint16]
    """For each pixel, which of the strip's pictures it came from."""
    differences: NDArray[np.uint8]
    """For each pixel, how far it is from the usual scene. 0 where that is only noise."""
    outline: NDArray[np.bool_]
    """The pixels that ring whatever differs."""
    crowded: bool
    """So much changed that one thing could hide another. It has to be played, and earns nothing."""

    def moment_at(self, across: float, down: float) -> int:
        """When the figure at that place was there, in shares of the picture. A near miss will do."""
        height, width = self.sources.shape
        rows, columns = np.nonzero(self.differences)
        distances = np.hypot(rows - down * height, columns - across * width)
        near = distances <= min(distances.min(initial=math.inf) + 3, width / 25)
        if not near.any():
            return self.strip.start
        rows, columns = rows[near], columns[near]
        votes = np.bincount(self.sources[rows, columns], self.differences[rows, columns])
        return int(self.strip.times[votes.argmax()])


def strips_of(part: Part, wanted: Spans) -> Iterator[Strip]:
    """The wanted time of a scanned part, cut shorter where the scene is busier."""
    preview, origin = part.preview, part.origin
    whole = Strip(part.start, part.end, preview.path, origin, preview.times + origin, preview.ends + origin)
    activity = part.activity
    costs = np.maximum(activity / _MOVEMENT_IN_A_TRAIL, (activity > 0) / _MOVING_SECONDS_IN_A_TRAIL)
    spent = np.cumulative_sum(
        np.clip(costs, SECOND / LONGEST, SECOND / SHORTEST), dtype=float, include_initial=True
    )
    seconds = np.arange(len(spent)) * SECOND
    base = origin + preview.start
    for start, end in wanted.crop(part.start, part.end) - part.placed(preview.damaged):
        first, last = np.interp([start - base, end - base], seconds, spent)
        count = max(math.ceil(last - first - 0.01), 1)
        cuts = base + np.interp(np.linspace(first, last, count + 1)[1:-1], spent, seconds).astype(np.int64)
        edges = [start, *cuts.tolist(), end]
        yield from map(whole.cut, edges[:-1], edges[1:], strict=True)


def _fold(strip: Strip) -> list[Trail]:
    """Only a worker may load OpenCV, and naming `fold` in order to submit it would load it here."""
    return fold(strip)


class Deck:
    """One task's trails in order of time, folded a few sheets ahead of the reviewer. It never blocks."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._dealt = Spans()
        self._waiting: list[tuple[Part, Spans]] = []
        self._strips: list[Strip] = []
        self._folding: list[Future[list[Trail]]] = []
        self._ready: list[Trail] = []

    def deal(self, survey: Survey, wanted: Spans) -> None:
        """Take in whatever of the wanted time has been scanned since the last deal."""
        fresh = (wanted & survey.scanned) - self._dealt
        if fresh:
            touched = fresh.starts.searchsorted([part.end for part in survey.parts])
            passed = fresh.ends.searchsorted([part.start for part in survey.parts], "right")
            self._waiting += [(survey.parts[each], fresh) for each in np.flatnonzero(touched > passed)]
            self._dealt |= fresh

    def next_sheet(self, wanted: Spans) -> list[Trail] | None:
        """The next trails that still hold wanted time: None while they are folding, and none at the end."""
        self.fold_ahead(wanted)
        if len(self._ready) < TRAILS_ON_A_SHEET and self._folding:
            return None
        sheet, self._ready = self._ready[:TRAILS_ON_A_SHEET], self._ready[TRAILS_ON_A_SHEET:]
        self.fold_ahead(wanted)
        return sheet

    def fold_ahead(self, wanted: Spans) -> None:
        while self._folding and self._folding[0].done():
            # A stretch that crashes its worker gets no trail, and so is left to be played.
            if not isinstance((done := self._folding.pop(0)).exception(), BrokenExecutor):
                self._ready += done.result()
        self._ready = [trail for trail in self._ready if wanted.crop(trail.strip.start, trail.strip.end)]
        while len(self._ready) + len(self._folding) < _SHEETS_AHEAD * TRAILS_ON_A_SHEET:
            if self._strips:
                self._folding.append(self._workers.submit(_fold, self._strips.pop(0)))
            elif self._waiting:
                part, fresh = self._waiting.pop(0)
                self._strips += strips_of(part, fresh & wanted.crop(part.start, part.end))
            else:
                return

    def abandon(self) -> None:
        for future in self._folding:
            future.cancel()
