"""Whether a verdict would stand if some reasonable choice had been made otherwise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta

import pandas as pd

from labelling.clocks import SECOND, WALL_CLOCK_FROM, from_datetime
from labelling.spans import Spans
from metrics import wording
from metrics.evaluation import Evaluation
from metrics.plan.scope import CameraSpans, by_camera, inside
from metrics.plan.verdict import Check, Verdict, marks_against, overall
from metrics.report.blocks import Block, Table, Text
from metrics.report.dossier import Dossier, StatedSample, clips_are_up_to_date, taken_on_trust
from metrics.report.withheld import reach
from metrics.scoring.rules import LONGEST

CLOCK_ERROR = 2
"""Seconds."""

_TYPES_ABREAST = 2
_METHOD = (
    "Each change is tried alone. The worst camera and day are those with the most misses and false alarms."
)

_Change = Callable[[Evaluation], Evaluation]


def sensitivity(dossier: Dossier) -> Iterator[Block]:
    if not dossier.verdicts:
        yield from _without_a_verdict(dossier)
        return
    for system, verdict in dossier.verdicts.items():
        if not verdict.evaluations:
            continue
        tried = list(_tried(dossier, verdict))
        findings = {what: overall(each.finding for each in checks) for what, checks in tried}
        other = [
            f"{what[0].lower()}{what[1:]} ({each})"
            for what, each in findings.items()
            if each != verdict.finding
        ]
        words = f"It would change: {'; '.join(other)}." if other else "It stands under every change below."
        if not other and (moved := _marks_that_move(verdict, [checks for _, checks in tried])):
            words += f" Some would change the finding on {'; '.join(moved)}."
        yield Text(words, lead=f"{system.title}: {verdict.finding}.")
        for name in dict.fromkeys(each.type for each in verdict.checks if each.type):
            header = [each.title for each in verdict.checks if each.type == name]
            rows = []
            for what, checks in tried:
                own = [each for each in checks if each.type == name]
                rows.append(
                    [what, *(each.measured for each in own), str(overall(each.finding for each in own))]
                )
            yield Table("", ["Change", *header, "For this type"], rows)
    yield Text(f"{_METHOD} The verdict itself rests on the plan, and on none of these.", "note")


def _marks_that_move(verdict: Verdict, tried: Sequence[list[Check]]) -> list[str]:
    found = {each.title: each.finding for each in verdict.checks}
    moved = (each.title for checks in tried for each in checks if each.finding != found[each.title])
    return [title[0].lower() + title[1:] for title in dict.fromkeys(moved)]


def _without_a_verdict(dossier: Dossier) -> Iterator[Block]:
    """Only the changes that move a figure are listed."""
    said: list[Block] = []
    for system in dossier.systems:
        misses, false = dossier.speakers(system)
        names = list(misses.scorecard.by_type)
        quick = [_quick_to_score(each) for each in ([misses] if misses is false else [misses, false])]
        as_scored = _headlines(names, [misses, false])
        tried = {
            what: _headlines(names, list(map(change, quick)))
            for what, change in _changes(dossier, [misses] if misses is false else [misses, false])
        }
        for first in range(0, len(names), _TYPES_ABREAST):
            shown, own = names[first : first + _TYPES_ABREAST], slice(2 * first, 2 * (first + _TYPES_ABREAST))
            if moved := [
                [what, *cells[own]] for what, cells in tried.items() if cells[own] != as_scored[own]
            ]:
                header = [
                    f"{what}\n{name}" for name in shown for what in ("Recall", "False alarms a camera-day")
                ]
                said.append(Table("", [system.title, *header], [["As scored", *as_scored[own]], *moved]))
    if said:
        yield from said
        yield Text(f"{_METHOD} One that moves no figure is left out.", "note")


def _headlines(names: Sequence[str], evaluations: Sequence[Evaluation]) -> list[str]:
    """For each type, recall by the first evaluation and false alarms by the last."""
    misses, false = (evaluations[place].scorecard.by_type for place in (0, -1))
    return [
        cell
        for name in names
        for cell in (
            wording.figure(misses[name].recall, wording.percent),
            wording.figure(false[name].false_alarms_per_camera_day, wording.number),
        )
    ]


def _quick_to_score(evaluation: Evaluation) -> Evaluation:
    """The same figures, for scoring many times over when there are a million alerts."""
    alerts, events = evaluation.evidence.alerts, evaluation.evidence.events
    alerts = alerts[["camera", "type", "start", "end", "score"]]
    # Clips are scaled to the number of all alerts, and a hold-off carries an alert's effect any distance.
    if evaluation.is_whole and not any(
        each.holdoff or each.iou is not None for each in evaluation.rules.values()
    ):
        margin = reach(evaluation)
        near = events.assign(start=events["start"] - margin, end=events["end"] + margin)
        alerts = alerts[inside(by_camera(pd.concat([near, evaluation.evidence.reviewed])), alerts)]
    # No change touches the alerts, so the clips stay as up to date as they were.
    sample = taken_on_trust(evaluation.sample, clips_are_up_to_date(evaluation))
    in_order = alerts.sort_values(["camera", "start"], ignore_index=True)
    return replace(evaluation, evidence=replace(evaluation.evidence, alerts=in_order), sample=sample)


def _tried(dossier: Dossier, verdict: Verdict) -> Iterator[tuple[str, list[Check]]]:
    assert dossier.state
    yield "As tested", verdict.checks
    needed = {each.source for each in verdict.checks}
    quick = {
        source: _quick_to_score(each) for source, each in verdict.evaluations.items() if source in needed
    }
    for what, change in _changes(dossier, list(verdict.evaluations.values())):
        checks = marks_against(dossier.state, {source: change(each) for source, each in quick.items()})
        yield what, [*checks, *(each for each in verdict.checks if not each.type)]


def _changes(dossier: Dossier, evaluations: Sequence[Evaluation]) -> Iterator[tuple[str, _Change]]:
    yield "With half the tolerance", lambda each: _scaled(each, 0.5)
    yield "With twice the tolerance", lambda each: _scaled(each, 2)
    # A time in a clip is read from no clock.
    if all((each.evidence.reviewed["start"] >= WALL_CLOCK_FROM).all() for each in evaluations):
        yield f"With every alert {CLOCK_ERROR} s earlier", lambda each: _events_moved(each, CLOCK_ERROR)
        yield f"With every alert {CLOCK_ERROR} s later", lambda each: _events_moved(each, -CLOCK_ERROR)
    if any(not each.evidence.events["certain"].all() for each in evaluations):
        yield (
            "With uncertain events as real",
            lambda e: _with_events(e, e.evidence.events.assign(certain=True)),
        )
        yield (
            "With uncertain events as not real",
            lambda e: _with_events(e, e.evidence.events.query("certain")),
        )

    days = pd.concat([e.scorecard.by_camera_day(name) for e in evaluations for name in e.scorecard.by_type])
    errors = days.assign(errors=days["missed"] + days["false_alarms"], camera=days["camera"].astype(str))
    cameras, dates = (errors.groupby(by)["errors"].sum() for by in ("camera", "day"))
    if len(cameras) > 1:
        camera = str(cameras.idxmax())
        yield f"Without the worst camera, {camera}", lambda each: _without(each, {camera: ~Spans()})
    if len(dates) > 1:
        day = pd.Timestamp(str(dates.idxmax())).date()
        start, end = (
            from_datetime(datetime.combine(day + timedelta(n), time(), dossier.zone)) for n in (0, 1)
        )
        names = {*cameras.index, *(name for each in evaluations for name in each.sample.population)}
        that_day = dict.fromkeys(names, Spans([(start, end)]))
        yield f"Without the worst day, {day.day} {day:%B}", lambda each: _without(each, that_day)


def _scaled(evaluation: Evaluation, factor: float) -> Evaluation:
    rules = {}
    for name, each in evaluation.rules.items():
        seconds = {key: getattr(each, key) for key in ("before", "after", "deadline")}
        scaled = {key: value and min(value * factor, LONGEST) for key, value in seconds.items()}
        rules[name] = replace(each, **scaled, iou=each.iou and min(each.iou / factor, 0.99))
    return replace(evaluation, rules=rules)


def _with_events(evaluation: Evaluation, events: pd.DataFrame) -> Evaluation:
    return replace(evaluation, evidence=replace(evaluation.evidence, events=events.reset_index(drop=True)))


def _events_moved(evaluation: Evaluation, seconds: int) -> Evaluation:
    """To the matching, the same as moving the alerts back, which would take them out of their clips."""
    events, by = evaluation.evidence.events, seconds * SECOND
    return _with_events(evaluation, events.assign(start=events["start"] + by, end=events["end"] + by))


def _without(evaluation: Evaluation, time_out: CameraSpans) -> Evaluation:
    reviewed, sample = evaluation.evidence.reviewed, evaluation.sample
    keys = [name for name in ("type", "weight") if name in reviewed]
    rows = [
        (*key, camera, *span)
        for key, alike in reviewed.groupby(keys, observed=True)
        for camera, spans in by_camera(alike).items()
        for span in spans - time_out.get(camera, Spans())
    ]
    kept = pd.DataFrame(rows, columns=[*keys, "camera", "start", "end"]).astype({"start": int, "end": int})
    assert isinstance(sample, StatedSample)
    rest = {camera: spans - time_out.get(camera, Spans()) for camera, spans in sample.population.items()}
    return replace(
        evaluation,
        evidence=replace(evaluation.evidence, reviewed=kept),
        sample=replace(sample, drawn_from=rest),
    )
