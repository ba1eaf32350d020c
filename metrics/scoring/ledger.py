"""Reviewed time cut at midnights, with what happened in each piece.

Conventions
-----------
- Days are those of the evidence's time zone, so some have 23 or 25 hours. Clips have no day.
- An event, and its detection, go to the day on which it starts. A false alarm goes to the day it was raised.
- Under unequal sampling a piece has one weight. Shares and rates are weighted, and counts are as seen.
"""

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.clocks import DAY, HOUR, WALL_CLOCK_FROM, from_datetime, to_datetime
from labelling.spans import Spans, Times
from metrics.intervals import WEIGHTED, Estimate, proportion, rate, rate_elsewhere
from metrics.scoring.arrays import Indices, Mask, Scores, spread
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
            days = np.arange(np.datetime64(first), np.datetime64(last + timedelta(days=1)))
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
    weight: Scores
    totals: dict[str, Times]

    def __getitem__(self, which: Indices | Mask) -> Ledger:
        totals = {name: values[which] for name, values in self.totals.items()}
        return Ledger(
            self.camera[which],
            self.day[which],
            self.starts[which],
            self.ends[which],
            self.weight[which],
            totals,
        )

    def count(self, places: Times) -> Times:
        """How many of these sorted places each piece holds."""
        return np.asarray(np.searchsorted(places, self.ends) - np.searchsorted(places, self.starts))

    def holding(self, places: Times) -> Indices:
        """The positions of those of these sorted places that lie in any piece."""
        return spread(np.searchsorted(places, self.starts), np.searchsorted(places, self.ends))[1]

    def time_in(self, spans: Spans) -> Times:
        """How much of each piece the spans cover."""
        return spans.length_before(self.ends) - spans.length_before(self.starts)

    @property
    def heaviest(self) -> float:
        return float(self.weight.max(initial=1))

    def piece_at(self, places: Times) -> Indices:
        """For places that lie in the pieces."""
        return np.searchsorted(self.starts, places, "right") - 1

    def share(self, successes: NDArray[Any], trials: NDArray[Any]) -> Estimate:
        """From a count of each for every piece."""
        found = proportion(self._weighed(successes, self.day), self._weighed(trials, self.day), self.heaviest)
        return self._as_seen(found, successes, trials.sum().item())

    def rate(self, counts: Times, time: Times, bursts: Scores | None = None) -> Estimate:
        """For each camera-day. For what comes in lumps, `bursts` gives the weighted size of each."""
        daily = self._weighed(counts, self.day), self._weighed(time, self.day) / DAY
        if bursts is None:
            found = rate(*daily, float(counts @ self.weight**2), self.heaviest)
        else:
            found = rate(*daily, float(bursts @ bursts), float(bursts.max(initial=self.heaviest)))
            # `rate` takes a large burst for a weight, and says so.
            method = found.method.replace(WEIGHTED, ", in bursts (Fay–Feuer)")
            found = replace(found, method=method if self.heaviest == 1 else method + WEIGHTED)
        return self._as_seen(found, counts, int(time.sum()) / DAY)

    def rate_elsewhere(self, counts: Times, time: Times) -> Estimate:
        """As `rate`, with an interval for other such cameras."""
        by_camera, by_day = (
            (self._weighed(counts, keys), self._weighed(time, keys) / DAY) for keys in (self.camera, self.day)
        )
        found = rate_elsewhere(by_camera, by_day, float(counts @ self.weight**2), self.heaviest)
        return self._as_seen(found, counts, int(time.sum()) / DAY)

    def _weighed(self, values: NDArray[Any], keys: Indices) -> Scores:
        """The weighted total for each distinct one of the pieces' keys."""
        return np.asarray(np.bincount(np.unique(keys, return_inverse=True)[1], values * self.weight), float)

    def _as_seen(self, found: Estimate, counts: NDArray[Any], denominator: float) -> Estimate:
        weighted = found.value if self.heaviest != 1 else None
        return replace(found, numerator=counts.sum().item(), denominator=denominator, weighted=weighted)

    def table(self, cameras: Names, calendar: Calendar, by: list[str]) -> pd.DataFrame:
        """The totals for each "camera", or each "camera" and "day"."""
        pieces = pd.DataFrame(
            {"camera": cameras.column(self.camera), "day": calendar.dates[self.day], **self.totals}
        )
        sums = pieces.groupby(by, observed=True, dropna=False)[list(self.totals)].sum()
        weighed = pieces.assign(**{name: values * self.weight for name, values in self.totals.items()})
        rates = weighed.groupby(by, observed=True, dropna=False)[list(self.totals)].sum()
        columns = {
            "hours": sums["reviewed"] / HOUR,
            "hours_up": sums["up"] / HOUR,
            "events": sums["events"],
            "detected": sums["detected"],
            "missed": sums["events"] - sums["detected"],
            "false_alarms": sums["false_alarms"],
            "missed_per_day": (rates["events"] - rates["detected"]) / (rates["reviewed"] / DAY),
            "false_alarms_per_day": rates["false_alarms"] / (rates["up"] / DAY),
        }
        return pd.DataFrame(columns).reset_index()


def draw_up_ledger(trial: Trial, outcomes: Outcomes, down: Spans, axis: Axis, calendar: Calendar) -> Ledger:
    edges = calendar.edges
    firsts, lasts = trial.cut_by_weight(trial.reviewed)
    camera, opens = axis.locate(firsts)
    shift = firsts - opens
    closes = lasts - shift
    span, day = spread(np.searchsorted(edges, opens, "right") - 1, np.searchsorted(edges, closes))
    starts = np.maximum(opens[span], edges[day]) + shift[span]
    ends = np.minimum(closes[span], edges[day + 1]) + shift[span]
    pieces = Ledger(camera[span], day, starts, ends, trial.weight_at(starts), {})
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
    return replace(pieces, totals=totals)
