"""What a player reports having put on screen."""

from dataclasses import dataclass

from labelling.footage.reel import Recording

NOT_RECORDED = "Nothing was recorded at this time."


@dataclass(frozen=True, slots=True)
class Frame:
    """One frame, and the stretch of the camera's timeline for which it is on screen."""

    recording: Recording
    time: int
    end: int

    @property
    def media_time(self) -> int:
        return self.time - self.recording.start


@dataclass(frozen=True, slots=True)
class Stretch:
    """The time from one painted picture to the end of the next. Neighbouring stretches share a picture."""

    start: int
    end: int
    gap: int
    """How far apart the two pictures are, or 0 if no frame was left out between them."""
    speed: float
    """As really played, and without its sign. A single step counts as 1."""
    zoomed: bool
    """Whether only part of the picture could be seen."""
    preview: bool = False
    """Whether either picture was the scan's small copy of its frame."""


def why_blank(offline: bool) -> str:
    if offline:
        return "This recording is offline, or its file has changed."
    return "No picture: the recording is damaged here."
