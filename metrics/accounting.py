"""Where the footage's time went, on its way to being scored or left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.reviews.ledger import CameraTime
from labelling.reviews.reference import ANY_OTHER_TYPE, Reference
from labelling.spans import Spans
from metrics.alerts.mapping import NameMap
from metrics.alerts.store import Import
from metrics.plan.scope import Exclusion, Stratum

SCORED = "Reviewed and scored"


@dataclass(frozen=True)
class Hours:
    """Where one type's time went, in microseconds of one camera."""

    parts: Mapping[str, int]

    @property
    def footage(self) -> int:
        return sum(self.parts.values())

    def flow(self) -> list[tuple[str, int]]:
        """The scored time, and then each exclusion that took any."""
        excluded = ((name, length) for name, length in self.parts.items() if length and name != SCORED)
        return [(SCORED, self.parts.get(SCORED, 0)), *excluded]


def not_covered(imports: Sequence[Import], cameras: NameMap) -> Exclusion:
    """The time that a system's exports do not speak for."""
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
        period = Spans.between(coverage.start, coverage.end)
        for name in [ours.get(name_key(name), "") for name in coverage.cameras] or cameras.ours:
            covered[name] = covered[name] | period if name in covered else period
    return Exclusion("Outside what the alerts cover", covered, keeps=True)


def account_for_time(
    reference: Reference,
    types: Sequence[str],
    times: Sequence[CameraTime],
    exclusions: Sequence[Exclusion],
    strata: Sequence[Stratum],
) -> tuple[pd.DataFrame, dict[str, Hours]]:
    """The table of reviewed time to score, weighted if there are `strata`, and each type's account."""
    signed = defaultdict(list)
    for camera, type_name, start, end in reference.reviewed.itertuples(index=False):
        signed[camera, type_name].append((start, end))
    stored_as = {name: name if reference.standard.find(name) else ANY_OTHER_TYPE for name in types}
    totals: dict[str, Counter[str]] = {name: Counter() for name in types}
    rows = []
    for each in times:
        camera = each.camera.name
        # Most types share their reviewed time, so it is worked out once.
        worked_out: dict[tuple[tuple[int, int], ...], tuple[Spans, dict[str, int]]] = {}
        for name in types:
            pairs = tuple(signed[camera, stored_as[name]])
            if pairs not in worked_out:
                worked_out[pairs] = _whittle(each, Spans(pairs), exclusions)
            kept, parts = worked_out[pairs]
            totals[name].update(parts)
            weighed = (
                [(kept & s.time[camera], s.weight) for s in strata if camera in s.time]
                if strata
                else [(kept, 1.0)]
            )
            rows += [(camera, name, *span, weight) for spans, weight in weighed for span in spans]
    reviewed = pd.DataFrame(rows, columns=[*reference.reviewed.columns, "weight"]).astype(
        reference.reviewed.dtypes
    )
    return reviewed if strata else reviewed.drop(columns="weight"), {
        name: Hours(parts) for name, parts in totals.items()
    }


def _whittle(time: CameraTime, seen: Spans, exclusions: Sequence[Exclusion]) -> tuple[Spans, dict[str, int]]:
    # Labels made elsewhere may cover time whose footage the study has never seen.
    footage = time.recorded | time.reviewed | seen
    in_tasks = footage & (time.signed | time.reviewed | time.unviewable | seen)
    unviewable, reviewed_otherwise = (
        (time.unviewable - seen).length,
        (time.reviewed - seen - time.unviewable).length,
    )
    parts = {
        "Not reviewed": footage.length - in_tasks.length,
        "In signed-off tasks, but not watched": in_tasks.length
        - seen.length
        - unviewable
        - reviewed_otherwise,
        "Unviewable": unviewable,
        "Not reviewed for this type, or not blind": reviewed_otherwise,
    }
    for each in exclusions:
        kept = each.apply(time.camera.name, seen)
        parts[each.reason], seen = seen.length - kept.length, kept
    return seen, parts | {SCORED: seen.length}
