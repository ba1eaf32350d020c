"""The matching rule, and the figures in full."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

from labelling.clocks import WALL_CLOCK_FROM
from labelling.names import counted
from metrics import wording
from metrics.analysis.breakdown import Slice
from metrics.analysis.comparison import compare
from metrics.analysis.confusion import confusion
from metrics.analysis.figures import Figure
from metrics.analysis.projection import assumption, from_measured
from metrics.analysis.slices import Slicer
from metrics.analysis.tradeoff import tradeoff
from metrics.charts.curve import draw_curve
from metrics.charts.day import draw_day
from metrics.charts.rule import draw_rule
from metrics.charts.slices import draw_slices
from metrics.evaluation import Evaluation
from metrics.plan.sources import Source
from metrics.report.blocks import LONGEST_LIST, Block, Heading, Picture, Text, table_of
from metrics.report.dossier import Dossier
from metrics.report.measures import measure_blocks
from metrics.report.summary import further_limits
from metrics.scoring.rules import types_by_rule

_WITHOUT_A_SAMPLE_OF_TIME = (
    "recall",
    "false_alarms_per_camera_day",
    "precision",
    "false_alarms_per_detection",
)
_FIXED_WAYS = ("camera", "hour", "daylight", "condition", "week", "zone")
_MOST_WITHOUT_A_CHART = 8
_MOST_SMALL_CAMERAS = 10
_FEWEST_EVENTS_FOR_A_CURVE = 10


def results(dossier: Dossier) -> Iterator[Block]:
    yield from further_limits(dossier)
    yield Heading("The matching rule")
    yield from _rules(dossier)
    several = len(list(dossier.results())) > 1
    for evaluation, name in dossier.results():
        yield Heading(title := dossier.title(evaluation, name))
        yield from _figures(dossier, evaluation, name)
        if evaluation.is_whole:
            if evaluation.scorecard.by_type[name].events:
                yield Text(" ".join(dossier.baselines(evaluation, name).sentences()))
            if details := [*_curve(dossier, evaluation, name), *_slices(dossier, evaluation, name)]:
                # These often open a page, which must then say whose they are.
                yield from [Heading(f"{title}, in detail")] * several
                yield from details
            yield from _projection(dossier, evaluation, name)
    yield from _confusions(dossier)
    yield from _comparisons(dossier)
    yield from (block for each in dossier.measures for block in measure_blocks(*each))


def _rules(dossier: Dossier) -> Iterator[Block]:
    types = types_by_rule(
        (name, replace(evaluation.scorecard.by_type[name].rules, threshold=None))
        for evaluation, name in dossier.results()
    )
    for rules, names in types.items():
        yield Text(rules.describe(), lead=f"The rule for {', '.join(names)}.")
    for rules, names in list(types.items())[:1]:
        caption = f"What an alert counts as, by when it is raised, for {', '.join(names)}. Not to scale."
        if rules.iou is None:
            yield Picture(caption, partial(draw_rule, rules), 1.15)


def shown_figures(dossier: Dossier, evaluation: Evaluation, name: str) -> list[Figure]:
    """Only a sweep, or free review, can give more than the headline figures."""
    rows = list(dossier.figures(evaluation, name).rows)
    if evaluation.is_whole:
        return rows
    tally = evaluation.scorecard.by_type[name]
    rows = [each for each in rows if each.key in _WITHOUT_A_SAMPLE_OF_TIME and each.reading.value is not None]
    if evaluation.scope.source is not Source.CLIPS:
        return rows
    seen = {"false_alarms_per_camera_day": counted(tally.false_alarms, "false alarm")}
    return [replace(each, counts=f"{seen.get(each.key, each.counts)}; weighted") for each in rows]


def _figures(dossier: Dossier, evaluation: Evaluation, name: str) -> Iterator[Block]:
    tally = evaluation.scorecard.by_type[name]
    idle = {
        "recall_while_up": tally.up_time == tally.reviewed_time,
        "availability": tally.up_time == tally.reviewed_time,
        "recall_at_worst": not tally.uncertain_events,
        "recall_at_best": not tally.uncertain_events,
    }
    rows = [
        each.cells()
        for each in shown_figures(dossier, evaluation, name)
        if each.reading.value is not None and not idle.get(each.key)
        if each.reading.interval or not each.key.endswith("_elsewhere")
    ]
    order = ("Figure", "Rests on", "Value", "95% interval")
    yield from table_of("", ({key: each[key] for key in order} for each in rows), words=2)
    methods = (("Recall", tally.recall), ("False alarms", tally.false_alarms_per_camera_day))
    yield Text(" ".join(f"{what}: {each.method}." for what, each in methods), "note")
    yield from map(Text, evaluation.remarks(name))


def _curve(dossier: Dossier, evaluation: Evaluation, name: str) -> Iterator[Block]:
    tally = evaluation.scorecard.by_type[name]
    if tally.alerts and tally.events >= _FEWEST_EVENTS_FOR_A_CURVE:
        curve = tradeoff(evaluation.scorecard, name, evaluation.system.threshold)
        if not curve.obstacle and len(curve.drawn) > 1:
            caption = f"{dossier.title(evaluation, name)}. The result at every threshold."
            yield Picture(f"{caption} {wording.TRIED_THRESHOLD}", partial(draw_curve, curve), 2.3)


def _projection(dossier: Dossier, evaluation: Evaluation, name: str) -> Iterator[Block]:
    settings = dossier.record.settings
    tested = len(evaluation.sample.population) or len(evaluation.scorecard.by_camera(name))
    cameras = round(settings.site_cameras) or max(tested, 1)
    projection = from_measured(dossier.figures(evaluation, name), cameras, settings)
    if projection.scant:
        yield Text("Less than a camera-day of footage is too little to project to a site.", "note")
        return
    title = f"{dossier.title(evaluation, name)}, projected to a site of {counted(cameras, 'camera')}"
    cells = [each.cells() for each in projection.figures.rows[:-2]]
    yield from table_of(
        title, ({key: each[key] for key in ("Figure", "Value", "95% interval")} for each in cells)
    )
    yield Text(f"{projection.verdict} {assumption(settings)}")
    yield Picture(f"{title}.", partial(draw_day, projection, across=60), 1.3)


def _confusions(dossier: Dossier) -> Iterator[Block]:
    """The flows have the rest of the confusion matrix."""
    said: list[Block] = []
    for each in (each for each in dossier.evaluations if each.is_whole):
        types = confusion(each.scorecard).rows[:-1]
        mistakes = (
            {"What happened": row.name, "Alerted as": other.name, "Events": f"{count:,}"}
            for row in types
            for other, count in zip(types, row.counts, strict=False)
            if count and other is not row
        )
        said += table_of(f"{each.system.title}, {each.scope.source.words.lower()}", mistakes, words=2)
    if said:
        yield Heading("Events that were taken for another type")
        yield from said


def _slices(dossier: Dossier, evaluation: Evaluation, name: str) -> Iterator[Block]:
    """Those that the plan chose. With no plan, those that tell anything apart."""
    record = dossier.record
    slicer = Slicer(evaluation.scorecard, name, record.settings, record.conditions)
    dated = (evaluation.evidence.reviewed["start"] >= WALL_CLOCK_FROM).any()
    unplanned = [*["camera"] * bool(dated), "daylight", "condition", "zone", "attribute"]
    wanted = record.plan.plan.slices if record.plan else unplanned
    notes = []
    for way in slicer.ways:
        if (way if way in _FIXED_WAYS else "attribute") not in wanted:
            continue
        breakdown = slicer.by(way)
        if not record.plan and len(breakdown.slices) < 2:
            continue
        if breakdown.slices and not any(
            each.recall.denominator or _errors(each) for each in breakdown.slices
        ):
            continue
        shown = breakdown.slices
        if len(shown) > LONGEST_LIST:
            notes.append(
                f"By {way}, these are the {LONGEST_LIST} of {len(shown):,} that have the most errors."
            )
            shown = tuple(sorted(shown, key=_errors, reverse=True)[:LONGEST_LIST])
        if len(shown) > _MOST_WITHOUT_A_CHART:
            caption = f"{dossier.title(evaluation, name)}. By {way}, with 95% intervals."
            yield Picture(caption, partial(draw_slices, replace(breakdown, slices=shown)), 3.2)
        if way == "camera" and len(shown) > _MOST_SMALL_CAMERAS and all(each.too_small for each in shown):
            notes.append(f"The table has the {_MOST_SMALL_CAMERAS} cameras with the most errors.")
            shown = tuple(sorted(shown, key=_errors, reverse=True)[:_MOST_SMALL_CAMERAS])
        cells = (each.cells() for each in shown)
        yield from table_of("", ({f"By {way}": each.pop("Slice"), **each} for each in cells))
        # With no slices, the note goes on to tell the manager what to enter.
        notes += (
            breakdown.sentences()
            if breakdown.slices
            else [f"{breakdown.note.split('. ')[0].rstrip('.')}."] * bool(breakdown.note)
        )
    if notes:
        yield Text(" ".join(dict.fromkeys(notes)), "note")


def _errors(part: Slice) -> float:
    return (
        part.recall.denominator
        - part.recall.numerator
        + (part.false_alarms.numerator if part.false_alarms else 0)
    )


def _comparisons(dossier: Dossier) -> Iterator[Block]:
    said: list[Block] = []
    for source in Source:
        rivals = [each for each in dossier.evaluations if each.scope.source is source]
        if len(rivals) < 2:
            continue
        for name in rivals[0].scorecard.by_type:
            lead = f"{name}, {source.words.lower()}"
            if rivals[0].is_whole:
                for pair in compare({each.system.title: each.scorecard for each in rivals}, name):
                    said.append(Text(" ".join(pair.sentences()), lead=f"{pair.title} ({lead})."))
            elif source is Source.CLIPS:
                for first, second in combinations((each for each in rivals if each.tally(name)), 2):
                    said.append(Text(first.recall_against(second, name), lead=f"Events caught ({lead})."))
    if said:
        yield Heading("The systems compared")
        yield from said
