"""The report as a workbook: a sheet for each part, the figures as numbers, and the longer lists."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap
from typing import Any

lazy import xlsxwriter

from metrics.report.blocks import Block, Cards, Heading, Picture, Report, Table

Line = tuple[str, Sequence[str | float | None]]
"""A style, and the cells of one row."""

_WHOLE_NUMBER = re.compile(r"\d{1,3}(,\d{3})*")
_LONGEST_CELL = 32_767
_WIDTHS = (44, 44, *[26] * 6)
"""Of a part's columns, in characters."""
_COLUMNS_OF_PROSE = 3
_POINTS_A_LINE, _HIGHEST_ROW = 15, 409
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "heading": {"bold": True},
    "header": {"bold": True, "bottom": 1, "bg_color": "#f3f5f8", "text_wrap": True},
    "prose": {"text_wrap": True, "valign": "top"},
    "row": {"text_wrap": True, "valign": "top", "align": "left"},
    "words": {},
}


def sheets(report: Report) -> dict[str, list[Line]]:
    found: dict[str, list[Line]] = {}
    for part in report.parts:
        top: list[Line] = [("title", [f"{report.title}: {part.title}"]), ("words", [report.subtitle])]
        found[part.title.removesuffix("?")] = [*top, *(line for each in part.blocks for line in _lines(each))]
    if figures := list(_figures(report)):
        header = ["System", "Source", "Labels", "Type", "Figure", "Value", "95% from", "95% to"]
        found["Figures"] = [("header", header), *figures]
    for each in report.lists:
        found[each.title] = [("header", each.header), *(("words", row) for row in each.rows)]
    return {
        name: [
            (style, [c[:_LONGEST_CELL] if isinstance(c, str) else c for c in cells]) for style, cells in lines
        ]
        for name, lines in found.items()
    }


def _lines(block: Block) -> Iterator[Line]:
    if isinstance(block, Picture):
        return
    first, *rest = block.lines()
    if isinstance(block, Heading | Table | Cards):
        yield "words", []
        if first[0]:
            yield "heading", first
    else:
        yield "prose", first
    if isinstance(block, Table):
        if block.header:
            yield "header", block.header
        for row in block.rows:
            figures = (
                int(c.replace(",", "")) if _WHOLE_NUMBER.fullmatch(c) else c for c in row[block.words :]
            )
            yield "row", [*row[: block.words], *figures]
    else:
        yield from (("row", line) for line in rest)


def _figures(report: Report) -> Iterator[Line]:
    for result in report.figures["results"]:
        readings = {result["labels"]: result["by_type"]}
        readings |= {labels: result[labels] for labels in ("blind", "corrected") if labels in result}
        for labels, by_type in readings.items():
            for name, figures in by_type.items():
                for key, value in figures.items():
                    if not key.endswith("_interval"):
                        keys = [result["system"], str(result["source"]), labels, name, key]
                        yield "words", [*keys, value, *(figures.get(f"{key}_interval") or ())]


def _lay_out_part(sheet: Any, lines: Sequence[Line], prose: Any) -> None:
    """A spreadsheet cannot be relied on to make a row high enough for its wrapped text."""
    sheet.hide_gridlines(2)
    for column, width in enumerate(_WIDTHS):
        sheet.set_column(column, column, width)
    for row, (style, cells) in enumerate(lines):
        widths: Sequence[int] = _WIDTHS
        if style == "prose":
            sheet.merge_range(row, 0, row, _COLUMNS_OF_PROSE - 1, "", prose)
            widths = [sum(_WIDTHS[:_COLUMNS_OF_PROSE])]
        if _STYLES[style].get("text_wrap"):
            heights = (
                sum(len(wrap(line, width)) for line in str(cell).splitlines())
                for cell, width in zip(cells, widths, strict=False)
            )
            sheet.set_row(row, min(max([1, *heights]) * _POINTS_A_LINE, _HIGHEST_ROW))


def write_workbook(report: Report, path: Path) -> None:
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        styles = {name: book.add_format(each) for name, each in _STYLES.items()}
        for name, lines in sheets(report).items():
            sheet = book.add_worksheet(name)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            if lines[0][0] == "header":
                sheet.set_column(0, 7, 18)
                sheet.set_column(4, 4, 38)
                sheet.freeze_panes(1, 0)
                sheet.repeat_rows(0)
                sheet.autofilter(0, 0, len(lines) - 1, len(lines[0][1]) - 1)
            else:
                _lay_out_part(sheet, lines, styles["prose"])
            for row, (style, cells) in enumerate(lines):
                for column, cell in enumerate(cells):
                    # Never `write`, which would take a name that starts with = for a formula.
                    if isinstance(cell, str):
                        sheet.write_string(row, column, cell, styles[style])
                    elif cell is not None:
                        sheet.write_number(row, column, cell, styles[style])
