"""The first page: all that a director needs."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from labelling.clocks import DAY, show_duration
from labelling.names import counted, listed
from metrics import wording
from metrics.evaluation import Evaluation
from metrics.intervals import Estimate
from metrics.plan.sources import Source
from metrics.plan.verdict import Finding
from metrics.report.blocks import Block, Cards, Heading, Table, Text
from metrics.report.dossier import Dossier
from metrics.report.measures import measure_blocks
from metrics.systems import System
from metrics.trend.changes import show_threshold
from metrics.trend.history import Concern
from metrics.wording import Headline

_MOST_AS_CARDS, _ROWS_ON_A_PAGE, _MOST_LIMITS = 4, 28, 5
_FEW_EVENTS = 30
_OUTCOMES = {Finding.PASS: "met", Finding.FAIL: "not met", Finding.INCONCLUSIVE: "not settled"}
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
        yield from (block for each in dossier.measures for block in measure_blocks(*each))
        return
    if not dossier.verdicts:
        yield Text(_why_no_verdict(dossier), "inconclusive", "No verdict.")
    count = sum(len(dossier.of(each)[0].scorecard.by_type) for each in dossier.systems)
    if count <= _MOST_AS_CARDS:
        yield from (block for each in dossier.systems for block in _as_cards(dossier, each))
        yield from _to_bear_in_mind(dossier, _TERMS)
        return
    terms = f"{_TERMS} {_basis(dossier)}"
    # A system's verdict and header take the room of two rows.
    if count + 2 * len(dossier.systems) <= _ROWS_ON_A_PAGE:
        for system in dossier.systems:
            yield from _banner(dossier, system)
            yield _as_table(dossier, system, "" if dossier.verdicts else system.title)
        yield from _to_bear_in_mind(dossier, terms)
        return
    # The tables will run on, so all else comes before them.
    yield from (block for each in dossier.systems for block in _banner(dossier, each))
    yield from _to_bear_in_mind(dossier, terms)
    yield from (_as_table(dossier, each, each.title) for each in dossier.systems)


def further_limits(dossier: Dossier) -> Iterator[Block]:
    """Those for which the summary has no room."""
    if rest := _limits_in_two(dossier)[1]:
        yield Heading("More to bear in mind")
        yield from rest


def _limits_in_two(dossier: Dossier) -> tuple[list[Block], list[Block]]:
    """One point alone takes no more room than the line that would refer to it."""
    limits = list(_limits(dossier))
    first = _MOST_LIMITS + (len(limits) == _MOST_LIMITS + 1)
    return limits[:first], limits[first:]


def _to_bear_in_mind(dossier: Dossier, terms: str) -> Iterator[Block]:
    first, rest = _limits_in_two(dossier)
    if first:
        yield Heading("What could not be measured, and what to bear in mind")
        yield from first
    if rest:
        yield Text(f"The results open with {len(rest):,} more points to bear in mind.")
    yield Text(terms, "note")


def _why_no_verdict(dossier: Dossier) -> str:
    scope = dossier.evaluations[0].scope
    if scope.period == "shakedown":
        return "These figures are of the shakedown, in which the systems are tuned. They are not the test."
    return scope.source.limits


def _banner(dossier: Dossier, system: System) -> Iterator[Block]:
    """For a table, which has a place for each type's marks but for no other."""
    if verdict := dossier.verdicts.get(system):
        tally, found = dossier.of(system)[0].tally, Counter(each.finding for each in verdict.checks)
        outcomes = ", ".join(f"{found[each]} {words}" for each, words in _OUTCOMES.items() if found[each])
        others = [
            f"{each.title}: {each.measured} against {each.wanted}, {each.finding}."
            for each in verdict.checks
            if not (each.type and tally(each.type))
        ]
        words = " ".join([f"Of {counted(len(verdict.checks), 'pass mark')}: {outcomes}.", *others])
        yield Text(words, verdict.finding.value, f"{system.title}: {verdict.finding}.")


def _as_table(dossier: Dossier, system: System, title: str) -> Table:
    misses, false = dossier.speakers(system)
    verdict, rows = dossier.verdicts.get(system), []
    for name, tally in misses.scorecard.by_type.items():
        raised, in_all = false.scorecard.by_type[name], misses.estimator(name).missed_in_period()
        checks = [e for e in (verdict.checks if verdict else ()) if e.type and misses.tally(e.type) is tally]
        marks = {each.figure: f"{each.finding}\n{each.wanted}" for each in checks}
        show = {each.figure: each.show for each in checks}
        missed, ratio = wording.headlines(tally)[0].figure, _ratio_cells(dossier, false, name)
        about = f"{wording.interval(in_all, _roughly)} in all" if in_all else ""
        rows.append(
            [
                f"{name}\n{show_duration(tally.reviewed_time)} reviewed",
                f"{missed}\n{about}" if tally.recall.value is not None else "–",
                _stacked(tally.recall, show.get("recall", wording.percent)),
                *[marks.get("recall", "–")] * bool(verdict),
                f"{raised.false_alarms:,}\nfor {raised.detected:,} true",
                _stacked(
                    raised.false_alarms_per_camera_day,
                    show.get("false_alarms_per_camera_day", wording.number),
                ),
                *[marks.get("false_alarms_per_camera_day", "–")] * bool(verdict),
                f"{ratio['Value']}\n{ratio['95% interval']}" if ratio["95% interval"] else "–",
            ]
        )
    mark = ["Pass mark"] * bool(verdict)
    header = ["Type", "Missed", "Recall", *mark, "False alarms", "… a camera-day", *mark, "… per detection"]
    return Table(title, header, rows, fine_print=True)


def _roughly(count: float) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"


def _stacked(estimate: Estimate, show: Callable[[float], str]) -> str:
    return "–" if estimate.value is None else f"{show(estimate.value)}\n{wording.interval(estimate, show)}"


def _basis(dossier: Dossier) -> str:
    words = ["Each interval stands under its figure."]
    if dossier.verdicts:
        words.append("A mark is met, or not, when the whole interval lies on one side of it.")
    misses, false = dossier.speakers(dossier.systems[0])
    if misses.scope.source is not Source.FREE:
        words.append(f"Counts are those seen: {_sources(misses, false)}. Rates are weighted to the period.")
    if any(each.other_reading for each in dossier.evaluations):
        words.append(
            "Some edits were not blind, and the results give the figures both with and without them."
        )
    return " ".join(words)


def _as_cards(dossier: Dossier, system: System) -> Iterator[Block]:
    if verdict := dossier.verdicts.get(system):
        yield Text(verdict.finding.meaning, verdict.finding.value, f"{system.title}: {verdict.finding}.")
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


def _ratio_cells(dossier: Dossier, evaluation: Evaluation, name: str) -> dict[str, str]:
    rows = dossier.figures(evaluation, name).rows
    return next(each for each in rows if each.key == "false_alarms_per_detection").cells()


def _per_detection(dossier: Dossier, evaluation: Evaluation, name: str) -> Headline:
    cells = _ratio_cells(dossier, evaluation, name)
    tally = evaluation.scorecard.by_type[name]
    detail = f"{tally.false_alarms:,} false for {tally.detected:,} true"
    if tally.precision.weighted is not None:
        detail = f"weighted; {detail} seen"
    if cells["95% interval"]:
        detail += f"; 95% interval {cells['95% interval']}"
    return Headline(cells["Figure"], cells["Value"], detail)


def _limits(dossier: Dossier) -> Iterator[Block]:
    """What holds for every system is said once."""
    said: dict[str, list[str]] = {}
    for system in dossier.systems:
        for line in _warnings(dossier, system):
            said.setdefault(line, []).append(system.title)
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


def _warnings(dossier: Dossier, system: System) -> Iterator[str]:
    """What would make the headline figures mislead, were they read alone."""
    misses = dossier.speakers(system)[0]
    for tried in {each.threshold for each in misses.rules.values()} - {system.threshold}:
        yield (
            f"These figures are at a threshold of {show_threshold(tried)}, and not at the live one "
            f"({show_threshold(system.threshold)}). {wording.TRIED_THRESHOLD}"
        )
    unskilled: dict[str, list[str]] = {}
    for name, tally in misses.scorecard.by_type.items():
        if misses.is_whole and tally.events and (failing := dossier.baselines(misses, name).failing):
            unskilled.setdefault(failing, []).append(name)
    yield from (f"For {', '.join(names)}, the system {failing}." for failing, names in unskilled.items())
    own = {
        each.id
        for each in dossier.for_the_trend
        if each.system == system.name and each.version == system.version.name
    }
    for flag in (flag for series in dossier.series for flag in series.flags):
        if flag.concern is Concern.DROP and flag.record.id in own:
            yield f"Worse than before for {flag.record.type}. {flag.words}"


def _unmeasured(dossier: Dossier, system: System) -> Iterator[str]:
    misses, false = dossier.speakers(system)
    if verdict := dossier.verdicts.get(system):
        for source in (each.source for each in verdict.checks if each.source not in verdict.evaluations):
            if source:
                yield f"Some pass marks rest on the {source.words.lower()}, of which nothing was reviewed."
    lacking: dict[tuple[str, str], list[str]] = {}
    few = []
    for name, tally in misses.scorecard.by_type.items():
        for each in (wording.headlines(tally)[2], wording.headlines(false.scorecard.by_type[name])[1]):
            if each.figure == wording.NOT_MEASURABLE:
                lacking.setdefault((each.caption, each.detail), []).append(name)
        if tally.recall.value is not None and tally.events <= _FEW_EVENTS:
            few.append(f"{counted(tally.events, 'event')} for {name}")
    for (caption, why), names in lacking.items():
        yield f"{caption} could not be measured for {', '.join(names)}: {why}."
    if few:
        yield f"Recall rests on only {', '.join(few)}."
    rates = (
        each
        for each in false.scorecard.by_type.values()
        if each.false_alarms_per_camera_day.value is not None
    )
    if false.is_whole and 0 < (time := max((each.up_time for each in rates), default=0)) < DAY:
        yield f"False alarms a camera-day are scaled up from only {show_duration(time)} of footage."
