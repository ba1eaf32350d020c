"""Recall and false alarms across evaluations, with their intervals and the changes among them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, DateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from labelling.clocks import DAY
from metrics.charts.style import Ink
from metrics.plan.sources import Source
from metrics.trend.comparing import obstacles
from metrics.trend.history import MEASURES, Concern, Measure, Series
from metrics.trend.model import Record
from metrics.trend.notes import Change
from metrics.wording import NOT_MEASURABLE

_LEAST_DAYS = 150
"""Wide enough for the axis to be marked in months."""
_LONGEST_LABEL = 34


def draw_trend(series: Sequence[Series], changes: Mapping[Change, int], figure: Figure, ink: Ink) -> None:
    """Places are days since 1970, which is how matplotlib counts dates."""
    days = [
        *(_day(record) for each in series for record in each.records),
        *(each.at / DAY for each in changes),
    ]
    width = max(max(days) - min(days), _LEAST_DAYS)
    middle = (max(days) + min(days)) / 2
    every = figure.subplots(len(MEASURES), sharex=True)
    for axes, measure in zip(every, MEASURES, strict=True):
        for number, each in enumerate(series):
            # Systems are evaluated together, and their intervals would hide each other.
            _draw_series(
                axes, each, measure, ink, number, (number - (len(series) - 1) / 2) * width / 55, width / 110
            )
        for change in changes:
            axes.axvline(change.at / DAY, color=ink.muted, linestyle=(0, (1, 3)), linewidth=1)
        axes.set(title=measure.title, xlim=(middle - 0.54 * width, middle + 0.54 * width), ylim=(0, None))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.grid(axis="y")
        if not any(measure.of(record) for each in series for record in each.records):
            axes.text(0.5, 0.5, NOT_MEASURABLE, transform=axes.transAxes, ha="center", color=ink.muted)
    every[0].set_ylim(0, 1.2 if changes else 1.05)
    every[0].set_yticks([0, 0.25, 0.5, 0.75, 1])
    every[0].yaxis.set_major_formatter(PercentFormatter(1))
    _number_changes(every[0], changes, width / 28, ink)
    ticks = AutoDateLocator(series[0].zone, minticks=3, maxticks=9)  # type: ignore[no-untyped-call]
    every[-1].xaxis.set_major_locator(ticks)
    every[-1].xaxis.set_major_formatter(DateFormatter("%b %Y", series[0].zone))  # type: ignore[no-untyped-call]
    _draw_key(figure, series, bool(changes), ink)


def _day(record: Record) -> float:
    return record.span[1] / DAY


def _draw_series(
    axes: Axes, series: Series, measure: Measure, ink: Ink, number: int, shift: float, apart: float
) -> None:
    def place(record: Record) -> float:
        """A period's alert clips stand beside its sweep."""
        return _day(record) + shift + apart * (record.source is Source.CLIPS)

    style = ink.series(number)
    points = [(record, figure) for record in series.records if (figure := measure.of(record))]
    for source in dict.fromkeys(record.source for record, _ in points):
        for (before, was), (after, now) in pairwise(each for each in points if each[0].source == source):
            if not obstacles(before, after):
                places = [place(before), place(after)]
                axes.plot(places, [was.value, now.value], **style, markersize=0, linewidth=1.3)
    for record, figure in points:
        day, colour = place(record), style["color"]
        face = ink.paper if Concern.NOT_COMPARABLE in series.concerns(record) else colour
        axes.plot([day, day], [figure.low, figure.high], color=colour, marker="_", linewidth=1, alpha=0.7)
        size = 4 if record.source is Source.CLIPS else 6
        axes.plot(day, figure.value, **style, markerfacecolor=face, markersize=size, zorder=3, clip_on=False)
        if any(flag.record is record and flag.measure is measure for flag in series.flags):
            axes.plot(day, figure.value, "o", color=ink.text, fillstyle="none", markersize=14, clip_on=False)


def _number_changes(axes: Axes, changes: Mapping[Change, int], nearest: float, ink: Ink) -> None:
    """Changes that are too close for a label each share one."""
    groups: list[list[Change]] = []
    for change in changes:
        if groups and (change.at - groups[-1][0].at) / DAY < nearest:
            groups[-1].append(change)
        else:
            groups.append([change])
    box = {"boxstyle": "round,pad=0.25", "facecolor": ink.paper, "edgecolor": ink.muted, "linewidth": 0.7}
    for first, *rest in groups:
        label = f"{changes[first]}–{changes[rest[-1]]}" if rest else str(changes[first])
        axes.text(first.at / DAY, 1.12, label, ha="center", va="center", size=8, bbox=box)


def _draw_key(figure: Figure, series: Sequence[Series], changes: bool, ink: Ink) -> None:
    concerns = {flag.concern for each in series for flag in each.flags}
    key = [(each.title, Line2D([], [], **ink.series(number))) for number, each in enumerate(series)]
    ring = {"color": ink.text, "marker": "o", "linestyle": "", "fillstyle": "none"}
    if Concern.DROP in concerns:
        key.append(("Ringed: really worse", Line2D([], [], markersize=12, **ring)))  # type: ignore[arg-type]
    if Concern.NOT_COMPARABLE in concerns:
        key.append(("Hollow: not comparable", Line2D([], [], markersize=6, **ring)))  # type: ignore[arg-type]
    if any(record.source is Source.CLIPS for each in series for record in each.records):
        key.append(
            ("Small: alert clips", Line2D([], [], color=ink.text, marker="o", markersize=4, linestyle=""))
        )
    if changes:
        key.append(("Change", Line2D([], [], color=ink.muted, linestyle=(0, (1, 3)))))
    names = [name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…" for name, _ in key]
    figure.legend([line for _, line in key], names, loc="outside lower center", ncols=4, fontsize=8)
