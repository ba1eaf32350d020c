"""CSV, TSV and their kin, as cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from labelling.errors import Refusal
from labelling.tables.cells import Cells, Texts, check_size, to_columns
from labelling.tables.headers import HEADER_WITHIN, account_for_top, find_header, unique_headers
from labelling.tables.shapes import Shape
from labelling.tables.table import ReadOptions, Reject

_SEPARATORS = ",;\t|"
_TOP_BYTES = 1 << 20


def read_delimited(path: Path, shape: Shape, options: ReadOptions, most_rows: int | None) -> Cells:
    data = _as_utf8(path.read_bytes())
    declared = re.match(rb'"?sep=([\t -/:-@|~^])', data, re.IGNORECASE)
    # The right separator is the one that shows a header. Titles and decimal commas mislead a count.
    tops = {each: _top(data, each) for each in (declared[1].decode() if declared else _SEPARATORS)}
    found = {each: find_header(top, shape, options) for each, top in tops.items()}
    separator = max(found, key=lambda each: found[each].merit)
    header = found[separator]
    if not header.cells:
        raise Refusal("it is empty. A table needs at least a row of headers.")

    above, width = header.index + 1, len(header.cells)
    lines = _count_lines(data)
    check_size(lines - above, width)
    rejects, notes = account_for_top(tops[separator], header)
    columns = _split_evenly(data, separator, above, width, lines) if most_rows is None else None
    if columns is None:
        records = islice(_records(data, separator), above, None if most_rows is None else above + most_rows)
        columns = to_columns(_fitted(records, above + 1, width, rejects), width)
    return Cells(
        path,
        dict(zip(unique_headers(header.cells), columns, strict=True)),
        np.arange(len(columns[0]), dtype=np.int64) + above + 1,
        "unknown" if separator == ";" else "likely decimal",
        rejects,
        notes,
    )


def _as_utf8(data: bytes) -> bytes:
    text = charset_normalizer.from_bytes(data, preemptive_behaviour=False).best()
    if text is None:
        raise Refusal("it is not text or a workbook. Save it as CSV (UTF-8) or XLSX.")
    return text.output()


def _count_lines(data: bytes) -> int:
    ending = b"\n" if b"\n" in data else b"\r"
    return data.count(ending) + (not data.endswith(ending))


def _top(data: bytes, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    # Quotes pair up wrongly at the wrong separator. At the right one, the full reading finds the fault.
    with suppress(csv.Error):
        text = io.StringIO(data[:_TOP_BYTES].decode(errors="ignore"), newline="")
        for cells in islice(csv.reader(text, delimiter=separator, skipinitialspace=True), HEADER_WITHIN):
            rows.append(cells)
    return rows


def _split_evenly(data: bytes, separator: str, above: int, width: int, lines: int) -> list[Texts] | None:
    """The quick way, or None unless each line is one row with a cell for each header."""
    quoted = b'"' in data
    if quoted and f'{separator} "'.encode() in data:
        return None  # Arrow would keep these quotes as text.
    names = [str(number) for number in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=above),
            pyarrow.csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, newlines_in_values=quoted
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    # Arrow skips lines, not rows, so a line break in the header shows only here.
    top = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    if any(line.count('"') % 2 for line in islice(top, above)):
        return None
    return list(table.columns) if table.num_rows == lines - above else None


def _records(data: bytes, separator: str) -> Iterator[list[str]]:
    """Each row's cells. A stray quote would swallow the rows after it, so it is refused."""
    held: list[str] = []

    def lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""):
            held.append(line)
            yield line

    row = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(held) > 1:
                next(csv.reader(held, delimiter=separator, skipinitialspace=True, strict=True))
            held.clear()
            yield cells
            row += 1
    except csv.Error:
        raise Refusal(
            f"row {row} has a quotation mark that is never closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters. Correct that row."
        ) from None


def _fitted(
    records: Iterator[list[str]], first: int, width: int, rejects: list[Reject]
) -> Iterator[list[str]]:
    """Rows of one width. People leave off blank cells at the end, but a cell too many shifts the others."""
    for row, cells in enumerate(records, first):
        if len(cells) == width:
            yield cells
        elif "".join(cells[width:]).strip():
            cause = (
                f"it has {len(cells)} cells under {width} headers. Quote any value that holds the separator."
            )
            rejects.append(Reject(row, cause))
            yield [""] * width
        else:
            yield cells[:width] + [""] * (width - len(cells))
