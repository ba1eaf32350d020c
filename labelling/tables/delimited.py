"""CSV, TSV and their kin, as cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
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
# A table has too few words to tell all code pages apart: given more, the library misreads even UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_HEAD_BYTES = 1 << 22
_TOP_CHARACTERS = 1 << 18
_BLOCK_BYTES = 1 << 21
_NOT_TEXT = "it is not a workbook, nor text in one encoding throughout. Save it as CSV (UTF-8) or XLSX."


def read_delimited(path: Path, shape: Shape, options: ReadOptions, most_rows: int | None) -> Cells:
    encoding, text = _read_head(path)
    declared = re.match(r'"?sep=([\t -!#-/:-@|~^])', text, re.IGNORECASE)
    # The right separator is the one that shows a header. Titles and decimal commas mislead a count.
    tops = {each: _top(text, each) for each in (declared[1] if declared else _SEPARATORS)}
    found = {each: find_header(top, shape, options) for each, top in tops.items()}
    separator = max(found, key=lambda each: found[each].merit)
    header = found[separator]
    if not header.cells:
        raise Refusal("it has no row of headers. Put one at the top, to name the columns.")
    check_size(0, len(header.cells))

    top = tops[separator][: header.index + 1]
    body = _Body(path, encoding, separator, top)
    rejects, notes = account_for_top(top, header)
    if declared and header.index == 1:
        notes.clear()
    if encoding == "cp1252":
        notes.append("Read the text as Western European. If names look wrong, save the file as CSV (UTF-8).")
    try:
        columns = body.split_evenly() if most_rows is None else None
        if columns is None:
            columns = to_columns(islice(body.split_by_row(rejects), most_rows), len(header.cells))
    except UnicodeError:
        raise Refusal(_NOT_TEXT) from None
    return Cells(
        path,
        dict(zip(unique_headers(header.cells), columns, strict=True)),
        np.arange(len(top) + 1, len(top) + 1 + len(columns[0]), dtype=np.int64),
        "unknown" if separator == ";" else "likely decimal",
        rejects,
        notes,
    )


def _read_head(path: Path) -> tuple[str, str]:
    """The file's encoding, and the text at its top."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if len(head) == _HEAD_BYTES:  # Do not stop in the middle of a character.
        head = head[: next((end for end in range(len(head), 0, -4) if head[end - 1] < ord("0")), None)]
    found = charset_normalizer.from_bytes(head, threshold=1, cp_isolation=_ENCODINGS).best()
    if found is None or "\0\0" in str(found)[:100]:
        raise Refusal(_NOT_TEXT)
    return found.encoding, str(found)[:_TOP_CHARACTERS]


def _top(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    # Quotes pair up wrongly at the wrong separator. At the right one, the full reading finds the fault.
    with suppress(csv.Error):
        rows.extend(islice(reader, HEADER_WITHIN))
    return rows


@dataclass(frozen=True)
class _Body:
    """The rows below `top`, whose last row is the header."""

    path: Path
    encoding: str
    separator: str
    top: list[list[str]]

    def split_evenly(self) -> list[Texts] | None:
        """The quick way, or None unless each line is one row with a cell for each header."""
        names = [str(number) for number in range(len(self.top[-1]))]
        lines, has_quotes, spaced_quotes = self._survey()
        check_size(lines - len(self.top), len(names))
        # Arrow keeps a quote after a space as text, and skips lines where we count rows.
        if spaced_quotes or any("\n" in cell or "\r" in cell for row in self.top for cell in row):
            return None
        try:
            with pa.OSFile(bytes(self.path)) as file:
                table = pyarrow.csv.read_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        column_names=names, skip_rows=len(self.top), encoding=self.encoding
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.separator, ignore_empty_lines=False, newlines_in_values=has_quotes
                    ),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
                )
        except pa.ArrowInvalid:
            return None
        return list(table.columns) if table.num_rows == lines - len(self.top) else None

    def _survey(self) -> tuple[int, bool, bool]:
        """How many lines there are, whether there are quotes, and whether a cell has a space before one."""
        feeds = returns = 0
        has_quotes = spaced_quotes = False
        tail = b""
        spaced = re.compile(rb"(?:^|[\r\n" + re.escape(self.separator).encode() + rb']) +"')
        with pa.transcoding_input_stream(pa.OSFile(bytes(self.path)), self.encoding, "utf_8") as stream:
            while block := stream.read(_BLOCK_BYTES):
                feeds += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                returns += 0 if feeds else block.count(b"\r")
                if b'"' in block:
                    has_quotes, joined = True, tail + block
                    spaced_quotes |= b' "' in joined and bool(spaced.search(joined))
                tail = block[-8:]
        return (feeds or returns) + (not tail.endswith((b"\n", b"\r"))), has_quotes, spaced_quotes

    def split_by_row(self, rejects: list[Reject]) -> Iterator[list[str]]:
        """Rows of one width. People leave off blank cells at the end, but a cell too many shifts the rest."""
        width = len(self.top[-1])
        for row, cells in islice(enumerate(self._records(), 1), len(self.top), None):
            if len(cells) == width:
                yield cells
            elif "".join(cells[width:]).strip():
                cause = f"it has {len(cells)} cells under {width} headers."
                rejects.append(Reject(row, f"{cause} Put quotes round any value that holds the separator."))
                yield [""] * width
            else:
                yield cells[:width] + [""] * (width - len(cells))

    def _records(self) -> Iterator[list[str]]:
        """Each row's cells. A stray quote would swallow the rows after it, so it is refused."""
        held: list[str] = []

        def lines() -> Iterator[str]:
            with self.path.open(encoding=self.encoding, newline="") as file:
                for line in file:
                    held.append(line.removeprefix("\ufeff"))
                    yield held[-1]

        row = 1
        try:
            for cells in csv.reader(lines(), delimiter=self.separator, skipinitialspace=True):
                if len(held) > 1:
                    next(csv.reader(held, delimiter=self.separator, skipinitialspace=True, strict=True))
                held.clear()
                yield cells
                row += 1
        except csv.Error:
            raise Refusal(
                f"row {row} has a quotation mark that is never closed, or a cell of more than "
                f"{csv.field_size_limit():,} characters. Correct that row."
            ) from None
