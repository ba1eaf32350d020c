"""Where the player is and where it is going. It runs on the window's thread, and never waits."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import copysign
from time import perf_counter

from labelling.footage.reel import Reel
from labelling.video.clip import Clip
from labelling.video.course import Course, Hop, hold
from labelling.video.credit import Showing, stretches
from labelling.video.decoder import Decoder, Needs, Wanted
from labelling.video.moves import Jump, Moves, Seek, Step
from labelling.video.picture import Picture
from labelling.video.route import Route, Spot, Unindexed, as_meant, nearest_recorded, noting_unindexed
from labelling.video.shown import Frame, Stretch, why_blank
from labelling.video.speeds import REFRESH, SPEEDS
from labelling.video.stand_ins import StandIns, about_as_near, rough

_MOST_HINTS = 6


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
        self.course = Course()
        self.hidden = False
        """A hidden player that is at rest gives back its threads and memory."""
        self.speed, self.last_speed = 0.0, 1.0
        self.time = 0
        self._route: Route | None = None
        self._bounds: tuple[int, int] | None = None
        self._span_end: int | None = None
        self._moves = Moves()
        self._showing: Showing | None = None
        self._place = 0  # The time asked for, which may lie inside the frame on screen.
        self._plan: deque[Hop] = deque()
        self._shown_at = 0.0
        self._frames: list[Wanted] = []
        self._lone: list[Wanted] = []
        self._stand_ins = StandIns(decoder, screen.call_tick)
        self._hints: Sequence[tuple[Reel, int]] = ()
        self._reported: tuple[int, int] | None = None
        self._ticking = False

    @property
    def frame(self) -> Frame | None:
        return self._showing.frame if self._showing else None

    @property
    def real_speed(self) -> float:
        """`speed`, or less where the pace holds it back."""
        frame = self.frame
        return copysign(self.course.speed_at(frame, self.speed), self.speed) if frame else self.speed

    def load(self, reel: Reel | None, at: int = 0, bounds: tuple[int, int] | None = None) -> None:
        self._set_speed(0)
        self._decoder.forget_failures()
        self._route = Route(reel, self._decoder.clip) if reel and reel.pieces else None
        self._moves.clear()
        self._stand_ins = StandIns(self._decoder, self._screen.call_tick)
        self._bounds, self._showing, self._reported = bounds, None, None
        self.time = at
        self._decoder.want(Needs())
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
        self._frames, self._lone = [], []
        clips: list[Clip] = []
        try:
            with noting_unindexed(clips):
                self._sharpen()
                self._make_moves()
                if not self._moves and self.speed:
                    self._play_on()
            if self.hidden and not self._moves and not self.speed:
                self._decoder.release()
            else:
                self._look_ahead(clips)
        finally:
            self._ticking = False

    def _sharpen(self) -> None:
        """At rest the picture is the frame itself, with all the detail that the view can show."""
        picture = self._showing and self._showing.picture
        resting = not self.speed and not self._moves
        if picture and resting and (picture.preview or not picture.sharp_in(self._decoder.box)):
            self._decoder.drop_blurred()
            self._moves.add(Seek(self._place))

    def _jumped(self, origin: int, delta: int) -> Seek:
        return Seek(nearest_recorded(self._route.reel, origin + delta, delta) if self._route else origin)

    def _request(self, move: Seek | Jump | Step) -> None:
        if self._route:
            if isinstance(move, Seek):
                self._stand_ins.note_seek()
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
            self.course.restart()
            self._screen.speed_changed(speed)

    def _make_moves(self) -> None:
        stepped = False
        while (route := self._route) and (move := self._moves.first()):
            showing = self._showing
            if isinstance(move, Seek):
                spot = self._find(route, move)
                if not self._ready(spot):
                    self._await(route, spot)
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
                    self._frames += [
                        each.wanted for each in (spot, *route.around(spot, self._decoder.capacity))
                    ]
                    if stepped:  # Steps that had to queue still get a turn on the screen each.
                        self._screen.call_tick(REFRESH)
                    return
                self._moves.done()
                stepped = True
                single = abs(move.frames) == 1 and spot != showing.spot
                self._show(route, spot, speed=1 if single else None)
            elif showing.preview:
                self._moves.put_first(Seek(self._place))
            else:
                self._moves.call_first(move, showing.frame)

    def _find(self, route: Route, seek: Seek) -> Spot:
        try:
            return route.at(seek.time)
        except Unindexed as waiting:
            clip = waiting.clip
            self._stand_in(clip, seek.time - clip.recording.start)
            raise

    def _await(self, route: Route, spot: Spot) -> None:
        """Show a stand-in meanwhile, unless the picture on screen is about as near."""
        if not (self._showing and self._showing.picture and about_as_near(route, self._showing.spot, spot)):
            self._stand_in(spot.clip, int(spot.clip.index.times[spot.number]))
            if self._stand_ins.scrubbing():
                return
        if spot.wanted not in self._lone:
            self._frames.append(spot.wanted)

    def _stand_in(self, clip: Clip, media_time: int) -> None:
        if wanted := rough(clip, media_time):
            # The exact frame is decoded from that keyframe anyway. Only a scrub cannot wait its turn.
            on_the_way = wanted[0] is clip and not self._stand_ins.in_scrub
            (self._frames if on_the_way else self._lone).append(wanted)
        picture = self._stand_ins.picture(wanted) if wanted else self._stand_ins.glimpse(clip, media_time)
        if picture:
            self._showing = None
            self._screen.draw(picture)

    def _ready(self, spot: Spot, source: Wanted | None = None) -> bool:
        return spot.damaged or self._decoder.picture(source or spot.wanted) is not None

    def _show(
        self,
        route: Route,
        spot: Spot,
        place: int | None = None,
        speed: float | None = None,
        source: Wanted | None = None,
    ) -> None:
        """Put a frame on screen. Given a `speed`, it follows on from the last one."""
        before, frame = self._showing, route.frame(spot)
        picture = None if spot.damaged else self._decoder.picture(source or spot.wanted)
        after = self._showing = Showing(spot, frame, picture)
        self._place = frame.time if place is None else place
        self._stand_ins.clear()
        if place is not None:
            self._plan.clear()
            self._shown_at = perf_counter()
        self._screen.draw(picture or why_blank(offline=spot.clip.refusal is not None))
        if picture and not picture.sharp_in(self._decoder.box):
            self._screen.call_tick(0)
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

    def _play_on(self) -> None:
        route, showing, plan, speed, course = self._route, self._showing, self._plan, self.speed, self.course
        if not route or not showing:
            return
        if self._span_end is None:
            limit = route.limit(showing.frame, 1 if speed > 0 else -1, self._bounds)
        else:
            limit = nearest_recorded(route.reel, self._span_end - 1, -1)
        if not route.arrived(showing.spot, speed, limit):
            hop = course.hop(route, showing.spot, speed, limit)
            if showing.preview and not course.previews_allowed(hop.speed):
                self._moves.add(
                    Seek(self._place)
                )  # Time that is to earn credit starts from the frame itself.
                self._screen.call_tick(0)
                return
            if not plan or plan[0] != hop:  # Damage was found, or the rules changed.
                plan.clear()
                plan.append(hop)
            held = hold(route, showing.spot, hop)
            now, due = perf_counter(), self._shown_at + held
            if now < due:
                self._screen.call_tick(due - now)
            elif self._ready(hop.spot, hop.wanted):
                # Timers run a little late, and that is made up. A wait for the decoder is not.
                self._shown_at = max(due, now - REFRESH / 2)
                course.note_lateness(hop.speed, self._shown_at - due, held)
                plan.popleft()
                self._show(route, hop.spot, speed=hop.speed, source=hop.wanted)
                self._screen.call_tick(0)
                if route is not self._route or self._moves or self.speed != speed:
                    return
                showing = self._showing or showing
        if route.arrived(showing.spot, speed, limit):
            self._set_speed(0)
            self._screen.call_tick(0)
            self._screen.ended()
            return
        try:
            course.extend(plan, route, showing.spot, speed, limit, self._decoder.capacity)
        finally:
            for hop in plan:
                (self._lone if hop.lone else self._frames).append(hop.wanted)

    def _look_ahead(self, clips: list[Clip]) -> None:
        route, showing, hinted = self._route, self._showing, []
        if not self._moves:
            if route and showing:
                if not self.speed:
                    self._frames = [
                        each.wanted for each in route.around(showing.spot, self._decoder.capacity)
                    ]
                clips += route.neighbours(showing.spot, -1 if self.speed < 0 else 1)
            for reel, time in self._hints:
                with noting_unindexed(clips):
                    hinted.append(Route(reel, self._decoder.clip).at(as_meant(reel, time)).wanted)
        unindexed = [each for each in clips if not each.ready]
        self._decoder.want(Needs(self._frames, self._lone, hinted, unindexed, resting=not self.speed))
