"""What the Footage page shows, gathered off the UI thread."""

from dataclasses import dataclass
from functools import cached_property

from labelling.cameras import Camera
from labelling.clocks import show_duration
from labelling.footage.catalogue import all_recordings, stated_starts
from labelling.footage.lengths import Misfit, study_misfits
from labelling.footage.reel import Recording, Reel
from labelling.footage.relinking import offline
from labelling.footage.triggered import cameras_to_ask_about
from labelling.reviews.ledger import CameraTime, camera_times, days_with_footage
from labelling.spans import Spans
from labelling.study import Study
from metrics.alerts.outages import load_outages


@dataclass(frozen=True)
class CameraFootage(CameraTime):
    recordings: list[Recording]

    @cached_property
    def reel(self) -> Reel:
        return Reel(self.recordings)


File = tuple[CameraFootage, Recording]


@dataclass(frozen=True)
class Footage:
    cameras: list[CameraFootage]
    days: list[tuple[int, int]]
    down: dict[str, Spans]
    files: list[File]
    offline: set[int]
    stated_starts: dict[int, int]
    misfits: list[Misfit]
    undeclared: list[Camera]
    """Those that look triggered."""

    def remarks(self, file: File) -> str:
        each, recording = file
        shift = recording.start - self.stated_starts.get(recording.id, recording.start)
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
    recordings = all_recordings(study)
    cameras = [
        CameraFootage(**vars(each), recordings=recordings[each.camera.id]) for each in camera_times(study)
    ]
    outages = load_outages(study).groupby("camera")
    down = {str(name): Spans.from_arrays(each["start"], each["end"]) for name, each in outages}
    files = [(each, recording) for each in cameras for recording in each.recordings]
    if cameras:
        # The first rows' remarks need it, and the window would otherwise wait while it is built.
        _ = cameras[0].reel
    return Footage(
        cameras,
        days_with_footage(cameras, study.zone),
        down,
        files,
        offline(recording for _, recording in files),
        stated_starts(study),
        study_misfits(study),
        cameras_to_ask_about(study, ((each.camera, each.recorded) for each in cameras)),
    )
