"""The PDF's fonts. Typst sets a letter that no font has as an empty box, and says nothing."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import typst
from matplotlib.ft2font import FT2Font

import resources

NOTICE = "Letters that had no font where this PDF was made stand as their Unicode numbers. The HTML has them."
STAND_IN = re.compile(r"\[U\+([0-9A-F]{4,6})\]")

_OURS = resources.FOLDER / "fonts"
_MOST_NAMED = 12


@cache
def fonts() -> typst.Fonts:
    """Ours, and then the computer's own for any script that they lack."""
    return typst.Fonts(font_paths=[_OURS])


def unprintable(text: str) -> list[str]:
    """The letters of this text that no font has."""
    lacking = {
        letter
        for letter in set(text)
        if not (letter.isspace() or unicodedata.category(letter) in ("Cc", "Cf"))
        and "VARIATION SELECTOR" not in unicodedata.name(letter, "")
    }
    # The last resort of macOS has a box for every letter.
    paths = {Path(each.path) for each in fonts().fonts() if each.path and "LastResort" not in each.family}
    for path in sorted(paths, key=lambda each: each.parent != _OURS):
        if not lacking:
            break
        with suppress(RuntimeError, OSError):
            font = FT2Font(str(path))
            lacking = {letter for letter in lacking if not font.get_char_index(ord(letter))}
    return sorted(lacking)


def with_stand_ins(text: str, letters: Iterable[str]) -> str:
    """Also without the mark that makes a digit a keycap, under which Typst loses the digit."""
    return re.sub("\ufe0f?\u20e3", "", text).translate(
        {ord(each): f"[U+{ord(each):04X}]" for each in letters}
    )


def about_unprintable(letters: list[str]) -> str:
    if not letters:
        return ""
    more = f" and {len(letters) - _MOST_NAMED:,} more" if len(letters) > _MOST_NAMED else ""
    return (
        f"This computer has no font for {' '.join(letters[:_MOST_NAMED])}{more}, so the PDF shows their "
        "Unicode numbers, and says so. The HTML and the workbook are whole. Install a font that has them, "
        "such as Noto Sans CJK, and issue another report."
    )
