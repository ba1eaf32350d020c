"""A report's record and rows. It comes from a study or from a folder, and all else is worked out from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from zoneinfo import ZoneInfo

import pandas as pd

from metrics.agreement.figures import Agreement
from metrics.analysis.baselines import Baselines, baselines
from metrics.analysis.figures import Figures, all_figures
from metrics.evaluation import Evaluation
from metrics.ground import NothingReviewed
from metrics.measures.section import Section
from metrics.plan.deviations import Deviation
from metrics.plan.estimators import CLIPS_OUT_OF_DATE
from metrics.plan.scope import CameraSpans, Sample, Scope
from metrics.plan.sources import Source
from metrics.plan.state import PlanState
from metrics.plan.verdict import Verdict, judge
from metrics.report.logged import Log
from metrics.report.measures import measured
from metrics.report.record import MeasureRecord, Record
from metrics.report.review_rows import Work, agreement_in, work_in
from metrics.systems import System
from metrics.trend.excerpt import Trend
from metrics.trend.history import Series
from metrics.trend.model import Record as TrendRecord
from metrics.trend.records import records_of


@dataclass(frozen=True)
class StatedSample(Sample):
    """One that is told the time that it stands for, and needs no study to work it out."""

    drawn_from: CameraSpans = field(default_factory=dict)

    @cached_property
    def population(self) -> CameraSpans:
        return self.drawn_from


def clips_are_up_to_date(evaluation: Evaluation) -> bool:
    return all(each.precision.method != CLIPS_OUT_OF_DATE for each in evaluation.scorecard.by_type.values())


def taken_on_trust(sample: Sample, up_to_date: bool) -> Sample:
    """Whether every alert had its chance of a clip is told, not tested, as that takes the sampling key.

    A draw that names no camera holds no alert to test, and one with a share of 1 finds any that has no clip.
    """
    draws = [replace(each, camera="") if up_to_date else replace(each, share=1) for each in sample.draws]
    return replace(sample, draws=draws, key="")


@dataclass(frozen=True, eq=False)
class Dossier:
    record: Record
    evaluations: Sequence[Evaluation]
    """One for each of the record's results."""
    log: Log
    trend: Trend | None
    tables: Mapping[str, pd.DataFrame]
    """By file name. Those that the evaluations stand for may be absent."""
    _figures: dict[tuple[int, str], Figures] = field(default_factory=dict)
    _baselines: dict[tuple[int, str], Baselines] = field(default_factory=dict)

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.record.zone)

    @cached_property
    def systems(self) -> list[System]:
        return list(dict.fromkeys(each.system for each in self.evaluations))

    @cached_property
    def work(self) -> list[Work]:
        return list(work_in(self.tables))

    @cached_property
    def agreement(self) -> Agreement:
        return agreement_in(self.tables, list(self.record.standard.types))

    @cached_property
    def measures(self) -> list[tuple[MeasureRecord, Section]]:
        return [(each, measured(each, self.tables, self.zone)) for each in self.record.measures]

    @cached_property
    def for_the_trend(self) -> list[TrendRecord]:
        digests, issued = self.record.standard.digests, self.record.issued
        return [record for each in self.evaluations for record in records_of(each, digests, issued)]

    @cached_property
    def series(self) -> list[Series]:
        return self.trend.series(self.for_the_trend, self.zone, self.record.issued) if self.trend else []

    def of(self, system: System) -> list[Evaluation]:
        return [each for each in self.evaluations if each.system == system]

    def results(self) -> Iterator[tuple[Evaluation, str]]:
        """Each evaluation, with each of its types."""
        return ((each, name) for each in self.evaluations for name in each.scorecard.by_type)

    def title(self, evaluation: Evaluation, type_name: str) -> str:
        source = evaluation.scope.source
        return f"{evaluation.system.title}: {type_name}" + f", {source.words.lower()}" * (
            source is not Source.FREE
        )

    def figures(self, evaluation: Evaluation, type_name: str) -> Figures:
        key = id(evaluation), type_name
        if key not in self._figures:
            self._figures[key] = all_figures(evaluation.scorecard, type_name, self.record.settings)
        return self._figures[key]

    def baselines(self, evaluation: Evaluation, type_name: str) -> Baselines:
        key = id(evaluation), type_name
        if key not in self._baselines:
            self._baselines[key] = baselines(evaluation.scorecard, type_name, self.record.settings)
        return self._baselines[key]

    def speakers(self, system: System) -> tuple[Evaluation, Evaluation]:
        """The source that speaks for a system's misses, and the one that speaks for its false alarms."""
        own = self.of(system)
        misses = next((each for each in own if each.scope.source.gives_recall), own[0])
        false = [each for each in own if each.scope.source.gives_false_alarms] or own
        return misses, next((each for each in false if each.scope.source is Source.CLIPS), false[0])

    @cached_property
    def verdicts(self) -> dict[System, Verdict]:
        tested = self.state and self.state.frozen and any(e.scope.period == "test" for e in self.evaluations)
        return {each: judge(self, each) for each in self.systems} if tested else {}

    # The rest stands in for a study's `Ground`, so that the one `judge` gives every verdict.

    @cached_property
    def state(self) -> PlanState | None:
        return self.record.plan.state(self.zone) if self.record.plan else None

    @property
    def deviations(self) -> Sequence[Deviation]:
        return self.log.deviations

    def evaluate(self, system: System, scope: Scope, *, blind: bool) -> Evaluation:
        for each in self.of(system):
            if (each.scope, each.blind) == (scope, blind):
                return each
        raise NothingReviewed(scope.title)

    def outages(self, system: System) -> pd.DataFrame:
        return self.of(system)[0].evidence.tables["outages"]
