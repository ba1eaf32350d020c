"""The curve as rates, and what any point of it would score."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from metrics.intervals import Estimate
from metrics.scoring import Curve, Scorecard, Tally
from metrics.scoring.arrays import Indices, Scores
from metrics.wording import number, percent

_POINTS_DRAWN = 400


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """Points are numbered from the highest threshold down. A rate with nothing under it is NaN."""

    curve: Curve
    tally: Tally
    live: float | None

    @property
    def obstacle(self) -> str:
        """Why there is no curve to draw, if that is so."""
        if np.isnan(self.curve.threshold[0]):
            return "These alerts have no scores, so the system is one point and has no threshold to move."
        if not (self.tally.events and self.tally.up_time):
            return "A curve needs events, and reviewed time with the system up."
        return ""

    @cached_property
    def panels(self) -> tuple[tuple[Scores, Scores], tuple[Scores, Scores]]:
        """(recall, precision) and (false alarms a camera-day, share missed)."""
        recall, precision, per_day = self.curve.rates
        return (recall, precision), (per_day, 1 - recall)

    @cached_property
    def drawn(self) -> Indices:
        """Enough points to draw it, spread along both counts and closer where false alarms are few."""
        last, false = len(self.curve.threshold) - 1, self.curve.false_alarms
        if last < 3 * _POINTS_DRAWN:
            return np.arange(last + 1)
        points = [
            np.linspace(0, last, _POINTS_DRAWN).astype(np.intp),
            np.searchsorted(self.curve.detected, np.linspace(0, self.curve.detected[-1], _POINTS_DRAWN)),
            np.searchsorted(false, np.geomspace(1, max(false[-1], 1), _POINTS_DRAWN)),
        ]
        return np.unique(np.minimum(np.concatenate(points), last))

    def point_at(self, threshold: float | None) -> int | None:
        """The point that a threshold gives. None if it lies above every score."""
        reached = int(np.count_nonzero(self.curve.threshold >= (-np.inf if threshold is None else threshold)))
        return reached - 1 if reached else None

    def table(self) -> list[dict[str, str]]:
        """A row for each point."""
        (recall, precision), (per_day, _) = ((x.tolist(), y.tolist()) for x, y in self.panels)
        live = None if self.live is None else self.point_at(self.live)
        columns = self.curve.threshold, self.curve.detected, self.curve.false_alarms
        points = zip(*(each.tolist() for each in columns), strict=True)
        return [
            {
                "Threshold": "none" if math.isnan(threshold) else str(threshold).removesuffix(".0"),
                "Detected": f"{detected:,}",
                "Missed": f"{self.tally.events - detected:,}",
                "False alarms": f"{false:,}",
                "Recall": percent(recall[point]),
                "Precision": percent(precision[point]),
                "False a camera-day": number(per_day[point]),
                "": "live" if point == live else "",
            }
            for point, (threshold, detected, false) in enumerate(points)
        ]

    def tally_at(self, point: int) -> Tally:
        """The headline counts at once. Their intervals take a new scoring."""
        detected, false = int(self.curve.detected[point]), int(self.curve.false_alarms[point])
        recall, precision, per_day = (
            float(each[point]) if self.curve.weighted and not np.isnan(each[point]) else None
            for each in self.curve.rates
        )
        return replace(
            self.tally,
            rules=replace(self.tally.rules, threshold=float(self.curve.threshold[point])),
            detected=detected,
            missed=self.tally.events - detected,
            false_alarms=false,
            recall=Estimate(detected, self.tally.events, None, None, "", recall),
            precision=Estimate(detected, detected + false, None, None, "", precision),
            false_alarms_per_camera_day=Estimate(false, self.tally.camera_days, None, None, "", per_day),
        )


def tradeoff(scorecard: Scorecard, type: str, live: float | None) -> Tradeoff:
    return Tradeoff(scorecard.curve(type), scorecard.by_type[type], live)
