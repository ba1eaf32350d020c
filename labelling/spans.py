"""Sets of half-open stretches of time."""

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

    def __or__(self, other: "Spans") -> "Spans":
        if not (self and other):
            return self or other
        return Spans.from_arrays(
            np.concatenate([self.starts, other.starts]), np.concatenate([self.ends, other.ends])
        )

    def __and__(self, other: "Spans") -> "Spans":
        if len(other) <= 1:
            return other and self.crop(other.starts[0], other.ends[0])
        return other & self if len(self) <= 1 else ~(~self | ~other)

    def __sub__(self, other: "Spans") -> "Spans":
        return ~(~self | other) if self and other else self

    def __invert__(self) -> "Spans":
        starts, ends = np.concatenate([[-_FOREVER], self.ends]), np.concatenate([self.starts, [_FOREVER]])
        filled = ends > starts
        return Spans._of(starts[filled], ends[filled])

    def crop(self, start: int, end: int) -> "Spans":
        """The part from `start` to `end`. Its cost is that of the part, not of the whole."""
        inside = slice(
            self.ends.searchsorted(start, "right"), self.starts.searchsorted(end) if start < end else 0
        )
        return Spans._of(np.maximum(self.starts[inside], int(start)), np.minimum(self.ends[inside], int(end)))

    def shift(self, by: int) -> "Spans":
        return Spans.from_arrays(self.starts + by, self.ends + by)

    def bridge(self, longest_gap: int) -> "Spans":
        """With every gap up to that length filled in."""
        widened = Spans.from_arrays(self.starts, self.ends + longest_gap)
        return Spans.from_arrays(widened.starts, widened.ends - longest_gap)

    def covers(self, times: ArrayLike) -> NDArray[np.bool_]:
        """For each time, whether it lies inside."""
        at = np.asarray(times, dtype=np.int64)
        return np.asarray(np.searchsorted(self.starts, at, "right") > np.searchsorted(self.ends, at, "right"))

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
        return bool(self.covers(time))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.starts.tolist(), self.ends.tolist(), strict=True)

    def __len__(self) -> int:
        return len(self.starts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spans) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Spans({list(self)})"
