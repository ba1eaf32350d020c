"""Where the player is and where it is going. It runs on the window's thread, and never waits."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

from labelling.clocks import SECOND
from labelling.footage.clip import Clip
from labelling.footage.credit import Showing, stretches
from labelling.footage.decoder import Decoder
from labelling.footage.moves import Jump, Moves, Seek, Step
from labelling.footage.picture import Picture
from labelling.footage.reel import Reel
from labelling.footage.route import Pace, Route, Spot, Unindexed, as_meant, nearest_recorded, noting_unindexed
from labelling.footage.shown import Frame, Stretch
from labelling.footage.speeds import REFRESH, SPEEDS, spacing
from labelling.footage.stand_ins import StandIns

_LONGEST_BLANK = 0.3
_MOST_HINTS = 6
_OFFLINE = "This recording is offline, or its file has changed."
_DAMAGED = "No picture: the recording is damaged here."


@dataclass(frozen=True)
class Screen:
    """What playback tells its view."""

    draw: Callable[[Picture | str], None]
    """Paint this picture or message now, and call `Playback.painted` if a person could see it."""
    call_tick: Callable[[float], None]
    """Call `Playback.tick` in so many seconds."""
    moved: Callable[[int], None]
    speed_changed: Callable[[float], None]
    ended: Callable[[], None]
    damaged: Callable[[int, int], None]
    shown: Callable[[Stretch], None]


class Playback:
    """Moves are carried out in order, and playing goes on from wherever the last one lands."""

    def __init__(self, decoder: Decoder, screen: Screen) -> None:
        self._decoder, self._screen = decoder, screen
        self.credit_gap, self.credit_speed = SECOND // 2, 8.0
        self.speed, self.last_speed = 0.0, 1.0
        self.time = 0
        self._route: Route | None = None
        self._bounds: tuple[int, int] | None = None
        self._span_end: int | None = None
        self._moves = Moves()
        self._showing: Showing | None = None
        self._place = 0  # The time asked for, which may lie inside the frame on screen.
        self._plan: deque[Spot] = deque()
        self._shown_at = 0.0
        self._stand_ins = StandIns(decoder, screen.call_tick)
        self._hints: Sequence[tuple[Reel, int]] = ()
        self._reported: tuple[int, int] | None = None
        self._ticking = False

    @property
    def frame(self) -> Frame | None:
        return self._showing.frame if self._showing else None

    def load(self, reel: Reel | None, at: int = 0, bounds: tuple[int, int] | None = None) -> None:
        self._set_speed(0)
        self._decoder.forget_failures()
        self._route = Route(reel, self._decoder.clip) if reel and reel.pieces else None
        self._moves.clear()
        self._stand_ins.clear()
        self._bounds, self._showing, self._reported = bounds, None, None
        self.time = at
        self._decoder.want((), (), ())
        self.seek(at)
        if self._moves:
            self._screen.draw("")  # Another camera's picture must not linger under this one's name.

    def seek(self, time: int) -> None:
        if self._route:
            reel = self._route.reel
            self._request(Seek(nearest_recorded(reel, as_meant(reel, time), 1 if time >= self.time else -1)))

    def jump(self, delta: int) -> None:
        origin = self._moves.destination(self._place)
        self._request(Jump(delta) if origin is None else self._jumped(origin, delta))

    def step(self, frames: int) -> None:
        self._set_speed(0)
        if frames:
            self._request(Step(frames))

    def when_exact(self, callback: Callable[[Frame], None]) -> None:
        if self._route:
            self._moves.add(callback)
            self.tick()

    def play(self, speed: float, until: int | None = None) -> None:
        """Negative is reverse, and 0 is pause."""
        if self._route:
            size = min(max(abs(speed), SPEEDS[0]), SPEEDS[-1])
            self._span_end = until
            self._set_speed(size if speed > 0 else -size if speed else 0)
            self.tick()

    def prefetch(self, places: Sequence[tuple[Reel, int]]) -> None:
        self._hints = [(reel, time) for reel, time in places if reel.pieces][:_MOST_HINTS]
        self.tick()

    def painted(self, zoomed: bool) -> None:
        if self._showing:
            self._showing.painted = True
            self._showing.whole |= not zoomed

    def tick(self) -> None:
        """Do whatever is due and ready, and tell the decoder what is needed next."""
        if self._ticking:  # A listener has asked for something while being told of something else.
            self._screen.call_tick(0)
            return
        self._ticking = True
        spots: list[Spot] = []
        clips: list[Clip] = []
        try:
            with noting_unindexed(clips):
                self._make_moves(spots)
                if not self._moves and self.speed:
                    self._play_on(spots)
            self._look_ahead(spots, clips)
        finally:
            self._ticking = False

    def _jumped(self, origin: int, delta: int) -> Seek:
        return Seek(nearest_recorded(self._route.reel, origin + delta, delta) if self._route else origin)

    def _request(self, move: Seek | Jump | Step) -> None:
        if self._route:
            self._moves.add(move)
            self._span_end = None
            self.tick()
            if isinstance(move, Seek) and self._moves.ends_with(move):
                self._move_to(move.time)

    def _move_to(self, time: int) -> None:
        self.time = time
        self._screen.moved(time)

    def _set_speed(self, speed: float) -> None:
        if speed != self.speed:
            if not self.speed:
                self._shown_at = perf_counter()
            self.speed, self.last_speed = speed, speed or self.last_speed
            self._plan.clear()
            self._screen.speed_changed(speed)

    def _make_moves(self, needed: list[Spot]) -> None:
        stepped = False
        while (route := self._route) and (move := self._moves.first()):
            showing = self._showing
            if isinstance(move, Seek):
                spot = self._find(route, move)
                if not self._ready(spot):
                    needed += self._await(spot)
                    return
                self._moves.done()
                self._show(route, spot, place=move.time)
            elif isinstance(move, Jump):
                self._moves.replace_first(self._jumped(self._place, move.delta))
            elif showing is None:
                self._moves.done()
            elif isinstance(move, Step):
                spot = showing.spot
                for _ in range(abs(move.frames)):
                    spot = route.step(spot, move.frames)
                if stepped or not self._ready(spot):
                    needed += [spot, *route.around(spot, self._decoder.capacity)]
                    if stepped:  # Steps that had to queue still get a turn on the screen each.
                        self._screen.call_tick(REFRESH)
                    return
                self._moves.done()
                stepped = True
                single = abs(move.frames) == 1 and spot != showing.spot
                self._show(route, spot, speed=1 if single else None)
            else:
                self._moves.call_first(move, showing.frame)

    def _find(self, route: Route, seek: Seek) -> Spot:
        try:
            return route.at(seek.time)
        except Unindexed as waiting:
            self._show_inexact(self._stand_ins.glimpse(waiting.clip, seek.time))
            raise

    def _await(self, spot: Spot) -> list[Spot]:
        """Show the spot's keyframe meanwhile, unless the picture on screen is about as near."""
        key = spot.keyframe
        if self._showing and not self._showing.spot.damaged and self._showing.spot.keyframe == key:
            return [spot]
        self._show_inexact(self._stand_ins.keyframe(key))
        return [key, spot]

    def _show_inexact(self, picture: Picture | None) -> None:
        if picture:
            self._showing = None
            self._screen.draw(picture)

    def _ready(self, spot: Spot) -> bool:
        return spot.damaged or self._decoder.picture(spot.wanted) is not None

    def _show(self, route: Route, spot: Spot, place: int | None = None, speed: float | None = None) -> None:
        """Put an exact frame on screen. Given a `speed`, it follows on from the last one."""
        before, frame = self._showing, route.frame(spot)
        after = self._showing = Showing(spot, frame)
        self._place = frame.time if place is None else place
        self._stand_ins.clear()
        if place is not None:
            self._plan.clear()
            self._shown_at = perf_counter()
        picture = None if spot.damaged else self._decoder.picture(spot.wanted)
        if picture:
            self._screen.draw(picture)
        else:
            self._screen.draw(_OFFLINE if spot.clip.refusal else _DAMAGED)
        followed = before if speed else None
        earned = stretches(followed, after, speed) if followed and speed else []
        if not self._moves.seeking():
            self._move_to(frame.time)
        for each in (followed, after):
            if (
                each
                and each.spot.damaged
                and route is self._route
                and route.extent(each.spot) != self._reported
            ):
                self._reported = route.extent(each.spot)
                self._screen.damaged(*self._reported)
        for stretch in earned:
            if route is self._route:
                self._screen.shown(stretch)

    def _pace(self, route: Route, frame: Frame) -> Pace:
        direction = 1 if self.speed > 0 else -1
        if self._span_end is None:
            limit = route.limit(frame, direction, self._bounds)
        else:
            limit = nearest_recorded(route.reel, self._span_end - 1, -1)
        return Pace(direction, *spacing(abs(self.speed), self.credit_speed, self.credit_gap), limit)

    def _play_on(self, needed: list[Spot]) -> None:
        route, showing, plan, speed = self._route, self._showing, self._plan, self.speed
        if not route or not showing:
            return
        pace = self._pace(route, showing.frame)
        if not route.arrived(showing.spot, pace):
            spot = route.onward(showing.spot, pace)
            if not plan or plan[0] != spot:  # Damage was found, or the rules for credit changed.
                plan.clear()
                plan.append(spot)
            now, due = perf_counter(), self._shown_at + self._hold(route, showing, spot)
            if now < due:
                self._screen.call_tick(due - now)
            elif self._ready(spot):
                # Timers run a little late, and that is made up. A wait for the decoder is not.
                self._shown_at = max(due, now - REFRESH / 2)
                plan.popleft()
                self._show(route, spot, speed=abs(speed))
                self._screen.call_tick(0)
                if route is not self._route or self._moves or self.speed != speed:
                    return
                showing = self._showing or showing
        if route.arrived(showing.spot, pace):
            self._set_speed(0)
            self._screen.ended()
            return
        try:
            # In reverse each batch is decoded from a keyframe, so the plan is topped up in large ones.
            most = self._decoder.capacity if speed < 0 and pace.widest else min(self._decoder.capacity, 24)
            if len(plan) <= most // 2:
                while len(plan) < most and not route.arrived(
                    last := plan[-1] if plan else showing.spot, pace
                ):
                    plan.append(route.onward(last, pace))
        finally:
            needed += plan

    def _hold(self, route: Route, showing: Showing, following: Spot) -> float:
        """For how many seconds a picture stays."""
        seconds = route.distance(showing.spot, following) / SECOND / abs(self.speed)
        return max(min(seconds, _LONGEST_BLANK) if showing.spot.damaged else seconds, REFRESH)

    def _look_ahead(self, spots: list[Spot], clips: list[Clip]) -> None:
        route, showing, hinted = self._route, self._showing, []
        if not self._moves:
            if route and showing:
                if not self.speed:
                    spots = route.around(showing.spot, self._decoder.capacity)
                clips += route.neighbours(showing.spot, -1 if self.speed < 0 else 1)
            for reel, time in self._hints:
                with noting_unindexed(clips):
                    hinted.append(Route(reel, self._decoder.clip).at(as_meant(reel, time)).wanted)
        self._decoder.want(
            [each.wanted for each in spots], hinted, [each for each in clips if not each.ready]
        )
