"""Something to look at while the exact frame is on its way."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

from labelling.scan.previews import PREVIEW_GAP
from labelling.video.clip import Clip
from labelling.video.decoder import Decoder, Wanted
from labelling.video.picture import Picture
from labelling.video.route import Route, Spot

_GLIMPSE_AFTER = 0.04
"""Seconds. An index that is in the cache comes sooner than this."""
_SCRUB = 0.15
"""Seconds. Seeks closer together than this are a scrub, in which exact frames would be out of date."""
_SCRUB_REST = 0.04


def rough(clip: Clip, media_time: int) -> Wanted | None:
    """The quickest picture of about that time: a preview, or once the file is indexed a keyframe."""
    if not clip.ready:
        return clip.previews.near(media_time)
    if clip.lacks(number := clip.index.frame_at(media_time)):
        return None
    return clip.previews.near(media_time) or (clip, clip.index.keyframe(number))


def about_as_near(route: Route, shown: Spot, sought: Spot) -> bool:
    """Whether a stand-in would be no better than the frame on screen."""
    if shown.piece != sought.piece:
        return False
    previewed = sought.clip.previews.near(int(sought.clip.index.times[sought.number]))
    return route.distance(shown, sought) <= PREVIEW_GAP or (
        shown.keyframe == sought.keyframe and not previewed
    )


class StandIns:
    def __init__(self, decoder: Decoder, call_tick: Callable[[float], None]) -> None:
        self._decoder, self._call_tick = decoder, call_tick
        self._sought: deque[Wanted] = deque(maxlen=8)
        self.in_scrub, self._sought_at, self._rests_at = False, 0.0, 0.0
        self._waiting_since: float | None = None
        self._asked: tuple[Clip, int] | None = None

    def note_seek(self) -> None:
        now = perf_counter()
        self.in_scrub, self._sought_at, self._rests_at = now - self._sought_at < _SCRUB, now, 0.0

    def scrubbing(self) -> bool:
        """If so, the exact frame waits until the latest stand-in has been on screen for a moment."""
        if not self.in_scrub or not self._sought:
            return False
        source, number = latest = self._sought[-1]
        if not self._decoder.picture(latest) and not source.lacks(number):
            return True
        self._rests_at = self._rests_at or perf_counter() + _SCRUB_REST
        if (early := self._rests_at - perf_counter()) > 0:
            self._call_tick(early)
        return early > 0

    def clear(self) -> None:
        self._sought.clear()
        self._waiting_since = self._asked = None

    def picture(self, wanted: Wanted) -> Picture | None:
        """That picture if it has come. In a fast scrub it never has, and one sought just before will do."""
        if wanted in self._sought:
            self._sought.remove(wanted)
        self._sought.append(wanted)
        return next(filter(None, map(self._decoder.picture, reversed(self._sought))), None)

    def glimpse(self, clip: Clip, media_time: int) -> Picture | None:
        """A picture from about then, in a file that is still being indexed."""
        self._waiting_since = self._waiting_since or perf_counter()
        if (early := self._waiting_since + _GLIMPSE_AFTER - perf_counter()) > 0:
            self._call_tick(early)
        elif (clip, media_time) != self._asked:
            self._asked = clip, media_time
            self._decoder.want_glimpse(clip, media_time)
        return self._decoder.glimpsed.pop(clip, None)
