"""Reviewed time cut at midnights, with what happened in each piece.

Conventions
-----------
- Days are those of the evidence's time zone, so some have 23 or 25 hours. Clips have no day.
- An event, and its detection, go to the day on which it starts. A false alarm goes to the day it was raised.
"""

from dataclasses import dataclass, replace
from datetime import datetime, time

import numpy as np
import pandas as pd

from labelling.clocks import DAY, HOUR, WALL_CLOCK_FROM, from_datetime, to_datetime
from labelling.spans import Spans, Times
from metrics.scoring.arrays import Indices, Mask, spread
from metrics.scoring.axis import Axis
from metrics.scoring.evidence import Evidence, Names
from metrics.scoring.outcomes import AlertOutcome, EventOutcome, Outcomes
from metrics.scoring.trials import Trial


class Calendar:
    """The days that the reviewed time runs over. Day 0 stands for all footage without dates."""

    def __init__(self, evidence: Evidence) -> None:
        times = evidence.reviewed[["start", "end"]].to_numpy(np.int64)
        times = times[times >= WALL_CLOCK_FROM]
        days = np.array([], dtype="datetime64[D]")
        if times.size:
            first, last = (to_datetime(edge, evidence.zone).date() for edge in (times.min(), times.max()))
            days = np.arange(np.datetime64(first), np.datetime64(last) + 1)
        self.dates = np.append(np.datetime64("NaT", "D"), days)
        midnights = [from_datetime(datetime.combine(day, time(), evidence.zone)) for day in days.tolist()]
        self.edges = np.array([-(2**62), *midnights, 2**62])
        """Day n runs from edge n to edge n + 1."""


@dataclass(frozen=True)
class Ledger:
    """For each piece of one type's reviewed time: its camera, its day, its places and its totals."""

    camera: Indices
    day: Indices
    starts: Times
    ends: Times
    totals: dict[str, Times]

    def __getitem__(self, which: Indices | Mask) -> "Ledger":
        totals = {name: values[which] for name, values in self.totals.items()}
        return Ledger(self.camera[which], self.day[which], self.starts[which], self.ends[which], totals)

    def count(self, places: Times) -> Times:
        """How many of these sorted places each piece holds."""
        return np.asarray(np.searchsorted(places, self.ends) - np.searchsorted(places, self.starts))

    def holding(self, places: Times) -> Indices:
        """The positions of those of these sorted places that lie in any piece."""
        return spread(np.searchsorted(places, self.starts), np.searchsorted(places, self.ends))[1]

    def time_in(self, spans: Spans) -> Times:
        """How much of each piece the spans cover."""
        return _time_before(spans, self.ends) - _time_before(spans, self.starts)

    def adding(self, **totals: Times) -> "Ledger":
        return replace(self, totals=self.totals | totals)

    def by_day(self) -> dict[str, Times]:
        """Each total, for each day that has any reviewed time."""
        return self.by(self.day)

    def by(self, keys: Indices) -> dict[str, Times]:
        """Each total, for each distinct one of the pieces' keys, rising."""
        distinct, group = np.unique(keys, return_inverse=True)
        sums = {name: np.zeros(len(distinct), dtype=np.int64) for name in self.totals}
        for name, values in self.totals.items():
            np.add.at(sums[name], group, values)
        return sums

    def table(self, cameras: Names, calendar: Calendar, by: list[str]) -> pd.DataFrame:
        """The totals for each "camera", or each "camera" and "day"."""
        pieces = pd.DataFrame(
            {"camera": cameras.column(self.camera), "day": calendar.dates[self.day], **self.totals}
        )
        sums = pieces.groupby(by, observed=True, dropna=False)[list(self.totals)].sum()
        columns = {
            "hours": sums["reviewed"] / HOUR,
            "hours_up": sums["up"] / HOUR,
            "events": sums["events"],
            "detected": sums["detected"],
            "missed": sums["events"] - sums["detected"],
            "false_alarms": sums["false_alarms"],
            "missed_per_day": (sums["events"] - sums["detected"]) / (sums["reviewed"] / DAY),
            "false_alarms_per_day": sums["false_alarms"] / (sums["up"] / DAY),
        }
        return pd.DataFrame(columns).reset_index()


def draw_up_ledger(trial: Trial, outcomes: Outcomes, down: Spans, axis: Axis, calendar: Calendar) -> Ledger:
    reviewed, edges = trial.reviewed, calendar.edges
    camera, opens = axis.locate(reviewed.starts)
    shift = reviewed.starts - opens
    closes = reviewed.ends - shift
    span, day = spread(np.searchsorted(edges, opens, "right") - 1, np.searchsorted(edges, closes))
    starts = np.maximum(opens[span], edges[day]) + shift[span]
    ends = np.minimum(closes[span], edges[day + 1]) + shift[span]
    pieces = Ledger(camera[span], day, starts, ends, {})
    count = pieces.count

    events = trial.counted.start
    detected = outcomes.of_event[trial.counted.row] == EventOutcome.DETECTED.code
    false = outcomes.of_alert[trial.alerts.row] == AlertOutcome.FALSE_ALARM.code
    up = ~down.covers(events)
    totals = {
        "reviewed": ends - starts,
        "up": ends - starts - pieces.time_in(down),
        "events": count(events),
        "detected": count(events[detected]),
        "events_up": count(events[up]),
        "detected_up": count(events[detected & up]),
        "false_alarms": count(trial.alerts.start[false]),
    }
    return pieces.adding(**totals)


def _time_before(spans: Spans, places: Times) -> Times:
    """How much of the spans lies before each place."""
    begun = np.searchsorted(spans.starts, places)
    still_to_run = np.maximum(np.append(0, spans.ends)[begun] - places, 0)
    return np.asarray(np.append(0, np.cumsum(spans.ends - spans.starts))[begun] - still_to_run)
