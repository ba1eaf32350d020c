"""Recall and false alarms in each slice, with their intervals."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from metrics.analysis.breakdown import Breakdown
from metrics.charts.style import Ink

_LABELS_AN_INCH, _LONGEST_LABEL, _LETTERS_AN_INCH = 6.6, 16, 9


def draw_slices(breakdown: Breakdown, figure: Figure, ink: Ink) -> None:
    slices = breakdown.slices
    panels = {"Recall": [(each.recall, each.too_small) for each in slices]}
    if rates := [(each.false_alarms, False) for each in slices if each.false_alarms]:
        panels["False alarms a camera-day"] = rates
    every = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, estimates), colour in zip(every, panels.items(), ink.colours, strict=False):
        known = [(at, each, small) for at, (each, small) in enumerate(estimates) if each.value is not None]
        places = [at for at, _, _ in known]
        lows, highs = [each.low for _, each, _ in known], [each.high for _, each, _ in known]
        axes.vlines(places, lows, highs, color=colour, alpha=0.55)
        faces = [ink.paper if small else colour for _, _, small in known]
        values = [each.value for _, each, _ in known]
        axes.scatter(places, values, 26, faces, edgecolors=colour, zorder=3, clip_on=False)
        axes.set(title=title, xlim=(-0.6, len(slices) - 0.4), ylim=(0, None))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.grid(axis="y")
    every[0].set_ylim(0, 1.04)
    every[0].yaxis.set_major_formatter(PercentFormatter(1))
    if any(each.too_small for each in slices):
        every[0].set_title("hollow: too few events", loc="right", color=ink.muted, size=8, weight="normal")
    step = math.ceil(len(slices) / (_LABELS_AN_INCH * figure.get_figwidth()))
    names = [
        each.name if len(each.name) <= _LONGEST_LABEL else each.name[: _LONGEST_LABEL - 1] + "…"
        for each in slices[::step]
    ]
    crowded = max(map(len, names)) * len(names) > _LETTERS_AN_INCH * (figure.get_figwidth() - 0.6)
    slant = {"rotation": 55, "ha": "right", "rotation_mode": "anchor", "size": 7.5} if crowded else {}
    every[-1].set_xticks(range(0, len(slices), step), names, **slant)
