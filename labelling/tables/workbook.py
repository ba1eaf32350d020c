"""Excel and OpenDocument workbooks, as cells."""

import re
import zipfile
import zlib
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.tables.cells import MOST_BYTES, Cells, check_size, to_columns
from labelling.tables.headers import HEADER_WITHIN, account_for_top, find_header, unique_headers
from labelling.tables.shapes import Shape
from labelling.tables.table import ReadOptions


def read_workbook(path: Path, shape: Shape, options: ReadOptions, most_rows: int | None) -> Cells:
    sheets = _visible_sheets(path)
    tops = {name: _texts(sheet, HEADER_WITHIN) for name, sheet in sheets.items()}
    found = {name: find_header(top, shape, options) for name, top in tops.items()}
    named = {name: header.merit[0] for name, header in found.items() if header.cells}
    if not named:
        raise Refusal("it is empty. A table needs at least a row of headers.")
    enough = min(max(named.values()), sum(field.required for field in shape.fields))
    fitting = [name for name, count in named.items() if count >= enough]
    fitting = [name for name in fitting if name_key(name) == shape.name] or fitting
    if len(fitting) > 1 and enough:
        raise Refusal(
            f"the sheets {listed(fitting)} could each hold the {shape.name}. "
            f"Name the right one '{shape.name}', or save it as a file of its own."
        )

    name = fitting[0]
    header, above = found[name], found[name].index + 1
    check_size(sheets[name].height, len(header.cells))
    rejects, notes = account_for_top(tops[name], header)
    values = sheets[name].to_python(False, None if most_rows is None else above + most_rows)
    with suppress(CalamineError):
        # A cell merged down over several rows speaks for each, but only the first holds the value.
        for (first, column), (last, _) in sheets[name].merged_cell_ranges:
            if first >= above and column < len(header.cells):
                for row in values[first + 1 : last + 1]:
                    row[column] = values[first][column]
    columns = to_columns(
        ([_text(value) for value in row] for row in islice(values, above, None)), len(header.cells)
    )
    return Cells(
        path,
        dict(zip(unique_headers(header.cells), columns, strict=True)),
        np.arange(len(columns[0]), dtype=np.int64) + above + 1,
        rejects=rejects,
        notes=[f"Read the sheet '{name}'.", *notes] if len(named) > 1 else notes,
    )


def _visible_sheets(path: Path) -> dict[str, CalamineSheet]:
    is_ods = path.suffix.lower() == ".ods"  # Merged cells are not to be had from these.
    try:
        if zipfile.is_zipfile(path):
            _check_unpacked_size(path)
        # From the open file, so that its contents and not its name say which kind it is.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return {
                sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=not is_ods)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError:
        raise Refusal(
            "it is not a workbook, or is damaged or locked by a password. Save it again as XLSX or CSV."
        ) from None


def _check_unpacked_size(path: Path) -> None:
    """A small file can unpack to any size, and one far-off cell makes a sheet a vast grid in memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise Refusal(f"it unpacks to more than {MOST_BYTES // 10**9} GB. Split it, or save it as CSV.")
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', member.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
                check_size(int(corner[2]), columns)


def _texts(sheet: CalamineSheet, most_rows: int) -> list[list[str]]:
    return [[_text(value) for value in row] for row in sheet.to_python(False, most_rows)]


def _text(value: object) -> str:
    match value:
        case float() if value.is_integer() and abs(value) < 1e19:
            return str(int(value))
        case datetime() | time():
            return value.isoformat()
        case date():  # Midnight looks the same as a date alone.
            return f"{value.isoformat()}T00:00:00"
        case timedelta() if value.days >= 0:
            minutes, seconds = divmod(value.days * 86_400 + value.seconds, 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}.{value.microseconds:06}"
    return str(value)
