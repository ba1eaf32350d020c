"""The threads that index and decode."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Literal, NamedTuple

from labelling.errors import Cancelled, Refusal
from labelling.footage.reel import Recording
from labelling.video.cache import CACHE_BYTES, Cache, Wanted
from labelling.video.clip import Clip
from labelling.video.picture import Box, Picture
from labelling.video.preview_clip import PreviewClip, PreviewReader
from labelling.video.reader import Reader, glimpse

__all__ = ["Decoder", "Needs", "Wanted"]

_MOST_CLIPS = 32
_SIDE_THREADS = min(max(os.cpu_count() or 1, 2), 4)
_SOON = 10
"""A picture this near the head of its list is worth waking the window for."""

_Role = Literal["run", "lone", "hint"]
_Job = tuple[Hashable, Callable[[], None]]
"""What a thread claims for itself, and the work."""


class Needs(NamedTuple):
    """What matters now. Each list has the most urgent first."""

    frames: Sequence[Wanted] = ()
    """Decoded in runs, by one reader that uses every core."""
    lone: Sequence[Wanted] = ()
    """Keyframes and previews. Side threads decode them, several at once and never behind a run."""
    hints: Sequence[Wanted] = ()
    """Far from the rest, and decoded by a side thread when it has nothing else to do."""
    unindexed: Sequence[Clip] = ()
    resting: bool = False
    """Whether `frames` are only guesses, of which all but the first few can wait for the hints."""


class Decoder:
    """Is told its `Needs`, and works on the first that it lacks.

    It looks at them again after every frame, so the latest request wins. `wake` is called, from any thread,
    whenever there is something new. It has threads and memory only between `want` and `release`.
    """

    def __init__(
        self, wake: Callable[[], None], cache_bytes: int = CACHE_BYTES, side_readers: int = 4
    ) -> None:
        self.box: Box = None
        """Pictures are kept no larger than fits this."""
        self.glimpsed: dict[Clip, Picture | None] = {}
        self._wake, self._most_side_readers = wake, side_readers
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._stopping = self._closed = False
        self._needs = Needs()
        self._cache = Cache(cache_bytes)
        self._missed: set[Wanted] = set()
        """Looked for in vain. Whichever thread decodes one of these wakes the window."""
        self._clips: OrderedDict[Recording, Clip] = OrderedDict()
        self._indexing: Clip | None = None
        self._stop_indexing = threading.Event()
        self._glimpse_at: tuple[Clip, int] | None = None
        self._claims: set[Hashable] = set()
        self._idle_readers: list[tuple[Clip | PreviewClip, _Role, Reader | PreviewReader]] = []

    @property
    def capacity(self) -> int:
        """How many frames of the size last seen it is sensible to want at once."""
        return self._cache.capacity

    def clip(self, recording: Recording) -> Clip:
        clip = self._clips.pop(recording, None) or Clip(recording)
        self._clips[recording] = clip
        if len(self._clips) > _MOST_CLIPS:
            self._clips.popitem(last=False)
        return clip

    def forget_failures(self) -> None:
        """A drive may have been plugged in since."""
        for recording, clip in list(self._clips.items()):
            if clip.ready and clip.index.damaged.any():
                del self._clips[recording]

    def picture(self, wanted: Wanted) -> Picture | None:
        with self._changed:
            if not (picture := self._cache.use(wanted)):
                self._missed.add(wanted)
            return picture

    def drop_blurred(self) -> None:
        """Forget the pictures that were made for a smaller box."""
        with self._changed:
            self._cache.drop_blurred(self.box)

    def want(self, needs: Needs) -> None:
        # Learning the order of frames rewrites the index, which only one thread may do.
        sources = {source for source, _ in (*needs.lone, *needs.hints)}
        if unsure := {each for each in sources if isinstance(each, Clip) and not each.index.ordered.all()}:
            first, lone = _split(needs.lone, unsure)
            last, hints = _split(needs.hints, unsure)
            needs = needs._replace(frames=[*first, *needs.frames, *last], lone=lone, hints=hints)
        with self._changed:
            self._needs = needs
            if needs.unindexed and needs.unindexed[0] is not self._indexing:
                self._stop_indexing.set()
            if any(needs) and not self._threads and not self._closed:
                for choose in (self._index_job, self._run_job, *[self._side_job] * _SIDE_THREADS):
                    self._threads.append(threading.Thread(target=self._work, args=[choose], daemon=True))
                    self._threads[-1].start()
            if self._missed:
                self._missed.intersection_update(chain(needs.frames, needs.lone))
            self._changed.notify_all()

    def want_glimpse(self, clip: Clip, media_time: int) -> None:
        """Put a picture from about there in `glimpsed`. It needs no index."""
        with self._changed:
            self._glimpse_at = clip, media_time
            self._changed.notify_all()

    def release(self) -> None:
        """Join the threads, close the files and empty the cache, until something is wanted again."""
        with self._changed:
            self._stopping, self._needs = True, Needs()
            self._stop_indexing.set()
            self._changed.notify_all()
        while self._threads:
            self._threads.pop().join()
        while self._idle_readers:
            self._idle_readers.pop()[2].close()
        self._cache.clear()
        self._missed.clear()
        self._stopping, self.glimpsed = False, {}

    def shutdown(self) -> None:
        self._closed = True
        self.release()

    def _work(self, choose: Callable[[], _Job | None]) -> None:
        claim: Hashable = None
        while True:
            with self._changed:
                self._claims.discard(claim)
                while not self._stopping and not (job := choose()):
                    self._changed.wait()
                if self._stopping or not job:
                    return
                claim, work = job
                self._claims.add(claim)
            work()

    def _index_job(self) -> _Job | None:
        self._indexing = next((each for each in self._needs.unindexed if not each.ready), None)
        self._stop_indexing.clear()
        return (None, partial(self._index, self._indexing)) if self._indexing else None

    def _run_job(self) -> _Job | None:
        lacking = (not source.lacks(number) for source, number in self._cache.lacking(self._hints()))
        most = _SOON if self._needs.resting and any(lacking) else None
        return self._first_lacking(self._needs.frames[:most], "run")

    def _hints(self) -> Sequence[Wanted]:
        return () if self._cache.large else self._needs.hints

    def _side_job(self) -> _Job | None:
        if place := self._glimpse_at:
            self._glimpse_at = None
            return None, partial(self._glimpse, *place)
        return self._first_lacking(self._needs.lone, "lone") or self._first_lacking(self._hints(), "hint")

    def _first_lacking(self, listed: Sequence[Wanted], role: _Role) -> _Job | None:
        for source, number in self._cache.lacking(listed):
            keyframe = role == "lone" and isinstance(source, Clip)
            claim = (source, number) if keyframe else source if role == "lone" else role
            if claim not in self._claims and not source.lacks(number):
                numbers = {n for each, n in listed if each is source and (each, n) not in self._cache}
                return claim, partial(self._advance, source, role, number, {number} if keyframe else numbers)
        return None

    def _index(self, clip: Clip) -> None:
        with suppress(Cancelled):
            clip.prepare(self._stop_indexing)
            self._wake()

    def _glimpse(self, clip: Clip, media_time: int) -> None:
        with suppress(Refusal):  # Indexing reports it.
            clip.check()
            self.glimpsed = {clip: glimpse(clip.recording.path, round(media_time / clip.recording.stretch))}
            self._wake()

    def _advance(self, source: Clip | PreviewClip, role: _Role, target: int, numbers: set[int]) -> None:
        try:
            reader = self._reader(source, role)
            try:
                found = reader.advance(target, numbers, self.box)
            finally:
                with self._changed:
                    self._idle_readers.append((source, role, reader))
        except Refusal as refusal:
            source.fail(refusal)
            found = {}
        with self._changed:
            frames, lone, hints = self._needs[:3]
            for number, picture in found.items():
                self._cache.keep((source, number), picture, lambda: [*lone, *frames, *hints])
            awaited = self._missed.union(frames[:_SOON])
            if role == "hint" and (found or source.lacks(target)):
                self._changed.notify_all()
        # A lone picture that is no longer asked for may still be the best there is in a scrub.
        if source.lacks(target) or any(role == "lone" or (source, number) in awaited for number in found):
            self._wake()

    def _reader(self, source: Clip | PreviewClip, role: _Role) -> Reader | PreviewReader:
        """An idle reader of that source, or a new one in place of those idle for longest."""
        with self._changed:
            idle = self._idle_readers
            if same := [each for each in idle if each[:2] == (source, role)]:
                idle.remove(same[-1])
                return same[-1][2]
            rivals = [each for each in idle if (each[1] == "run") == (role == "run")]
            spare = rivals if role == "run" or self._cache.large else rivals[: 1 - self._most_side_readers]
            for each in spare:
                idle.remove(each)
        for each in spare:
            each[2].close()
        if isinstance(source, PreviewClip):
            return PreviewReader(source)
        return Reader(source.recording.path, source.index, threaded=role == "run")


def _split(listed: Sequence[Wanted], sources: set[Clip]) -> tuple[list[Wanted], list[Wanted]]:
    """Those from the sources, and the rest."""
    inside = [each for each in listed if each[0] in sources]
    return inside, [each for each in listed if each[0] not in sources]
