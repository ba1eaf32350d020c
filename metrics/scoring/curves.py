"""Detections and false alarms at every threshold.

Conventions
-----------
- There is a point for each distinct score, falling, and each equals scoring with that threshold.
- An alert without a score counts at every point. A system with no scores is one point, at threshold NaN.
- With a hold-off, dropping one alert can let another through, so a grid of the scores is scored one by one.
"""

from dataclasses import dataclass

import numpy as np

from metrics.scoring.arrays import NONE, Indices, Scores
from metrics.scoring.outcomes import AlertOutcome, classify_unpaired
from metrics.scoring.trials import Trial

GRID_POINTS = 50


@dataclass(frozen=True, eq=False)
class Curve:
    threshold: Scores
    detected: Indices
    false_alarms: Indices

    def to_json(self) -> dict[str, list[float | None]]:
        return {
            "threshold": [None] if np.isnan(self.threshold[0]) else self.threshold.tolist(),
            "detected": self.detected.tolist(),
            "false_alarms": self.false_alarms.tolist(),
        }


def trace_curve(trial: Trial) -> Curve:
    alerts = trial.alerts
    distinct = np.unique(alerts.score[alerts.score < np.inf])
    rising = distinct if distinct.size else np.array([np.inf])
    false = classify_unpaired(trial, alerts)[0] == AlertOutcome.FALSE_ALARM.code
    if trial.rules.holdoff:
        rising = rising[np.linspace(0, len(rising) - 1, min(len(rising), GRID_POINTS)).round().astype(int)]
        detected, false_alarms = np.empty((2, len(rising)), dtype=np.intp)
        for point, threshold in enumerate(rising):
            through = trial.let_through(np.flatnonzero(alerts.score >= threshold))
            paired = trial.can_detect(trial.counted, alerts[through]).match()
            detected[point] = np.count_nonzero(paired != NONE)
            false_alarms[point] = np.count_nonzero(false[through])
    else:
        detected = _reaching(trial.can_detect(trial.counted, alerts).detection_scores(alerts.score), rising)
        false_alarms = _reaching(alerts.score[false], rising)
    return Curve(rising[::-1] if distinct.size else np.array([np.nan]), detected[::-1], false_alarms[::-1])


def _reaching(scores: Scores, thresholds: Scores) -> Indices:
    """How many scores reach each threshold."""
    return len(scores) - np.searchsorted(np.sort(scores), thresholds)
