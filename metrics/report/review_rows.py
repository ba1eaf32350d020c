"""The rows behind the account of the review: each way between a study and a table, side by side."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from labelling.cameras import list_cameras
from labelling.clocks import SECOND, from_seconds
from labelling.reviews.comparing import Pair
from labelling.reviews.effort import Effort, review_efforts
from labelling.reviews.labels import Label
from labelling.reviews.reference import compare_reviews
from labelling.reviews.tasks import Task, list_tasks
from labelling.reviews.watched import Means, Way
from labelling.spans import Spans
from labelling.study import Study
from metrics.agreement.figures import Agreement, agreement_of
from metrics.plan.scope import CameraSpans
from metrics.report.withheld import Disguise

REVIEWS, SECOND_REVIEWS, AGREEMENT = "reviews.csv", "second-reviews.csv", "agreement.csv"
CONTENTS = {
    REVIEWS: "Each review: who worked, for how long, and at what speeds",
    SECOND_REVIEWS: "How much of each camera was reviewed twice",
    AGREEMENT: "The labels of the first and the second review, in pairs",
}

_LENGTHS = ["working_seconds", "imported_seconds", "cleared_fast_seconds", "rechecked_seconds"]
_WAY = re.compile(r"(\w+)_at_([\d.]+)x_seconds")
_LABELS = ["pair", "review", "camera", "type", "start", "end", "certain", "unsettled"]


@dataclass(frozen=True)
class Work:
    """One person on one task."""

    reviewer: str
    active: int
    effort: Effort


def review_rows(study: Study, disguise: Disguise, shown: CameraSpans | None) -> dict[str, pd.DataFrame]:
    """By file name. With `shown`, only of the tasks that lie in that time."""

    def may_show(camera: str, start: int, end: int) -> bool:
        return shown is None or shown.get(camera, Spans()).crop(start, end).length == end - start

    tasks = {task.id: task for task in list_tasks(study) if may_show(task.camera.name, task.start, task.end)}
    tables = {REVIEWS: _reviews(study, tasks, disguise)}
    if repeats := [task for task in tasks.values() if task.second_of]:
        comparison, names = compare_reviews(study), {each.id: each.name for each in list_cameras(study)}
        compared: Counter[str] = Counter()
        for camera, spans in comparison.twice:
            compared[names[camera]] += (
                spans if shown is None else spans & shown.get(names[camera], Spans())
            ).length
        sent, signed = (
            Counter(t.camera.name for t in repeats if t.signed_by or every) for every in (True, False)
        )
        tables[SECOND_REVIEWS] = pd.DataFrame(
            [(name, sent[name], signed[name], compared[name] / SECOND) for name in sorted(sent | compared)],
            columns=["camera", "sent", "signed_off", "compared_seconds"],
        )
        unsettled = {pair.id for pair in comparison.unsettled}
        pairs = (p for p in comparison.pairs if may_show(names[p.labels[0].camera], p.span[0], p.span[0] + 1))
        labels = [
            (
                number,
                review,
                names[e.camera],
                e.type,
                e.start,
                e.end or 0,
                _yes(e.certain),
                _yes(pair.id in unsettled),
            )
            for number, pair in enumerate(pairs, 1)
            for review, e in (("first", pair.first), ("second", pair.second))
            if e
        ]
        tables[AGREEMENT] = pd.DataFrame(labels, columns=_LABELS)
    return {name: rows for name, rows in tables.items() if len(rows)}


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"


def _reviews(study: Study, tasks: Mapping[int, Task], disguise: Disguise) -> pd.DataFrame:
    # Labels that were all imported have no speeds or hours to tell of.
    if not study.rows(
        "SELECT 1 FROM reviewed WHERE means IS NOT NULL UNION ALL SELECT 1 FROM reviews WHERE active LIMIT 1"
    ):
        return pd.DataFrame()
    reviews = study.rows("SELECT id, task, person, active FROM reviews ORDER BY task, person")
    efforts, unsigned, rows = review_efforts(study), Effort({}, 0, 0, 0, 0), []
    for review in (each for each in reviews if each["task"] in tasks):
        effort = efforts.get(review["id"], unsigned)
        lengths = (review["active"] or 0, effort.imported, effort.cleared_fast, effort.rechecked)
        ways = {f"{way.means}_at_{way.speed:g}x_seconds": length for way, length in effort.watched.items()}
        if any(lengths) or ways:
            seconds = {
                name: each / SECOND for name, each in (*zip(_LENGTHS, lengths, strict=True), *ways.items())
            }
            who = {"reviewer": disguise.person(review["person"]), "camera": tasks[review["task"]].camera.name}
            rows.append(who | {"found_on_recheck": effort.found_on_recheck} | seconds)
    return pd.DataFrame(rows).fillna(0)


def work_in(tables: Mapping[str, pd.DataFrame]) -> Iterator[Work]:
    if (rows := tables.get(REVIEWS)) is None:
        return
    ways = {
        name: Way(Means(found[1]), float(found[2])) for name in rows if (found := _WAY.fullmatch(str(name)))
    }
    for row in rows.to_dict("records"):
        active, imported, cleared_fast, rechecked = (from_seconds(row[name]) for name in _LENGTHS)
        watched = {way: from_seconds(row[name]) for name, way in ways.items()}
        yield Work(
            row["reviewer"],
            active,
            Effort(watched, imported, cleared_fast, rechecked, int(row["found_on_recheck"])),
        )


def agreement_in(tables: Mapping[str, pd.DataFrame], type_names: Sequence[str]) -> Agreement:
    sides: dict[float, dict[str, Label]] = {}
    unsettled = set()
    for row in tables[AGREEMENT].to_dict("records") if AGREEMENT in tables else ():
        label = Label(None, "", 0, row["type"], row["start"], row["end"], row["certain"] == "yes")
        sides.setdefault(row["pair"], {})[row["review"]] = label
        if row["unsettled"] == "yes":
            unsettled.add(row["pair"])
    pairs = [Pair(each.get("first"), each.get("second")) for each in sides.values()]
    sent, signed, seconds = (
        tables[SECOND_REVIEWS][name].sum() if SECOND_REVIEWS in tables else 0
        for name in ("sent", "signed_off", "compared_seconds")
    )
    return agreement_of(pairs, type_names, int(sent), int(signed), from_seconds(seconds), len(unsettled))
