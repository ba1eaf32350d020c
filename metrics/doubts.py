"""What is amiss with an evaluation's evidence, in sentences that go beside its figures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import pandas as pd

from labelling.clocks import DAY, HOUR, WALL_CLOCK_FROM, show_duration, show_time, to_datetime
from labelling.names import counted, listed
from labelling.reviews.ledger import CameraTime
from labelling.reviews.reference import Reference
from labelling.reviews.tasks import Task
from labelling.spans import Spans
from labelling.study import Study
from metrics import wording
from metrics.alerts.store import Import
from metrics.plan.scope import CameraSpans, Sample, by_camera, cores
from metrics.plan.sources import Source
from metrics.plan.vendors import overlap
from metrics.scoring import Evidence

_ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE = 10
_SHARE_WORTH_SAYING = 0.01
_UNLIKELY = 0.05


@dataclass(frozen=True)
class Flaws:
    """What only the study can tell of the evidence. A report carries it, to word the same doubts again."""

    unmapped: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The alerts' names that the study lacks, under `camera` and `type`."""
    overruled: int = 0
    trained: CameraSpans = field(default_factory=dict)
    """Time that the system was trained on."""
    unfilmed: CameraSpans = field(default_factory=dict)
    """Signed off, but with no footage."""
    overlaid: CameraSpans = field(default_factory=dict)
    """Reviewed with the detector's boxes in the picture."""


def in_words(
    flaws: Flaws, imports: Sequence[Import], sample: Sample, evidence: Evidence, armed: CameraSpans
) -> list[str]:
    return [
        *_about_imports(imports, flaws.unmapped),
        *_about_silences(evidence, imports, sample.population),
        *_about_reference(flaws.overruled),
        *_about_sample(sample, evidence, flaws.trained),
        *_about_extent(sample, armed, flaws.unfilmed),
        *_about_overlays(flaws.overlaid),
    ]


def unfilmed_time(sample: Sample, times: Sequence[CameraTime]) -> dict[str, Spans]:
    signed = _signed(sample)
    return {e.camera.name: signed.get(e.camera.name, Spans()) - e.recorded - e.reviewed for e in times}


def overlaid_time(study: Study, reference: Reference) -> dict[str, Spans]:
    overlaid = study.rows(
        """SELECT c.name AS camera, r.start, r.start + r.length AS end
        FROM recordings r JOIN cameras c ON c.id = r.camera WHERE r.overlay"""
    )
    if not overlaid:
        return {}
    reviewed = by_camera(reference.reviewed)
    return {
        name: spans & reviewed.get(name, Spans()) for name, spans in by_camera(pd.DataFrame(overlaid)).items()
    }


def _signed(sample: Sample) -> dict[str, Spans]:
    return cores(each.task for each in sample.selections if each.task.signed_by)


def _length(time: CameraSpans) -> int:
    return sum(spans.length for spans in time.values())


def _about_imports(imports: Sequence[Import], unmapped: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for kind, names in unmapped.items():
        if names:
            yield (
                f"Alerts name {kind}s that the study lacks: {listed(names)}. "
                "They are not scored, and have been neither mapped nor set aside."
            )
    for each in imports:
        yield from (f"{each.file} may be cut off. {sign}" for sign in each.doubts)
        if each.rejected:
            yield f"Left out: {counted(each.rejected, 'row')} of {each.file} that could not be read."


def _about_reference(overruled: int) -> Iterator[str]:
    if overruled:
        yield (
            f"Not counted: {counted(overruled, 'label')} in time that someone else had "
            "reviewed first, and where they marked nothing."
        )


def _about_sample(sample: Sample, evidence: Evidence, trained: CameraSpans) -> Iterator[str]:
    if sample.signed < len(sample.selections):
        share = wording.percent(sample.signed / len(sample.selections))
        decoys = ", not counting decoys" * (sample.scope.source is Source.CLIPS)
        yield f"Only {share} of the tasks that were drawn are signed off{decoys}."
        yield from _about_stand_ins(sample, evidence.zone)
    if len({each.chance for each in sample.selections}) > len(sample.strata):
        yield (
            "Time that was sampled at another density has no task signed off yet, "
            "so the figures leave it out."
        )
    if sample.triggered:
        yield "These cameras record only when triggered, so their footage gives no recall and no rate."
    if trained and (length := overlap(trained, by_camera(evidence.reviewed))):
        yield f"Contaminated: the system was trained on {show_duration(length)} of this footage."


def _about_stand_ins(sample: Sample, zone: ZoneInfo) -> Iterator[str]:
    """Unsigned tasks that fall together more than by chance, as when footage is lost, may bias the rest."""
    if not sample.draws:
        return
    drawn = [each.task for each in sample.selections]
    unsigned = 1 - sample.signed / len(drawn)

    def without_any(group: Callable[[Task], str]) -> list[str]:
        sizes, begun = Counter(map(group, drawn)), {group(task) for task in drawn if task.signed_by}
        unlikely = (name for name, size in sizes.items() if unsigned**size < _UNLIKELY / len(sizes))
        return sorted(set(unlikely) - begun)

    cameras = without_any(lambda task: task.camera.name)
    days = without_any(lambda task: to_datetime(task.start, zone).date().isoformat())
    for kind, names in (("camera", cameras), ("day", days)):
        if names:
            yield (
                f"No task is signed off on {counted(len(names), kind)}: {listed(names)}. "
                f"The figures take {'it' if len(names) == 1 else 'them'} to be like the rest."
            )


def _about_extent(sample: Sample, armed: CameraSpans, unfilmed: CameraSpans) -> Iterator[str]:
    """A sample stands only for the time that it was drawn from, and whose footage was there."""
    whole, drawn = _length(armed), _length(sample.population)
    if sample.draws and whole - drawn > _SHARE_WORTH_SAYING * whole:
        yield (
            f"The figures stand for only {wording.percent(drawn / whole)} of the period's armed time. "
            "The rest was not drawn, lies outside what the alerts cover, or is left out."
        )
    if (lacking := _length(unfilmed)) and lacking > _SHARE_WORTH_SAYING * _length(_signed(sample)):
        yield f"Signed-off tasks had no footage for {show_duration(lacking)}, which is left out."


def _about_overlays(overlaid: CameraSpans) -> Iterator[str]:
    if length := _length(overlaid):
        yield (
            f"The detector's boxes are burned into {show_duration(length)} of the reviewed footage, "
            "so its review was not blind."
        )


def _about_silences(evidence: Evidence, imports: Sequence[Import], drawn_from: CameraSpans) -> Iterator[str]:
    """An export that was cut short looks like a system that missed everything after it, and never erred."""
    raised = evidence.alerts["start"][evidence.alerts["start"] >= WALL_CLOCK_FROM]
    # Alert clips are never drawn in a silence, so it is sought in all the time that they stand for.
    sampled = Spans.union(drawn_from.values())
    scored = sampled or Spans.from_arrays(evidence.reviewed["start"], evidence.reviewed["end"])
    scored &= Spans.between(WALL_CLOCK_FROM, None)
    if raised.empty or not scored:
        return
    first, last = int(raised.min()), int(raised.max())
    rate = max(
        int(scored.covers(raised).sum()) / max(scored.crop(first, last).length, HOUR),
        len(raised) / max(last - first, DAY),
    )
    taken = "sampled" if sampled else "reviewed"
    for side, edge, silent, unstated in (
        ("before", first, scored.crop(0, first), any(each.coverage.start is None for each in imports)),
        ("after", last, scored - Spans([(0, last)]), any(each.coverage.end is None for each in imports)),
    ):
        if unstated and silent.length * rate >= _ALERTS_EXPECTED_IN_A_SUSPICIOUS_SILENCE:
            yield (
                f"There is no alert {side} {show_time(edge, evidence.zone)}, "
                f"though {show_duration(silent.length)} {side} it was {taken}. "
                "The export may have been cut short, and its import does not say what it covers."
            )
