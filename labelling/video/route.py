"""Finding the way along a reel, frame by frame, across files, gaps and damage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from labelling.footage.reel import Recording, Reel
from labelling.video.clip import Clip
from labelling.video.shown import Frame

_MILLISECOND = 1000


class Unindexed(Exception):
    """The answer has to wait until this clip is ready."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip


@contextmanager
def noting_unindexed(clips: list[Clip]) -> Iterator[None]:
    """Give up on meeting a clip that is not ready, and add it to `clips`."""
    try:
        yield
    except Unindexed as waiting:
        clips.append(waiting.clip)


class Spot(NamedTuple):
    """A frame, and where its piece is in the reel."""

    piece: int
    clip: Clip
    number: int

    @property
    def damaged(self) -> bool:
        return self.clip.lacks(self.number)

    @property
    def wanted(self) -> tuple[Clip, int]:
        return self.clip, self.number

    @property
    def keyframe(self) -> Spot:
        return self._replace(number=self.clip.index.keyframe(self.number))


class Pace(NamedTuple):
    """How playback picks its pictures."""

    direction: int
    stride: int
    """The least time from one picture to the next."""
    widest: int | None
    """The most, unless they are consecutive frames. None when skimming by keyframes."""
    limit: int
    """Playback ends on the frame that holds this time."""


def as_meant(reel: Reel, time: int) -> int:
    """Times are shown cut to the millisecond, so a whole one names any frame that starts within it."""
    last = time + _MILLISECOND - 1
    return last if time % _MILLISECOND == 0 and reel.at(last) else time


def nearest_recorded(reel: Reel, time: int, direction: int) -> int:
    """`time`, or from a gap the first recorded moment that way, or else the other way."""
    position = reel.position(time)
    if position < len(reel.pieces) and (
        direction > 0 or position == 0 or reel.pieces[position].start <= time
    ):
        return max(time, reel.pieces[position].start)
    return reel.pieces[position - 1].end - 1


class Route:
    """A reel with at least one piece. Any method may raise `Unindexed`."""

    def __init__(self, reel: Reel, clip_of: Callable[[Recording], Clip]) -> None:
        self.reel, self._clip_of = reel, clip_of

    def at(self, time: int, direction: int = 1) -> Spot:
        time = nearest_recorded(self.reel, time, direction)
        piece = self.reel.position(time)
        recording = self.reel.pieces[piece].recording
        clip = self._clip_of(recording)
        if not clip.ready:
            raise Unindexed(clip)
        return Spot(piece, clip, clip.index.frame_at(time - recording.start))

    def frame(self, spot: Spot) -> Frame:
        piece = self.reel.pieces[spot.piece]
        start, end = (piece.recording.start + spot.clip.index.times[spot.number : spot.number + 2]).tolist()
        return Frame(piece.recording, max(start, piece.start), min(end, piece.end))

    def step(self, spot: Spot, direction: int) -> Spot:
        """The next frame that way, or the same one at the end of the reel. Damage is one step long."""
        start, end = self.extent(spot)
        return self.at(end if direction > 0 else start - 1, direction)

    def extent(self, spot: Spot) -> tuple[int, int]:
        """The frame's time, or if it is damaged that of all the damage around it."""
        first = last = spot.number
        if spot.damaged:
            sound = np.flatnonzero(np.concatenate([[True], ~spot.clip.index.damaged, [True]])) - 1
            after = sound.searchsorted(spot.number)
            first, last = int(sound[after - 1]) + 1, int(sound[after]) - 1
        return self.frame(spot._replace(number=first)).time, self.frame(spot._replace(number=last)).end

    def distance(self, one: Spot, other: Spot) -> int:
        """The recorded time between two frames. Gaps count for nothing."""
        start, end = sorted((self.frame(one).time, self.frame(other).time))
        return end - start if one.piece == other.piece else self.reel.recorded.crop(start, end).length

    def limit(self, frame: Frame, direction: int, bounds: tuple[int, int] | None) -> int:
        """Where playing from `frame` stops: the far end of `bounds`, or once there the end of the reel."""
        first, end = self.reel.pieces[0].start, self.reel.pieces[-1].end
        start, stop = bounds or (first, end)
        if direction > 0:
            bound = nearest_recorded(self.reel, stop - 1, -1)
            return bound if frame.end <= bound else end - 1
        bound = nearest_recorded(self.reel, start, 1)
        return bound if frame.time > bound else first

    def arrived(self, spot: Spot, direction: float, limit: int) -> bool:
        frame = self.frame(spot)
        return frame.end > limit if direction > 0 else frame.time <= limit

    def onward(self, spot: Spot, pace: Pace) -> Spot:
        """The picture to show after this one. Short of skimming, it misses no edge of a file or of damage."""
        direction = pace.direction
        nearer, further = (min, max) if direction > 0 else (max, min)
        start, end = self.extent(spot)
        adjacent = nearer(end if direction > 0 else start - 1, pace.limit)
        if pace.widest is None:
            return self._skim(further(start + direction * pace.stride, adjacent), pace)
        piece, index = self.reel.pieces[spot.piece], spot.clip.index
        if spot.damaged or not piece.start <= adjacent < piece.end:
            return self.at(adjacent, direction)

        now = int(index.times[spot.number])
        if direction > 0:
            enough, most = index.frame_at(now + pace.stride - 1) + 1, index.frame_at(now + pace.widest)
        else:
            enough, most = index.frame_at(now - pace.stride), int(index.times.searchsorted(now - pace.widest))
        edge = index.frame_at(min(max(pace.limit, piece.start), piece.end - 1) - piece.recording.start)
        count = abs(further(nearer(enough, most, edge), spot.number + direction) - spot.number)
        damage = index.damaged[spot.number + direction :: direction][:count]
        if damage.any():
            count = max(int(damage.argmax()), 1)
        return spot._replace(number=spot.number + direction * count)

    def _skim(self, goal: int, pace: Pace) -> Spot:
        """The first keyframe at or beyond `goal`, or the frame at the limit."""
        direction = pace.direction
        while (pace.limit - goal) * direction > 0:
            spot = self.at(goal, direction)
            if spot.damaged:
                return spot
            piece, index = self.reel.pieces[spot.piece], spot.clip.index
            key = spot.keyframe
            if direction > 0 and key != spot:
                goal = min(piece.recording.start + int(index.times[index.gop_end(spot.number)]), piece.end)
                continue
            frame = self.frame(key)
            if (pace.limit - frame.time) * direction <= 0:
                break
            return key if frame.end > piece.start else self.at(piece.start)
        return self.at(pace.limit, direction)

    def around(self, spot: Spot, capacity: int) -> list[Spot]:
        """The frames that a step or a short play may need next, most likely first."""
        reach = max(capacity * 2 // 5, 1)
        index = spot.clip.index
        count = len(index.damaged)
        # The far edge moves in leaps, because each move of it means decoding from a keyframe.
        first = max((spot.number // reach - 1) * reach, 0)
        ahead = range(spot.number + 1, min(spot.number + 1 + max(reach // 3, 1), count))
        numbers = [*ahead[:2], *range(spot.number - 1, first - 1, -1), *ahead[2:]]
        spots = [Spot(spot.piece, spot.clip, number) for number in numbers]
        piece = self.reel.pieces[spot.piece]
        with suppress(Unindexed):
            if ahead.stop == count:
                spots.append(self.at(piece.end))
            if first == 0 and spot.piece > 0:
                last = self.at(piece.start - 1, -1)
                spots += [
                    last._replace(number=n) for n in range(last.number, max(last.number - reach, -1), -1)
                ]
        return spots

    def neighbours(self, spot: Spot, direction: int) -> list[Clip]:
        """The files to have indexed before they are reached."""
        pieces = self.reel.pieces
        nearby = (spot.piece + direction, spot.piece - direction)
        return [self._clip_of(pieces[each].recording) for each in nearby if 0 <= each < len(pieces)]
