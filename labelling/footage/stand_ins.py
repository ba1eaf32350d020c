"""Something to look at while the exact frame is on its way."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

from labelling.footage.clip import Clip
from labelling.footage.decoder import Decoder
from labelling.footage.picture import Picture
from labelling.footage.route import Spot

_GLIMPSE_AFTER = 0.04
"""Seconds. An index that is in the cache comes sooner than this."""


class StandIns:
    def __init__(self, decoder: Decoder, call_tick: Callable[[float], None]) -> None:
        self._decoder, self._call_tick = decoder, call_tick
        self._keyframes: deque[Spot] = deque(maxlen=3)
        self._waiting_since: float | None = None
        self._asked: tuple[Clip, int] | None = None

    def clear(self) -> None:
        self._keyframes.clear()
        self._waiting_since = self._asked = None

    def keyframe(self, key: Spot) -> Picture | None:
        """That keyframe if it has come. In a fast scrub it never has, and one sought just before will do."""
        if key not in self._keyframes:
            self._keyframes.append(key)
        pictures = (self._decoder.picture(each.wanted) for each in reversed(self._keyframes))
        return next(filter(None, pictures), None)

    def glimpse(self, clip: Clip, time: int) -> Picture | None:
        """A picture from about then, in a file that is still being indexed."""
        self._waiting_since = self._waiting_since or perf_counter()
        if (early := self._waiting_since + _GLIMPSE_AFTER - perf_counter()) > 0:
            self._call_tick(early)
        elif (clip, time) != self._asked:
            self._asked = clip, time
            self._decoder.want_glimpse(clip, time - clip.recording.start)
        return self._decoder.glimpsed.pop(clip, None)
