"""The rows behind a number."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from metrics.scoring import AlertOutcome, Scorecard
from metrics.scoring.arrays import Indices
from metrics.scoring.ledger import Ledger


def _no_rows() -> Indices:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Selection:
    """Positions in a scorecard's `events` and `alerts`."""

    title: str
    events: Indices = field(default_factory=_no_rows)
    alerts: Indices = field(default_factory=_no_rows)

    @property
    def size(self) -> int:
        return len(self.events) + len(self.alerts)


def ledger_rows(scorecard: Scorecard, type: str, ledger: Ledger, title: str) -> Selection:
    """The counted events and all the alerts in some pieces of reviewed time."""
    trial = scorecard.trials[type]
    return Selection(title, *(each.row[ledger.holding(each.start)] for each in (trial.counted, trial.alerts)))


def camera_rows(scorecard: Scorecard, type: str, camera: str, day: date | None) -> Selection:
    ledger = scorecard.ledger(type)
    wanted = ledger.camera == scorecard.evidence.camera_names.shown.index(camera)
    if day:
        wanted &= scorecard.calendar.dates[ledger.day] == np.datetime64(day)
    return ledger_rows(scorecard, type, ledger[wanted], f"{camera}, {day.day} {day:%b}" if day else camera)


def outcome_rows(scorecard: Scorecard, type: str, outcome: AlertOutcome) -> Selection:
    alerts = scorecard.trials[type].alerts.row
    return Selection(outcome.capitalize(), alerts=alerts[scorecard.outcomes.of_alert[alerts] == outcome.code])
