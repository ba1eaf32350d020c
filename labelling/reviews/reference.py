"""The reference: one account of what happened for each camera, moment and type, however many people looked.

Where two people signed off the same time, the one who came to that camera first speaks for it.
A second review speaks for nothing: it changes the reference only through an adjudication.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import pandas as pd

from labelling.cameras import Camera, list_cameras
from labelling.names import name_key
from labelling.reviews.adjudications import Adjudication, Choice, load_adjudications
from labelling.reviews.comparing import Pair, pair_up
from labelling.reviews.labels import Label, load_labels
from labelling.reviews.lapses import lapses
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.reviews.sightings import Packs, choose, packs_of_reviews, same_events, share_out
from labelling.span_tables import spans_table
from labelling.spans import Spans
from labelling.standard import Standard, current_standard
from labelling.study import Study, kept
from labelling.threads import drain

ANY_OTHER_TYPE = ""
"""In imported reviewed time: the table named no type, so it also speaks for types outside the standard."""

ATTRIBUTE = "attribute:"
"""Starts the name of an attribute's column, which could otherwise clash with one of ours."""

_COLUMNS = ("camera", "type", "start", "end", "certain", "zone", "note", "label", "cut_off")

SignedTime = dict[tuple[int, str], dict[str, Spans]]
"""For each camera id and type, each person's signed-off time, by `name_key` and in order of precedence."""


@dataclass(frozen=True)
class Reference:
    standard: Standard
    events: pd.DataFrame
    """The columns of an events table, then zone, note, label (its id), cut_off and each attribute."""
    reviewed: pd.DataFrame
    """camera, type, start, end. Spans of one camera and type never overlap."""
    overruled: int
    """Labels left out because they lie in someone else's time, and that person marked nothing there."""
    unsettled: int = 0
    """Disagreements with a second review that nobody has adjudicated. The first review stands in each."""


@dataclass(frozen=True)
class Comparison:
    """The first review beside the second, where there were two."""

    pairs: list[Pair]
    """In order of time."""
    twice: list[tuple[int, Spans]]
    """For each camera and second reviewer, what was signed off by both, for at least one type."""
    adjudications: dict[str, Adjudication]

    @property
    def time(self) -> int:
        return sum(each.length for _, each in self.twice)

    @property
    def disagreements(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.cause]

    @property
    def unsettled(self) -> list[Pair]:
        return [pair for pair in self.disagreements if pair.id not in self.adjudications]


def signed_time(
    study: Study, standard: Standard, reading: Reading = AS_IT_STANDS, *, second: bool = False
) -> SignedTime:
    """That of first reviews, or else of second ones. Time that an amendment has undone is left out."""
    return _signed_time(study, standard, reading, second)


@kept()
def _signed_time(study: Study, standard: Standard, reading: Reading, second: bool) -> SignedTime:
    rows = study.tuples(
        f"""SELECT t.camera, v.person, s.type, s.review,
            s.start + coalesce(r.start, 0), s.end + coalesce(r.start, 0),
            CASE WHEN s.superseded IS NULL THEN v.standard ELSE (
                SELECT standard FROM reviews_history WHERE id = v.id AND added <= s.added ORDER BY added DESC
            ) END
        FROM reviewed_history s JOIN reviews v ON v.id = s.review JOIN tasks t ON t.id = v.task
        LEFT JOIN recordings r ON r.id = s.recording
        WHERE {reading.stands("reviewed", "s")} AND (t.second_of IS NOT NULL) = ?
        ORDER BY t.id, v.person""",
        second,
    )
    lapsed = lapses(study, reading) if rows else {}
    names = standard.current_names({row[2] for row in rows}) | {ANY_OTHER_TYPE: ANY_OTHER_TYPE}
    people = {person: name_key(person) for person in {row[1] for row in rows}}
    pairs: dict[tuple[int, str], dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for camera, person, stored_type, review, start, end, version in drain(rows):
        if stored_type in names and names[stored_type] not in lapsed.get((review, version), ()):
            pairs[camera, names[stored_type]][people[person]].append((start, end))
    # Popped, so that the pairs are freed a camera at a time.
    return {key: {person: Spans(each) for person, each in pairs.pop(key).items()} for key in list(pairs)}


def speaker_for(study: Study, camera: Camera, type_name: str, time: int) -> str | None:
    """Whose labels are the reference at that moment, by `name_key`."""
    by_person = signed_time(study, current_standard(study)).get((camera.id, type_name), {})
    return next((person for person, spans in by_person.items() if time in spans), None)


class _Account:
    """The first reviews' events, and how the second reviews compare."""

    def __init__(self, study: Study, reading: Reading) -> None:
        self.standard = standard = current_standard(study)
        self.signed = signed_time(study, standard, reading)
        self._shares = {key: share_out(each) for key, each in self.signed.items()}
        self.labels = {
            label.id: label
            for label in load_labels(study, standard, reading=reading)
            if label.end is not None
        }
        repeats = "SELECT v.id FROM reviews v JOIN tasks_history t ON t.id = v.task WHERE t.second_of"
        repeated, packs = {row["id"] for row in study.rows(repeats)}, packs_of_reviews(study)
        firsts: dict[tuple[int, str], list[Label]] = defaultdict(list)
        for label in self.labels.values():
            # Someone who has marked an event from a repeated task does not mark it again next door.
            if label.review not in repeated or label.start in self._share_of(label):
                firsts[label.camera, label.type].append(label)
        self.events = [
            choose(sightings, self._shares.get(key, {}))
            for key, each in firsts.items()
            for sightings in same_events(each, packs)
        ]
        """For each event, the label that stands for it, if any does."""
        twice = self._time_seen_twice(signed_time(study, standard, reading, second=True) if repeated else {})
        self.comparison = Comparison(
            self._pairs(twice, packs) if twice else [],
            [(camera, Spans.union(by_type.values())) for (camera, _), by_type in twice.items()],
            load_adjudications(study, self.labels, reading),
        )

    def _share_of(self, label: Label) -> Spans:
        return self._shares.get((label.camera, label.type), {}).get(name_key(label.person), Spans())

    def _time_seen_twice(self, seconds: SignedTime) -> SignedTime:
        """Here by camera and second reviewer, and then by type."""
        twice: SignedTime = defaultdict(dict)
        for (camera, name), by_person in seconds.items():
            shares = self._shares.get((camera, name), {})
            for person, spans in share_out(by_person).items():
                others = Spans.union(each for first, each in shares.items() if first != person)
                twice[camera, person][name] = spans & others
        return twice

    def _pairs(self, twice: SignedTime, packs: Packs) -> list[Pair]:
        firsts: dict[int, list[Label]] = defaultdict(list)
        for event in self.events:
            if event:
                firsts[event.camera].append(event)
        theirs: dict[tuple[int, str, str], list[Label]] = defaultdict(list)
        for label in self.labels.values():
            theirs[label.camera, name_key(label.person), label.type].append(label)
        pairs = []
        for (camera, person), by_type in twice.items():
            seconds = [
                each[0] for name in by_type for each in same_events(theirs[camera, person, name], packs)
            ]
            # Labels outside the time take part, since the two may put one start on either side of its edge.
            for pair in pair_up([each for each in firsts[camera] if each.type in by_type], seconds):
                label = pair.first or pair.labels[0]
                if label.start in by_type[label.type]:
                    pairs.append(pair)
        return sorted(pairs, key=lambda pair: (pair.span, pair.id))

    def adjudicated_events(self) -> list[Label]:
        rulings = {
            label: (stands, each.choice == Choice.UNCERTAIN)
            for each in self.comparison.adjudications.values()
            for label, stands in each.stands.items()
        }
        kept = [self.labels[label] for label, (stands, _) in rulings.items() if stands]
        return [
            *(event for event in self.events if event and event.id not in rulings),
            *(replace(label, certain=False) if rulings[label.id][1] else label for label in kept),
        ]


def compare_reviews(study: Study, reading: Reading = AS_IT_STANDS) -> Comparison:
    return _Account(study, reading).comparison


@kept()
def build_reference(study: Study, reading: Reading = AS_IT_STANDS) -> Reference:
    account = _Account(study, reading)
    cameras = {camera.id: camera.name for camera in list_cameras(study)}
    reviewed = spans_table(
        {
            (cameras[camera], name): Spans.union(each.values())
            for (camera, name), each in account.signed.items()
        }
    )
    events, overruled = account.adjudicated_events(), sum(event is None for event in account.events)
    unsettled = len(account.comparison.unsettled)
    return Reference(account.standard, _events_frame(events, cameras), reviewed, overruled, unsettled)


def _events_frame(events: list[Label], cameras: dict[int, str]) -> pd.DataFrame:
    events.sort(key=lambda label: (label.start, cameras[label.camera], label.type))
    rows = [
        (cameras[e.camera], e.type, e.start, e.end, e.certain, e.zone, e.note, e.id, e.cut_off)
        for e in events
    ]
    frame = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(
        {"start": "int64", "end": "int64", "certain": bool, "cut_off": bool}
    )
    for name in sorted({name for label in events for name in label.attributes}):
        frame[ATTRIBUTE + name] = [label.attributes.get(name, "") for label in events]
    return frame
