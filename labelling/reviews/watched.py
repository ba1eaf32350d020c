"""The ledger of what one review has really had on screen."""

from collections import defaultdict
from collections.abc import Iterator

from labelling.footage.reel import Reel
from labelling.footage.shown import Stretch
from labelling.reviews.anchors import anchored_rows, spans_on_timeline
from labelling.spans import Spans
from labelling.standard import EventType, Standard
from labelling.study import Row, Study

_DAMAGED = ("", 0.0)
"""Stands in for a type and a speed, on time that would not decode."""

_Ledger = dict[tuple[str, float], list[tuple[int, int]]]


def earns_credit(stretch: Stretch, event_type: EventType) -> bool:
    """Whether an event of this type could not have slipped by unshown."""
    return (
        not stretch.zoomed and stretch.speed <= event_type.top_speed and stretch.gap <= event_type.longest_gap
    )


class Watched:
    def __init__(self, study: Study, review: str, reel: Reel, standard: Standard) -> None:
        self._study, self._review, self._reel, self._standard = study, review, reel, standard
        rows = spans_on_timeline(study, "watched", review)
        names = standard.current_names(row["type"] for row in rows) | {"": ""}
        stored: _Ledger = defaultdict(list)
        for row in rows:
            if row["type"] in names:
                stored[names[row["type"]], row["speed"]].append((row["since"], row["until"]))
        self._saved = {key: Spans(pairs) for key, pairs in stored.items()}
        self._unsaved: _Ledger = defaultdict(list)

    def credit(self, stretch: Stretch) -> None:
        for event_type in self._standard.types:
            if earns_credit(stretch, event_type):
                self._unsaved[event_type.name, stretch.speed].append((stretch.start, stretch.end))

    def note_damage(self, start: int, end: int) -> None:
        self._unsaved[_DAMAGED].append((start, end))

    def _spans(self, type_name: str) -> Spans:
        pairs = [pair for (name, _), each in self._unsaved.items() if name == type_name for pair in each]
        spans = Spans(pairs)
        for (name, _), saved in self._saved.items():
            if name == type_name:
                spans |= saved
        return spans

    def for_every_type(self) -> Spans:
        spans = self._reel.recorded if self._standard.types else Spans()
        for event_type in self._standard.types:
            spans &= self._spans(event_type.name)
        return spans

    def for_any_type(self) -> Spans:
        spans = Spans()
        for event_type in self._standard.types:
            spans |= self._spans(event_type.name)
        return spans

    def damaged(self) -> Spans:
        """Time that would not play. A drive that has been plugged back in and watched is damaged no more."""
        return self._spans(_DAMAGED[0]) - self.for_any_type()

    def rows_within(self, spans: Spans) -> Iterator[Row]:
        """Each saved moment of `spans` once for each type, at the lowest speed that it was watched at."""
        for event_type in self._standard.types:
            left = spans
            for speed in sorted(speed for name, speed in self._saved if name == event_type.name):
                credited = left & self._saved[event_type.name, speed]
                left -= credited
                yield from anchored_rows(
                    self._reel, credited, review=self._review, type=event_type.name, speed=speed
                )

    def save(self, *, compact: bool = False) -> None:
        """Call inside a transaction. `compact` rewrites the many small rows as a few long ones."""
        fresh = {key: Spans(pairs) for key, pairs in self._unsaved.items()}
        whole = self._saved | {key: spans | self._saved.get(key, Spans()) for key, spans in fresh.items()}
        if compact:
            self._study.db.execute("DELETE FROM watched WHERE review = ?", [self._review])
        for (name, speed), spans in (whole if compact else fresh).items():
            self._study.db.conn.executemany(
                "INSERT INTO watched VALUES (:review, :recording, :start, :end, :type, :speed)",
                anchored_rows(self._reel, spans, review=self._review, type=name, speed=speed),
            )
        self._saved = whole
        self._unsaved.clear()
