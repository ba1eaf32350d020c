"""One event type's counts, and the figures that follow from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labelling.clocks import DAY
from metrics.intervals import Estimate
from metrics.scoring.ledger import Ledger
from metrics.scoring.outcomes import AlertOutcome, Outcomes
from metrics.scoring.rules import Rules
from metrics.scoring.trials import Trial

_JSON_NUMBERS = (
    "events",
    "detected",
    "missed",
    "uncertain_events",
    "false_alarms",
    "repeats",
    "late_alerts",
    "uncertain_alerts",
    "unreviewed_alerts",
    "held_off",
    "camera_days",
)
_JSON_ESTIMATES = ("recall", "precision", "false_alarms_per_camera_day")


@dataclass(frozen=True)
class Tally:
    rules: Rules

    events: int
    """Those that count: detected + missed."""
    detected: int
    missed: int
    uncertain_events: int
    unreviewed_events: int

    alerts: int
    """Every alert of this type: `detected` and the seven counts below add up to it."""
    false_alarms: int
    repeats: int
    late_alerts: int
    uncertain_alerts: int
    unreviewed_alerts: int
    held_off: int
    below_threshold: int

    reviewed_time: int
    """Microseconds, summed over cameras."""
    up_time: int
    """The reviewed time less the system's outages."""

    recall: Estimate
    recall_while_up: Estimate
    precision: Estimate
    false_alarms_per_camera_day: Estimate

    @property
    def camera_days(self) -> float:
        return self.up_time / DAY

    @property
    def availability(self) -> float | None:
        return self.up_time / self.reviewed_time if self.reviewed_time else None

    def to_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in _JSON_NUMBERS}
        for name in _JSON_ESTIMATES:
            estimate = getattr(self, name)
            figures |= {name: estimate.value, f"{name}_interval": estimate.interval}
        return figures


def add_up(trial: Trial, outcomes: Outcomes, ledger: Ledger) -> Tally:
    counts = np.bincount(outcomes.of_alert[trial.alerts.row], minlength=len(AlertOutcome))
    alerts = dict(zip(AlertOutcome, counts.tolist(), strict=True))
    totals = ledger.totals
    up_time = int(totals["up"].sum())
    return Tally(
        rules=trial.rules,
        events=len(trial.counted),
        detected=alerts[AlertOutcome.DETECTION],
        missed=len(trial.counted) - alerts[AlertOutcome.DETECTION],
        uncertain_events=len(trial.uncertain),
        unreviewed_events=len(trial.unreviewed),
        alerts=len(trial.alerts),
        false_alarms=alerts[AlertOutcome.FALSE_ALARM],
        repeats=alerts[AlertOutcome.REPEAT],
        late_alerts=alerts[AlertOutcome.LATE],
        uncertain_alerts=alerts[AlertOutcome.UNCERTAIN],
        unreviewed_alerts=alerts[AlertOutcome.UNREVIEWED],
        held_off=alerts[AlertOutcome.HELD_OFF],
        below_threshold=alerts[AlertOutcome.BELOW_THRESHOLD],
        reviewed_time=trial.reviewed.length,
        up_time=up_time,
        recall=ledger.share(totals["detected"], totals["events"]),
        recall_while_up=ledger.share(totals["detected_up"], totals["events_up"]),
        precision=ledger.share(totals["detected"], totals["detected"] + totals["false_alarms"]),
        false_alarms_per_camera_day=ledger.rate(totals["false_alarms"], totals["up"]),
    )
