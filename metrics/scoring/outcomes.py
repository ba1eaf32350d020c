"""What became of each event and each alert. Every row gets exactly one outcome."""

from collections.abc import Collection
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.spans import Spans
from metrics.scoring.arrays import NONE, Indices, look_up
from metrics.scoring.axis import Rows
from metrics.scoring.evidence import Evidence
from metrics.scoring.overlaps import Overlaps
from metrics.scoring.trials import Trial
from metrics.scoring.windows import Windows

Codes = NDArray[np.int8]


class _Coded(StrEnum):
    """Words that arrays hold as small numbers."""

    @property
    def code(self) -> int:
        return list(type(self)).index(self)

    @classmethod
    def column(cls, codes: Codes) -> pd.Categorical[str]:
        return pd.Categorical.from_codes(codes, pd.Index([member.value for member in cls]))


class EventOutcome(_Coded):
    DETECTED = "detected"
    MISSED = "missed"
    UNCERTAIN = "uncertain"
    UNREVIEWED = "unreviewed"


class AlertOutcome(_Coded):
    DETECTION = "detection"
    REPEAT = "repeat"
    LATE = "late"
    UNCERTAIN = "uncertain"
    UNREVIEWED = "unreviewed"
    FALSE_ALARM = "false alarm"
    HELD_OFF = "held off"
    BELOW_THRESHOLD = "below threshold"


class MissReason(_Coded):
    """A miss gets the first of these that fits."""

    SYSTEM_DOWN = "system down"
    TAKEN = "alert taken by another event"
    BELOW_THRESHOLD = "below threshold"
    LATE = "late"
    OTHER_TYPE = "alerted as another type"
    NO_ALERT = "no alert"


def classify_unpaired(trial: Trial, alerts: Rows, links: Windows | Overlaps) -> tuple[Codes, Indices]:
    """What each alert is unless it is a detection, and the row of its event. No matching comes into it.

    `links` says which of the counted events each can detect.
    """
    outcome = np.full(len(alerts), AlertOutcome.UNREVIEWED.code, dtype=np.int8)
    outcome[trial.reviewed.covers_sorted(alerts.start)] = AlertOutcome.FALSE_ALARM.code
    event = np.full(len(alerts), NONE)
    # From the weakest claim to the strongest, each overwriting the last.
    for claim, events in (
        (AlertOutcome.UNREVIEWED, trial.unreviewed),
        (AlertOutcome.UNCERTAIN, trial.uncertain),
        (AlertOutcome.LATE, trial.counted),
        (AlertOutcome.REPEAT, trial.counted),
    ):
        # Without a deadline nothing is late.
        if len(events) and not (claim is AlertOutcome.LATE and trial.rules.deadline is None):
            earliest = (
                links if claim is AlertOutcome.REPEAT else trial.belong(events, alerts)
            ).earliest_events()
            claimed = np.flatnonzero(earliest != NONE)
            outcome[claimed], event[claimed] = claim.code, events.row[earliest[claimed]]
    return outcome, event


class Outcomes:
    """The outcome of every row, in the order of the tables."""

    def __init__(self, evidence: Evidence, trials: Collection[Trial], alerts: Rows, down: Spans) -> None:
        self._evidence = evidence
        self.of_event = np.full(len(evidence.events), EventOutcome.UNREVIEWED.code, dtype=np.int8)
        self._reason = np.full(len(evidence.events), NONE, dtype=np.int8)
        self._alert = np.full(len(evidence.events), NONE)
        self.mistaken_for = np.full(len(evidence.events), NONE)
        """For an event that was alerted as another type, the row of that alert."""
        self._delay = np.full(len(evidence.events), np.nan)
        self.of_alert = np.full(len(alerts), AlertOutcome.BELOW_THRESHOLD.code, dtype=np.int8)
        self._event = np.full(len(alerts), NONE)
        for trial in trials:
            self._judge(trial, down)
        if len(trials) > 1:
            self._find_other_types(trials, alerts)

    def event_table(self) -> pd.DataFrame:
        outcome, reason = EventOutcome.column(self.of_event), MissReason.column(self._reason)
        return self._table("events", outcome=outcome, reason=reason, alert=self._alert, delay=self._delay)

    def alert_table(self) -> pd.DataFrame:
        return self._table("alerts", outcome=AlertOutcome.column(self.of_alert), event=self._event)

    def _table(self, table: str, **added: pd.Categorical[str] | NDArray[np.generic]) -> pd.DataFrame:
        cameras, types = self._evidence.camera_names, self._evidence.type_names
        frame = self._evidence.tables[table]
        # The user's own column called "reason" or "event" must not be lost under ours.
        frame = frame.rename(columns={name: f"{name} (imported)" for name in added})
        return frame.assign(
            camera=cameras.column(cameras.of[table]), type=types.column(types.of[table]), **added
        )

    def _judge(self, trial: Trial, down: Spans) -> None:
        events, threshold = trial.counted, trial.rules.threshold
        weak = trial.alerts.score < (-np.inf if threshold is None else threshold)
        through = trial.let_through(strong := np.flatnonzero(~weak))
        alerts = trial.alerts
        if len(through) < len(alerts):
            # Those let through get their own outcome next.
            self.of_alert[alerts.row[strong]] = AlertOutcome.HELD_OFF.code
            alerts = alerts[through]
        links = trial.can_detect(events, alerts)
        self.of_alert[alerts.row], self._event[alerts.row] = classify_unpaired(trial, alerts, links)

        paired, earliest = look_up(alerts.row, links.match()), links.earliest_alerts()
        found = paired != NONE
        self.of_alert[paired[found]] = AlertOutcome.DETECTION.code
        self._event[paired[found]] = events.row[found]
        self.of_event[trial.uncertain.row] = EventOutcome.UNCERTAIN.code
        self.of_event[events.row] = np.where(found, EventOutcome.DETECTED.code, EventOutcome.MISSED.code)
        self._alert[events.row] = paired
        self._delay[events.row[found]] = alerts.start[earliest[found]] - events.start[found]

        missed = events[~found]
        # An alert that was let through gives an earlier reason, so only those held off must be kept out.
        dropped = trial.alerts[weak] if trial.rules.holdoff else trial.alerts
        fits = {
            MissReason.SYSTEM_DOWN: down.covers(missed.start),
            MissReason.TAKEN: earliest[~found] != NONE,
            MissReason.BELOW_THRESHOLD: trial.can_detect(missed, dropped).earliest_alerts() != NONE,
            MissReason.LATE: trial.belong(missed, alerts).earliest_alerts() != NONE,
        }
        codes = [reason.code for reason in fits]
        self._reason[missed.row] = np.select(list(fits.values()), codes, MissReason.NO_ALERT.code)

    def _find_other_types(self, trials: Collection[Trial], alerts: Rows) -> None:
        """An alert that an event of its own type explains is no mistake of type, so only strays are tried."""
        unexplained = np.isin(self.of_alert, [AlertOutcome.FALSE_ALARM.code, AlertOutcome.UNREVIEWED.code])
        strays = alerts[(unexplained & (self._event == NONE))[alerts.row]]
        for trial in trials:
            missed = trial.counted[self._reason[trial.counted.row] == MissReason.NO_ALERT.code]
            if len(missed):
                stray = look_up(strays.row, trial.belong(missed, strays).earliest_alerts())
                self.mistaken_for[missed.row] = stray
                self._reason[missed.row[stray != NONE]] = MissReason.OTHER_TYPE.code
