"""Where the footage's time went, on its way to being scored or left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from labelling.clock_checks import Clock
from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.reviews.ledger import CameraTime
from labelling.reviews.reference import ANY_OTHER_TYPE, Reference
from labelling.span_tables import spans_by, spans_table
from labelling.spans import Spans
from metrics.alerts.mapping import NameMap
from metrics.alerts.store import Import
from metrics.clocks.checks import true_span
from metrics.plan.scope import Exclusion, Stratum
from metrics.systems import System

SCORED = "Reviewed and scored"


@dataclass(frozen=True)
class Hours:
    """Where one type's time went, in microseconds of one camera."""

    parts: Mapping[str, int]
    by_camera: Mapping[str, Mapping[str, Spans]] = field(default_factory=dict, compare=False)
    """The time itself, under the same names."""

    @property
    def footage(self) -> int:
        return sum(self.parts.values())

    def flow(self) -> list[tuple[str, int]]:
        """The scored time, and then each exclusion that took any."""
        excluded = ((name, length) for name, length in self.parts.items() if length and name != SCORED)
        return [(SCORED, self.parts.get(SCORED, 0)), *excluded]


def other_versions(system: System, cameras: NameMap) -> Exclusion:
    running = dict.fromkeys(cameras.ours, system.version.time)
    return Exclusion("While another version ran", running, keeps=True)


def not_covered(imports: Sequence[Import], cameras: NameMap, clocks: Mapping[str, Clock]) -> Exclusion:
    """The time that a system's exports do not speak for. Their periods are by the system's `clocks`."""
    ours = {name_key(name): name for name in cameras.ours}
    ours |= {name_key(each.name): each.ours for each in cameras.theirs if each.ours}
    known = ours.keys() | {name_key(each.name) for each in cameras.theirs}
    covered: dict[str, Spans] = defaultdict(Spans)
    for each in imports:
        coverage = each.coverage
        if unknown := [name for name in coverage.cameras if name_key(name) not in known]:
            raise Refusal(
                f"{each.file} is said to cover {listed(unknown)}, but no camera has that name. "
                f"Import it again, naming some of {listed(cameras.ours)}."
            )
        as_stated = Spans.between(coverage.start, coverage.end)
        for name in [ours.get(name_key(name), "") for name in coverage.cameras] or cameras.ours:
            period = true_span(clocks[name], coverage.start, coverage.end) if name in clocks else as_stated
            covered[name] |= period
    return Exclusion("Outside what the alerts cover", covered, keeps=True)


def account_for_time(
    reference: Reference,
    types: Sequence[str],
    times: Sequence[CameraTime],
    exclusions: Sequence[Exclusion],
    strata: Sequence[Stratum],
) -> tuple[pd.DataFrame, dict[str, Hours]]:
    """The table of reviewed time to score, weighted if there are `strata`, and each type's account."""
    signed = spans_by(reference.reviewed, ["camera", "type"])
    stored_as = {name: name if reference.standard.find(name) else ANY_OTHER_TYPE for name in types}
    totals: dict[str, Counter[str]] = {name: Counter() for name in types}
    by_camera: dict[str, dict[str, dict[str, Spans]]] = {name: {} for name in types}
    scored: dict[tuple[str, str, float], Spans] = defaultdict(Spans)
    for time in times:
        camera, last_seen = time.camera.name, None
        for name in types:
            seen = signed.get((camera, stored_as[name]), Spans())
            # Most types share their reviewed time, so it is worked out once.
            if seen != last_seen:
                last_seen, parts = seen, _divide(time, seen, exclusions)
            by_camera[name][camera], kept = parts, parts[SCORED]
            totals[name].update({reason: spans.length for reason, spans in parts.items()})
            if strata:
                for stratum in (each for each in strata if camera in each.time):
                    scored[camera, name, stratum.weight] |= kept & stratum.time[camera]
            else:
                scored[camera, name, 1.0] = kept
    reviewed = spans_table(scored, ["camera", "type", "weight"]).astype({"weight": float})
    hours = {name: Hours(parts, by_camera[name]) for name, parts in totals.items()}
    return reviewed[["camera", "type", "start", "end", *(["weight"] if strata else [])]], hours


def _divide(time: CameraTime, seen: Spans, exclusions: Sequence[Exclusion]) -> dict[str, Spans]:
    """One camera's footage, by the first reason that keeps each moment from being scored."""
    # Labels made elsewhere may cover time whose footage the study has never seen.
    footage = time.recorded | time.reviewed | seen
    accounted_for = time.reviewed | time.unviewable | seen
    parts = {
        "Not reviewed": footage - time.signed - accounted_for,
        "In signed-off tasks, but not watched": (footage & time.signed) - accounted_for,
        "Unviewable": (footage & time.unviewable) - seen,
        "Not reviewed for this type, or not blind": time.reviewed - seen - time.unviewable,
    }
    for each in exclusions:
        kept = each.apply(time.camera.name, seen)
        parts[each.reason], seen = seen - kept, kept
    return parts | {SCORED: seen}
