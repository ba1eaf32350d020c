"""A label: one person's word that an event happened."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.reviews.anchors import anchor
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.standard import Standard, current_standard
from labelling.study import Row, Study, new_id


@dataclass(frozen=True, slots=True)
class Label:
    review: str | None
    person: str
    camera: int
    type: str
    start: int
    end: int | None = None
    """None while the event is open: started, and not yet ended."""
    certain: bool = True
    zone: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    id: str = field(default_factory=new_id)
    after_draw: bool = False
    """Whether it was started after some of its review had been drawn for the random check."""
    cut_off: bool = field(default=False, compare=False)
    """Whether it ran to the end of the footage that its maker had."""

    def to_row(self, reel: Reel) -> Row:
        start_recording, start = anchor(reel, self.start)
        end_recording, end = (None, None) if self.end is None else anchor(reel, self.end)
        return {
            "id": self.id,
            "review": self.review,
            "person": self.person,
            "camera": self.camera,
            "type": self.type,
            "start_recording": start_recording,
            "start": start,
            "end_recording": end_recording,
            "end": end,
            "certain": self.certain,
            "zone": self.zone,
            "attributes": json.dumps(self.attributes, ensure_ascii=False),
            "note": self.note,
            "after_draw": self.after_draw,
            "cut_off": end_recording is not None and not reel.recorded.crop(*self._just_after()),
        }

    def _just_after(self) -> tuple[int, int]:
        end = self.end or self.start
        return end + SECOND, end + 6 * SECOND


def load_labels(
    study: Study,
    standard: Standard,
    camera: int | None = None,
    after: int = 0,
    reading: Reading = AS_IT_STANDS,
) -> list[Label]:
    """The labels of one camera or of all, in order of time, under the names that their types have now.

    With `after`, only those that were made or changed since that log entry.
    """
    # The plus makes SQLite search by entry, and not through all of the camera's labels.
    of_camera = "?1 IS NULL" if camera is None else f"{'+' if after else ''}l.camera = ?1"
    rows = study.rows(
        f"""SELECT l.*, l.start + coalesce(a.start, 0) AS since, l.end + coalesce(b.start, 0) AS until
        FROM labels_history l
        LEFT JOIN recordings a ON a.id = l.start_recording LEFT JOIN recordings b ON b.id = l.end_recording
        WHERE {of_camera} AND l.added > ?2 AND {reading.stands("labels", "l")}
        ORDER BY since, until, l.id""",
        camera,
        after,
    )
    names = standard.current_names(row["type"] for row in rows)
    return [
        Label(
            row["review"],
            row["person"],
            row["camera"],
            names[row["type"]],
            row["since"],
            row["until"],
            bool(row["certain"]),
            row["zone"],
            json.loads(row["attributes"]),
            row["note"],
            row["id"],
            bool(row["after_draw"]),
            bool(row["cut_off"]),
        )
        for row in rows
        if row["type"] in names
    ]


def find_label(study: Study, typed: str) -> Label:
    """By its id, or the start of it."""
    labels = load_labels(study, current_standard(study))
    found = [label for label in labels if label.id.startswith(typed.strip().lower())]
    if len(found) != 1:
        raise Refusal(f"{'More than one' if found else 'No'} label has an id that starts with '{typed}'.")
    return found[0]
