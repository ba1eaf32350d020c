"""How the signed-off time was watched, and what the random check found. It is for the report."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from labelling.reviews.anchors import spans_on_timeline
from labelling.reviews.labels import load_labels
from labelling.reviews.recheck import ORDINARY_SPEED
from labelling.reviews.watched import Means, Way
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study


@dataclass(frozen=True)
class Effort:
    """Times are microseconds of footage. Time that two people reviewed counts for each of them."""

    watched: dict[Way, int]
    """By means and speed, the most careful way first."""
    imported: int
    """Reviewed elsewhere, in a way that is not known."""
    cleared_fast: int
    """At first cleared only faster than 8x or by trails, for some type. The check was drawn from this."""
    rechecked: int
    """The part of that which was drawn, and played again at an ordinary speed."""
    found_on_recheck: int
    """Labels in that part that were first made after the draw: events that the fast pass had missed."""


def total_effort(efforts: Collection[Effort]) -> Effort:
    watched: Counter[Way] = Counter()
    for each in efforts:
        watched.update(each.watched)
    return Effort(
        {way: watched[way] for way in sorted(+watched, key=lambda way: way.haste)},
        sum(each.imported for each in efforts),
        sum(each.cleared_fast for each in efforts),
        sum(each.rechecked for each in efforts),
        sum(each.found_on_recheck for each in efforts),
    )


def review_efforts(study: Study, type_name: str | None = None) -> dict[str, Effort]:
    """By signed-off review, for one type or for all. A moment then counts under the hastiest way that any
    type relies on."""
    standard = current_standard(study)
    types = [standard.require(type_name)] if type_name else standard.types
    names = {each.name for each in types}
    late = defaultdict(list)
    for label in load_labels(study, standard):
        if label.after_draw and label.type in names:
            late[label.review].append(label)
    efforts = {}
    for review in study.rows("SELECT id FROM reviews WHERE signed_at IS NOT NULL"):
        watched: dict[Way, int] = {}
        cleared_fast = rechecked = found = 0
        rows = spans_on_timeline(study, "reviewed", review["id"])
        current = standard.current_names(row["type"] for row in rows)
        pairs = defaultdict(list)
        for row in rows:
            if current.get(row["type"]) in names:
                way = Way(Means(row["means"]), row["speed"]) if row["means"] else None
                pairs[way].append((row["since"], row["until"]))
        imported = Spans(pairs.pop(None, ())).length
        counted = Spans()
        for way in sorted(filter(None, pairs), key=lambda way: way.haste, reverse=True):
            watched[way] = (Spans(pairs[way]) - counted).length
            counted |= Spans(pairs[way])

        draws = spans_on_timeline(study, "rechecks", review["id"])
        if draws and any(each.trails or each.top_speed > ORDINARY_SPEED for each in types):
            chosen = counted & Spans((row["since"], row["until"]) for row in draws if row["chosen"])
            cleared_fast = (counted & Spans((row["since"], row["until"]) for row in draws)).length
            rechecked = chosen.length
            found = sum(bool(chosen.crop(each.start, (each.end or 0) + 1)) for each in late[review["id"]])
        efforts[review["id"]] = Effort(watched, imported, cleared_fast, rechecked, found)
    return efforts
