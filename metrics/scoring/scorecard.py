"""Scoring from end to end, and all that can be read from the result."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from metrics.scoring.axis import Axis
from metrics.scoring.curves import Curve, trace_curve
from metrics.scoring.evidence import Evidence
from metrics.scoring.ledger import Calendar, Ledger, draw_up_ledger
from metrics.scoring.outcomes import Outcomes
from metrics.scoring.rules import Rules
from metrics.scoring.tallies import add_up
from metrics.scoring.trials import reach, rules_by_type, split_by_type


def score(evidence: Evidence, rules: Rules | Mapping[str, Rules]) -> "Scorecard":
    """Score one system. Rules may be given by type name, and types left out then take the defaults."""
    return Scorecard(evidence, rules_by_type(evidence, rules))


class Scorecard:
    """The result of `score`. Its methods take a type as `by_type` spells it."""

    def __init__(self, evidence: Evidence, rules: list[Rules]) -> None:
        self.evidence = evidence
        self._axis = Axis(evidence, reach(rules))
        alerts = self._axis.rows("alerts")
        self._down = self._axis.outages(alerts)
        self._trials = split_by_type(evidence, self._axis, alerts, rules)
        self._outcomes = Outcomes(evidence, self._trials.values(), alerts, self._down)
        self._calendar = Calendar(evidence)
        self.by_type = {
            name: add_up(trial, self._outcomes, self._ledger(name)) for name, trial in self._trials.items()
        }
        """In alphabetical order."""

    @cached_property
    def events(self) -> pd.DataFrame:
        """The events in their own order, with names as they are shown, and four more columns.

        outcome  an `EventOutcome`
        reason   for a miss, a `MissReason`
        alert    the position in `alerts` of its detection, or -1
        delay    if detected, microseconds from its start to the earliest alert that can detect it; else NaN
        """
        return self._outcomes.event_table()

    @cached_property
    def alerts(self) -> pd.DataFrame:
        """The alerts in their own order, with names as they are shown, and two more columns.

        outcome  an `AlertOutcome`
        event    the position in `events` of the event that gave it that outcome, or -1
        """
        return self._outcomes.alert_table()

    def reviewed(self, type: str) -> pd.DataFrame:
        """The time reviewed for a type, as merged spans in order: camera, start, end."""
        spans = self._trials[type].reviewed
        camera, start = self._axis.locate(spans.starts)
        end = start + spans.ends - spans.starts
        return pd.DataFrame({"camera": self.evidence.camera_names.column(camera), "start": start, "end": end})

    def by_camera(self, type: str) -> pd.DataFrame:
        """A row for each camera that was reviewed for a type.

        The columns are camera, hours, hours_up, events, detected, missed, false_alarms, missed_per_day (of
        reviewed time) and false_alarms_per_day (of time while up; NaN if there was none).
        """
        return self._ledger(type).table(self.evidence.camera_names, self._calendar, ["camera"])

    def by_camera_day(self, type: str) -> pd.DataFrame:
        """As `by_camera`, for each camera and `day`: a date in the evidence's zone, or NaT for a clip."""
        return self._ledger(type).table(self.evidence.camera_names, self._calendar, ["camera", "day"])

    def curve(self, type: str) -> Curve:
        """The result at every threshold, whatever the rules' own."""
        return trace_curve(self._trials[type])

    def to_json(self, curve: bool = False) -> dict[str, Any]:
        by_type = {name: tally.to_json() for name, tally in self.by_type.items()}
        if curve:
            for name, figures in by_type.items():
                figures["curve"] = self.curve(name).to_json()
        return {"by_type": by_type}

    def _ledger(self, type: str) -> Ledger:
        return draw_up_ledger(self._trials[type], self._outcomes, self._down, self._axis, self._calendar)
