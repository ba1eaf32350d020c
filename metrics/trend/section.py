"""The trend in words, for the window, the terminal and the report."""

from collections.abc import Callable, Sequence
from functools import partial

from labelling.clocks import to_datetime
from labelling.names import counted
from metrics.measures.section import Grid, Section
from metrics.plan.sources import Source
from metrics.trend.changes import show_threshold
from metrics.trend.comparing import METHOD
from metrics.trend.history import MEASURES, Concern, Measure, Series
from metrics.trend.model import Record
from metrics.trend.notes import Change
from metrics.wording import NOT_MEASURABLE, number
lazy from metrics.charts.trend import draw_trend

_MOST_LINES = 5
"""As many as there are markers."""


def _figure(measure: Measure, record: Record) -> str:
    figure, show = measure.of(record), measure.show
    return f"{show(figure.value)} ({show(figure.low)} to {show(figure.high)})" if figure else NOT_MEASURABLE


def _false_alarms(record: Record) -> str:
    if not record.false_alarms_per_camera_day:
        return "–"
    where = "the clips" if record.source is Source.CLIPS else f"{number(record.camera_days)} camera-days"
    return f"{record.false_alarms:,} in {where}"


def columns(series: Series) -> dict[str, Callable[[Record], str]]:
    """The headings of a table of its evaluations, each with the wording of a cell."""
    recall, rate = MEASURES

    def day(record: Record) -> str:
        moment = to_datetime(record.span[1] - 1, series.zone)
        return f"{moment.day} {moment:%b %Y}"

    return {
        "Footage to": day,
        "Source": lambda each: each.source.words,
        "Version": lambda each: each.version or "–",
        "Threshold": lambda each: show_threshold(each.threshold),
        "Detected": lambda each: f"{each.detected:,} of {each.events:,}" if each.recall else "–",
        "Recall": partial(_figure, recall),
        "False alarms": _false_alarms,
        "A camera-day": partial(_figure, rate),
        "Flags": lambda each: ", ".join(series.concerns(each)),
    }


def numbered_changes(series: Sequence[Series]) -> dict[Change, int]:
    """The numbers that they bear in the chart."""
    changes = sorted(dict.fromkeys(change for each in series for change in each.changes), key=lambda c: c.at)
    return {change: place for place, change in enumerate(changes, 1)}


def trend_section(series: Sequence[Series]) -> Section:
    lines = [each for each in series if each.has_past]
    soonest = min(series, key=lambda each: each.due)
    opening = "Figures are shown with their 95% intervals" if lines else "No other footage has been evaluated"
    summary = (
        f"{opening}. The next evaluation {soonest.due_words}. "
        f"One is due every {counted(soonest.days, 'day')}, and after any change to the system or the site."
    )
    flagged: dict[str, list[str]] = {}
    for each in series:
        flags = (flag for flag in each.flags if each.has_past or flag.concern is not Concern.NOT_COMPARABLE)
        for words in dict.fromkeys(flag.words for flag in flags):
            flagged.setdefault(words, []).append(each.title)
    # What holds for every system and type is said once.
    cautions = [
        words if len(of) == len(series) > 1 else f"{'; '.join(of)}: {words}" for words, of in flagged.items()
    ]
    if not lines:
        return Section("The next evaluation", summary, cautions)
    grids = [
        Grid(each.title, list(cells), [[cell(record) for cell in cells.values()] for record in each.records])
        for each, cells in zip(lines, map(columns, lines), strict=True)
    ]
    drawn, marks = lines[:_MOST_LINES], numbered_changes(lines)
    if marks:
        rows = [
            [f"{place}. {each.words}", each.system or "All", each.when(soonest.zone)]
            for each, place in marks.items()
        ]
        grids.append(Grid("Changes", ["Change", "System", "Date"], rows))
    chart = partial(draw_trend, drawn, marks)
    return Section("Earlier evaluations", summary, cautions, chart=chart, grids=grids, method=[METHOD])
