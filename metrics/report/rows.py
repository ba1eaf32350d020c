"""The rows behind a report, from which every figure can be worked out again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from labelling.clocks import SECOND
from labelling.reviews.reference import ATTRIBUTE
from metrics.evaluation import Evaluation

EVENTS, ALERTS, REVIEWED, OUTAGES, SAMPLE = (
    f"{name}.csv" for name in ("events", "alerts", "reviewed", "outages", "sample")
)
CONTENTS = {
    EVENTS: "Each event: detected or missed, and why",
    ALERTS: "Each alert, and what became of it",
    REVIEWED: "The time that was scored, with its weight",
    OUTAGES: "When each system was down",
    SAMPLE: "The time that was drawn from, and each task that was drawn",
}
SET_ASIDE, DRAWN_FROM, TASK = "set aside", "drawn from", "task"

EVENT_COLUMNS = [
    *("system", "source", "labels", "event", "camera", "type", "start", "end", "certain"),
    *("outcome", "reason", "alert", "delay_seconds", "zone", "cut_off"),
]
LEADS = ("lead_in_seconds", "lead_out_seconds")
_ALERT_COLUMNS = ["system", "alert", "camera", "type", "start", "end", "score", "outcome", "event"]
_SAMPLE_COLUMNS = ["system", "source", "row", "camera", "start", "end", "chance", "weight", "type", *LEADS]


def all_rows(evaluations: Sequence[Evaluation]) -> dict[str, pd.DataFrame]:
    """By file name. A table of outages or of a sample is left out if there is none."""
    if not evaluations:
        return {}
    by_name = {each.system.name: each for each in evaluations}
    outages = [each.evidence.tables["outages"].assign(system=name) for name, each in by_name.items()]
    reviewed = [each.evidence.reviewed.assign(**keys) for each, keys in _readings(evaluations)]
    optional = {
        OUTAGES: pd.concat(outages)[["system", "camera", "start", "end"]],
        SAMPLE: pd.DataFrame([row for each in evaluations for row in _sample(each)], columns=_SAMPLE_COLUMNS),
    }
    return {
        EVENTS: event_rows(evaluations),
        ALERTS: alert_rows(evaluations),
        REVIEWED: _ordered(reviewed, ["system", "source", "labels", "camera", "start", "end", "type"]),
        **{name: rows for name, rows in optional.items() if len(rows)},
    }


def keys_of(evaluation: Evaluation) -> dict[str, str]:
    return {"system": evaluation.system.title, "source": str(evaluation.scope.source)}


def rows_with(table: pd.DataFrame, **keys: str) -> pd.DataFrame:
    chosen = np.logical_and.reduce([table[name] == value for name, value in keys.items()])
    return table[chosen].reset_index(drop=True)


def labels_word(blind: bool) -> str:
    return "blind" if blind else "corrected"


def other_reading(evaluation: Evaluation) -> Evaluation | None:
    other = evaluation.other_reading
    if other is None:
        return None
    return replace(evaluation, evidence=other, other_reading=None, blind=not evaluation.blind)


def _readings(evaluations: Sequence[Evaluation]) -> Iterator[tuple[Evaluation, dict[str, str]]]:
    """Each evaluation and its other reading, with the columns that tell their rows from others."""
    for evaluation in evaluations:
        for each in filter(None, (evaluation, other_reading(evaluation))):
            yield each, keys_of(each) | {"labels": labels_word(each.blind)}


def event_rows(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    parts = []
    for each, keys in _readings(evaluations):
        # As labelled: a sample's scoring may doubt an event that was cut off, and its outcome then says so.
        events, certain = each.scorecard.events, each.evidence.events["certain"]
        parts.append(
            events.drop(columns="delay").assign(
                **keys,
                event=np.arange(1, len(events) + 1),
                certain=np.where(certain, "yes", "no"),
                cut_off=np.where(events["cut_off"], "yes", "no"),
                alert=_numbers(events["alert"]),
                delay_seconds=events["delay"] / SECOND,
            )
        )
    rows = _ordered(parts, EVENT_COLUMNS)
    plain = {name: str(name).removeprefix(ATTRIBUTE) for name in rows}
    return rows.rename(columns={name: short for name, short in plain.items() if short not in rows})


def alert_rows(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """There may be millions, so each is listed once, with a further outcome for each further source."""
    parts = []
    for name in dict.fromkeys(each.system.name for each in evaluations):
        own = [each for each in evaluations if each.system.name == name]
        first = own[0]
        judged: dict[str, pd.Series] = {}
        rows = first.scorecard.alerts
        for each in own:
            suffix = "" if each.scope == first.scope else f" ({each.scope.source})"
            scored = each.scorecard.alerts
            running = each.system.version.time.covers(scored["start"])
            for column, values in (("outcome", scored["outcome"]), ("event", _numbers(scored["event"]))):
                key = column + suffix
                judged[key] = values.where(running, judged[key]) if key in judged else values
        clashes = {column: f"{column} (imported)" for column in ("system", "alert", *judged)}
        rows = rows.drop(columns=["outcome", "event"]).rename(columns=clashes).assign(**judged)
        if len(first.set_aside):
            rows = pd.concat([rows, first.set_aside.rename(columns=clashes).assign(outcome=SET_ASIDE)])
        parts.append(rows.assign(system=name, alert=np.arange(1, len(rows) + 1)))
    return _ordered(parts, _ALERT_COLUMNS)


def _sample(evaluation: Evaluation) -> Iterator[tuple[object, ...]]:
    """A task has a weight once it is signed off."""
    sample, keys = evaluation.sample, keys_of(evaluation).values()
    for camera, spans in sample.population.items():
        yield from ((*keys, DRAWN_FROM, camera, *span, None, None, "", None, None) for span in spans)
    weights: dict[float, float] = {}
    for each in sorted(sample.selections, key=lambda s: (s.task.camera.name, s.task.start, s.type or "")):
        task, name = each.task, each.task.camera.name
        if task.signed_by and each.chance not in weights:
            holding = (s for s in sample.strata if name in s.time and s.time[name].crop(task.start, task.end))
            weights[each.chance] = next(holding).weight
        weight = weights[each.chance] if task.signed_by else None
        leads = task.lead_in / SECOND, task.lead_out / SECOND
        yield *keys, TASK, name, task.start, task.end, each.chance, weight, each.type or "", *leads


def _numbers(positions: pd.Series[int]) -> pd.Series[int]:
    """Rows are numbered from 1, and no row is a blank."""
    return (positions + 1).astype("Int64").where(positions >= 0)


def _ordered(parts: list[pd.DataFrame], first: list[str]) -> pd.DataFrame:
    rows = pd.concat(parts, ignore_index=True)
    return rows[first + [name for name in rows if name not in first]]
