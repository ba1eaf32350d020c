"""Pictures that go along with a time and earn nothing: the other cameras of a grid, and thumbnails."""

from collections.abc import Callable, Sequence

from labelling.footage.reel import Reel
from labelling.scan.previews import PREVIEW_GAP
from labelling.video.clip import Clip
from labelling.video.decoder import Decoder, Needs, Wanted
from labelling.video.picture import Box, Picture
from labelling.video.shown import NOT_RECORDED, why_blank
from labelling.video.stand_ins import StandIns, rough

_CACHE_BYTES = 32 * 2**20
_AHEAD = 3


class Followers:
    """Each reel's picture at one time. It has a decoder of its own, so a player never waits for it."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self._decoder = Decoder(wake, _CACHE_BYTES, side_readers=10)
        self._reels: Sequence[Reel] = ()
        self._stand_ins: list[StandIns] = []
        self._exact: dict[int, tuple[int, Picture]] = {}

    def follow(self, reels: Sequence[Reel]) -> None:
        self.release()
        self._reels = reels
        self._decoder.forget_failures()
        self._stand_ins = [StandIns(self._decoder, lambda seconds: None) for _ in reels]

    def forget(self) -> None:
        """The next time asked for has nothing to do with the last, whose pictures must not stand in."""
        for each in self._stand_ins:
            each.clear()

    def release(self) -> None:
        """Give back the threads and memory, until pictures are asked for again."""
        self._exact.clear()
        self._decoder.release()

    def pictures(
        self, time: int, box: Box, exact: bool = False, stride: int = 0
    ) -> list[Picture | str | None]:
        """For each reel the best picture so far, or why there is none, or None while it is being decoded.

        Ask again after `wake`. `stride` is how far `time` is expected to move next.
        """
        decoder = self._decoder
        if box != decoder.box:
            decoder.box = box
            self._exact.clear()
        frames: list[Wanted] = []
        lone: list[Wanted] = []
        unindexed: list[Clip] = []
        found = [
            self._picture(place, time, exact, frames, lone, unindexed) for place in range(len(self._reels))
        ]
        for later in range(time + stride, time + stride * (_AHEAD + 1), stride) if stride else ():
            for reel in self._reels:
                if (each := reel.at(later)) and (wanted := rough(decoder.clip(each), later - each.start)):
                    lone.append(wanted)
        decoder.want(Needs(frames, list(dict.fromkeys(lone)), (), unindexed))
        return found

    def _picture(
        self,
        place: int,
        time: int,
        exact: bool,
        frames: list[Wanted],
        lone: list[Wanted],
        unindexed: list[Clip],
    ) -> Picture | str | None:
        recording, decoder = self._reels[place].at(time), self._decoder
        if recording is None:
            self._stand_ins[place].clear()
            return NOT_RECORDED
        clip, media_time = decoder.clip(recording), time - recording.start
        quick = rough(clip, media_time)
        if not clip.ready:
            if exact or not quick:
                unindexed.append(clip)
        elif clip.lacks(number := clip.index.frame_at(media_time)):
            return why_blank(offline=clip.refusal is not None)
        elif exact:
            picture = decoder.picture((clip, number))
            if picture and picture.sharp_in(decoder.box):
                self._exact[place] = time, picture
                return picture
            if picture:
                decoder.drop_blurred()
            frames.append((clip, number))
        if place in self._exact and abs(self._exact[place][0] - time) < PREVIEW_GAP:
            return self._exact[place][1]  # After a step, it is nearer than any stand-in.
        if not quick:
            return None
        lone.append(quick)
        return self._stand_ins[place].picture(quick)
