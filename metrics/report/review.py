"""The account of the review: its standard, blindness, agreement, speeds, hours and cost."""

from collections.abc import Iterator
from typing import Any

from labelling.clocks import HOUR, SECOND, show_duration
from labelling.names import counted
from labelling.reviews.effort import total_effort
from labelling.reviews.watched import Means, Way
from metrics.plan.budget import SHORTEST_MEASUREMENT
from metrics.plan.sources import Source
from metrics.report.blocks import LONGEST_LIST, Block, Heading, Table, Text, pairs, table_of
from metrics.report.dossier import Dossier
from metrics.report.record import RECORD, StandardRecord


def review(dossier: Dossier) -> Iterator[Block]:
    yield from _standard(dossier.record.standard)
    yield from _blindness(dossier)
    yield from _agreement(dossier)
    yield from _effort(dossier)
    if (dossier.record.copy_for or dossier.record.sealed) and (dossier.work or dossier.agreement.sent):
        yield Text("These figures are of the tasks that this report shows, and of no other.", "note")


def review_figures(dossier: Dossier) -> dict[str, Any]:
    effort, agreement = total_effort([each.effort for each in dossier.work]), dossier.agreement
    active, cost = sum(each.active for each in dossier.work), dossier.record.cost
    # A review that is not signed off has cost time, but has cleared nothing yet.
    timed = [
        (each.active, length)
        for each in dossier.work
        if each.active and (length := sum(each.effort.watched.values()) + each.effort.imported)
    ]
    working, cleared = (sum(each[side] for each in timed) for side in (0, 1))
    return {
        "reviewers": len({each.reviewer for each in dossier.work if each.active}),
        "working_hours": active / HOUR,
        "footage_hours_an_hour": cleared / working if working >= SHORTEST_MEASUREMENT else None,
        "cost": cost.hourly * active / HOUR if cost else None,
        "seconds_watched": {_in_words(way): length / SECOND for way, length in effort.watched.items()},
        "seconds_compared": agreement.seconds_compared,
        "agreement": agreement.figures[0].by_tolerance[-1].share,
        "kappa": agreement.kappa,
    }


def _standard(standard: StandardRecord) -> Iterator[Block]:
    if not (any(standard.types.values()) or standard.guidance or standard.zones or standard.examples):
        yield Text("The study holds no written definition of the events, so only the labels say what counts.")
        return
    yield Heading(f"The labelling standard, version {standard.version}")
    if standard.guidance:
        yield Text(standard.guidance)
    for name, rules in standard.types.items():
        examples = [("Example still", words) for its_type, words in standard.examples if its_type == name]
        yield from pairs(name, [*rules, *examples])
    zones = (
        (camera, f"{name}: {', '.join(f'({x:.0%}, {y:.0%})' for x, y in corners)}")
        for camera, name, corners in standard.zones[:LONGEST_LIST]
    )
    yield from pairs("Zones, with each corner's place across and down the picture", zones)
    if more := len(standard.zones[LONGEST_LIST:]):
        yield Text(f"{RECORD} has {counted(more, 'more zone')}.", "note")
    yield from pairs("Amendments", ((f"Version {n}", change) for n, change in standard.amendments.items()))


def _blindness(dossier: Dossier) -> Iterator[Block]:
    yield Heading("How blind the review was")
    words = []
    if dossier.work or not dossier.record.labels_imported:
        words.append("The review window never shows an alert, or says why a task was chosen.")
    if any(each.scope.source is Source.CLIPS for each in dossier.evaluations):
        words.append("Alert clips were shuffled among clips with no alert.")
    if any(each.other_reading for each in dossier.evaluations):
        words.append(
            "Some labels were made or changed by someone who had been shown the alerts, or on footage with "
            "the system's boxes in the picture. The figures are given with and without those edits."
        )
    else:
        words.append("By the study's log, nobody labelled footage after being shown its alerts.")
    if dossier.record.labels_imported:
        words.append("Some labels were imported, and the study cannot show whether they were made blind.")
    yield Text(" ".join(words))


def _agreement(dossier: Dossier) -> Iterator[Block]:
    agreement = dossier.agreement
    if not (agreement.sent or dossier.state):
        return
    yield Heading("Agreement between reviewers")
    yield Text(" ".join(agreement.sentences()))
    yield from table_of(
        "",
        (
            {"Agreement on starts": each.type or "All types"}
            | {at.title: at.cell for at in each.by_tolerance}
            for each in agreement.figures
            if each.first + each.second
        ),
    )


def _in_words(way: Way) -> str:
    return "Trail sheets" if way.means is Means.TRAILS else f"{way.means.capitalize()} at {way.speed:g}×"


def _effort(dossier: Dossier) -> Iterator[Block]:
    effort, figures = total_effort([each.effort for each in dossier.work]), review_figures(dossier)
    if not effort.watched:
        return
    yield Heading("Speeds, hours and cost")
    ways = [(_in_words(way), length) for way, length in effort.watched.items()]
    ways += [("Reviewed elsewhere", effort.imported)] * bool(effort.imported)
    ways.append(("All review", sum(length for _, length in ways)))
    rows = [[name, show_duration(length)] for name, length in ways]
    yield Table("", ["How the footage was watched", "Footage"], rows, total=True)
    if effort.rechecked:
        yield Text(
            f"Of {show_duration(effort.cleared_fast)} cleared at high speed or by trails, "
            f"{show_duration(effort.rechecked)} was drawn at random and watched again. That found "
            f"{counted(effort.found_on_recheck, 'event')} that the fast pass had missed."
        )
    if active := sum(each.active for each in dossier.work):
        words = f"{counted(figures['reviewers'], 'reviewer')} worked for {show_duration(active)}"
        if speed := figures["footage_hours_an_hour"]:
            words += f", and cleared {speed:.1f} hours of footage an hour"
        if cost := dossier.record.cost:
            hourly, whole = (
                f"{each:,.2f} {cost.currency}".strip() for each in (cost.hourly, figures["cost"])
            )
            words += f". At {hourly} an hour, that cost {whole}"
        yield Text(f"{words}.")
