"""The matching rule as a picture: what an alert counts as, by when it is raised."""

from matplotlib.figure import Figure

from metrics.charts.style import Ink
from metrics.scoring import Rules

_OPENS, _STARTS, _DEADLINE, _ENDS, _CLOSES = 2, 3.4, 5.4, 6.6, 8


def draw_rule(rules: Rules, figure: Figure, ink: Ink) -> None:
    axes = figure.subplots()
    opens, closes = _OPENS if rules.before else _STARTS, _CLOSES if rules.after else _ENDS
    last = closes if rules.deadline is None else _DEADLINE
    bars = (
        (1, _STARTS, _ENDS, "The event", ink.text, ink.paper),
        (0, 0, opens, "False alarm", ink.paper, ink.muted),
        (0, opens, last, "Detection, then repeats", ink.colours[0], ink.paper),
        (0, last, closes, "Late", ink.line, ink.text),
        (0, closes, 10, "False alarm", ink.paper, ink.muted),
    )
    for level, left, right, words, fill, lettering in bars:
        if right > left:
            axes.barh(level, right - left, 0.74, left, color=fill, edgecolor=ink.muted, linewidth=0.6)
            axes.text((left + right) / 2, level, words, color=lettering, ha="center", va="center")
    edges = {
        opens: f"{rules.before:g} s before the start" if rules.before else "the start",
        closes: f"{rules.after:g} s after the end" if rules.after else "the end",
    }
    if rules.deadline is not None:
        edges[last] = f"{rules.deadline:g} s after the start"
    axes.set_xticks(list(edges), list(edges.values()), fontsize=8)
    axes.set(xlim=(-0.02, 10.02), ylim=(-0.4, 1.4), yticks=[])
    axes.spines[:].set_visible(False)
