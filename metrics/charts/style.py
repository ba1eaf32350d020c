"""How every chart looks. Series differ in dash and marker as well as colour, so they read in greyscale."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure

_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^v"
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


@contextmanager
def styled(ink: Ink) -> Iterator[None]:
    """Wrap both the drawing and the rendering in this: ticks are made only when a figure is rendered."""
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
    with _SETTINGS_ARE_GLOBAL, matplotlib.rc_context(settings):
        yield
