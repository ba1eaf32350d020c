"""What a timeline shows: lanes of bands, levels and marks, which mean nothing to it."""

import heapq
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtGui import QColor

from labelling.spans import Spans, Times

MOST_ROWS = 4


@dataclass(frozen=True, eq=False)
class Band:
    spans: Spans
    colour: str

    @cached_property
    def _before(self) -> Times:
        return np.append(0, np.cumsum(self.spans.ends - self.spans.starts))

    def columns(self, edges: Times) -> NDArray[np.uint32]:
        """An ARGB colour for the time between each two edges. The least span or hole still shows."""
        if not self.spans:
            return np.zeros(len(edges) - 1, np.uint32)
        begun = self.spans.starts.searchsorted(edges)
        unfinished = np.maximum(self.spans.ends[begun - 1] - edges, 0) * (begun > 0)
        share = np.diff(self._before[begun] - unfinished) / np.maximum(np.diff(edges), 1)
        colour = QColor(self.colour)
        opacity = np.select([share == 0, share == 1], [0, 1], 0.35 + 0.3 * share) * colour.alpha()
        return np.asarray((opacity.astype(np.uint32) << 24) | (colour.rgb() & 0xFFFFFF), np.uint32)


class Levels:
    """A bar chart: a value from 0 to 1 for each span. The spans are in order, and do not overlap."""

    def __init__(self, starts: ArrayLike, ends: ArrayLike, values: ArrayLike, colour: str) -> None:
        self.starts, self.ends = np.asarray(starts, np.int64), np.asarray(ends, np.int64)
        self.colour = colour
        # With a zero after the last, for columns beyond the end.
        self._values = np.append(np.clip(np.asarray(values, np.float32), 0, 1), np.float32(0))

    def peaks(self, edges: Times) -> NDArray[np.float32]:
        """The highest value between each two edges, so that a brief peak shows at any zoom."""
        first, stop = self.ends.searchsorted(edges[:-1], "right"), self.starts.searchsorted(edges[1:])
        # Every second result is of the values from `first` to `stop`.
        highest = np.maximum.reduceat(self._values[: stop[-1] + 1], np.column_stack([first, stop]).ravel())
        return np.where(first < stop, highest[::2], np.float32(0))

    def pixels(self, edges: Times, height: int) -> NDArray[np.uint32]:
        """ARGB rows from the top. The least value above 0 is one pixel high."""
        lit = np.arange(height, 0, -1)[:, None] <= np.ceil(self.peaks(edges) * height)
        return np.asarray(lit * np.uint32(QColor(self.colour).rgba()), np.uint32)


class Marks:
    """Spans that may overlap, and can be clicked. One of no length is a tick.

    `colours`, `hollow` and `editable` are each one value, or one for each mark. Marks are held in order of
    their starts, and the methods take and give places in that order.
    """

    def __init__(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        colours: str | Sequence[str],
        keys: Sequence[Hashable] | None = None,
        hollow: bool | Sequence[bool] = False,
        editable: bool | Sequence[bool] = False,
    ) -> None:
        starts = np.asarray(starts, dtype=np.int64)
        order = np.argsort(starts, kind="stable")
        self.starts = starts[order]
        self.ends = np.maximum(np.asarray(ends, dtype=np.int64)[order], self.starts)
        names = [colours] if isinstance(colours, str) else list(colours)
        values = {name: QColor(name).rgba() for name in set(names)}
        self.colours = np.broadcast_to(np.array([values[name] for name in names], np.uint32), len(order))[
            order
        ]
        self.hollow = np.broadcast_to(np.asarray(hollow, bool), len(order))[order]
        self.editable = np.broadcast_to(np.asarray(editable, bool), len(order))[order]
        given = [None] * len(order) if keys is None else list(keys)
        self.keys = [given[each] for each in order.tolist()]
        self._stops = np.maximum(self.ends, self.starts + 1)
        self._reach = np.maximum.accumulate(self._stops)
        self.row, self.rows = self._stack()

    def place_of(self, key: Hashable) -> int | None:
        return None if key is None else self._places.get(key)

    def between(self, start: int, end: int) -> NDArray[np.intp]:
        first, last = self._reach.searchsorted(start, "right"), self.starts.searchsorted(end)
        return np.flatnonzero(self._stops[first:last] > start) + int(first)

    def columns(self, edges: Times) -> NDArray[np.uint32]:
        """For when they are too many to draw: the colour of a mark between each two edges."""
        latest = self.starts.searchsorted(edges[1:]) - 1
        longest = self._reach.searchsorted(self._reach[latest])
        chosen = np.where(self._stops[latest] > edges[:-1], latest, longest)
        return np.asarray(self.colours[chosen] * ((latest >= 0) & (self._stops[chosen] > edges[:-1])))

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {key: place for place, key in enumerate(self.keys)}

    def _stack(self) -> tuple[Times, Times]:
        """Each mark's row, and how many rows its heap of overlapping marks has."""
        alone = np.ones(len(self.starts) + 1, bool)
        alone[1:-1] = self.starts[1:] >= self._reach[:-1]
        row = np.zeros(len(self.starts), np.int64)
        taken: list[tuple[int, int]] = []
        free = list(range(MOST_ROWS))
        for place in np.flatnonzero(~(alone[:-1] & alone[1:])).tolist():
            while taken and (taken[0][0] <= self.starts[place] or not free):
                heapq.heappush(free, heapq.heappop(taken)[1])
            row[place] = lowest = heapq.heappop(free)
            heapq.heappush(taken, (int(self._stops[place]), lowest))
        heap = np.cumsum(alone[:-1]) - 1
        depth = np.zeros_like(row)
        np.maximum.at(depth, heap, row + 1)
        return row, depth[heap]


@dataclass(frozen=True)
class Lane:
    """Its layers are drawn over each other, the last on top."""

    title: str
    layers: Sequence[Band | Levels | Marks]

    @property
    def height(self) -> int:
        return 34 if any(isinstance(layer, Marks) for layer in self.layers) else 18
