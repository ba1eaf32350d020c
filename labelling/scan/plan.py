"""What to scan, most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from labelling.cameras import list_cameras
from labelling.footage.catalogue import load_reel, recording_from
from labelling.footage.reel import Recording, Reel
from labelling.reviews.tasks import Task, list_tasks
from labelling.scan.previews import PIECE, piece_numbers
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


def pieces_of_study(study: Study) -> Iterator[Wanted]:
    """Those of open tasks, and then all. They are found as they are needed, since a site has millions."""
    yield from pieces_of_tasks(study, (task for task in list_tasks(study) if not task.signed_by))
    for camera in list_cameras(study):
        if (reel := load_reel(study, camera)).pieces:
            yield from pieces_within(reel, reel.pieces[0].start, reel.pieces[-1].end)


def count_pieces(study: Study) -> int:
    """With those of any files that are never played, because others cover their time."""
    return int(study.tuples("SELECT total((length + ?1 - 1) / ?1) FROM recordings", PIECE)[0][0])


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
