"""A chart as SVG, for a page."""

import io
import warnings

import matplotlib
from matplotlib.figure import Figure

from metrics.charts.style import ON_WHITE, Chart, styled


def to_svg(chart: Chart, inches: tuple[float, float] = (9, 3.5)) -> str:
    """An `svg` element. Its words stay text, escaped, so the reader's own fonts can set any script."""
    written = io.StringIO()
    with styled(ON_WHITE), matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(inches, dpi=200, layout="constrained")
        chart(figure, ON_WHITE)
        figure.savefig(written, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return written.getvalue()[written.getvalue().index("<svg") :]
