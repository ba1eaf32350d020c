"""A day's true and false alerts, as marks that can be counted."""

import math
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from metrics.analysis.projection import Projection
from metrics.charts.style import Ink
from metrics.wording import number

_MOST_MARKS, _LEAST_ROOM = 360, 240


def draw_day(projection: Projection, figure: Figure, ink: Ink, across: int = 30) -> None:
    kinds: tuple[tuple[str, str, dict[str, Any]], ...] = (
        ("detections_per_day", "true", {"marker": "o", "color": ink.colours[0]}),
        ("false_alarms_per_day", "false", {"marker": "x", "color": ink.colours[1]}),
        ("missed_per_day", "missed", {"marker": "o", "facecolors": "none", "edgecolors": ink.muted}),
    )
    counts = [projection.figures[key].value or 0 for key, _, _ in kinds]
    least = max(sum(counts) / _MOST_MARKS, 1)
    power = 10 ** math.floor(math.log10(least))
    worth = next(step * power for step in (1, 2, 5, 10) if step * power >= least)
    axes, first = figure.subplots(), 0
    for count, (_, name, style) in zip(counts, kinds, strict=True):
        row, column = np.divmod(np.arange(first, first + round(count / worth)), across)
        axes.scatter(column, row, 1260 / across, label=f"{number(count)} {name}", linewidths=1.3, **style)
        first += len(row)
    axes.set_title(
        "One day" + (f", with a mark for every {worth:,}" if worth > 1 else ", with a mark for each")
    )
    axes.set(xlim=(-0.6, across - 0.4), ylim=(max(first, _LEAST_ROOM) / across + 0.5, -0.8))
    # The panel itself is still drawn, as `verify` places the marks by it.
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside lower left", ncols=3, handletextpad=0.1)
