"""Telling which labels are sightings of one event, and which of them stands for it."""

from collections.abc import Iterator, Mapping

from labelling.names import name_key
from labelling.reviews.labels import Label
from labelling.spans import Spans
from labelling.study import Study

Packs = Mapping[str | None, str]
"""For each review that was made in a pack, that pack."""


def packs_of_reviews(study: Study) -> Packs:
    rows = study.rows(
        """SELECT DISTINCT l.review, p.pack FROM labels_history l JOIN (
            SELECT added, pack FROM pack_returns_history UNION SELECT added, pack FROM pack_conflicts_history
        ) p ON p.added = l.added"""
    )
    return {row["review"]: row["pack"] for row in rows}


def same_events(labels: list[Label], packs: Packs) -> Iterator[list[Label]]:
    """Group overlapping labels that were made out of each other's sight, nearest starts first.

    `labels` are in order of start.
    """
    desks = [(name_key(label.person), packs.get(label.review)) for label in labels]
    groups = [[position] for position in range(len(labels))]
    overlaps = []
    if len(set(desks)) > 1:
        for first, label in enumerate(labels):
            for second in range(first + 1, len(labels)):
                if labels[second].start > (label.end or 0):
                    break
                overlaps.append((labels[second].start - label.start, first, second))
    for _, first, second in sorted(overlaps):
        joined = groups[first] + groups[second]
        # Whoever could see the one label when making the other meant two events.
        if len({desks[position] for position in joined}) == len(joined):
            for position in joined:
                groups[position] = joined
    for position, group in enumerate(groups):
        if position == min(group):
            yield [labels[each] for each in sorted(group)]


def share_out(by_person: dict[str, Spans]) -> dict[str, Spans]:
    """Each moment goes to the first person who has it."""
    shares, taken = {}, Spans()
    for person, spans in by_person.items():
        shares[person] = spans - taken
        taken |= spans
    return shares


def choose(sightings: list[Label], spoken_for: dict[str, Spans]) -> Label | None:
    """The label that stands for one event, if any does."""
    speakers = [
        next((person for person, spans in spoken_for.items() if label.start in spans), None)
        for label in sightings
    ]
    people = [name_key(label.person) for label in sightings]
    for label, person, speaker in zip(sightings, people, speakers, strict=True):
        if person == speaker:
            return label
    # Outside reviewed time it is context, which keeps the event's alerts from being called false.
    if None in speakers:
        return sightings[speakers.index(None)]
    # On the edge between two tasks, each reviewer may put the start in the other's time.
    return next(
        (label for label, speaker in zip(sightings, speakers, strict=True) if speaker in people), None
    )
