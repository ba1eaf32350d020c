"""Sets of half-open stretches of time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Times = NDArray[np.int64]

_FOREVER = 2**62


class Spans:
    """An immutable set of time, held as sorted spans that neither overlap nor touch.

    a        [-------)    [---)
    b            [----------)
    a | b    [----------------)
    a & b        [---)    [-)
    a - b    [---)          [-)
    """

    __slots__ = ("ends", "starts")
    starts: Times
    ends: Times

    def __init__(self, pairs: Iterable[tuple[int, int]] = ()) -> None:
        edges = np.array(list(pairs), dtype=np.int64).reshape(-1, 2)
        self._merge(edges[:, 0], edges[:, 1])

    @classmethod
    def from_arrays(cls, starts: ArrayLike, ends: ArrayLike) -> Self:
        spans = cls.__new__(cls)
        spans._merge(np.asarray(starts, dtype=np.int64), np.asarray(ends, dtype=np.int64))
        return spans

    @classmethod
    def union(cls, parts: Iterable[Spans]) -> Self:
        edges = [(each.starts, each.ends) for each in list(parts) or [Spans()]]
        return cls.from_arrays(*map(np.concatenate, zip(*edges, strict=True)))

    @classmethod
    def between(cls, start: int | None, end: int | None) -> Self:
        """One span, open at whichever end is None."""
        return cls([(-_FOREVER if start is None else start, _FOREVER if end is None else end)])

    @classmethod
    def _of(cls, starts: Times, ends: Times) -> Self:
        """From spans that are sorted and apart already."""
        spans = cls.__new__(cls)
        spans.starts, spans.ends = starts, ends
        return spans

    def _merge(self, starts: Times, ends: Times) -> None:
        filled = ends > starts
        # Starts and ends may be sorted apart: a gap opens wherever every span so far has ended.
        starts, ends = np.sort(starts[filled], kind="stable"), np.sort(ends[filled], kind="stable")
        breaks = np.ones(len(starts) + 1, dtype=bool)
        breaks[1:-1] = starts[1:] > ends[:-1]
        self.starts, self.ends = starts[breaks[:-1]], ends[breaks[1:]]

    def __or__(self, other: Spans) -> Spans:
        if not (self and other):
            return self or other
        return Spans.from_arrays(
            np.concatenate([self.starts, other.starts]), np.concatenate([self.ends, other.ends])
        )

    def __and__(self, other: Spans) -> Spans:
        if len(other) <= 1:
            return other and self.crop(other.starts[0], other.ends[0])
        return other & self if len(self) <= 1 else ~(~self | ~other)

    def __sub__(self, other: Spans) -> Spans:
        return ~(~self | other) if self and other else self

    def __invert__(self) -> Spans:
        starts, ends = np.concatenate([[-_FOREVER], self.ends]), np.concatenate([self.starts, [_FOREVER]])
        filled = ends > starts
        return Spans._of(starts[filled], ends[filled])

    def crop(self, start: int, end: int) -> Spans:
        """The part from `start` to `end`. Its cost is that of the part, not of the whole."""
        inside = slice(
            self.ends.searchsorted(start, "right"), self.starts.searchsorted(end) if start < end else 0
        )
        return Spans._of(np.maximum(self.starts[inside], int(start)), np.minimum(self.ends[inside], int(end)))

    def meets(self, start: int, end: int) -> bool:
        """Whether any of it lies from `start` to `end`."""
        return start < end and bisect_right(self.ends.data, start) < bisect_left(self.starts.data, end)

    def shift(self, by: int) -> Spans:
        return Spans.from_arrays(self.starts + by, self.ends + by)

    def bridge(self, longest_gap: int) -> Spans:
        """With every gap up to that length filled in."""
        widened = Spans.from_arrays(self.starts, self.ends + longest_gap)
        return Spans.from_arrays(widened.starts, widened.ends - longest_gap)

    def covers(self, times: ArrayLike) -> NDArray[np.bool_]:
        """For each time, whether it lies inside."""
        at = np.asarray(times, dtype=np.int64)
        return np.asarray(np.searchsorted(self.starts, at, "right") > np.searchsorted(self.ends, at, "right"))

    def covers_sorted(self, times: Times) -> NDArray[np.bool_]:
        """As `covers`, with a search for each span in place of one for each time."""
        edges = times.searchsorted(np.column_stack([self.starts, self.ends]).ravel())
        return np.repeat(np.arange(len(edges) + 1) % 2 == 1, np.diff(edges, prepend=0, append=len(times)))

    def length_before(self, times: ArrayLike) -> Times:
        """For each time, how much lies before it."""
        at = np.asarray(times, dtype=np.int64)
        begun = np.searchsorted(self.starts, at)
        unfinished = np.maximum(np.append(-_FOREVER, self.ends)[begun] - at, 0)
        return np.asarray(np.append(0, np.cumsum(self.ends - self.starts))[begun] - unfinished)

    @property
    def length(self) -> int:
        return int((self.ends - self.starts).sum())

    def __contains__(self, time: int) -> bool:
        return self.meets(time, time + 1)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.starts.tolist(), self.ends.tolist(), strict=True)

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Spans)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.ends, other.ends)
        )

    def __repr__(self) -> str:
        return f"Spans({list(self)})"
