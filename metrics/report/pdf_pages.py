"""What a page of Typst's PDF holds.

pypdf's own extraction passes over ActualText, which tells apart letters that share a glyph, and
it reorders text that runs from right to left.
"""

import re
from functools import cache
from typing import Any

import numpy as np
from pypdf import PageObject, Transformation

from metrics.report.drawn import Points

_GLYPHS = re.compile(rb"beginbfchar(.*?)endbfchar", re.DOTALL)
_GLYPH = re.compile(rb"<(\w+)>\s*<(\w+)>")


def read_pdf_page(page: PageObject) -> tuple[str, list[Points]]:
    """Its text, and the corners of each path, measured downwards as in SVG."""
    content: Any = page.get_contents()
    return _text(page, content.operations), _paths(content.operations)


def _text(page: Any, operations: list[Any]) -> str:
    @cache
    def letters_of(font: str) -> dict[bytes, str]:
        table = b" ".join(_GLYPHS.findall(page["/Resources"]["/Font"][font]["/ToUnicode"].get_data()))
        pairs = ((bytes.fromhex(each.decode()) for each in pair) for pair in _GLYPH.findall(table))
        return {code: text.decode("utf-16-be") for code, text in pairs}

    text: list[str] = []
    letters: dict[bytes, str] = {}
    spelt: list[bool] = []
    for operands, operator in operations:
        if operator == b"Tf":
            letters = letters_of(operands[0])
        elif operator in (b"BDC", b"BMC"):
            actual = operands[-1].get("/ActualText") if isinstance(operands[-1], dict) else None
            text.append(str(actual or ""))
            spelt.append(actual is not None)
        elif operator == b"EMC":
            spelt.pop()
        elif operator in (b"Tj", b"TJ") and not any(spelt):
            runs = operands if operator == b"Tj" else operands[0]
            codes = b"".join(getattr(run, "original_bytes", b"") for run in runs)
            size = len(next(iter(letters), b"  "))
            text += (letters.get(codes[at : at + size], "") for at in range(0, len(codes), size))
    return "".join(text)


def _paths(operations: list[Any]) -> list[Points]:
    paths: list[list[Any]] = []
    placings = [Transformation()]
    for operands, operator in operations:
        if operator == b"q":
            placings.append(placings[-1])
        elif operator == b"Q":
            placings.pop()
        elif operator == b"cm":
            placings[-1] = Transformation(tuple(map(float, operands))).transform(placings[-1])  # type: ignore[arg-type]
        elif operator in (b"m", b"l", b"c"):
            paths += [[]] * (operator == b"m")
            paths[-1].append(placings[-1].apply_on(operands[-2:]))
    return [np.array(each) * [1, -1] for each in paths if len(each) > 1]
