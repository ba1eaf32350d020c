"""Every figure for one event type, each with its counts and interval. docs/results.md gives the methods."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelling.clocks import DAY, SECOND, show_duration
from labelling.names import counted
from labelling.spans import Spans, Times
from metrics import wording
from metrics.analysis.settings import Settings
from metrics.intervals import FEWEST_DAYS, Bounded, Estimate, proportion
from metrics.scoring import AlertOutcome, EventOutcome, Scorecard
from metrics.scoring.arrays import NONE, Indices, Scores
from metrics.scoring.ledger import Ledger
from metrics.wording import number, percent

_FEWEST_FOR_A_MEDIAN = 6
"""With fewer, even the whole range holds the median less than 95% of the time."""


@dataclass(frozen=True)
class Reading(Bounded):
    """A value and its 95% interval. Either may be None."""

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str = ""

    @classmethod
    def of(cls, estimate: Estimate) -> Reading:
        return cls(estimate.value, estimate.low, estimate.high, estimate.method)

    def through(self, convert: Callable[[float], float]) -> Reading:
        """In other terms. `convert` must only rise, or only fall."""
        low, high = sorted(map(convert, self.interval)) if self.interval else (None, None)
        return Reading(None if self.value is None else convert(self.value), low, high, self.method)

    def times(self, factor: float) -> Reading:
        return self.through(lambda value: value * factor)


@dataclass(frozen=True)
class Figure:
    key: str
    caption: str
    reading: Reading
    show: Callable[[float], str]
    counts: str = ""
    listing: str = "All events"
    """Which of `metrics.findings.LISTS` holds the rows behind it."""

    def cells(self) -> dict[str, str]:
        value = self.reading.value
        return {
            "Figure": self.caption,
            "Value": wording.NOT_MEASURABLE if value is None else self.show(value),
            "95% interval": wording.interval(self.reading, self.show),
            "Rests on": self.counts,
        }

    def to_json(self) -> dict[str, Any]:
        reading = self.reading
        return {
            self.key: reading.value,
            f"{self.key}_interval": reading.interval,
            f"{self.key}_method": reading.method or None,
        }


@dataclass(frozen=True)
class Figures:
    rows: tuple[Figure, ...]
    reviewed_time: int | None = None
    """What they rest on, unless they were typed."""

    def __getitem__(self, key: str) -> Reading:
        return next(each.reading for each in self.rows if each.key == key)

    def to_json(self) -> dict[str, Any]:
        return {key: value for each in self.rows for key, value in each.to_json().items()}


def all_figures(scorecard: Scorecard, type: str, settings: Settings) -> Figures:
    parts = (_about_events, _about_false_alarms, _about_workload, _about_both)
    rows = tuple(each for part in parts for each in part(scorecard, type, settings))
    rows += (_availability(scorecard, type),)
    if scorecard.weighted:
        rows = tuple(
            replace(each, counts=f"{each.counts}; weighted") if each.reading.value else each for each in rows
        )
    return Figures(rows, scorecard.by_type[type].reviewed_time)


def _about_events(scorecard: Scorecard, type: str, settings: Settings) -> Iterator[Figure]:
    tally, ledger = scorecard.by_type[type], scorecard.ledger(type)
    totals, reviewed = ledger.totals, show_duration(tally.reviewed_time)

    def per_day(counts: Times) -> Reading:
        return Reading.of(ledger.rate(counts, totals["reviewed"]))

    for key, caption in (("recall", "Recall"), ("recall_while_up", "Recall while the system was up")):
        recall = getattr(tally, key)
        counts = f"{recall.numerator:,} of {counted(recall.denominator, 'event')}"
        yield Figure(key, caption, Reading.of(recall), percent, counts)
    yield from _uncertain_extremes(scorecard, type, ledger)
    yield Figure(
        "missed_per_camera_period",
        f"Missed events a camera in {settings.period_days:g} days{settings.armed_words}",
        per_day(totals["events"] - totals["detected"]).times(settings.period_days * settings.armed_share),
        number,
        f"{tally.missed:,} in {reviewed}",
        "Missed",
    )
    for key, caption, total, listing in (
        ("events_per_camera_day", "Events a camera-day", "events", "All events"),
        ("detections_per_camera_day", "Detections a camera-day", "detected", "Detected"),
    ):
        counts = f"{totals[total].sum():,} in {reviewed}"
        yield Figure(key, caption, per_day(totals[total]), number, counts, listing)
    yield _delay(scorecard, type, ledger)


def _uncertain_extremes(scorecard: Scorecard, type: str, ledger: Ledger) -> Iterator[Figure]:
    """At worst only the uncertain events without an alert were real, and at best only those with one."""
    tally, trial, raised = scorecard.by_type[type], scorecard.trials[type], scorecard.raised(type)
    spare = raised[scorecard.outcomes.of_alert[raised.row] != AlertOutcome.DETECTION.code]
    alerted = trial.can_detect(trial.uncertain, spare).match() != NONE
    weight = ledger.weight[ledger.piece_at(trial.uncertain.start)]
    detected, events = (float(ledger.totals[each] @ ledger.weight) for each in ("detected", "events"))
    for side, real in (("worst", ~alerted), ("best", alerted)):
        total = events + float(weight[real].sum())
        yield Figure(
            f"recall_at_{side}",
            f"Recall at {side}, with uncertain events",
            Reading((detected + float(weight[real & alerted].sum())) / total if total else None),
            percent,
            f"{tally.detected + (real & alerted).sum():,} of {tally.events + real.sum():,}, "
            f"taking {real.sum():,} of {tally.uncertain_events:,} uncertain as real",
            "Uncertain",
        )


def _delay(scorecard: Scorecard, type: str, ledger: Ledger) -> Figure:
    events = scorecard.trials[type].counted
    found = events[scorecard.outcomes.of_event[events.row] == EventOutcome.DETECTED.code]
    delays = scorecard.events["delay"].to_numpy()[found.row] / SECOND
    counts = counted(len(delays), "detection")
    if delays.size:
        slowest = show_duration(abs(delays.max()) * SECOND)
        counts += f", the slowest after {slowest}" if delays.max() >= 0 else f", all {slowest} early or more"
    reading = _median(delays, ledger, ledger.piece_at(found.start))
    return Figure(
        "median_delay", "Delay, median", reading, lambda s: show_duration(s * SECOND), counts, "Detected"
    )


def _median(values: Scores, ledger: Ledger, pieces: Indices) -> Reading:
    """Woodruff's interval: that of the share below the median, read off the sorted values."""
    if not values.size:
        return Reading(None)

    def at(share: float, sign: int) -> float:
        """Between two values, the lower; with a sign of -1, the higher, counting down from the top."""
        return sign * float(
            np.quantile(sign * values, share, weights=ledger.weight[pieces], method="inverted_cdf")
        )

    median, size = (at(0.5, 1) + at(0.5, -1)) / 2, len(ledger.day)
    if len(values) < _FEWEST_FOR_A_MEDIAN:
        return Reading(median)
    below = ledger.share(
        np.bincount(pieces, (1 + np.sign(median - values)) / 2, size), np.bincount(pieces, None, size)
    )
    tail = max(0.5 - float(np.ptp(below.interval or [0, 1])) / 2, 0)
    return Reading(median, at(tail, 1), at(tail, -1), f"Woodruff, from {below.method}")


def _about_false_alarms(scorecard: Scorecard, type: str, settings: Settings) -> Iterator[Figure]:
    tally, ledger = scorecard.by_type[type], scorecard.ledger(type)
    key, caption = "false_alarms_per_camera_day", "False alarms a camera-day"
    counts = f"{tally.false_alarms:,} in {show_duration(tally.up_time)}"
    yield Figure(key, caption, Reading.of(tally.false_alarms_per_camera_day), number, counts, "False alarms")

    elsewhere = Reading.of(ledger.rate_elsewhere(ledger.totals["false_alarms"], ledger.totals["up"]))
    cameras = len(np.unique(ledger.camera))
    counts = counted(cameras, "camera") + ("; an interval takes seven" if cameras < FEWEST_DAYS else "")
    yield Figure(
        f"{key}_elsewhere", f"{caption}, for other cameras", elsewhere, number, counts, "False alarms"
    )


def _about_workload(scorecard: Scorecard, type: str, settings: Settings) -> Iterator[Figure]:
    ledger, raised = scorecard.ledger(type), scorecard.raised(type)
    up_time, up = ledger.totals["up"], show_duration(scorecard.by_type[type].up_time)
    # One event's alerts come together, so they count as one burst.
    event = scorecard.alerts["event"].to_numpy()[raised.row]
    burst = np.where(event == NONE, len(scorecard.events) + np.arange(len(raised)), event)

    def bursts(places: Times, sizes: Times | int) -> Scores:
        opened_by = np.searchsorted(raised.start, places, "right") - 1
        return np.asarray(
            np.bincount(burst[opened_by], sizes * ledger.weight[ledger.piece_at(places)]), float
        )

    seen = raised.start[ledger.holding(raised.start)]
    alerts = Reading.of(ledger.rate(ledger.count(seen), up_time, bursts(seen, 1)))
    counts = f"{len(seen):,} in {up}, with repeats"
    yield Figure("alerts_per_camera_day", "All alerts a camera-day", alerts, number, counts, "All alerts")
    yield Figure(
        "operator_minutes_per_camera_day",
        "Operator minutes a camera-day",
        alerts.times(settings.seconds_per_alert / 60),
        number,
        f"{counted(len(seen), 'alert')} at {settings.seconds_per_alert:g} s each",
        "All alerts",
    )
    share, counts = Reading(None), "no alert has an end"
    if in_alarm := alarm_time(scorecard, type):
        lengths = bursts(in_alarm.starts, in_alarm.ends - in_alarm.starts)
        each_day = Reading.of(ledger.rate(ledger.time_in(in_alarm), up_time, lengths))
        share = each_day.through(lambda time: min(time / DAY, 1))
        counts = f"{show_duration(in_alarm.length)} of {up}"
    yield Figure("time_in_alarm", "Time in alarm", share, percent, counts, "All alerts")


def alarm_time(scorecard: Scorecard, type: str) -> Spans:
    """The places, reviewed and with the system up, at which an alert was open."""
    raised = scorecard.raised(type)
    return (Spans.from_arrays(raised.start, raised.end) & scorecard.trials[type].reviewed) - scorecard.down


def _about_both(scorecard: Scorecard, type: str, settings: Settings) -> Iterator[Figure]:
    tally, ledger = scorecard.by_type[type], scorecard.ledger(type)
    precision = Reading.of(tally.precision)
    counts = f"{counted(tally.detected, 'detection')}, {counted(tally.false_alarms, 'false alarm')}"
    yield Figure("precision", "Precision", precision, percent, counts, "All alerts")
    per_detection = precision.through(lambda share: 1 / share - 1) if tally.detected else Reading(None)
    yield Figure(
        "false_alarms_per_detection",
        "False alarms per detection",
        per_detection,
        number,
        counts,
        "False alarms",
    )
    for key, caption, beta in (
        ("f1", "F1", 1.0),
        ("f_beta", f"F-beta, beta {settings.beta:g}", settings.beta),
    ):
        yield Figure(
            key, caption, _f_score(ledger, beta), "{:.2f}".format, f"{counts}, {tally.missed:,} missed"
        )


def _availability(scorecard: Scorecard, type: str) -> Figure:
    tally, ledger = scorecard.by_type[type], scorecard.ledger(type)
    down = tally.reviewed_time - tally.up_time
    day = np.unique(ledger.day, return_inverse=True)[1]
    up, reviewed = (np.bincount(day, ledger.totals[each] * ledger.weight) for each in ("up", "reviewed"))
    availability = Reading(float(up.sum() / reviewed.sum()) if tally.reviewed_time else None)
    if down and len(up) >= FEWEST_DAYS:
        # An outage can take a whole day on every camera, so a day counts for no more than one trial.
        days = proportion(up / reviewed.max(), reviewed / reviewed.max())
        method = "Clopper–Pearson, with days as trials"
        availability = Reading(availability.value, days.low, days.high, method)
    counts = f"down for {show_duration(down)} of {show_duration(tally.reviewed_time)}"
    return Figure(
        "availability", "Availability", availability, percent, counts if down else "no outage declared"
    )


def _f_score(ledger: Ledger, beta: float) -> Reading:
    """F rises with detections / (detections + weighted errors), a proportion whose interval carries over."""
    totals, heavier = ledger.totals, max(beta**2, 1)
    errors = (beta**2 * (totals["events"] - totals["detected"]) + totals["false_alarms"]) / heavier
    share = Reading.of(ledger.share(totals["detected"], totals["detected"] + errors))
    return share.through(lambda each: each / (each + (1 - each) * heavier / (1 + beta**2)))
