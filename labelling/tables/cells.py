"""A table as text, whatever it was read from, and the limits on its size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.tables.table import Reject

MOST_BYTES = 2_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 200_000_000

type Texts = Any
"""An Arrow array of strings, chunked or not, with no nulls. Arrow has no type annotations."""

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Cells:
    path: Path
    columns: dict[str, Texts]
    """By header. A blank cell is an empty string."""
    rows: NDArray[np.int64]
    """The number by which the user finds each row."""
    point: Literal["decimal", "likely decimal", "unknown"] = "decimal"
    """What the source says of the point in `1.234`."""
    rejects: list[Reject] = field(default_factory=list)
    """Rows that could not be split into cells. They are blank in `columns`, or absent."""
    notes: list[str] = field(default_factory=list)


def check_size(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise Refusal(f"it has more than {most:,} {what}. Split it, or leave out what is not needed.")


def to_columns(records: Iterable[Sequence[str]], width: int) -> list[Texts]:
    """Rows of equal width as columns. They go in batches, as Python's strings take far more memory."""
    chunks: list[list[Texts]] = [[] for _ in range(width)]
    remaining = iter(records)
    while batch := list(islice(remaining, 1 + 100_000 // width)):
        for column, texts in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(texts, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]
