"""Detections and false alarms at every threshold.

Conventions
-----------
- There is a point for each distinct score, falling, and each equals scoring with that threshold.
- An alert without a score counts at every point. A system with no scores is one point, at threshold NaN.
- With a hold-off, dropping one alert can let another through, so a grid of the scores is scored one by one.
- Under unequal sampling the counts are as seen, and the rates are weighted.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from labelling.clocks import DAY
from labelling.spans import Spans
from metrics.scoring.arrays import NONE, Indices, Mask, Scores
from metrics.scoring.outcomes import AlertOutcome, classify_unpaired
from metrics.scoring.trials import Trial

GRID_POINTS = 50


class Rates(NamedTuple):
    """NaN where there is nothing to divide by."""

    recall: Scores
    precision: Scores
    false_alarms_per_camera_day: Scores


@dataclass(frozen=True, eq=False)
class Curve:
    threshold: Scores
    detected: Indices
    false_alarms: Indices
    weighted: tuple[Scores, Scores] | None
    """Under unequal sampling, what those detections and false alarms weigh."""
    events: float
    camera_days: float
    """These two are weighted alike."""

    @cached_property
    def rates(self) -> Rates:
        detected, false = self.weighted or (self.detected, self.false_alarms)
        with np.errstate(invalid="ignore"):
            return Rates(
                detected / self.events, detected / (detected + false), false / (self.camera_days or np.nan)
            )

    def to_json(self) -> dict[str, list[float | None]]:
        """Weighted rates do not follow from the counts, so they are given too."""
        rates = self.rates._asdict() if self.weighted else {}
        return {
            "threshold": [None] if np.isnan(self.threshold[0]) else self.threshold.tolist(),
            "detected": self.detected.tolist(),
            "false_alarms": self.false_alarms.tolist(),
            **{key: [None if np.isnan(e) else e for e in each.tolist()] for key, each in rates.items()},
        }


_Points = tuple[Indices, Indices, tuple[Scores, Scores] | None]
"""A curve's `detected`, `false_alarms` and `weighted`."""


def trace_curve(trial: Trial, down: Spans) -> Curve:
    alerts = trial.alerts
    distinct = np.unique(alerts.score[alerts.score < np.inf])
    rising = distinct if distinct.size else np.array([np.inf])
    links = trial.can_detect(trial.counted, alerts)
    false = classify_unpaired(trial, alerts, links)[0] == AlertOutcome.FALSE_ALARM.code
    if trial.rules.holdoff:
        rising = rising[np.linspace(0, len(rising) - 1, min(len(rising), GRID_POINTS)).round().astype(int)]
        points = _one_by_one(trial, false, rising)
    else:
        points = _all_at_once(trial, false, rising)
    return Curve(
        rising[::-1] if distinct.size else np.array([np.nan]),
        *points,
        float(trial.weight_at(trial.counted.start).sum()),
        trial.weighted_length(trial.reviewed - down) / DAY,
    )


def _one_by_one(trial: Trial, false: Mask, rising: Scores) -> _Points:
    alerts, weight = trial.alerts, trial.weight_at(trial.counted.start)
    counts, weighed = np.empty((2, len(rising)), dtype=np.intp), np.empty((2, len(rising)))
    for point, threshold in enumerate(rising[::-1]):
        through = trial.let_through(np.flatnonzero(alerts.score >= threshold))
        caught = weight[trial.can_detect(trial.counted, alerts[through]).match() != NONE]
        wrong = trial.weight_at(alerts.start[through[false[through]]])
        counts[:, point], weighed[:, point] = (len(caught), len(wrong)), (caught.sum(), wrong.sum())
    return counts[0], counts[1], (weighed[0], weighed[1]) if trial.weights else None


def _all_at_once(trial: Trial, false: Mask, rising: Scores) -> _Points:
    alerts = trial.alerts
    caught, wrong = (
        trial.can_detect(trial.counted, alerts).detection_scores(alerts.score),
        alerts.score[false],
    )
    detected, false_alarms = _reaching(caught, rising)[::-1], _reaching(wrong, rising)[::-1]
    if not trial.weights:
        return detected, false_alarms, None
    weighted = (
        _running_weight(caught, trial.weight_at(trial.counted.start))[detected],
        _running_weight(wrong, trial.weight_at(alerts.start[false]))[false_alarms],
    )
    return detected, false_alarms, weighted


def _reaching(scores: Scores, thresholds: Scores) -> Indices:
    """How many scores reach each threshold."""
    return len(scores) - np.searchsorted(np.sort(scores), thresholds)


def _running_weight(scores: Scores, weights: Scores) -> Scores:
    """At each n, what the n highest scores weigh together."""
    return np.append(0, np.cumsum(weights[np.argsort(-scores, kind="stable")]))
