"""A recording's file as playback knows it: first unopened, then indexed or found unreadable."""

import threading
from dataclasses import replace

import numpy as np

from labelling.clocks import SECOND
from labelling.errors import Refusal, as_refusal
from labelling.footage.reel import Recording
from labelling.video.container import fingerprint
from labelling.video.index import Index, load_index
from labelling.video.preview_clip import Previews


class Clip:
    index: Index
    """Set once `ready`. Its times are the recording's media times, and reach at least to its end."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.previews = Previews(recording)
        self.ready = False
        self.refusal: Refusal | None = None

    def prepare(self, stop: threading.Event | None = None) -> None:
        recording = self.recording
        try:
            with as_refusal():
                self.check()
                index = load_index(recording.path, recording.fps, stop)
            index = replace(index, times=np.round(index.times * recording.stretch).astype(np.int64))
        except Refusal as refusal:
            # Blank frames, so that the time can still be moved through.
            times = np.append(np.arange(0, recording.length, SECOND), recording.length)
            blank, none = np.ones(len(times) - 1, bool), times[:0]
            index = Index(times, blank, none, none, none, none, none, none, none, blank[:0])
            self.refusal = refusal
        if index.length < recording.length:
            times, damaged = np.append(index.times, recording.length), np.append(index.damaged, True)
            index = replace(index, times=times, damaged=damaged)
        self.index, self.ready = index, True

    def lacks(self, number: int) -> bool:
        return bool(self.index.damaged[number])

    def fail(self, refusal: Refusal) -> None:
        self.refusal = refusal
        self.index.damaged[:] = True

    def check(self) -> None:
        """Marks made on other pictures would be worthless, so the file must be the one that was added."""
        if fingerprint(self.recording.path) != self.recording.fingerprint:
            raise Refusal(f"{self.recording.path} has changed since it was added to the study.")
