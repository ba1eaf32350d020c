"""Scoring from end to end, and all that can be read from the result."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labelling.spans import Spans
from metrics.scoring.axis import Axis, Rows
from metrics.scoring.curves import Curve, trace_curve
from metrics.scoring.evidence import Evidence
from metrics.scoring.ledger import Calendar, Ledger, draw_up_ledger
from metrics.scoring.outcomes import AlertOutcome, Outcomes
from metrics.scoring.rules import Rules
from metrics.scoring.tallies import add_up
from metrics.scoring.trials import reach, rules_by_type, split_by_type


def score(evidence: Evidence, rules: Rules | Mapping[str, Rules]) -> Scorecard:
    """Score one system. Rules may be given by type name, and types left out then take the defaults."""
    return Scorecard(evidence, rules_by_type(evidence, rules))


class Scorecard:
    """The result of `score`. Its methods take a type as `by_type` spells it."""

    def __init__(self, evidence: Evidence, rules: list[Rules]) -> None:
        self.evidence = evidence
        self.axis = Axis(evidence, reach(rules))
        alerts = self.axis.rows("alerts")
        self.down = self.axis.outages(alerts)
        self.trials = split_by_type(evidence, self.axis, alerts, rules)
        self.outcomes = Outcomes(evidence, self.trials.values(), alerts, self.down)
        self.calendar = Calendar(evidence)
        self.by_type = {
            name: add_up(trial, self.outcomes, self.ledger(name)) for name, trial in self.trials.items()
        }
        """In alphabetical order."""

    @property
    def weighted(self) -> bool:
        """Whether some time was sampled more densely than other."""
        return any(trial.weights for trial in self.trials.values())

    @cached_property
    def events(self) -> pd.DataFrame:
        """The events in their own order, with names as they are shown, and four more columns.

        outcome  an `EventOutcome`
        reason   for a miss, a `MissReason`
        alert    the position in `alerts` of its detection, or -1
        delay    if detected, microseconds from its start to the earliest alert that can detect it; else NaN
        """
        return self.outcomes.event_table()

    @cached_property
    def alerts(self) -> pd.DataFrame:
        """The alerts in their own order, with names as they are shown, and two more columns.

        outcome  an `AlertOutcome`
        event    the position in `events` of the event that gave it that outcome, or -1
        """
        return self.outcomes.alert_table()

    def reviewed(self, type: str) -> pd.DataFrame:
        """The time reviewed for a type, as merged spans in order: camera, start, end."""
        spans = self.trials[type].reviewed
        camera, start = self.axis.locate(spans.starts)
        end = start + spans.ends - spans.starts
        return pd.DataFrame({"camera": self.evidence.camera_names.column(camera), "start": start, "end": end})

    def by_camera(self, type: str) -> pd.DataFrame:
        """A row for each camera that was reviewed for a type.

        The columns are camera, hours, hours_up, events, detected, missed, false_alarms, missed_per_day (of
        reviewed time) and false_alarms_per_day (of time while up; NaN if there was none).
        """
        return self.ledger(type).table(self.evidence.camera_names, self.calendar, ["camera"])

    def by_camera_day(self, type: str) -> pd.DataFrame:
        """As `by_camera`, for each camera and `day`: a date in the evidence's zone, or NaT for a clip."""
        return self.ledger(type).table(self.evidence.camera_names, self.calendar, ["camera", "day"])

    def curve(self, type: str) -> Curve:
        """The result at every threshold, whatever the rules' own."""
        return trace_curve(self.trials[type], self.down)

    def raised(self, type: str) -> Rows:
        """The alerts that an operator would have got: those that passed the threshold and the hold-off."""
        alerts = self.trials[type].alerts
        dropped = [AlertOutcome.BELOW_THRESHOLD.code, AlertOutcome.HELD_OFF.code]
        return alerts[~np.isin(self.outcomes.of_alert[alerts.row], dropped)]

    def rule_warnings(self) -> list[str]:
        """For rules that do not suit the alerts, such as a threshold of 50 on scores of 0 to 1."""
        warnings = []
        for name, trial in self.trials.items():
            alerts = trial.alerts
            if trial.rules.iou is not None and (instants := np.count_nonzero(alerts.start == alerts.end)):
                warnings.append(
                    f"'{name}' is matched by overlap, but {instants:,} of its {len(alerts):,} alerts have no "
                    "end, and so can detect nothing. Match by time instead."
                )
            threshold, scores = trial.rules.threshold, alerts.score[alerts.score < np.inf]
            if threshold is None or not scores.size:
                continue
            if scores.max() <= 1 < threshold or (0 < threshold < 1 and np.mean(scores > 1) > 0.9):
                warnings.append(
                    f"The threshold {threshold:g} looks to be on another scale than the scores of '{name}', "
                    f"which run from {scores.min():.4g} to {scores.max():.4g}. Give it on their scale."
                )
        return warnings

    def to_json(self, curve: bool = False) -> dict[str, Any]:
        by_type = {name: tally.to_json() for name, tally in self.by_type.items()}
        if curve:
            for name, figures in by_type.items():
                figures["curve"] = self.curve(name).to_json()
        return {"by_type": by_type}

    def ledger(self, type: str, within: Spans | None = None) -> Ledger:
        """A type's reviewed time, or the part of it `within` some places of the axis."""
        trial = self.trials[type]
        if within is not None:
            trial = replace(trial, reviewed=trial.reviewed & within)
        return draw_up_ledger(trial, self.outcomes, self.down, self.axis, self.calendar)
