"""From a study to a result: gather the tables that scoring needs, and account for the time left out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labelling.clocks import HOUR, WALL_CLOCK_FROM, show_duration, show_time
from labelling.errors import Refusal
from labelling.names import counted, listed, name_key
from labelling.reviews.ledger import CameraTime, camera_times
from labelling.reviews.reference import ANY_OTHER_TYPE, Reference, build_reference
from labelling.spans import Spans
from labelling.study import Study
from metrics.alerts.mapping import KINDS, NameMap, in_our_names, name_map
from metrics.alerts.outages import load_outages
from metrics.alerts.store import Import, list_imports, load_alerts
from metrics.scoring import Evidence, Rules, Scorecard, score
from metrics.study_rules import study_rules
from metrics.systems import System, choose_systems

_ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE = 10


class NothingReviewed(Refusal):
    pass


@dataclass(frozen=True)
class Hours:
    """Where one type's time went, in microseconds of one camera. The last five add up to the first."""

    footage: int = 0
    not_signed_off: int = 0
    not_watched: int = 0
    unviewable: int = 0
    not_covered: int = 0
    reviewed: int = 0

    def flow(self) -> list[tuple[str, int]]:
        """The reviewed time, and then each exclusion that took any."""
        excluded = (
            ("Not reviewed", self.not_signed_off),
            ("In signed-off tasks, but not watched", self.not_watched),
            ("Unviewable", self.unviewable),
            ("Outside what the alerts cover", self.not_covered),
        )
        return [
            ("Reviewed and scored", self.reviewed),
            *((name, length) for name, length in excluded if length),
        ]


@dataclass(frozen=True)
class Evaluation:
    """One system against the reference."""

    system: System
    evidence: Evidence
    rules: Mapping[str, Rules]
    hours: Mapping[str, Hours]
    imports: Sequence[Import]
    set_aside: pd.DataFrame
    """Alerts under names that the manager has set aside."""
    doubts: Sequence[str]
    """What is amiss with the evidence, whatever the rules."""

    @cached_property
    def cautions(self) -> list[str]:
        return [*self.doubts, *self.scorecard.scale_warnings()]

    @cached_property
    def scorecard(self) -> Scorecard:
        return score(self.evidence, self.rules)

    def scored(self) -> "Evaluation":
        """Itself, with the work done now, for a window that must not do it on its own thread."""
        _ = self.scorecard.events, self.scorecard.alerts, self.cautions
        return self

    def with_rules(self, type_name: str | None = None, **changes: Any) -> "Evaluation":
        """The same evidence under another rule, for one type or for all."""
        changed = {
            name: replace(each, **changes) for name, each in self.rules.items() if type_name in (None, name)
        }
        return replace(self, rules={**self.rules, **changed})


def evaluate_all(
    study: Study, name: str | None = None, changes: Mapping[str, float] | None = None, *, extras: bool = False
) -> list[Evaluation]:
    """The system of that name or every system, with `changes` made to the rule of each type."""
    systems = choose_systems(study, name)
    return [evaluate(study, system, extras=extras).with_rules(None, **(changes or {})) for system in systems]


def evaluate(study: Study, system: System, *, extras: bool = False) -> Evaluation:
    """`extras` brings along the alerts' other columns, which scoring does not need."""
    maps = {kind: name_map(study, system, kind) for kind in KINDS}
    reference = build_reference(study)
    if reference.reviewed.empty:
        raise NothingReviewed(
            "No footage has been signed off yet, so there is nothing to hold the alerts against."
        )
    for each in maps.values():
        each.check(system)
    renamed, aside = in_our_names(load_alerts(study, system, extras=extras), maps.values())
    alerts, set_aside = renamed[~aside].reset_index(drop=True), renamed[aside]
    imports = list_imports(study, system)
    types = [*(each.name for each in reference.standard.types), *maps["type"].undecided]

    times = camera_times(study)
    covered = _covered_time(times, imports, maps["camera"])
    reviewed, hours = _account_for_time(reference, types, times, covered)
    evidence = Evidence(reference.events, alerts, reviewed, load_outages(study, system), study.zone, types)
    saved = study_rules(study)
    rules = {name: replace(saved.get(name, Rules()), threshold=system.threshold) for name in types}
    cautions = [*_cautions(reference, imports, maps.values()), *_silences(evidence, imports)]
    return Evaluation(system, evidence, rules, hours, imports, set_aside, cautions)


def _covered_time(times: list[CameraTime], imports: Sequence[Import], cameras: NameMap) -> dict[str, Spans]:
    """By camera name, the time that the system's exports speak for."""
    ours = {name_key(name): name for name in cameras.ours}
    ours |= {name_key(each.name): each.ours for each in cameras.theirs if each.ours}
    theirs = {name_key(each.name) for each in cameras.theirs}
    pairs = defaultdict(list)
    for each in imports:
        coverage = each.coverage
        if unknown := [name for name in coverage.cameras if name_key(name) not in ours.keys() | theirs]:
            raise Refusal(
                f"{each.file} is said to cover {listed(unknown)}, but no camera has that name. "
                f"Import it again, naming some of {listed(cameras.ours)}."
            )
        period = (coverage.start or 0, np.iinfo(np.int64).max // 4 if coverage.end is None else coverage.end)
        for name in [ours.get(name_key(name)) for name in coverage.cameras] or cameras.ours:
            pairs[name].append(period)
    return {each.camera.name: Spans(pairs[each.camera.name]) for each in times}


def _account_for_time(
    reference: Reference, types: list[str], times: list[CameraTime], covered: dict[str, Spans]
) -> tuple[pd.DataFrame, dict[str, Hours]]:
    signed = defaultdict(list)
    for camera, type_name, start, end in reference.reviewed.itertuples(index=False):
        signed[camera, type_name].append((start, end))
    rows = []
    totals = {name: np.zeros(6, dtype=np.int64) for name in types}
    stored_as = {name: name if reference.standard.find(name) else ANY_OTHER_TYPE for name in types}
    for each in times:
        camera = each.camera.name
        # Labels made elsewhere may cover time whose footage the study has never seen.
        footage = each.reel.recorded | each.reviewed
        in_tasks = footage & (each.signed | each.reviewed | each.unviewable)
        # Most types share their reviewed time, so it is worked out once.
        worked_out: dict[tuple[tuple[int, int], ...], tuple[Spans, list[int]]] = {}
        for name in types:
            pairs = tuple(signed[camera, stored_as[name]])
            if pairs not in worked_out:
                seen = Spans(pairs)
                kept, unviewable = seen & covered[camera], (each.unviewable - seen).length
                not_watched = in_tasks.length - seen.length - unviewable
                excluded = [
                    footage.length - in_tasks.length,
                    not_watched,
                    unviewable,
                    seen.length - kept.length,
                ]
                worked_out[pairs] = kept, [footage.length, *excluded, kept.length]
            kept, lengths = worked_out[pairs]
            totals[name] += lengths
            rows += [(camera, name, start, end) for start, end in kept]
    reviewed = pd.DataFrame(rows, columns=list(reference.reviewed.columns)).astype(reference.reviewed.dtypes)
    return reviewed, {name: Hours(*lengths.tolist()) for name, lengths in totals.items()}


def _cautions(reference: Reference, imports: Sequence[Import], maps: Iterable[NameMap]) -> list[str]:
    cautions = [
        f"Alerts name {each.kind}s that the study lacks: {listed(each.undecided)}. "
        "Map them, or set them aside."
        for each in maps
        if each.undecided
    ]
    cautions += [
        f"Left out: {counted(each.rejected, 'row')} of {each.file} that could not be read."
        for each in imports
        if each.rejected
    ]
    if reference.overruled:
        cautions.append(
            f"Not counted: {counted(reference.overruled, 'label')} in time that someone else had "
            "reviewed first, and where they marked nothing."
        )
    return cautions


def _silences(evidence: Evidence, imports: Sequence[Import]) -> list[str]:
    """An export that was cut short looks like a system that missed everything after it."""
    raised = evidence.alerts["start"][evidence.alerts["start"] >= WALL_CLOCK_FROM]
    reviewed = Spans.from_arrays(evidence.reviewed["start"], evidence.reviewed["end"]) - Spans(
        [(0, WALL_CLOCK_FROM)]
    )
    if raised.empty or not reviewed:
        return []
    first, last = int(raised.min()), int(raised.max())
    rate = int(reviewed.covers(raised).sum()) / max(reviewed.crop(first, last).length, HOUR)
    sides = (
        ("before", first, reviewed.crop(0, first), any(each.coverage.start is None for each in imports)),
        ("after", last, reviewed - Spans([(0, last)]), any(each.coverage.end is None for each in imports)),
    )
    return [
        f"There is no alert {side} {show_time(edge, evidence.zone)}, though {show_duration(silent.length)} "
        f"{side} it was reviewed. If the export was cut short, import it again and say what it covers."
        for side, edge, silent, unstated in sides
        if unstated and silent.length * rate >= _ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE
    ]
