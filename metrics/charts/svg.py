"""A chart as SVG, for a page."""

import io
import re
import warnings
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

from metrics.charts.style import ON_WHITE, Chart, styled

_UNSETTABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff\ufe00-\ufe0f\U000e0100-\U000e01ef]")
"""What XML forbids, and the variation selectors, at which Typst loses a whole label."""
_SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "", "path.simplify": False}


def to_svg(chart: Chart, inches: tuple[float, float]) -> str:
    """An `svg` element. Its words stay text, escaped, so the reader's own fonts can set any script."""
    written = io.StringIO()
    with styled(ON_WHITE), matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(inches, layout="constrained")
        chart(figure, ON_WHITE)
        # Ticks are chosen before the layout, which depends on the computer's fonts.
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if not isinstance(axis.get_major_locator(), FixedLocator):
                axis.set_major_locator(FixedLocator(axis.get_majorticklocs().tolist()))
        figure.savefig(written, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return _UNSETTABLE.sub("", written.getvalue()[written.getvalue().index("<svg") :].strip())
