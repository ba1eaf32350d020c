"""The kinds of array that scoring passes around, and a few ways to index them."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]

NONE = -1
"""In an array of positions: there is none."""


def spread(first: Indices, stop: Indices) -> tuple[Indices, Indices]:
    """Every member of the ranges [first, stop), as (which range, member).

    first [2, 7], stop [5, 8]  ->  [0, 0, 0, 1], [2, 3, 4, 7]
    """
    sizes = stop - first
    owners = np.repeat(np.arange(len(first)), sizes)
    return owners, np.arange(len(owners)) + (stop - np.cumsum(sizes))[owners]


def look_up(values: Indices, positions: Indices) -> Indices:
    """`values[positions]`, where NONE stays NONE."""
    padded: Indices = np.append(values, NONE)
    return padded[positions]


def with_neighbours(joined: Mask) -> Indices:
    """The positions that are joined to the one before or after, given whether each is joined to the next."""
    return np.flatnonzero(np.append(joined, False) | np.append(False, joined))
