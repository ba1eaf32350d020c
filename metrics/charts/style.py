"""How every chart looks. Series differ in dash and marker as well as colour, so they read in greyscale."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

import resources

_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^v"
_EAST_ASIAN_FONTS = (
    *("Noto Sans CJK JP", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    *("Hiragino Sans", "Apple SD Gothic Neo", "Arial Unicode MS"),
)
"""Of Linux, Windows and macOS."""
_SETTINGS_ARE_GLOBAL = threading.RLock()


@dataclass(frozen=True)
class Ink:
    paper: str
    text: str
    muted: str
    line: str
    colours: tuple[str, ...]

    def series(self, number: int) -> dict[str, Any]:
        """Keywords for `plot`."""
        styles = {"color": self.colours, "linestyle": _DASHES, "marker": _MARKERS}
        return {key: choices[number % len(choices)] for key, choices in styles.items()}


# Blue against orange stays distinct under each common kind of colour blindness.
ON_WHITE = Ink(
    "#ffffff", "#1b2330", "#5d6877", "#d5dbe3", ("#1f66c1", "#e08a1e", "#1b2330", "#2a9d8f", "#b565a7")
)
ON_DARK = Ink(
    "#1b1f26", "#e4e8ee", "#939dab", "#333a45", ("#5aa2f5", "#f0a23b", "#e4e8ee", "#4cc39b", "#d98fcb")
)

Chart = Callable[[Figure, Ink], object]
"""Draws on an empty figure. Bind a chart's data with `functools.partial`."""


@cache
def _fonts_for_pixels() -> list[str]:
    """matplotlib's own font, and then those for the scripts that it lacks."""
    # These have no bold, which matplotlib would report at every title.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    first = len(fontManager.ttflist)
    for path in sorted((resources.FOLDER / "fonts").glob("Noto*")):
        fontManager.addfont(path)
    ours, installed = (each.name for each in fontManager.ttflist[first:]), fontManager.get_font_names()
    return ["DejaVu Sans", *ours, *(name for name in _EAST_ASIAN_FONTS if name in installed)]


@contextmanager
def styled(ink: Ink, *, as_pixels: bool = False) -> Iterator[None]:
    """Wrap both the drawing and the rendering in this: ticks are made only when a figure is rendered.

    A report's charts keep their text as text, and must not depend on this computer's fonts.
    """
    settings: dict[Any, Any] = {
        "text.parse_math": False,  # A dollar sign in a camera's name is not a formula.
        "font.size": 9,
        "figure.facecolor": ink.paper,
        "axes.facecolor": ink.paper,
        "axes.edgecolor": ink.line,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        "axes.axisbelow": True,
        "grid.color": ink.line,
        "grid.linewidth": 0.5,
        "legend.frameon": False,
        "text.color": ink.text,
        **dict.fromkeys(("axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), ink.muted),
        **dict.fromkeys(("xtick.color", "ytick.color"), ink.line),
    }
    with _SETTINGS_ARE_GLOBAL, matplotlib.rc_context():
        matplotlib.rcdefaults()  # Whatever the user's own matplotlibrc says.
        matplotlib.rcParams.update(settings)
        if as_pixels:
            matplotlib.rcParams["font.family"] = _fonts_for_pixels()
        yield
