"""What is amiss with an evaluation's evidence, in sentences that go beside its figures."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from labelling.clocks import DAY, HOUR, WALL_CLOCK_FROM, show_duration, show_time
from labelling.names import counted, listed
from labelling.reviews.ledger import CameraTime
from labelling.reviews.reference import Reference
from labelling.spans import Spans
from labelling.study import Study
from metrics import wording
from metrics.alerts.mapping import NameMap
from metrics.alerts.store import Import
from metrics.plan.scope import CameraSpans, Sample, by_camera, cores
from metrics.plan.vendors import overlap
from metrics.scoring import Evidence

_ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE = 10
_SHARE_WORTH_SAYING = 0.01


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
        share = wording.percent(sample.signed / len(sample.selections))
        yield f"Only {share} of the tasks that were drawn are signed off."
    if len({each.chance for each in sample.selections}) > len(sample.strata):
        yield (
            "Time that was sampled at another density has no task signed off yet, "
            "so the figures leave it out."
        )
    if sample.triggered:
        yield "These cameras record only when triggered, so their footage gives no recall and no rate."
    if trained and (length := overlap(trained, by_camera(evidence.reviewed))):
        yield f"Contaminated: the system was trained on {show_duration(length)} of this footage."


def about_extent(sample: Sample, armed: CameraSpans, times: Sequence[CameraTime]) -> Iterator[str]:
    """A sample stands only for the time that it was drawn from, and whose footage was there."""
    whole, drawn = (sum(spans.length for spans in each.values()) for each in (armed, sample.population))
    if sample.draws and whole - drawn > _SHARE_WORTH_SAYING * whole:
        yield (
            f"The figures stand for only {wording.percent(drawn / whole)} of the period's armed time. "
            "The rest was not drawn, lies outside what the alerts cover, or is left out."
        )
    signed = cores(each.task for each in sample.selections if each.task.signed_by)
    lacking = sum((signed.get(e.camera.name, Spans()) - e.recorded - e.reviewed).length for e in times)
    if lacking > _SHARE_WORTH_SAYING * sum(spans.length for spans in signed.values()):
        yield f"Signed-off tasks had no footage for {show_duration(lacking)}, which is left out."


def about_overlays(study: Study, reference: Reference) -> Iterator[str]:
    overlaid = study.rows(
        """SELECT c.name AS camera, r.start, r.start + r.length AS end
        FROM recordings r JOIN cameras c ON c.id = r.camera WHERE r.overlay"""
    )
    if overlaid and (length := overlap(by_camera(pd.DataFrame(overlaid)), by_camera(reference.reviewed))):
        yield (
            f"The detector's boxes are burned into {show_duration(length)} of the reviewed footage, "
            "so its review was not blind."
        )


def about_silences(evidence: Evidence, imports: Sequence[Import], drawn_from: CameraSpans) -> Iterator[str]:
    """An export that was cut short looks like a system that missed everything after it, and never erred."""
    raised = evidence.alerts["start"][evidence.alerts["start"] >= WALL_CLOCK_FROM]
    # Alert clips are never drawn in a silence, so it is sought in all the time that they stand for.
    sampled = Spans(pair for spans in drawn_from.values() for pair in spans)
    scored = sampled or Spans.from_arrays(evidence.reviewed["start"], evidence.reviewed["end"])
    scored &= Spans.between(WALL_CLOCK_FROM, None)
    if raised.empty or not scored:
        return
    first, last = int(raised.min()), int(raised.max())
    rate = max(
        int(scored.covers(raised).sum()) / max(scored.crop(first, last).length, HOUR),
        len(raised) / max(last - first, DAY),
    )
    for side, edge, silent, unstated in (
        ("before", first, scored.crop(0, first), any(each.coverage.start is None for each in imports)),
        ("after", last, scored - Spans([(0, last)]), any(each.coverage.end is None for each in imports)),
    ):
        if unstated and silent.length * rate >= _ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE:
            yield (
                f"There is no alert {side} {show_time(edge, evidence.zone)}, "
                f"though {show_duration(silent.length)} "
                f"{side} it was {'sampled' if sampled else 'reviewed'}. If the export was cut short, "
                "import it again and say what it covers."
            )
