"""What a report takes from the study and its log, in words."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from labelling.clocks import HOUR, show_date, show_duration
from labelling.names import counted
from labelling.reviews.effort import review_effort
from labelling.reviews.watched import Means
from labelling.standard import standard_history, standard_version
from labelling.study import Study
from metrics.agreement.figures import measure_agreement
from metrics.clocks import describe_checks
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.measures.store import Measure
from metrics.plan.budget import measured_speed
from metrics.plan.sources import Source
from metrics.report.blocks import Block, Heading, Table, Text, pairs, table_of
from metrics.report.claims import load_cost
from metrics.report.measures import section_blocks
from metrics.report.record import Topic
from metrics.report.withheld import Disguise
from metrics.systems import System
from metrics.trend.section import trend_section


def stated(
    ground: Ground,
    evaluations: Sequence[Evaluation],
    measures: Sequence[Measure],
    copy_for: System | None,
    disguise: Disguise,
    stills: bool,
) -> dict[Topic, list[Block]]:
    study = ground.study
    said: dict[Topic, list[Block]] = {"inputs": _inputs(ground, evaluations, measures)}
    if not evaluations:
        return said
    said["review"] = [
        *_standard(ground),
        *_blindness(ground, evaluations),
        *_agreement(ground),
        *_effort(study),
    ]
    said["looks"] = _looks(study, copy_for, disguise) if ground.state else []
    said["clocks"] = [Text(disguise.in_notes_of(each)) for each in describe_checks(study, copy_for)]
    if trend := trend_section(study, [each.system.name for each in evaluations], evaluations):
        said["trend"] = list(section_blocks(trend, "Each evaluation, with its 95% intervals.", 4))
    if stills:
        from metrics.report.stills import stills_of

        said["stills"] = list(stills_of(ground, evaluations))
    return said


def _standard(ground: Ground) -> Iterator[Block]:
    standard = ground.reference.standard
    defined = [each for each in standard.types if each.definition]
    if not (defined or standard.guidance):
        yield Text("The study holds no written definition of the events, so only the labels say what counts.")
        return
    yield Heading(f"The labelling standard, version {standard_version(ground.study)}")
    if standard.guidance:
        yield Text(standard.guidance)
    for each in defined:
        yield from pairs(each.name, [("Definition", each.definition), *each.rules_in_words()])
    history = standard_history(ground.study).items()
    yield from pairs("Amendments", ((f"Version {number}", change) for number, change in history if change))


def _blindness(ground: Ground, evaluations: Sequence[Evaluation]) -> Iterator[Block]:
    yield Heading("How blind the review was")
    words = []
    if ground.study.rows("SELECT id FROM tasks WHERE kind != 'imported' LIMIT 1"):
        words.append("The review window never shows an alert, or says why a task was chosen.")
        if any(each.scope.source is Source.CLIPS for each in evaluations):
            words.append("Alert clips were shuffled among clips with no alert.")
    if any(each.other_reading for each in evaluations):
        words.append(
            "Some labels were made or changed by someone who had been shown the alerts, or on footage with "
            "the system's boxes in the picture. The figures are given with and without those edits."
        )
    else:
        words.append("By the study's log, nobody labelled footage after being shown its alerts.")
    if ground.study.rows("SELECT id FROM tasks WHERE kind = 'imported' LIMIT 1"):
        words.append("Some labels were imported, and the study cannot show whether they were made blind.")
    yield Text(" ".join(words))


def _agreement(ground: Ground) -> Iterator[Block]:
    agreement = measure_agreement(ground.study)
    if not (agreement.sent or ground.state):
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


def _effort(study: Study) -> Iterator[Block]:
    effort = review_effort(study)
    if not effort.watched:
        return
    yield Heading("Speeds, hours and cost")
    ways = [
        (
            "Trail sheets" if way.means is Means.TRAILS else f"{way.means.capitalize()} at {way.speed:g}×",
            length,
        )
        for way, length in effort.watched.items()
    ]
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
    (work,) = study.rows(
        "SELECT count(DISTINCT person) AS people, sum(active) AS active FROM reviews WHERE active > 0"
    )
    if work["active"]:
        words = f"{counted(work['people'], 'reviewer')} worked for {show_duration(work['active'])}"
        if speed := measured_speed(study):
            words += f", and cleared {speed:.1f} hours of footage an hour"
        if cost := load_cost(study):
            hourly, whole = (
                f"{each:,.2f} {cost.currency}".strip()
                for each in (cost.hourly, cost.hourly * work["active"] / HOUR)
            )
            words += f". At {hourly} an hour, that cost {whole}"
        yield Text(f"{words}.")


def _looks(study: Study, copy_for: System | None, disguise: Disguise) -> list[Block]:
    looks: Counter[tuple[str, ...]] = Counter()
    for entry in study.rows("SELECT at, person, detail FROM log WHERE action = 'look' ORDER BY id"):
        detail = json.loads(entry["detail"])
        if not copy_for or detail["system"] in (None, copy_for.name):
            day, who = show_date(entry["at"], study.zone), disguise.person(entry["person"])
            looks[day, who, detail["what"], detail["system"] or "", "yes" if detail["test"] else "no"] += 1
    header = ("Day", "Who", "Looked at", "System", "Of the test", "Times")
    rows = (dict(zip(header, (*key, f"{count:,}"), strict=True)) for key, count in looks.items())
    return table_of("Each look at alerts or results", rows, words=5)


def _inputs(ground: Ground, evaluations: Sequence[Evaluation], measures: Sequence[Measure]) -> list[Block]:
    rows = []
    for name, imports in {each.system.name: each.imports for each in evaluations}.items():
        for each in imports:
            # How many alerts a sealed test has raised is a result.
            size = "" if ground.sealed_time else f"{counted(each.rows, 'alert')}; "
            covers = each.coverage.describe(ground.study.zone)
            rows.append((each.file, f"{name}: {size}{covers}. {each.rule}\n{each.digest}"))
    rows += [(each.file, f"{each.name}\n{each.digest}") for each in measures]
    return pairs("What was imported, with its SHA-256", rows)
