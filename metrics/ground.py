"""From a study to evaluations. Every view and command gets its alerts here, so the seal holds for all."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import pandas as pd

from labelling.clocks import WALL_CLOCK_FROM
from labelling.errors import Refusal
from labelling.footage.triggered import cameras_to_ask_about, question_about
from labelling.names import counted, listed, name_key
from labelling.reviews.ledger import CameraTime, camera_times
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.reviews.reference import Reference, build_reference
from labelling.spans import Spans
from labelling.study import Study
from metrics import doubts
from metrics.accounting import Hours, account_for_time, not_covered, other_versions
from metrics.alerts.ours import Alerts, read_through_seal
from metrics.alerts.outages import load_outages
from metrics.alerts.store import list_imports
from metrics.analysis.settings import Settings, load_settings
from metrics.clocks.checks import clocks_by_camera
from metrics.evaluation import Evaluation
from metrics.plan.counting import cut_at_the_seal
from metrics.plan.deviations import Deviation, list_deviations
from metrics.plan.edges import Watched, near_unseen_leads, watched_in_samples
from metrics.plan.looks import ANY_CAMERA, blind_reading, record_look
from metrics.plan.model import Period
from metrics.plan.scope import (
    SEALED,
    CameraSpans,
    Exclusion,
    Sample,
    Scope,
    all_drawn,
    by_camera,
    inside,
    list_scopes,
    sample_of,
)
from metrics.plan.sources import Selection, Source
from metrics.plan.state import PlanState, Sealed, plan_state, sealed_days, sealed_rows
from metrics.plan.vendors import list_versions, trained_on
from metrics.scoring import Evidence, Rules
from metrics.study_rules import study_rules
from metrics.systems import System, choose_systems

_ByType = dict[str, Rules]


class NothingReviewed(Refusal):
    pass


class UndeclaredCameras(Refusal):
    """A recorder that keeps only what triggered it has no footage of what was missed."""


def armed_time(state: PlanState | None, scope: Scope, system: System) -> CameraSpans:
    armed = state.armed[scope.period] if state and scope.period else {}
    return {camera.name: spans & system.version.time for camera, spans in armed.items()}


class Ground:
    """What a study's evaluations share, each part read once. `extras` brings the alerts' other columns."""

    def __init__(self, study: Study, *, extras: bool = False) -> None:
        self.study, self._extras = study, extras
        self.state: PlanState | None = plan_state(study)
        self._alerts: dict[int, Alerts] = {}
        self._samples: dict[Scope, Sample] = {}

    def settings(self, scope: Scope) -> Settings:
        """The study's, with the armed hours that a sample was drawn from."""
        settings = load_settings(self.study)
        if not (self.state and scope.period and (plan := self.state.plan).armed):
            return settings
        hours = plan.armed_hours(dict(plan.periods())[scope.period])
        return replace(settings, armed_hours=hours) if hours else settings

    @cached_property
    def times(self) -> Sequence[CameraTime]:
        return camera_times(self.study)

    @cached_property
    def reference(self) -> Reference:
        return build_reference(self.study, AS_IT_STANDS)

    @cached_property
    def _blind_reading(self) -> Reading | None:
        return blind_reading(self.study)

    @cached_property
    def _blind_reference(self) -> Reference | None:
        return build_reference(self.study, self._blind_reading) if self._blind_reading else None

    @cached_property
    def _selections(self) -> list[Selection]:
        return all_drawn(self.study, self._blind_reading)

    @cached_property
    def _watched(self) -> Watched:
        return watched_in_samples(self.study)

    @cached_property
    def scopes(self) -> list[Scope]:
        return list_scopes(self.study, self.state, self._selections)

    @cached_property
    def deviations(self) -> list[Deviation]:
        return list_deviations(self.study, self.state) if self.state else []

    @cached_property
    def sealed_time(self) -> CameraSpans:
        return self.state.test_time() if self.state and self.state.sealed else {}

    def choose_scope(self, source: str | None = None, period: str | None = None) -> Scope:
        """The weightiest one that fits what was asked for."""
        for scope in self.scopes:
            if source in (None, scope.source) and period in (None, scope.period):
                return scope
        if self.sealed_time and (
            period == "test" or (period is None and any(each.reviewed for each in self.times))
        ):
            raise Sealed(SEALED)
        if self.scopes:
            raise NothingReviewed(
                f"Nothing of that kind has been signed off. There is: {listed(s.title for s in self.scopes)}."
            )
        raise NothingReviewed(
            "No footage has been signed off yet, so there is nothing to hold the alerts against."
        )

    def systems(self, name: str | None = None, period: str | None = None) -> list[System]:
        """The system of that name, or all, once for each version that ran in the period."""
        periods: dict[str | None, Period] = dict(self.state.plan.periods()) if self.state else {}
        during = Spans([periods[period].span(self.study.zone)]) if period in periods else ~Spans()
        running = [
            replace(each, version=version, threshold=self._threshold(each))
            for each in choose_systems(self.study, None)
            for version in list_versions(self.study, each)
            if version.time & during
        ]
        chosen = [
            each
            for each in running
            if name is None or name_key(name) in map(name_key, (each.name, each.title))
        ]
        if not chosen:
            raise Refusal(
                f"The study has no system called '{name}'. It has {listed(each.title for each in running)}."
            )
        return chosen

    def _threshold(self, system: System) -> float | None:
        return self.state.plan.threshold(system.name, system.threshold) if self.state else system.threshold

    def alerts(self, system: System) -> Alerts:
        """All but those that are sealed."""
        if system.id not in self._alerts:
            whole = read_through_seal(self.study, system, extras=self._extras)
            if self.sealed_time:
                unplaced = ~whole.rows["camera"].isin(whole.maps["camera"].ours).to_numpy()
                may_be_sealed = unplaced & sealed_rows(self.state, whole.rows)
                shown = ~(inside(self.sealed_time, whole.rows) | may_be_sealed)
                whole = Alerts(whole.rows[shown].reset_index(drop=True), whole.aside[shown], whole.maps)
            self._alerts[system.id] = whole
        return self._alerts[system.id]

    def outages(self, system: System) -> pd.DataFrame:
        return load_outages(self.study, system)

    def evaluate_all(
        self,
        name: str | None = None,
        changes: Mapping[str, float] | None = None,
        source: str | None = None,
        period: str | None = None,
        blind: bool | None = None,
    ) -> list[Evaluation]:
        """The system of that name or every system, with `changes` made to the rule of each type."""
        self.systems(name)  # A wrong name is refused before the lack of a review is.
        scope = self.choose_scope(source, period)
        evaluations = (self.evaluate(each, scope, blind=blind) for each in self.systems(name, scope.period))
        return [each.with_rules(None, **(changes or {})) for each in evaluations]

    def evaluate(
        self, system: System, scope: Scope | None = None, *, blind: bool | None = None
    ) -> Evaluation:
        """By default a sample is scored on blind labels, and free review on the labels as they stand."""
        scope = scope or self.choose_scope()
        sample = self._sample(scope)
        alerts, imports = self.alerts(system), list_imports(self.study, system)
        for each in alerts.maps.values():
            each.check(system)
        cameras = alerts.maps["camera"]
        uncovered = not_covered(imports, cameras, clocks_by_camera(self.study, system))
        sample = replace(sample, limits=[*sample.limits, other_versions(system, cameras), uncovered])
        types = [*(each.name for each in self.reference.standard.types), *alerts.maps["type"].undecided]
        rules, planned = self._rules(types, system.threshold)
        kept, outages = alerts.rows[~alerts.aside].reset_index(drop=True), self.outages(system)
        exclusions = [sample.own, *near_unseen_leads(sample, self._watched), *sample.limits]
        strata = sample.strata if scope.source is Source.SWEEP and len(sample.strata) > 1 else ()

        def read(reference: Reference) -> tuple[Evidence, dict[str, Hours]]:
            reviewed, hours = account_for_time(reference, types, self.times, exclusions, strata)
            events = cut_at_the_seal(reference.events, rules, self.sealed_time)
            return Evidence(events, kept, reviewed, outages, self.study.zone, types), hours

        if blind is None:
            blind = scope.source is not Source.FREE
        reference, other = self.reference, self._blind_reference
        if blind and other:
            reference, other = other, reference
        evidence, hours = read(reference)
        flaws = doubts.Flaws(
            unmapped={each.kind: each.undecided for each in alerts.maps.values()},
            overruled=reference.overruled,
            trained=trained_on(self.study, system) if scope.period != "shakedown" else {},
            unfilmed=doubts.unfilmed_time(sample, self.times),
            overlaid=doubts.overlaid_time(self.study, self.reference),
        )
        return Evaluation(
            system,
            evidence,
            rules,
            hours,
            imports,
            set_aside=alerts.rows[alerts.aside],
            doubts=doubts.in_words(flaws, imports, sample, evidence, armed_time(self.state, scope, system)),
            sample=sample,
            planned=planned,
            blind=blind or other is None,
            other_reading=read(other)[0] if other else None,
            renamed={was: name for was, name in self._names_of_planned_types.items() if was != name},
            flaws=flaws,
        )

    @cached_property
    def _names_of_planned_types(self) -> Mapping[str, str]:
        """From the plan's name for each to the standard's present one."""
        return self.reference.standard.current_names(self.state.plan.rules if self.state else {})

    def _rules(self, types: Sequence[str], threshold: float | None) -> tuple[_ByType, _ByType]:
        """The rules of every type, and those of them that the plan fixes."""
        names, saved = self._names_of_planned_types, study_rules(self.study)
        in_plan = self.state.plan.rules if self.state else {}
        planned = {names[was]: replace(in_plan[was], threshold=threshold) for was in in_plan if was in names}
        rules = {name: replace(saved.get(name, Rules()), threshold=threshold) for name in types}
        return rules | planned, planned

    def _sample(self, scope: Scope) -> Sample:
        if scope not in self._samples:
            sample = sample_of(self.study, self.state, scope, self._selections)
            self._samples[scope] = self._without_triggered(sample)
        if scope not in self.scopes:
            raise NothingReviewed(f"Nothing has been signed off for {scope.title.lower()}.")
        if sent_back := sum(bool(each.task.redo) for each in self._samples[scope].selections):
            # Only tasks that hold labels come back after a narrowing, so the rest are no fair sample.
            raise NothingReviewed(
                f"An amendment of the standard has sent back {counted(sent_back, 'task')} of this "
                "sample. There is no result until those are signed off again."
            )
        return self._samples[scope]

    def _without_triggered(self, sample: Sample) -> Sample:
        """Triggered footage gives no recall and no rate, so it is scored only when there is no other."""
        reviewed = [each for each in self.times if each.reviewed and each.camera.has_clock]
        if doubtful := cameras_to_ask_about(self.study, ((each.camera, each.recorded) for each in reviewed)):
            raise UndeclaredCameras(
                f"{question_about(doubtful)} Say which on the Footage page, or with 'footage describe'."
            )
        triggered = {e.camera.name: ~Spans() for e in self.times if e.camera.triggered and e.camera.has_clock}
        if triggered and all(
            each.camera.name in triggered or not sample.own.apply(each.camera.name, each.reviewed)
            for each in self.times
        ):
            return replace(sample, triggered=True)
        return replace(sample, limits=[*sample.limits, Exclusion("Recorded only when triggered", triggered)])

    def record_look(self, what: str, evaluations: Iterable[Evaluation], *, every_alert: bool = False) -> None:
        """Log that these are being shown. Figures give away the alerts of the time that they rest on."""
        for each in evaluations:
            if every_alert:
                self.record_look_at_all(what, each.system)
            else:
                self._record(what, each.system, by_camera(each.evidence.reviewed))

    def record_look_at_all(self, what: str, system: System) -> None:
        starts = self.alerts(system).rows["start"]
        so_far = Spans([(0, max(int(starts.max()) + 1 if len(starts) else 0, WALL_CLOCK_FROM))])
        names = (each.camera.name for each in self.times)
        shown = {name: so_far - self.sealed_time.get(name, Spans()) for name in names}
        if self.alerts(system).maps["camera"].undecided:
            shown[ANY_CAMERA] = so_far - sealed_days(self.state)
        self._record(what, system, shown)

    def _record(self, what: str, system: System, shown: CameraSpans) -> None:
        # An archived copy can be read, but never that of a test that is still running.
        if os.access(self.study.path, os.W_OK) or (self.state and not self.state.closed):
            record_look(self.study, what, system.name, shown)
