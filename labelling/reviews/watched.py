"""The ledger of what one review has really had on screen, and how."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial, reduce
from operator import and_, or_
from typing import NamedTuple

from labelling.footage.reel import Reel
from labelling.reviews.anchors import anchored_rows, spans_on_timeline
from labelling.reviews.recheck import ORDINARY_SPEED, Recheck
from labelling.spans import Spans
from labelling.standard import EventType, Standard
from labelling.study import Row, Study
from labelling.video.shown import Stretch


class Means(StrEnum):
    FOOTAGE = "footage"
    PREVIEWS = "previews"
    TRAILS = "trails"


class Way(NamedTuple):
    means: Means
    speed: float
    """0 for trails, which are not played."""

    @property
    def fast(self) -> bool:
        return self.means == Means.TRAILS or self.speed > ORDINARY_SPEED

    @property
    def haste(self) -> tuple[bool, float, bool]:
        """Sorts the most careful way first."""
        return self.means == Means.TRAILS, self.speed, self.means == Means.PREVIEWS


_DAMAGED = "", Way(Means.FOOTAGE, 0)
"""Stands in for a type and a way, on time that would not decode."""

_Ledger = dict[tuple[str, Way], list[tuple[int, int]]]


def earns_credit(stretch: Stretch, event_type: EventType) -> bool:
    """Whether an event of this type could not have slipped by unshown."""
    return (
        not stretch.zoomed
        and stretch.speed <= event_type.top_speed
        and stretch.gap <= event_type.longest_gap
        and (event_type.previews or not stretch.preview)
    )


class Watched:
    def __init__(self, study: Study, review: str, reel: Reel, standard: Standard, recheck: Recheck) -> None:
        self._study, self._review, self._reel, self._standard = study, review, reel, standard
        self._recheck = recheck
        rows = spans_on_timeline(study, "watched", review)
        names = standard.current_names(row["type"] for row in rows) | {"": ""}
        stored: _Ledger = defaultdict(list)
        for row in rows:
            if row["type"] in names:
                way = Way(Means(row["means"]), row["speed"])
                stored[names[row["type"]], way].append((row["since"], row["until"]))
        self._saved = {key: Spans(pairs) for key, pairs in stored.items()}
        self._unsaved: _Ledger = defaultdict(list)
        self._sums: dict[tuple[str, bool], Spans] = {}
        self.revision = 0
        """Goes up with each entry, so that a view can tell when it has nothing to redo."""

    def credit(self, stretch: Stretch) -> None:
        way = Way(Means.PREVIEWS if stretch.preview else Means.FOOTAGE, stretch.speed)
        for event_type in self._standard.types:
            if earns_credit(stretch, event_type):
                self._enter(event_type.name, way, stretch.start, stretch.end)

    def credit_trail(self, start: int, end: int, gap: int) -> None:
        for event_type in self._standard.types:
            if event_type.counts_in_trails and gap <= event_type.longest_gap:
                self._enter(event_type.name, Way(Means.TRAILS, 0), start, end)

    def note_damage(self, start: int, end: int) -> None:
        """A file that is out of reach is not damaged: it is to be watched when its drive is back."""
        for piece in self._reel.cut(start, end):
            if os.path.isfile(piece.recording.path):  # noqa: PTH113 - pathlib raises on a failing drive.
                self._enter(*_DAMAGED, piece.start, piece.end)

    def forget(self, type_name: str, spans: Spans) -> None:
        """Follow it with a compacting `save`."""
        for key in self._saved:
            if key[0] == type_name:
                self._saved[key] -= spans
        self._sums.clear()

    def _enter(self, type_name: str, way: Way, start: int, end: int) -> None:
        self._unsaved[type_name, way].append((start, end))
        self._sums.pop((type_name, way.fast), None)
        self.revision += 1

    def _sum(self, type_name: str, *, fast: bool) -> Spans:
        if (type_name, fast) not in self._sums:
            keys = [
                key for key in {*self._saved, *self._unsaved} if (key[0], key[1].fast) == (type_name, fast)
            ]
            unsaved = Spans(pair for key in keys for pair in self._unsaved.get(key, ()))
            saved = (self._saved[key] for key in keys if key in self._saved)
            self._sums[type_name, fast] = reduce(or_, saved, unsaved)
        return self._sums[type_name, fast]

    def _credited(self, event_type: EventType) -> Spans:
        ordinary, fast = (self._sum(event_type.name, fast=each) for each in (False, True))
        return ordinary | (fast - self._recheck.chosen) if fast else ordinary

    def for_all(self, types: Iterable[EventType]) -> Spans:
        return reduce(and_, [self._credited(each) for each in types] or [Spans()])

    def for_every_type(self) -> Spans:
        return self.for_all(self._standard.types)

    def for_any_type(self) -> Spans:
        return reduce(or_, map(self._credited, self._standard.types), Spans())

    def only_fast(self) -> Spans:
        """Time that some type has been looked for in only faster than the ordinary speed, or by trails."""
        names = (each.name for each in self._standard.types)
        return reduce(
            or_, (self._sum(name, fast=True) - self._sum(name, fast=False) for name in names), Spans()
        )

    def awaiting_check(self) -> Spans:
        return self._recheck.chosen and self._recheck.chosen & self.only_fast()

    def damaged(self) -> Spans:
        """Time that would not play. A drive that has been plugged back in and watched is damaged no more."""
        noted = self._sum(_DAMAGED[0], fast=False)
        return noted and noted - self.for_any_type()

    def rows_within(self, spans: Spans) -> Iterator[Row]:
        """Each saved moment of `spans` once for each type, in the most careful way that it was watched."""
        for event_type in self._standard.types:
            left, name = spans & self._credited(event_type), event_type.name
            for way in sorted((way for each, way in self._saved if each == name), key=lambda way: way.haste):
                credited = left & self._saved[name, way]
                left -= credited
                yield from self._rows(name, way, credited)

    def _rows(self, type_name: str, way: Way, spans: Spans) -> Iterator[Row]:
        return anchored_rows(self._reel, spans, review=self._review, type=type_name, **way._asdict())

    def save(self, *, compact: bool = False) -> None:
        """Call inside a transaction. `compact` rewrites the many small rows as a few long ones."""
        fresh = {key: Spans(pairs) for key, pairs in self._unsaved.items()}
        whole = self._saved | {key: spans | self._saved.get(key, Spans()) for key, spans in fresh.items()}
        if compact:
            self._study.db.execute("DELETE FROM watched WHERE review = ?", [self._review])
        for key, spans in (whole if compact else fresh).items():
            self._study.db.conn.executemany(
                "INSERT INTO watched VALUES (:review, :recording, :start, :end, :type, :speed, :means)",
                self._rows(*key, spans),
            )
        self._study.on_rollback(partial(self._set_ledgers, self._saved, self._unsaved))
        self._set_ledgers(whole, defaultdict(list))

    def _set_ledgers(self, saved: dict[tuple[str, Way], Spans], unsaved: _Ledger) -> None:
        self._saved, self._unsaved = saved, unsaved
