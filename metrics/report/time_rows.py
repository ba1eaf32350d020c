"""The rows behind the hours that were left out, and behind the doubts about those that were not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from labelling.clocks import SECOND
from labelling.spans import Spans
from metrics import doubts
from metrics.accounting import SCORED, Hours
from metrics.alerts.store import Import
from metrics.doubts import Flaws
from metrics.evaluation import Evaluation
from metrics.ground import Ground, armed_time
from metrics.plan.scope import CameraSpans, by_camera
from metrics.plan.state import PlanState
from metrics.report.rows import keys_of, rows_with
from metrics.report.withheld import shown_time

EXCLUDED, FLAWED = "excluded.csv", "flawed.csv"
CONTENTS = {
    EXCLUDED: "The time that was not scored, by camera and reason",
    FLAWED: "Time that was trained on, had no footage, or showed the detector's boxes",
}

_FLAWS = {"trained": "trained on", "unfilmed": "no footage", "overlaid": "boxes in the picture"}
_SEALED, _NOT_FOR_THIS_SOURCE = "In the sealed test period", "Not drawn for this source"


def time_rows(
    ground: Ground, evaluations: Sequence[Evaluation], withholding: bool
) -> dict[str, pd.DataFrame]:
    excluded = [
        (*keys_of(each).values(), name, reason, camera, length / SECOND)
        for each in evaluations
        for name, hours in each.hours.items()
        for (reason, camera), length in _exclusions(ground, each, hours, withholding)
        if length
    ]
    flawed = [
        (*keys_of(each).values(), words, camera, *span)
        for each in evaluations
        for flaw, words in _FLAWS.items()
        for camera, spans in getattr(each.flaws, flaw).items()
        for span in spans
    ]
    tables = {
        EXCLUDED: pd.DataFrame(excluded, columns=["system", "source", "type", "reason", "camera", "seconds"]),
        FLAWED: pd.DataFrame(flawed, columns=["system", "source", "flaw", "camera", "start", "end"]),
    }
    return {name: rows for name, rows in tables.items() if len(rows)}


def _exclusions(
    ground: Ground, evaluation: Evaluation, hours: Hours, withholding: bool
) -> Iterator[tuple[tuple[str, str], int]]:
    """How much was reviewed elsewhere would tell how many alerts a rival, or a sealed test, has raised."""
    shown = shown_time(ground, [evaluation]) if withholding else None
    for reason in (each for each in hours.parts if each != SCORED):
        for camera, parts in hours.by_camera.items():
            spans = parts[reason] if shown is None else parts[reason] & shown.get(camera, Spans())
            yield (reason, camera), spans.length
    if shown is None:
        return
    rest = {each.camera.name: each.recorded - shown.get(each.camera.name, Spans()) for each in ground.times}
    sealed = {camera: spans & ground.sealed_time.get(camera, Spans()) for camera, spans in rest.items()}
    yield from (((_NOT_FOR_THIS_SOURCE, name), (spans - sealed[name]).length) for name, spans in rest.items())
    yield from (((_SEALED, name), spans.length) for name, spans in sealed.items())


def hours_in(tables: Mapping[str, pd.DataFrame], evaluation: Evaluation, type_name: str) -> Hours:
    reviewed = evaluation.evidence.reviewed
    parts = {SCORED: int((reviewed["end"] - reviewed["start"])[reviewed["type"] == type_name].sum())}
    if EXCLUDED in tables:
        rows = rows_with(tables[EXCLUDED], **keys_of(evaluation), type=type_name)
        lengths = (rows["seconds"] * SECOND).round().groupby(rows["reason"].astype(str), sort=False).sum()
        parts |= {str(reason): int(length) for reason, length in lengths.items()}
    return Hours(parts)


def own_flaws(evaluation: Evaluation, shown: CameraSpans | None) -> Flaws:
    """Only of the time that bears on its doubts, and that the report may show."""

    def within(time: CameraSpans, limits: CameraSpans | None) -> CameraSpans:
        return (
            time
            if limits is None
            else {name: each & limits.get(name, Spans()) for name, each in time.items()}
        )

    flaws = evaluation.flaws
    return replace(
        flaws,
        trained=within(flaws.trained, by_camera(evaluation.evidence.reviewed) if flaws.trained else {}),
        unfilmed=within(flaws.unfilmed, shown),
        overlaid=within(flaws.overlaid, shown),
    )


def flawed_time_in(tables: Mapping[str, pd.DataFrame], evaluation: Evaluation) -> Flaws:
    if FLAWED not in tables:
        return evaluation.flaws
    time = {
        flaw: by_camera(rows_with(tables[FLAWED], **keys_of(evaluation), flaw=words))
        for flaw, words in _FLAWS.items()
    }
    return Flaws(evaluation.flaws.unmapped, evaluation.flaws.overruled, **time)


def with_doubts(
    evaluation: Evaluation, flaws: Flaws, imports: Sequence[Import], state: PlanState | None
) -> Evaluation:
    """Worded afresh, from only what the folder holds."""
    armed = armed_time(state, evaluation.scope, evaluation.system)
    words = doubts.in_words(flaws, imports, evaluation.sample, evaluation.evidence, armed)
    return replace(evaluation, flaws=flaws, imports=imports, doubts=words)
