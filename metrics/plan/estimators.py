"""Each source's own estimator. Counts stay those that were seen, and ratios are weighted to the period."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.clocks import DAY, local_days
from labelling.spans import Spans
from metrics.intervals import Estimate, proportion, rate, ratio_of_totals
from metrics.plan import sampling
from metrics.plan.scope import CameraSpans, Sample, by_camera, inside
from metrics.plan.sources import Source
from metrics.scoring import AlertOutcome, Scorecard, Tally

Floats = NDArray[np.float64]

NO_MISS_IN_CLIPS = "alert clips cannot show a miss"
NO_RATE_IN_INCIDENTS = "incidents are no sample of time"
NOTHING_IN_TRIGGERED = "the footage was kept only when triggered"
CLIPS_OUT_OF_DATE = "some alerts had no chance of a clip; draw those days again"


def unmeasurable(why: str) -> Estimate:
    return Estimate(0, 0, None, None, why)


@dataclass(frozen=True)
class Estimator:
    """For one type of one scorecard."""

    scorecard: Scorecard
    type: str
    sample: Sample

    def tally(self, plain: Tally) -> Tally:
        source = self.sample.scope.source
        tally = self._from_clips(plain) if source is Source.CLIPS else plain
        if not source.gives_false_alarms:
            none = unmeasurable(NO_RATE_IN_INCIDENTS)
            tally = replace(tally, precision=none, false_alarms_per_camera_day=none)
        if self.sample.triggered:
            none = unmeasurable(NOTHING_IN_TRIGGERED)
            return replace(tally, recall=none, recall_while_up=none, false_alarms_per_camera_day=none)
        return tally

    def missed_in_period(self) -> Estimate | None:
        """From a sweep: how many were missed in all the time that it was drawn from."""
        days = sum(spans.length for spans in self.sample.population.values()) / DAY
        if self.sample.scope.source is not Source.SWEEP or self.sample.triggered or not days:
            return None
        ledger = self.scorecard.ledger(self.type)
        daily = ledger.rate(ledger.totals["events"] - ledger.totals["detected"], ledger.totals["reviewed"])
        if daily.value is None or daily.low is None or daily.high is None:
            return None
        # Only the time that nobody watched is in doubt, and the misses that were seen did happen.
        watched = min(ledger.totals["reviewed"].sum() / DAY / days, 1 / ledger.weight.max())
        doubt, seen = np.sqrt(max(1 - watched, 0)), self.scorecard.by_type[self.type].missed
        value = daily.value * days
        low, high = (float(value + (each * days - value) * doubt) for each in (daily.low, daily.high))
        return replace(daily, weighted=max(value, seen), low=max(low, seen), high=max(high, seen))

    def recall_against(self, other: Estimator) -> Estimate:
        """From alert clips: this system's recall over the other's, in the time that both speak for."""
        if not (self._drawn_for_these_alerts and other._drawn_for_these_alerts):
            return unmeasurable(CLIPS_OUT_OF_DATE)
        both = {
            name: spans & other.sample.population.get(name, Spans())
            for name, spans in self.sample.population.items()
        }
        starts = self.scorecard.events["start"].to_numpy()
        by_event = []
        for each in (self, other):
            found = each._alerts(AlertOutcome.DETECTION)
            found = found[inside(both, found)]
            by_event.append(np.bincount(found["event"], found["weight"], len(starts)))
        return ratio_of_totals(by_event[0], by_event[1], np.searchsorted(self._midnights, starts, "right"))

    def _from_clips(self, plain: Tally) -> Tally:
        none = unmeasurable(NO_MISS_IN_CLIPS)
        if not self._drawn_for_these_alerts:
            stale = unmeasurable(CLIPS_OUT_OF_DATE)
            return replace(
                plain, recall=none, recall_while_up=none, precision=stale, false_alarms_per_camera_day=stale
            )
        detected, false = self._alerts(AlertOutcome.DETECTION), self._alerts(AlertOutcome.FALSE_ALARM)
        # The number of alerts is known exactly. Scaling to it makes up for clips that could not be seen.
        raised = self._raised
        seen = raised["weight"][inside(self._reviewed, raised)].sum()
        up = {name: spans - self._down.get(name, Spans()) for name, spans in self.sample.population.items()}
        days = self._days(up) * (seen / len(raised) if len(raised) else 1)
        return replace(
            plain,
            recall=none,
            recall_while_up=none,
            precision=self._share(detected, pd.concat([detected, false])),
            false_alarms_per_camera_day=self._rate(false, days),
        )

    @cached_property
    def _raised(self) -> pd.DataFrame:
        raised = self._alerts(*(set(AlertOutcome) - {AlertOutcome.BELOW_THRESHOLD, AlertOutcome.HELD_OFF}))
        return raised[inside(self.sample.population, raised)]

    @cached_property
    def _drawn_for_these_alerts(self) -> bool:
        """A later import, or a lower threshold, brings alerts that never had their chance of a clip."""
        held = {(each.task.camera.name, each.tile) for each in self.sample.selections}
        of_camera = {
            name: rows.to_numpy() for name, rows in self._raised.groupby("camera", observed=True)["start"]
        }
        for draw in (each for each in self.sample.draws if each.camera in of_camera):
            raised = of_camera[draw.camera]
            tiles = sampling.alert_tiles(raised[(draw.start <= raised) & (raised < draw.end)])
            due = tiles[sampling.lots(self.sample.key, Source.CLIPS, draw.name_in_plan, tiles) < draw.share]
            if any((draw.camera, tile) not in held for tile in due.tolist()):
                return False
        return True

    def _alerts(self, *outcomes: str) -> pd.DataFrame:
        table = self.scorecard.alerts
        rows = table[(table["type"] == self.type) & table["outcome"].isin(outcomes)]
        weight = np.zeros(len(rows))
        for stratum in self.sample.strata:
            weight[inside(stratum.time, rows)] = stratum.weight
        return rows.assign(weight=weight)

    @cached_property
    def _reviewed(self) -> CameraSpans:
        return by_camera(self.scorecard.reviewed(self.type))

    @cached_property
    def _down(self) -> CameraSpans:
        return by_camera(self.scorecard.evidence.tables["outages"])

    @cached_property
    def _midnights(self) -> NDArray[np.int64]:
        edges = [time for each in self.sample.selections for time in (each.task.start, each.task.end)]
        edges += [time for each in self.sample.draws for time in (each.start, each.end)]
        days = local_days(min(edges), max(edges), self.scorecard.evidence.zone) if edges else ()
        return np.array([min(edges, default=0), *(end for _, end in days)])

    def _days(self, time: CameraSpans) -> Floats:
        """Camera-days on each calendar day."""
        lengths = np.zeros(len(self._midnights) - 1)
        for spans in time.values():
            lengths += np.diff(spans.length_before(self._midnights))
        return lengths / DAY

    def _daily(self, rows: pd.DataFrame) -> Floats:
        weights, _ = np.histogram(rows["start"], self._midnights, weights=rows["weight"])
        return np.asarray(weights, dtype=float)

    @property
    def _heaviest(self) -> float:
        return max((each.weight for each in self.sample.strata), default=1)

    def _share(self, hits: pd.DataFrame, trials: pd.DataFrame) -> Estimate:
        seen = self._days(self.sample.population) > 0
        found = proportion(self._daily(hits)[seen], self._daily(trials)[seen], self._heaviest)
        return replace(found, numerator=len(hits), denominator=len(trials), weighted=found.value)

    def _rate(self, rows: pd.DataFrame, days: Floats) -> Estimate:
        seen, squares = days > 0, np.square(rows["weight"]).sum()
        found = rate(self._daily(rows)[seen], days[seen], squares, self._heaviest)
        return replace(found, numerator=len(rows), weighted=found.value)
