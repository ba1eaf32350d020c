"""Which pictures playing shows, at what speed, and from which source: every frame, previews or keyframes."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.previews import PREVIEW_GAP
from labelling.video.decoder import Wanted
from labelling.video.route import Pace, Route, Spot
from labelling.video.shown import Frame
from labelling.video.speeds import REFRESH, SKIM_FROM, SMOOTH_UP_TO, SPEEDS, spacing

_PACE_SAMPLE = SECOND // 5
"""A slow stretch at least this long is never passed over."""
_LONGEST_BLANK = 0.3
_PLANNED = 24
_MOST_LAG = 0.3
"""Seconds. When decoding has fallen this far behind, previews take over."""


class Hop(NamedTuple):
    """The next picture, and the speed at which it is reached."""

    spot: Spot
    speed: float
    wanted: Wanted
    lone: bool
    """Whether it is a preview or a keyframe that is decoded without its neighbours."""


class Course:
    """The rules by which playing goes. Methods that take a route may raise `Unindexed`."""

    def __init__(self) -> None:
        self.credit_gap, self.credit_speed = SECOND // 2, 8.0
        self.previews_earn_credit = True
        self.pace: Callable[[int], float] | None = None
        self.restart()

    def restart(self) -> None:
        """Give full decoding another chance to keep up."""
        self._lag, self._previews_from = 0.0, float(SKIM_FROM)

    def note_lateness(self, speed: float, late: float, held: float) -> None:
        """A picture was due after `held` seconds, and came `late`. A tenth over is forgiven."""
        self._lag = max(self._lag + late - held / 10, 0)
        if self._lag > _MOST_LAG and speed > SMOOTH_UP_TO:
            self._lag, self._previews_from = 0, min(speed, self._previews_from)

    def previews_allowed(self, speed: float) -> bool:
        return speed > self.credit_speed or (self.previews_earn_credit and self.credit_gap >= PREVIEW_GAP)

    def speed_at(self, frame: Frame, chosen: float) -> float:
        """Without its sign."""
        return min(abs(chosen), self._allowed(frame.time), self._allowed(frame.end - 1))

    def hop(self, route: Route, spot: Spot, chosen: float, limit: int) -> Hop:
        """The picture after `spot`. It goes no further than the start of a slower stretch."""
        frame, direction = route.frame(spot), 1 if chosen > 0 else -1
        speed = self.speed_at(frame, chosen)
        pace = Pace(direction, *spacing(speed, self.credit_speed, self.credit_gap), limit)
        hop = self._onward(route, spot, speed, pace)
        if self.pace:
            reached = route.frame(hop.spot)
            start, end = (frame.end, reached.time) if direction > 0 else (reached.end, frame.time)
            slower = self._first_slower(route.reel, start, end, direction, speed)
            if slower is not None and not spot.damaged:
                return self._onward(route, spot, speed, pace._replace(limit=slower))
        return hop

    def extend(
        self, plan: deque[Hop], route: Route, spot: Spot, chosen: float, limit: int, room: int
    ) -> None:
        """Top up the hops that follow `spot`, once half of them are used."""
        # In reverse each batch is decoded from a keyframe, so the batches are as large as there is room for.
        most = room if chosen < 0 and plan and not plan[0].lone else min(room, _PLANNED)
        if len(plan) <= most // 2:
            while len(plan) < most and not route.arrived(
                last := plan[-1].spot if plan else spot, chosen, limit
            ):
                plan.append(self.hop(route, last, chosen, limit))

    def _allowed(self, time: int) -> float:
        return max(self.pace(time), SPEEDS[0]) if self.pace else SPEEDS[-1]

    def _first_slower(self, reel: Reel, start: int, end: int, direction: int, speed: float) -> int | None:
        """The first recorded moment, going that way, at which that speed is too much."""
        for piece in list(reel.cut(start, end) if start < end else ())[::direction]:
            fast, last = (piece.start, piece.end - 1)[::direction]
            for slow in (*range(fast, last, direction * _PACE_SAMPLE), last):
                if self._allowed(slow) < speed:
                    while abs(slow - fast) > 1:
                        middle = (slow + fast) // 2
                        slow, fast = (middle, fast) if self._allowed(middle) < speed else (slow, middle)
                    return slow
                fast = slow
        return None

    def _onward(self, route: Route, spot: Spot, speed: float, pace: Pace) -> Hop:
        previews = speed >= self._previews_from and self.previews_allowed(speed)
        if previews and (hop := _by_preview(route, spot, speed, pace)):
            return hop
        spot = route.onward(spot, pace)
        return Hop(spot, speed, spot.wanted, pace.widest is None and spot == spot.keyframe)


def hold(route: Route, spot: Spot, hop: Hop) -> float:
    """For how many seconds the picture at `spot` stays."""
    seconds = route.distance(spot, hop.spot) / SECOND / hop.speed
    return max(min(seconds, _LONGEST_BLANK) if spot.damaged else seconds, REFRESH)


def _by_preview(route: Route, spot: Spot, speed: float, pace: Pace) -> Hop | None:
    """The furthest preview picture that the pace reaches, if there is one."""
    direction, stride, now = pace.direction, max(pace.stride, PREVIEW_GAP), route.frame(spot).time
    if pace.widest is None:
        far = route.at((min if direction > 0 else max)(now + direction * stride, pace.limit), direction)
    else:
        far = route.onward(spot, pace._replace(stride=stride, widest=max(pace.widest, PREVIEW_GAP)))
    wanted = (
        None if far.damaged else far.clip.previews.near(int(far.clip.index.times[far.number]), -direction)
    )
    if wanted is None:
        return None
    found = far._replace(number=far.clip.index.frame_at(int(wanted[0].times[wanted[1]])))
    frame = route.frame(found)
    in_piece, further = frame.time < frame.end, (frame.time - now) * direction > 0
    return Hop(found, speed, wanted, True) if in_piece and further and not found.damaged else None
