"""A count: one person's word on how many of something are in one frame."""

from dataclasses import dataclass, field

from labelling.footage.reel import Reel
from labelling.reviews.anchors import anchor
from labelling.study import Row, Study, new_id


@dataclass(frozen=True, slots=True)
class Count:
    review: str
    person: str
    camera: int
    time: int
    what: str
    value: int
    id: str = field(default_factory=new_id)

    def to_row(self, reel: Reel) -> Row:
        recording, time = anchor(reel, self.time)
        plain = {name: getattr(self, name) for name in ("id", "review", "person", "camera", "what", "value")}
        return {**plain, "recording": recording, "time": time}


def load_counts(study: Study, camera: int | None = None) -> list[Count]:
    """Those of one camera or of all, in order of time."""
    rows = study.rows(
        """SELECT c.id, c.review, c.person, c.camera, c.what, c.value, c.time + coalesce(r.start, 0) AS time
        FROM counts c LEFT JOIN recordings r ON r.id = c.recording
        WHERE c.camera = coalesce(?, c.camera) ORDER BY 7, c.id""",
        camera,
    )
    return [Count(**row) for row in rows]
