"""For each camera, which of its time is recorded, queued, reviewed or unviewable."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from labelling.cameras import Camera, list_cameras
from labelling.clocks import DAY, HOUR, local_days
from labelling.footage.catalogue import recorded_time
from labelling.reviews.reference import signed_time
from labelling.reviews.tasks import list_tasks
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study, kept


@dataclass(frozen=True)
class CameraTime:
    camera: Camera
    recorded: Spans
    queued: Spans
    """In a task that nobody has signed off."""
    signed: Spans
    """In a task that is signed off, whether or not it was all watched."""
    reviewed: Spans
    """For at least one type."""
    unviewable: Spans


@kept()
def camera_times(study: Study) -> Sequence[CameraTime]:
    recorded = recorded_time(study)
    pairs: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for task in list_tasks(study):
        pairs[task.camera.id, "signed" if task.signed_by else "queued"].append((task.start, task.end))
    reviewed: dict[int, list[Spans]] = defaultdict(list)
    for (camera, _), by_person in signed_time(study, current_standard(study)).items():
        reviewed[camera] += by_person.values()
    for row in study.rows(
        """SELECT r.camera, r.start + u.start AS since, r.start + u.end AS until FROM unviewable u
        JOIN recordings r ON r.id = u.recording JOIN reviews v ON v.id = u.review
        WHERE v.signed_at IS NOT NULL"""
    ):
        pairs[row["camera"], "unviewable"].append((row["since"], row["until"]))
    # Popped, so that the pairs are freed a camera at a time.
    return [
        CameraTime(
            camera,
            recorded[camera.id],
            Spans(pairs.pop((camera.id, "queued"), ())),
            Spans(pairs.pop((camera.id, "signed"), ())),
            Spans.union(reviewed[camera.id]),
            Spans(pairs[camera.id, "unviewable"]),
        )
        for camera in list_cameras(study)
    ]


def days_with_footage(times: Iterable[CameraTime], zone: ZoneInfo) -> list[tuple[int, int]]:
    """The start and end of each local day on which some camera was recorded or reviewed."""
    known = Spans()
    for each in times:
        if each.camera.has_clock:
            known |= each.recorded | each.reviewed
    longest_day = DAY + 2 * HOUR
    days = []
    for start, end in known.bridge(2 * longest_day):
        around = list(local_days(start - longest_day, end + longest_day, zone))
        days += [day for day in around[1:-1] if known.crop(*day)]
    return days
