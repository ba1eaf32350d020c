"""The rows behind a report: one for each event and one for each alert, for each system."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from labelling.clocks import SECOND
from labelling.reviews.reference import ATTRIBUTE
from metrics.evaluation import Evaluation

_EVENT_COLUMNS = [
    "system",
    "event",
    "camera",
    "type",
    "start",
    "end",
    "certain",
    "outcome",
    "reason",
    "alert",
]
_ALERT_COLUMNS = ["system", "alert", "camera", "type", "start", "end", "score", "outcome", "event"]


def event_rows(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """Reviewers' notes stay in the study, since they may name people."""
    parts = []
    for each in evaluations:
        events = each.scorecard.events
        parts.append(
            events.drop(columns=["note", "delay", "label", "cut_off"]).assign(
                system=each.system.name,
                event=np.arange(1, len(events) + 1),
                certain=np.where(events["certain"], "yes", "no"),
                alert=_numbers(events["alert"]),
                delay_seconds=events["delay"] / SECOND,
            )
        )
    rows = _ordered(parts, [*_EVENT_COLUMNS, "delay_seconds"])
    plain = {name: str(name).removeprefix(ATTRIBUTE) for name in rows}
    return rows.rename(columns={name: short for name, short in plain.items() if short not in rows})


def alert_rows(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    parts = []
    for each in evaluations:
        scored = each.scorecard.alerts
        aside = each.set_aside.rename(columns={name: f"{name} (imported)" for name in ("outcome", "event")})
        rows = pd.concat([scored.assign(event=_numbers(scored["event"])), aside.assign(outcome="set aside")])
        rows = rows.rename(columns={name: f"{name} (imported)" for name in ("system", "alert")})
        parts.append(rows.assign(system=each.system.name, alert=np.arange(1, len(rows) + 1)))
    return _ordered(parts, _ALERT_COLUMNS)


def reviewed_rows(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    parts = [each.evidence.reviewed.assign(system=each.system.name) for each in evaluations]
    return _ordered(parts, ["system", "camera", "start", "end", "type"])


def _numbers(positions: "pd.Series[int]") -> "pd.Series[int]":
    """Rows are numbered from 1, and no row is a blank."""
    return (positions + 1).astype("Int64").where(positions >= 0)


def _ordered(parts: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    rows = pd.concat(parts, ignore_index=True)
    return rows[first + [name for name in rows if name not in first]]
