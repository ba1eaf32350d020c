import io
import random
import zipfile
from contextlib import suppress

import pytest

from labelling.errors import Refusal
from labelling.tables import parse_time

DATE_TIME, DATE, TIME, ELAPSED = 1, 2, 3, 4
STYLES = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 22, 14, 21, 46))
HEADER = ["camera", "type", "start"]


def cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c r="{place}" s="{style}"><v>{number}</v></c>'


def workbook(corner="Z9", merged="Y1:Z1", **sheets):
    """The least that makes an XLSX file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as book:
        listing = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        links = "".join(
            f'<Relationship Id="{name}" Type="{kind}/worksheet" Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        main = f'<Relationship Id="main" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{listing}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr("xl/styles.xml", f"<styleSheet><cellXfs>{STYLES}</cellXfs></styleSheet>")
        for name, rows in sheets.items():
            data = "".join(
                f'<row r="{at}">'
                + "".join(cell(f"{chr(66 + i)}{at}", each) for i, each in enumerate(row))
                + "</row>"
                for at, row in enumerate(rows, 1)
            )
            sheet = f'<worksheet><dimension ref="A1:{corner}"/><sheetData>{data}</sheetData>'
            sheet += f'<mergeCells><mergeCell ref="{merged}"/></mergeCells></worksheet>'
            book.writestr(f"xl/worksheets/{name}.xml", sheet)
    return content.getvalue()


def test_cells_of_each_kind(read):
    rows = [[], ["Alerts"], HEADER, [7, "a", (46095.586921296, DATE_TIME)], [7, "a", (46095, DATE_TIME)], []]
    rows += [["clip", "a", 1.234], ["clip", "a", (5 / 86_400, TIME)], ["clip", "a", (1.5, ELAPSED)]]
    table = read(workbook(notes=[["Read me"]], empty=[], data=rows), zone="UTC", decimal="comma")
    assert table.require_clean().row.tolist() == [4, 5, 7, 8, 9]
    assert table.rows.camera[0] == "7"
    expected = ["2026-03-14 14:05:10", "2026-03-14", "1.234", "5", "36:00:00"]
    assert table.rows.start.tolist() == [parse_time(text, "UTC") for text in expected]
    assert table.extra_columns == []


def test_a_date_and_a_time_in_two_columns(read):
    rows = [["camera", "type", "date", "time"], ["a", "b", (46095, DATE), (0.5, TIME)]]
    assert read(workbook(data=rows), zone="UTC").rows.start[0] == parse_time("2026-03-14 12:00", "UTC")


def test_a_merged_cell_holds_for_each_of_its_rows(read):
    rows = [HEADER, ["a", "fall", 1], ["b", "", 2]]
    assert read(workbook(merged="C2:C3", data=rows)).rows.type.tolist() == ["fall", "fall"]


def test_two_likely_sheets_are_told_apart_by_name_or_refused(read):
    first, second = [HEADER, ["a", "b", 1]], [HEADER, ["a", "b", 2]]
    assert read(workbook(events=first, Alerts=second)).rows.start.tolist() == [2_000_000]
    with pytest.raises(Refusal, match="'March', 'April'"):
        read(workbook(March=first, April=second))


def test_a_vast_sheet_is_refused_unread(read):
    with pytest.raises(Refusal, match="more than"):
        read(workbook(corner="XFD1048576", data=[HEADER]))


def test_a_damaged_workbook_is_refused_or_still_right(read):
    whole, chance = workbook(data=[HEADER, ["a", "b", 1]]), random.Random(0)
    for _ in range(200):
        damaged = bytearray(whole)
        damaged[chance.randrange(4, len(whole))] = chance.randrange(256)
        with suppress(Refusal):
            assert read(bytes(damaged)).rows.start.tolist() == [1_000_000]
