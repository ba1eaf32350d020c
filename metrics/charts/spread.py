"""How a sweep is spread over cameras and hours."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from metrics.charts.style import Ink

_MOST_NAMES = 50


def draw_spread(cameras: Mapping[str, int], hours: Sequence[int], figure: Figure, ink: Ink) -> None:
    by_camera, by_hour = figure.subplots(1, 2, width_ratios=(3, 2))
    for axes, counts, title in (
        (by_camera, list(cameras.values()), "camera"),
        (by_hour, hours, "hour of the day"),
    ):
        axes.bar(range(len(counts)), counts, color=ink.colours[0])
        axes.set_title(f"Sweep tasks by {title}")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.grid(axis="y")
    names = [name[:14] for name in cameras] if len(cameras) <= _MOST_NAMES else []
    by_camera.set_xticks(range(len(names)), names, rotation=90 if len(names) > 8 else 0, fontsize=8)
    by_hour.set_xticks(range(0, 24, 3))
