"""Which reviewed time one result rests on: one source, in one period, and how much each part of it weighs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.reviews.reading import Reading
from labelling.reviews.tasks import Task, list_tasks
from labelling.span_tables import spans_by
from labelling.spans import Spans
from labelling.study import Study
from metrics.plan.model import PeriodName
from metrics.plan.sources import Selection, Source, list_selections, withdrawn_selections
from metrics.plan.state import PlanState, Sealed

CameraSpans = Mapping[str, Spans]
"""By camera name. A camera that is not in it has no time."""

_OTHER_SOURCE = "Reviewed for another source"

SEALED = (
    "The test period is sealed. Its alerts and results are shown once the test is closed, "
    "or opened on purpose. Until the plan is frozen, the test can also be moved to other days."
)


@dataclass(frozen=True)
class Scope:
    source: Source = Source.FREE
    period: PeriodName | None = None
    """None is all time that is not sealed."""

    @property
    def title(self) -> str:
        return (
            f"{self.period.capitalize()}: {self.source.words.lower()}" if self.period else self.source.words
        )


@dataclass(frozen=True)
class Exclusion:
    reason: str
    spans: CameraSpans
    keeps: bool = False
    """Whether `spans` is what stays, rather than what goes."""

    def apply(self, camera: str, time: Spans) -> Spans:
        own = self.spans.get(camera)
        if own is None:
            return Spans() if self.keeps else time
        return time & own if self.keeps else time - own


@dataclass(frozen=True)
class Stratum:
    """Signed-off tasks that had the same chance of being chosen."""

    weight: float
    time: CameraSpans


@dataclass(frozen=True)
class Draw:
    """One camera's time that has been sampled, and at what share."""

    camera: str
    name_in_plan: str
    start: int
    end: int
    share: float


@dataclass(frozen=True)
class Sample:
    scope: Scope = Scope()
    own: Exclusion = Exclusion("", {})
    """Leaves only what was reviewed for this source."""
    limits: Sequence[Exclusion] = ()
    """Time that the result does not speak for, reviewed or not."""
    selections: Sequence[Selection] = ()
    """Signed off or not."""
    strata: Sequence[Stratum] = ()
    draws: Sequence[Draw] = ()
    key: str = field(default="", repr=False)
    triggered: bool = False
    """Whether all its footage is from cameras that record only when triggered."""

    @property
    def signed(self) -> int:
        return sum(bool(each.task.signed_by) for each in self.selections)

    @cached_property
    def population(self) -> CameraSpans:
        """The time that was drawn from, and that estimates therefore stand for."""
        pairs = defaultdict(list)
        for each in self.draws:
            pairs[each.camera].append((each.start, each.end))
        drawn = {camera: Spans(each) for camera, each in pairs.items()}
        for limit in self.limits:
            drawn = {camera: limit.apply(camera, spans) for camera, spans in drawn.items()}
        return drawn


def by_camera(table: pd.DataFrame) -> dict[str, Spans]:
    """From a table of camera, start and end."""
    return spans_by(table, "camera")


def inside(
    time: Mapping[Any, Spans], rows: pd.DataFrame, by: str | list[str] = "camera"
) -> NDArray[np.bool_]:
    """For each row, whether it starts in its own time: by default, its camera's."""
    found, starts = np.zeros(len(rows), dtype=bool), rows["start"].to_numpy()
    for key, places in rows.groupby(by, observed=True).indices.items():
        found[places] = time.get(key, Spans()).covers(starts[places])
    return found


def all_drawn(study: Study, blind: Reading | None) -> list[Selection]:
    """Every selection. Nobody takes a miss out of a sample by reopening its task after seeing the alerts."""
    still_signed = {}
    if blind:
        rows = study.rows(
            f"""SELECT DISTINCT v.task, v.person FROM reviewed_history s JOIN reviews v ON v.id = s.review
            WHERE v.signed_at IS NULL AND {blind.stands("reviewed", "s")}"""
        )
        still_signed = {row["task"]: (row["person"],) for row in rows}
    return [
        replace(each, task=replace(each.task, signed_by=still_signed[each.task.id]))
        if each.task.id in still_signed
        else each
        for each in list_selections(study)
    ] + withdrawn_selections(study)


def list_scopes(study: Study, state: PlanState | None, selections: Sequence[Selection]) -> list[Scope]:
    """Those that have signed-off time and are not sealed, the weightiest first."""
    periods: list[PeriodName | None] = [None]
    if state:
        periods = [name for name in reversed(state.armed) if name != "test" or not state.sealed]
    scopes = [
        Scope(source, period)
        for period in periods
        for source in Source
        if any(each.task.signed_by for each in _chosen(selections, Scope(source, period), state))
    ]
    sealed = state.test_time() if state and state.sealed else {}
    free = _free_time(study, selections)
    if any(spans - sealed.get(camera, Spans()) for camera, spans in free.items()):
        scopes.append(Scope())
    return scopes


def _chosen(selections: Iterable[Selection], scope: Scope, state: PlanState | None) -> list[Selection]:
    of_source = [each for each in selections if each.source == scope.source]
    if not (state and scope.period):
        return of_source
    armed = state.armed.get(scope.period, {})
    return [
        each
        for each in of_source
        if (spans := armed.get(each.task.camera)) and spans.meets(each.task.start, each.task.end)
    ]


def cores(tasks: Iterable[Task]) -> dict[str, Spans]:
    """By camera, the time of these tasks without their lead-in and lead-out."""
    pairs = defaultdict(list)
    for task in tasks:
        pairs[task.camera.name].append((task.start, task.end))
    return {camera: Spans(each) for camera, each in pairs.items()}


def sample_of(study: Study, state: PlanState | None, scope: Scope, selections: Sequence[Selection]) -> Sample:
    limits, draws = [], []
    if state and scope.period:
        if scope.period == "test" and state.sealed:
            raise Sealed(SEALED)
        armed = {camera.name: spans for camera, spans in state.armed.get(scope.period, {}).items()}
        limits.append(Exclusion(f"Outside the {scope.period} period's armed hours", armed, keeps=True))
        names = {camera.id: (camera.name, name) for name, camera in state.cameras.items()}
        rows = study.rows("SELECT * FROM draws WHERE source = ?", scope.source)
        draws = [
            Draw(*names[r["camera"]], r["start"], r["end"], r["share"]) for r in rows if r["camera"] in names
        ]
    elif state:
        limits.append(Exclusion("In the sealed test period", state.test_time() if state.sealed else {}))
        limits.append(Exclusion("Outside armed hours", _unarmed(state, _free_time(study, selections))))
    if scope.source is not Source.STAGED:
        staged = cores(each.task for each in selections if each.source == Source.STAGED)
        limits.append(Exclusion("Staged events", staged))

    chosen = _chosen(selections, scope, state)
    signed = [each for each in chosen if each.task.signed_by]
    if scope.source is Source.FREE:
        free, sampled = _free_time(study, selections), cores(s.task for s in selections if s.task.signed_by)
        only_sampled = {name: spans - free.get(name, Spans()) for name, spans in sampled.items()}
        own = Exclusion(_OTHER_SOURCE, only_sampled)
    else:
        reason = _OTHER_SOURCE + ", or as a decoy" * (scope.source is Source.CLIPS)
        own = Exclusion(reason, cores(each.task for each in signed), keeps=True)

    # Tasks that are not reviewed yet are stood in for by those of the same chance that are.
    drawn, done = (Counter(each.chance for each in group) for group in (chosen, signed))
    strata = [
        Stratum(drawn[chance] / count / chance, cores(each.task for each in signed if each.chance == chance))
        for chance, count in sorted(done.items())
    ]
    return Sample(scope, own, limits, chosen, strata, draws, state.key if state else "")


def _unarmed(state: PlanState, time: CameraSpans) -> dict[str, Spans]:
    unarmed = {}
    for name, camera in state.cameras.items():
        own = [hours for hours in state.plan.armed if hours.applies_to(name)]
        if own and (left := time.get(camera.name)):
            extent = int(left.starts[0]), int(left.ends[-1])
            for hours in own:
                left -= hours.spans(*extent, state.zone)
            unarmed[camera.name] = left
    return unarmed


def _free_time(study: Study, selections: Iterable[Selection]) -> dict[str, Spans]:
    chosen = {each.task.id for each in selections}
    return cores(
        task for task in list_tasks(study) if task.signed_by and task.id not in chosen and not task.second_of
    )
