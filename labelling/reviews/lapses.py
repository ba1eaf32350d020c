"""What an amendment of the standard undoes. It is derived from the version that each review names."""

import json
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass

from labelling.names import name_key
from labelling.reviews.labels import load_labels
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.standard import Change, current_standard
from labelling.study import Study

Lapse = dict[str, Change]
"""By the present name of each type whose meaning has changed."""


@dataclass(frozen=True)
class Amendments:
    changes: list[tuple[int, str, Change]]
    """The version, type and change of each amendment that was more than a rewording."""

    def since(self, version: int | None) -> Lapse:
        later = [(name, change) for each, name, change in self.changes if version and each > version]
        # Watching again includes checking the labels.
        return dict(later) | {name: change for name, change in later if change == Change.WIDENS}


def amendments(study: Study) -> Amendments:
    said = [
        (row["id"], name, Change(change))
        for row in study.rows("SELECT id, changes FROM standards WHERE changes IS NOT NULL")
        for name, change in json.loads(row["changes"]).items()
        if change != Change.REWORDS
    ]
    names = current_standard(study).current_names(name for _, name, _ in said) if said else {}
    return Amendments([(version, names[name], change) for version, name, change in said if name in names])


def lapses(study: Study, reading: Reading = AS_IT_STANDS) -> dict[tuple[str, int], Lapse]:
    """By review and the version that it was signed off under, the types for which that no longer counts."""
    amended = amendments(study)
    if not amended.changes:
        return {}
    starts, held = defaultdict(list), set()
    if any(change == Change.NARROWS for _, _, change in amended.changes):
        for label in load_labels(study, current_standard(study), reading=reading):
            starts[label.camera, label.type, name_key(label.person)].append(label.start)
            held.add((label.review, label.type))
    found = {}
    for row in study.rows(
        """SELECT v.id, v.standard, v.person, t.camera, t.start, t.end
        FROM reviews_history v JOIN tasks t ON t.id = v.task WHERE v.signed_at IS NOT NULL"""
    ):
        lapse = {}
        for name, change in amended.since(row["standard"]).items():
            # A label in this task may have been made from the task next door.
            theirs = starts.get((row["camera"], name, name_key(row["person"])), [])
            inside = bisect_left(theirs, row["start"]) < bisect_left(theirs, row["end"])
            if change == Change.WIDENS or inside or (row["id"], name) in held:
                lapse[name] = change
        if lapse:
            found[row["id"], row["standard"]] = lapse
    return found


def what_to_redo(lapse: Lapse) -> str:
    steps = (
        f"watch again for {name}" if change == Change.WIDENS else f"check the labels of {name}"
        for name, change in lapse.items()
    )
    return ", ".join(steps)
