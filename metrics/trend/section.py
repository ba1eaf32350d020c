"""The trend in words, for the window, the terminal and the report."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from labelling.clocks import now, to_datetime
from labelling.names import counted
from labelling.study import Study
from metrics.measures.section import Grid, Section
from metrics.trend.changes import show_threshold
from metrics.trend.comparing import METHOD, keys, overlap
from metrics.trend.history import MEASURES, Measure, Series, load_history
from metrics.trend.model import Record
from metrics.trend.notes import Change, chosen_interval
from metrics.trend.records import as_records, list_records
from metrics.wording import NOT_MEASURABLE, number

if TYPE_CHECKING:
    from metrics.evaluation import Evaluation

_MOST_LINES = 5
"""As many as there are markers."""


def _figure(measure: Measure, record: Record) -> str:
    figure, show = measure.of(record), measure.show
    return f"{show(figure.value)} ({show(figure.low)} to {show(figure.high)})" if figure else NOT_MEASURABLE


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
        "False alarms": lambda each: (
            f"{each.false_alarms:,} in {number(each.camera_days)} camera-days" if rate.of(each) else "–"
        ),
        "A camera-day": partial(_figure, rate),
        "Flags": lambda each: ", ".join(series.concerns(each)),
    }


def numbered_changes(series: Sequence[Series]) -> dict[Change, int]:
    """The numbers that they bear in the chart."""
    changes = sorted(dict.fromkeys(change for each in series for change in each.changes), key=lambda c: c.at)
    return {change: place for place, change in enumerate(changes, 1)}


def trend_section(
    study: Study, systems: Sequence[str], current: Sequence["Evaluation"] = ()
) -> Section | None:
    """Of these systems alone. `current` are the evaluations of a report that is not yet recorded."""
    history, wanted = load_history(study, as_records(study, current, now())), keys(systems)
    series = [each for each in history.series if keys([each.latest.system]) <= wanted]
    known = [row["name"] for row in study.rows("SELECT name FROM systems_history")]
    if keys([*known, *(each.system for each in list_records(study))]) - wanted:
        # A note is free text, and may speak of a rival.
        series = [
            replace(each, changes=[replace(c, note="") if c.id else c for c in each.changes])
            for each in series
        ]
    # A report that is issued again on the same footage is no trend.
    lines = [each for each in series if not all(overlap(one, each.latest) for one in each.records)]
    planned = any(each.latest.period for each in series)
    if not (series and (lines or planned or chosen_interval(study))):
        return None
    soonest = min(series, key=lambda each: each.due)
    opening = "Figures are shown with their 95% intervals" if lines else "No other footage has been evaluated"
    summary = (
        f"{opening}. The next evaluation {soonest.due_words}. "
        f"One is due every {counted(history.days, 'day')}, and after any change to the system or the site."
    )
    cautions = [f"{each.title}: {flag.words}" for each in series for flag in each.flags]
    if not lines:
        return Section("The next evaluation", summary, cautions)
    from metrics.charts.trend import draw_trend

    grids = [
        Grid(each.title, list(cells), [[cell(record) for cell in cells.values()] for record in each.records])
        for each, cells in zip(lines, map(columns, lines), strict=True)
    ]
    drawn, marks = lines[:_MOST_LINES], numbered_changes(lines)
    if marks:
        rows = [
            [f"{place}. {each.words}", each.system or "All", each.when(study.zone)]
            for each, place in marks.items()
        ]
        grids.append(Grid("Changes", ["Change", "System", "Date"], rows))
    chart = partial(draw_trend, drawn, marks)
    return Section("Earlier evaluations", summary, cautions, chart=chart, grids=grids, method=[METHOD])
