"""A camera's recordings and one person's labels, read once and kept from task to task.

A camera may have 100,000 of each, which take a second or two to read.
"""

from collections import defaultdict

import numpy as np

from labelling.cameras import Camera
from labelling.footage.catalogue import load_reel
from labelling.names import name_key
from labelling.reviews.labels import Label, load_labels
from labelling.spans import Spans
from labelling.standard import Standard, current_standard
from labelling.study import Study

_MOST_ITEMS = 400_000
"""Recordings and labels, on the shelves of cameras that are not in hand."""


class Shelf:
    """The labels stand as they were read. What has changed since is asked of the study each time.

    It keeps no connection, so one thread can read it for another.
    """

    def __init__(self, study: Study, camera: Camera) -> None:
        self.camera = camera
        self._entry = study.last_entry()
        self.reel = load_reel(study, camera)
        self._labels = labels = self._own(study, current_standard(study), after=0)
        self.size = len(labels) + len(self.reel.pieces)
        self._places = {label.id: place for place, label in enumerate(labels)}
        self._starts = np.array([label.start for label in labels], np.int64)
        self._ends = np.array([label.end or label.start for label in labels], np.int64)
        self._of_review: dict[str | None, list[int]] = defaultdict(list)
        of_type = defaultdict(list)
        for place, label in enumerate(labels):
            self._of_review[label.review].append(place)
            of_type[label.type].append(place)
        self._of_type = {name: np.array(places) for name, places in of_type.items()}

    def is_stale(self, study: Study) -> bool:
        changes = (f"SELECT 1 FROM {name}_history WHERE {column} > ?1" for name, column in _STALE_AFTER)
        return bool(study.rows(" UNION ALL ".join(changes) + " LIMIT 1", self._entry))

    def labels(
        self, study: Study, standard: Standard, review: str, start: int, end: int
    ) -> tuple[list[Label], dict[str, Spans]]:
        """Those that touch the span or belong to the review; and for each type, the time of all the rest."""
        standing = np.ones(len(self._labels), bool)
        gone = study.rows("SELECT id FROM labels_history WHERE superseded > ?", self._entry)
        standing[[self._places[row["id"]] for row in gone if row["id"] in self._places]] = False
        close = (self._starts < end) & (self._ends >= start)
        close[self._of_review[review]] = True
        near = [self._labels[place] for place in np.flatnonzero(standing & close)]
        newer = defaultdict(list)
        for label in self._own(study, standard, after=self._entry):
            if label.review == review or (label.start < end and (label.end or label.start) >= start):
                near.append(label)
            else:
                newer[label.type].append((label.start, (label.end or label.start) + 1))
        elsewhere = {name: Spans(pairs) for name, pairs in newer.items()}
        for name, places in self._of_type.items():
            far = places[(standing & ~close)[places]]
            spans = Spans.from_arrays(self._starts[far], self._ends[far] + 1)
            elsewhere[name] = spans | elsewhere[name] if name in elsewhere else spans
        return near, elsewhere

    def _own(self, study: Study, standard: Standard, after: int) -> list[Label]:
        labels = load_labels(study, standard, self.camera.id, after)
        me = name_key(study.person)
        spellings = {person for person in {label.person for label in labels} if name_key(person) == me}
        return [label for label in labels if label.person in spellings]


_STALE_AFTER = (("recordings", "added"), ("recordings", "superseded"), ("standards", "added"))


class Shelves:
    def __init__(self, study: Study) -> None:
        self._study = study
        self._kept: dict[int, Shelf] = {}

    def lacks(self, camera: Camera) -> bool:
        return camera.id not in self._kept or self._kept[camera.id].is_stale(self._study)

    def of(self, camera: Camera) -> Shelf:
        shelf = Shelf(self._study, camera) if self.lacks(camera) else self._kept[camera.id]
        self.keep(shelf)
        return shelf

    def keep(self, shelf: Shelf) -> None:
        self._kept.pop(shelf.camera.id, None)
        while sum(each.size for each in self._kept.values()) > _MOST_ITEMS:
            del self._kept[next(iter(self._kept))]
        self._kept[shelf.camera.id] = shelf
