"""Whether the PDF shows what the HTML does, and nothing else. One version wrote both, whichever it was."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from pypdf import PdfReader

from metrics.report.drawn import Drawing, Points, coincide
from metrics.report.fonts import NOTICE, STAND_IN, with_stand_ins
from metrics.report.pdf_pages import read_pdf_page
from metrics.report.shown import Line

_SIGNS = ".%<>+-–"
_JOINED = re.compile("[\u0600-\u109f\u1700-\u1cff\ua800-\uabff\ufb50-\ufdff\ufe70-\ufeff]")
"""Arabic, and the scripts of South and South-East Asia."""
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufeff\u200f\u202b\u202e\u2067]")


def _letters(words: str) -> str:
    """Without what setting decides: spaces, breaks and letter case. Nor what takes several glyphs, as Typst
    may spell that twice: a joined script, or a letter with a mark that stands apart."""
    words = STAND_IN.sub(lambda found: chr(int(found[1], 16)), words)
    words = _JOINED.sub(" ", unicodedata.normalize("NFKC", with_stand_ins(words, ()))).casefold()
    return "".join(
        letter
        for letter, after in pairwise(words + " ")
        if (letter.isalnum() or letter in _SIGNS) and not unicodedata.category(after).startswith("M")
    )


def pdf_difference(lines: Sequence[Line], path: Path) -> str | None:
    *lines, footer = lines
    texts, paths = zip(*map(read_pdf_page, PdfReader(path).pages), strict=True)
    pages = []
    for number, text in enumerate(map(_letters, texts), 1):
        foot = _letters(f"{footer.words} page {number} of {len(texts)}")
        if sorted(text[-len(foot) :]) != sorted(foot):
            return f"See the foot of page {number}."
        pages.append(text[: -len(foot)])
    return _words_difference(lines, pages) or _charts_difference(lines, paths)


def _words_difference(lines: Sequence[Line], pages: Sequence[str]) -> str | None:
    ahead, rest, header, parts = iter(pages), "", "", 0
    for line in lines:
        parts += line.tag == "h2"
        words = (
            " ".join(line.chart.words) if line.chart else f"{parts if line.tag == 'h2' else ''} {line.words}"
        )
        wanted = _letters(words)
        # A table that runs on has its header again at the top of the next page.
        while len(rest) < len(wanted) and (page := next(ahead, None)) is not None:
            repeated = line.tag == "tr" and sorted(page[: len(header)]) == sorted(header)
            rest += page[len(header) :] if repeated else page
        found, rest = rest[: len(wanted)], rest[len(wanted) :]
        # Script that runs from right to left moves its neighbours about.
        if found != wanted and not (_RIGHT_TO_LEFT.search(words) and sorted(found) == sorted(wanted)):
            return f"It should show: {words.strip()[:200]}"
        header = wanted if line.tag == "th" else header if line.tag == "tr" else ""
    return "It has words added at its end." if rest + "".join(ahead) not in ("", _letters(NOTICE)) else None


def _charts_difference(lines: Sequence[Line], pages: Sequence[Sequence[Points]]) -> str | None:
    ahead = ((path, page) for page in pages for path in page)
    for line, caption in pairwise(lines):
        if (chart := line.chart) and not any(
            coincide(_within(chart, chart.corners), _within(chart, each)) for each in _framed(chart, ahead)
        ):
            return f"A chart is not the same: {caption.words[:200]}"
    return None


def _framed(chart: Drawing, ahead: Iterator[tuple[Points, Sequence[Points]]]) -> Iterator[Points]:
    """For each frame that has the chart's shape: its page's corners, in the chart's own units."""
    for frame, page in ahead:
        scale = np.ptp(frame, axis=0) / chart.size
        if scale.all() and np.isclose(scale[0], scale[1], rtol=1e-3):
            yield (np.concatenate(page) - frame.min(axis=0)) / scale


def _within(chart: Drawing, corners: Points) -> Points:
    return np.asarray(corners[((corners > -0.1) & (corners < chart.size + 0.1)).all(axis=1)])
