"""What to scan, most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from labelling.footage.catalogue import all_recordings, recording_from
from labelling.footage.reel import Recording, Reel
from labelling.reviews.tasks import Task, list_tasks
from labelling.scan.previews import piece_numbers
from labelling.study import Study

Wanted = tuple[Recording, int]
"""A recording, and the number of one of its pieces."""


def pieces_within(reel: Reel, start: int, end: int) -> Iterator[Wanted]:
    for part in reel.cut(start, end):
        origin = part.recording.start
        for number in piece_numbers(part.start - origin, part.end - origin):
            yield part.recording, number


def pieces_of_tasks(study: Study, tasks: Iterable[Task]) -> Iterator[Wanted]:
    for task in tasks:
        for reel in reels_within(study, *task.with_leads, task.camera.id).values():
            yield from pieces_within(reel, *task.with_leads)


def pieces_of_study(study: Study) -> list[Wanted]:
    """Every piece once, and those of open tasks first."""
    reels = defaultdict(
        lambda: Reel([]), {camera: Reel(each) for camera, each in all_recordings(study).items()}
    )
    spans = [(reels[task.camera.id], *task.with_leads) for task in list_tasks(study) if not task.signed_by]
    spans += [(reel, reel.pieces[0].start, reel.pieces[-1].end) for reel in reels.values() if reel.pieces]
    return list(dict.fromkeys(piece for span in spans for piece in pieces_within(*span)))


def reels_within(study: Study, start: int, end: int, camera: int | None = None) -> dict[int, Reel]:
    """By camera id, only the recordings that touch that time. A site may have millions of others."""
    recordings = defaultdict(list)
    for row in study.rows(
        f"""SELECT * FROM recordings
        WHERE {"? IS NULL" if camera is None else "camera = ?"} AND start < ? AND start + length > ?""",
        camera,
        end,
        start,
    ):
        recordings[row["camera"]].append(recording_from(study, row))
    return {key: Reel(each) for key, each in recordings.items()}
