"""Whether the HTML, the PDF and the workbook show what the rows give."""

import math
import re
import unicodedata
from html.parser import HTMLParser
from itertools import zip_longest
from pathlib import Path
from typing import Any

from metrics.report.blocks import Report
from metrics.report.workbook import sheets

_UNSEEN = ("head", "svg", "nav")


def same(first: Any, second: Any) -> bool:
    """Numbers may differ in their last bits from one computer to another."""
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=1e-8, abs_tol=1e-12)
    return bool(first == second)


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: list[str] = []
        self._unseen = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in _UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.words.append(data)


def _bare(words: str) -> str:
    """Without what only setting decides: spaces, breaks, and letter case."""
    return re.sub(r"[\s;]", "", words).casefold()


def _lacks(cells: object) -> str:
    return f"It should show: {str(cells)[:200]}"


def html_fault(report: Report, path: Path) -> str | None:
    page = _Words()
    page.feed(path.read_text(encoding="utf-8"))
    shown, place = _bare("".join(page.words)), 0
    for line in [["Video analytics evaluation"], *report.lines()]:
        wanted = _bare("".join(line))
        if not shown.startswith(wanted, place):
            return _lacks(" | ".join(line))
        place += len(wanted)
    return "It has words added at its end." if shown[place:] else None


def pdf_fault(report: Report, path: Path) -> str | None:
    """Each line must be there, in order. Only Latin letters and figures can be read back with certainty."""
    from pypdf import PdfReader

    def latin(words: str) -> str:
        return re.sub(r"[^a-z0-9.%]", "", unicodedata.normalize("NFKD", words).casefold())

    footer = re.compile(re.escape(latin(report.footer)) + r"page\d+of\d+$")
    shown, place = "".join(footer.sub("", latin(page.extract_text())) for page in PdfReader(path).pages), 0
    for line in report.lines():
        # Script that runs from right to left moves its neighbours about, so there each word is sought alone.
        whole = " ".join(line)
        turned = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in whole)
        wanted = re.findall(r"[a-z0-9]+", whole.casefold()) if turned else [latin(whole)]
        found = [shown.find(each, place) for each in wanted]
        if -1 in found:
            return _lacks(" | ".join(line))
        place = place if turned else found[0] + len(wanted[0])
    return None


def workbook_fault(report: Report, path: Path) -> str | None:
    from python_calamine import CalamineWorkbook

    def plain(cell: object) -> object:
        return _bare(cell) if isinstance(cell, str) else "" if cell is None else cell

    wanted = sheets(report)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        if book.sheet_names != list(wanted):
            return f"Its sheets should be {', '.join(wanted)}."
        for name, lines in wanted.items():
            shown = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            rows = zip_longest((cells for _, cells in lines), shown, fillvalue=())
            for number, (cells, found) in enumerate(rows, 1):
                if not all(same(plain(a), plain(b)) for a, b in zip_longest(cells, found)):
                    return f"See row {number} of {name}. {_lacks(' | '.join(map(str, cells)))}"
    return None
