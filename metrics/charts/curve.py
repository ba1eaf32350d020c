"""What a system catches against what it costs, at every threshold."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from metrics import wording
from metrics.analysis.tradeoff import Tradeoff
from metrics.charts.style import Ink

_LABELS = (
    ("Precision against recall", "Recall", "Precision"),
    ("Misses against false alarms", "False alarms a camera-day", "Events missed"),
)
_FEW_POINTS = 80


def draw_curve(tradeoff: Tradeoff, figure: Figure, ink: Ink) -> None:
    live, drawn = tradeoff.point_at(tradeoff.live), tradeoff.drawn
    name = "Live: every alert" if tradeoff.live is None else f"Live threshold, {wording.score(tradeoff.live)}"
    left, right = figure.subplots(1, 2)
    for axes, (x, y), (title, across, up) in zip((left, right), tradeoff.panels, _LABELS, strict=True):
        axes.plot(x[drawn], y[drawn], color=ink.colours[0], marker="." if len(drawn) < _FEW_POINTS else "")
        if live is not None:
            axes.plot(x[live], y[live], "D", color=ink.colours[1], markersize=7, label=name)
        axes.set(title=title, xlabel=across, ylabel=up, ylim=(-0.04, 1.04))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()
    left.set_xlim(-0.03, 1.03)
    left.xaxis.set_major_formatter(PercentFormatter(1))
    most = float(tradeoff.panels[1][0][-1]) or 1
    if len(drawn) < _FEW_POINTS:
        right.set_xlim(-0.03 * most, 1.03 * most)
    else:
        # The thresholds worth having lie in the first hundredth of a long curve, so it is spread out there.
        straight = 10.0 ** (math.floor(math.log10(most)) - 3)
        right.set_xscale("symlog", linthresh=straight, linscale=0.4)
        right.set_xlim(-0.2 * straight, 1.3 * most)
    right.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    if live is not None:
        right.legend(loc="upper right")
