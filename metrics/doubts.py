"""What is amiss with an evaluation's evidence, in sentences that go beside its figures."""

from collections.abc import Iterable, Iterator, Sequence

from labelling.clocks import HOUR, WALL_CLOCK_FROM, show_duration, show_time
from labelling.names import counted, listed
from labelling.reviews.reference import Reference
from labelling.spans import Spans
from metrics.alerts.mapping import NameMap
from metrics.alerts.store import Import
from metrics.plan.scope import CameraSpans, Sample, by_camera
from metrics.plan.vendors import overlap
from metrics.scoring import Evidence

_ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE = 10


def about_imports(imports: Sequence[Import], maps: Iterable[NameMap]) -> Iterator[str]:
    for names in maps:
        if names.undecided:
            yield (
                f"Alerts name {names.kind}s that the study lacks: {listed(names.undecided)}. Map them, "
                "or set them aside."
            )
    for each in imports:
        yield from (f"{each.file} may be cut off. {sign}" for sign in each.doubts)
        if each.rejected:
            yield f"Left out: {counted(each.rejected, 'row')} of {each.file} that could not be read."


def about_reference(reference: Reference) -> Iterator[str]:
    if reference.overruled:
        yield (
            f"Not counted: {counted(reference.overruled, 'label')} in time that someone else had "
            "reviewed first, and where they marked nothing."
        )


def about_sample(sample: Sample, evidence: Evidence, trained: CameraSpans) -> Iterator[str]:
    if sample.signed < len(sample.selections):
        yield (
            f"Only {sample.signed * 100 // len(sample.selections)}% of the tasks that were drawn "
            "are signed off."
        )
    if len({each.chance for each in sample.selections}) > len(sample.strata):
        yield (
            "Time that was sampled at another density has no task signed off yet, "
            "so the figures leave it out."
        )
    if sample.triggered:
        yield "These cameras record only when triggered, so their footage gives no recall and no rate."
    if trained and (length := overlap(trained, by_camera(evidence.reviewed))):
        yield f"Contaminated: the system was trained on {show_duration(length)} of this footage."


def about_silences(evidence: Evidence, imports: Sequence[Import]) -> Iterator[str]:
    """An export that was cut short looks like a system that missed everything after it."""
    raised = evidence.alerts["start"][evidence.alerts["start"] >= WALL_CLOCK_FROM]
    reviewed = Spans.from_arrays(evidence.reviewed["start"], evidence.reviewed["end"]) - Spans(
        [(0, WALL_CLOCK_FROM)]
    )
    if raised.empty or not reviewed:
        return
    first, last = int(raised.min()), int(raised.max())
    rate = int(reviewed.covers(raised).sum()) / max(reviewed.crop(first, last).length, HOUR)
    for side, edge, silent, unstated in (
        ("before", first, reviewed.crop(0, first), any(each.coverage.start is None for each in imports)),
        ("after", last, reviewed - Spans([(0, last)]), any(each.coverage.end is None for each in imports)),
    ):
        if unstated and silent.length * rate >= _ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE:
            yield (
                f"There is no alert {side} {show_time(edge, evidence.zone)}, "
                f"though {show_duration(silent.length)} "
                f"{side} it was reviewed. If the export was cut short, "
                "import it again and say what it covers."
            )
