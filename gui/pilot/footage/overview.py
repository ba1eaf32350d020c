"""What the Footage page shows, gathered off the UI thread."""

from collections.abc import Sequence
from dataclasses import dataclass

from labelling.cameras import Camera
from labelling.clocks import show_duration
from labelling.footage.catalogue import camera_recordings, stated_starts
from labelling.footage.lengths import Misfit, study_misfits
from labelling.footage.reel import Recording, Reel
from labelling.footage.relinking import offline_in
from labelling.footage.triggered import cameras_to_ask_about
from labelling.reviews.ledger import CameraTime, camera_times, days_with_footage
from labelling.spans import Spans
from labelling.study import Study
from metrics.alerts.outages import load_outages

_MOST_LISTED = 5_000
"""Files. Beyond that, a camera's are read only when one of its days is chosen."""


@dataclass(frozen=True)
class CameraFootage(CameraTime):
    recordings: list[Recording]
    reel: Reel
    stated_starts: dict[int, int]


def camera_footage(study: Study, time: CameraTime) -> CameraFootage:
    recordings = camera_recordings(study, time.camera)
    return CameraFootage(
        **vars(time),
        recordings=recordings,
        reel=Reel(recordings),
        stated_starts=stated_starts(study, time.camera),
    )


File = tuple[CameraFootage, Recording]


@dataclass(frozen=True)
class Footage:
    cameras: Sequence[CameraTime]
    days: list[tuple[int, int]]
    down: dict[str, Spans]
    files: list[File]
    """Every clip, and the files of the first cameras."""
    offline: set[int]
    misfits: list[Misfit]
    undeclared: list[Camera]
    """Those that look triggered."""

    def remarks(self, file: File) -> str:
        each, recording = file
        shift = recording.start - each.stated_starts.get(recording.id, recording.start)
        played = (piece.recording for piece in each.reel.cut(recording.start, recording.end))
        remarks = {
            "offline": recording.id in self.offline,
            "another file plays": recording not in played,
            f"clock {'+' * (shift > 0)}{show_duration(shift)}": shift,
            f"stretched {recording.stretch:.3g}×": recording.stretch != 1,
            "shows boxes": recording.overlay,
            "triggered": each.camera.triggered,
        }
        return ", ".join(words for words, true in remarks.items() if true)


def load_footage(study: Study) -> Footage:
    cameras = camera_times(study)
    outages = load_outages(study).groupby("camera")
    down = {str(name): Spans.from_arrays(each["start"], each["end"]) for name, each in outages}
    files: list[File] = []
    for time in cameras:
        if len(files) < _MOST_LISTED or not time.camera.has_clock:
            each = camera_footage(study, time)
            files += [(each, recording) for recording in each.recordings]
    return Footage(
        cameras,
        days_with_footage(cameras, study.zone),
        down,
        files,
        offline_in(study),
        study_misfits(study),
        cameras_to_ask_about(study, ((each.camera, each.recorded) for each in cameras)),
    )
