"""Opening a table's file, of whichever kind."""

from pathlib import Path

from labelling.errors import Refusal
from labelling.tables.cells import MOST_BYTES, Cells
from labelling.tables.convert import to_table
from labelling.tables.delimited import read_delimited
from labelling.tables.headers import match_columns
from labelling.tables.shapes import Shape
from labelling.tables.table import ReadOptions, Table
lazy from labelling.tables.workbook import read_workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NO_OPTIONS = ReadOptions()


def read_table(
    path: Path | str, shape: Shape, options: ReadOptions = _NO_OPTIONS, most_rows: int | None = None
) -> Table:
    """The file's rows, or for a preview the first `most_rows` of them."""
    return to_table(read_cells(Path(path), shape, options, most_rows), shape, options)


def guess_columns(path: Path | str, shape: Shape) -> tuple[list[str], dict[str, str]]:
    """The file's headers, and the likeliest one for each field and stand-in that has any."""
    headers = list(read_cells(Path(path), shape, _NO_OPTIONS, 0).columns)
    return headers, match_columns(headers, shape, _NO_OPTIONS)


def read_cells(path: Path, shape: Shape, options: ReadOptions, most_rows: int | None) -> Cells:
    try:
        if not path.is_file():
            raise Refusal(
                "it is not a file." if path.exists() else f"there is no such file in {path.parent}."
            )
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"it is larger than {MOST_BYTES // 10**9} GB. Split it into several files.")
        with path.open("rb") as file:
            is_workbook = file.read(4) in _WORKBOOK_SIGNATURES
        if is_workbook:
            return read_workbook(path, shape, options, most_rows)
        return read_delimited(path, shape, options, most_rows)
    except OSError as error:
        raise Refusal(
            f"{path.name}: it cannot be read ({error.strerror}). Close it in other programs, and try again."
        ) from None
    except Refusal as refusal:
        raise Refusal(f"{path.name or path}: {refusal}") from None
