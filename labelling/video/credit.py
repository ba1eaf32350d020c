"""Turning pictures that were really painted into stretches of shown time."""

from dataclasses import dataclass

from labelling.video.picture import Picture
from labelling.video.route import Spot
from labelling.video.shown import Frame, Stretch


@dataclass(slots=True)
class Showing:
    """A frame that was handed to the screen, and what became of it."""

    spot: Spot
    frame: Frame
    picture: Picture | None
    painted: bool = False
    whole: bool = False
    """Whether it has been painted without zoom."""

    @property
    def preview(self) -> bool:
        return self.picture is not None and self.picture.preview


def stretches(before: Showing, after: Showing, speed: float) -> list[Stretch]:
    """What was shown by playing or stepping from one frame to the other."""
    seen = [each for each in (before, after) if each.painted and not each.spot.damaged]
    if len(seen) == 2 and before.spot.piece == after.spot.piece:
        first, last = sorted(seen, key=lambda each: each.spot.number)
        between = after.spot.clip.index.damaged[first.spot.number + 1 : last.spot.number]
        if not between.any():
            gap = last.frame.time - first.frame.time if len(between) else 0
            zoomed, preview = not (first.whole and last.whole), first.preview or last.preview
            return [Stretch(first.frame.time, last.frame.end, gap, speed, zoomed, preview)]
    return [Stretch(each.frame.time, each.frame.end, 0, speed, not each.whole, each.preview) for each in seen]
