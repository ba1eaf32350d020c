"""The first page: all that a director needs."""

from collections.abc import Iterator
from dataclasses import replace

from labelling.names import counted, listed
from metrics import wording
from metrics.evaluation import Evaluation
from metrics.plan.sources import Source
from metrics.report.blocks import Block, Cards, Heading, Table, Text
from metrics.report.dossier import Dossier
from metrics.systems import System
from metrics.wording import Headline

_TERMS = (
    "Recall is the share of events that the system detected. A camera-day is 24 hours of one camera while "
    "the system was up. The true figure is likely to lie within its 95% interval."
)


def summary(dossier: Dossier) -> Iterator[Block]:
    record = dossier.record
    if record.synthetic:
        words = "The footage, labels and alerts were all generated. No real system was tested."
        yield Text(words, "caution", "Synthetic.")
    if not dossier.evaluations:
        yield from (block for each in record.measures for block in each.blocks)
        return
    if not dossier.verdicts:
        yield Text(_why_no_verdict(dossier), "inconclusive", "No verdict.")
    for system in dossier.systems:
        yield from _of_system(dossier, system)
    if limits := list(_limits(dossier)):
        yield Heading("What could not be measured, and what to bear in mind")
        yield from limits
    yield Text(_TERMS, "note")


def _why_no_verdict(dossier: Dossier) -> str:
    scope = dossier.evaluations[0].scope
    if scope.period == "shakedown":
        return "These figures are of the shakedown, in which the systems are tuned. They are not the test."
    return scope.source.limits


def _of_system(dossier: Dossier, system: System) -> Iterator[Block]:
    if verdict := dossier.verdicts.get(system):
        finding = verdict.finding
        yield Text(finding.meaning, finding.value, f"{system.title}: {finding}.")
        rows = [[each.title, each.wanted, each.measured, str(each.finding)] for each in verdict.checks]
        yield Table("", ["Pass mark", "Wanted", "Measured (95% interval)", "Finding"], rows)
    misses, false = dossier.speakers(system)
    for name, tally in misses.scorecard.by_type.items():
        missed, _, recall, _ = wording.headlines(tally)
        cards = [missed, recall, wording.headlines(false.scorecard.by_type[name])[1]]
        cards.append(_per_detection(dossier, false, name))
        if estimate := misses.estimator(name).missed_in_period():
            whole = wording.extrapolated(tally, estimate).partition(": ")[2].removesuffix(".")
            whole = whole.replace(" in all the time that it was drawn from (", " in the period; ")
            cards[0] = replace(missed, caption="Missed in the sample", detail=whole.removesuffix(")"))
        basis = wording.rests_on(tally) if misses is false else _sources(misses, false)
        yield Cards(f"{system.title}: {name} · {basis}", cards)
        # The last remark, if there are two readings, is the other one's figures.
        for each in [misses] if misses is false else [misses, false]:
            if each.other_reading:
                yield Text(f"{each.scope.source.words}. {each.remarks(name)[-1]}", "note")


def _sources(misses: Evaluation, false: Evaluation) -> str:
    first, second = (each.scope.source.words.lower() for each in (misses, false))
    return f"misses from the {first}, false alarms from the {second}"


def _per_detection(dossier: Dossier, evaluation: Evaluation, name: str) -> Headline:
    cells = next(
        each for each in dossier.figures(evaluation, name).rows if each.key == "false_alarms_per_detection"
    ).cells()
    tally = evaluation.scorecard.by_type[name]
    detail = f"{tally.false_alarms:,} false for {tally.detected:,} true"
    if cells["95% interval"]:
        detail += f"; 95% interval {cells['95% interval']}"
    return Headline(cells["Figure"], cells["Value"], detail)


def _limits(dossier: Dossier) -> Iterator[Block]:
    """What holds for every system is said once."""
    said: dict[str, list[str]] = {}
    for system in dossier.systems:
        verdict = dossier.verdicts.get(system)
        lines = verdict.reservations if verdict else [c for each in dossier.of(system) for c in each.cautions]
        for line in dict.fromkeys([*_unmeasured(dossier, system), *lines]):
            said.setdefault(line, []).append(system.title)
    for line, systems in said.items():
        yield Text(line, lead="" if len(systems) == len(dossier.systems) else f"{', '.join(systems)}.")
    expected = dossier.record.settings.expected_conditions
    marked = {each.name.casefold() for each in dossier.record.conditions}
    if never := [name for name in expected if name.casefold() not in marked]:
        yield Text(f"No footage is marked as {listed(never)}, so nothing is known of such conditions.")
    if any(each.scope.source is Source.SWEEP for each in dossier.evaluations):
        yield Text("The figures describe the cameras and the period tested, and no other weather or season.")


def _unmeasured(dossier: Dossier, system: System) -> Iterator[str]:
    misses, false = dossier.speakers(system)
    if verdict := dossier.verdicts.get(system):
        for source in (each.source for each in verdict.checks if each.source not in verdict.evaluations):
            if source:
                yield f"Some pass marks rest on the {source.words.lower()}, of which nothing was reviewed."
    for name, tally in misses.scorecard.by_type.items():
        recall, rate = wording.headlines(tally)[2], wording.headlines(false.scorecard.by_type[name])[1]
        for each in (recall, rate):
            if each.figure == wording.NOT_MEASURABLE:
                yield f"{each.caption}, {name}, could not be measured: {each.detail}."
        if tally.recall.value is not None and tally.events <= 30:
            yield f"Recall for {name} rests on only {counted(tally.events, 'event')}."
