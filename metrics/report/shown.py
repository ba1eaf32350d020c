"""Whether the HTML and the workbook show what the rows give."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import unescape
from itertools import zip_longest
from pathlib import Path
from typing import Any

lazy from python_calamine import CalamineWorkbook

from metrics.report.blocks import Report
from metrics.report.drawn import Drawing, read_drawing, same_chart
from metrics.report.workbook import sheets

_CHART = re.compile(r"<svg.*?</svg>", re.DOTALL)
_STILL = re.compile(r'(?<=src="data:image/jpeg;base64,)[\w+/=]*')
_UNSEEN = re.compile(r"<head>.*?</head>|<nav>.*?</nav>", re.DOTALL)
_LINE_BREAK = re.compile(r"(?=<(?:h\d|p|div|table|tr|figcaption|footer|svg)\b)")
_FIGURE = re.compile(
    r"[<>+−-]?\d(?:[\d,.]*\d)?(?:%| (?:h|min|s)\b)?"
    r"|\b(?:(?<!fast )pass(?! mark)|fail|inconclusive|borne out|contradicted|not settled"
    r"|(?:not )?met|not measurable)\b",
    re.IGNORECASE,
)

Cells = Sequence[str | float | None]


@dataclass(frozen=True)
class Difference:
    words: str
    in_a_figure: bool
    """If not, it may be only that another version of Truthreel words or draws it otherwise."""


@dataclass(frozen=True)
class Line:
    tag: str
    words: str
    chart: Drawing | None = None


def same(first: Any, second: Any) -> bool:
    """Numbers may differ in their last bits from one computer to another."""
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=1e-8, abs_tol=1e-12)
    return bool(first == second)


def figures_in(cells: Cells) -> list[str | float]:
    """Its numbers and findings, without the words round them."""
    return [
        each
        for cell in cells
        for each in (_FIGURE.findall(cell) if isinstance(cell, str) else [cell])
        if each is not None
    ]


def read_page(html: str) -> list[Line]:
    """Each heading, paragraph, row and chart, in order."""
    charts, lines = map(read_drawing, _CHART.findall(html)), []
    for piece in _LINE_BREAK.split(_UNSEEN.sub("", _CHART.sub("<svg>", html))):
        tag = "th" if "<th " in piece else "".join(re.findall(r"^<(\w+)", piece))
        words = " ".join(unescape(re.sub("<[^>]*>", " ", piece)).split())
        if words or tag in ("svg", "table"):
            lines.append(Line(tag, words, next(charts) if tag == "svg" else None))
    return lines


def html_difference(issued: str, due: str) -> Difference | None:
    """Charts apart, the same version writes the very same page from the same rows."""
    shown, wanted = read_page(issued), read_page(due)
    if _CHART.sub("", _STILL.sub("", issued)) != _CHART.sub("", _STILL.sub("", due)):
        words = ([[line.words] for line in each] for each in (shown, wanted))
        return _difference(*words) or Difference("Its markup is not the same.", False)
    for line, other, caption in zip(shown, wanted, wanted[1:], strict=False):
        if (line.chart or other.chart) and not (
            line.chart and other.chart and same_chart(line.chart, other.chart)
        ):
            return Difference(f"A chart is not the same: {caption.words[:200]}", False)
    return None


def workbook_difference(report: Report, path: Path) -> Difference | None:
    wanted: list[Cells] = [
        cells for name, lines in sheets(report).items() for _, cells in [("", [name]), *lines]
    ]
    shown: list[Any] = []
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            shown += [[name], *sheet.to_python(skip_empty_area=False)]
    return _difference(shown, wanted)


def _difference(shown: Sequence[Cells], wanted: Sequence[Cells]) -> Difference | None:
    def plain(cell: object) -> object:
        return "".join(cell.split()) if isinstance(cell, str) else "" if cell is None else cell

    def equal(first: Cells, second: Cells) -> bool:
        return all(same(plain(a), plain(b)) for a, b in zip_longest(first, second))

    def quoted(cells: Cells) -> str:
        return f"'{' | '.join(str(each) for each in cells if plain(each) != '')[:200]}'"

    first = next((pair for pair in zip_longest(shown, wanted, fillvalue=()) if not equal(*pair)), None)
    if first is None:
        return None
    # Whatever the words, each line's figures must be those of a line that is due, and in the same order.
    due = map(figures_in, wanted)
    for line in shown:
        if (figures := figures_in(line)) and not any(equal(figures, each) for each in due):
            instead = f", but {quoted(first[1])}" if line is first[0] and first[1] else ""
            return Difference(f"The rows do not give {quoted(line)}{instead}.", True)
    return Difference(f"It has {quoted(first[0])} in place of {quoted(first[1])}.", False)
