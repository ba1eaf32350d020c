"""The threads that index and decode, and the cache that they fill."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress

from labelling.errors import Cancelled, Refusal
from labelling.footage.clip import Clip
from labelling.footage.picture import Picture
from labelling.footage.reader import Reader, glimpse
from labelling.footage.reel import Recording

Wanted = tuple[Clip, int]
"""A clip and a frame number."""

CACHE_BYTES = 360 * 2**20
_MOST_FRAMES = 150
_MOST_CLIPS = 32
_MOST_READERS = 3
_LARGE_FRAME = 8 * 2**20
"""Above this, as in 4K, a reader needs so much memory that there is only one, and no hints are taken."""


class Decoder:
    """Is told which frames matter now, most urgent first, and works on the first that it lacks.

    It looks at the list again after every frame, so the latest request wins. `wake` is called from its
    threads whenever there is something new.
    """

    def __init__(self, wake: Callable[[], None], cache_bytes: int = CACHE_BYTES) -> None:
        self._wake, self._most_bytes = wake, cache_bytes
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._closing = False
        self._clips: OrderedDict[Recording, Clip] = OrderedDict()
        self._unindexed: Sequence[Clip] = ()
        self._indexing: Clip | None = None
        self._stop_indexing = threading.Event()
        self._frames: Sequence[Wanted] = ()
        self._hints: Sequence[Wanted] = ()
        self._glimpse_at: tuple[Clip, int] | None = None
        self._pictures: OrderedDict[Wanted, Picture] = OrderedDict()
        self._held_bytes = 0
        self._large = False
        self._readers: OrderedDict[tuple[Clip, bool], Reader] = OrderedDict()
        self.glimpsed: dict[Clip, Picture | None] = {}
        self.capacity = 24
        """How many frames of the size last seen it is sensible to want at once."""

    @property
    def _cache_bytes(self) -> int:
        return self._most_bytes * 2 // 3 if self._large else self._most_bytes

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
            if wanted in self._pictures:
                self._pictures.move_to_end(wanted)
            return self._pictures.get(wanted)

    def want(self, frames: Sequence[Wanted], hints: Sequence[Wanted], unindexed: Sequence[Clip]) -> None:
        """`hints` are far from `frames`, and get a reader of their own so as not to lose its place."""
        with self._changed:
            self._frames, self._hints, self._unindexed = frames, hints, unindexed
            if unindexed and unindexed[0] is not self._indexing:
                self._stop_indexing.set()
            if (frames or unindexed) and not self._threads and not self._closing:
                for work in (self._index_files, self._decode_frames):
                    self._threads.append(threading.Thread(target=work, name=work.__name__, daemon=True))
                    self._threads[-1].start()
            self._changed.notify_all()

    def want_glimpse(self, clip: Clip, media_time: int) -> None:
        """Put a picture from about there in `glimpsed`. It needs no index."""
        with self._changed:
            self._glimpse_at = clip, media_time
            self._changed.notify_all()

    def shutdown(self) -> None:
        with self._changed:
            self._closing = True
            self._stop_indexing.set()
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()
        self._pictures.clear()

    def _index_files(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closing or not all(c.ready for c in self._unindexed))
                if self._closing:
                    return
                self._indexing = clip = next(each for each in self._unindexed if not each.ready)
                self._stop_indexing.clear()
            with suppress(Cancelled):
                clip.prepare(self._stop_indexing)
                self._wake()

    def _decode_frames(self) -> None:
        while True:
            with self._changed:
                while not (job := self._next_job()) and not self._closing:
                    self._changed.wait()
                if self._closing or not job:
                    break
            job()
        for reader in self._readers.values():
            reader.close()

    def _next_job(self) -> Callable[[], None] | None:
        if place := self._glimpse_at:
            self._glimpse_at = None
            return lambda: self._glimpse(*place)
        room = self._cache_bytes
        for hinted, frames in enumerate((self._frames, () if self._large else self._hints)):
            for wanted in frames:
                clip, number = wanted
                if picture := self._pictures.get(wanted):
                    room -= picture.bytes
                    if room < picture.bytes and wanted not in self._frames[:2]:
                        return None
                elif not clip.index.damaged[number]:
                    numbers = {n for each, n in frames if each is clip and (clip, n) not in self._pictures}
                    return lambda: self._advance(clip, number, numbers, bool(hinted))
        return None

    def _glimpse(self, clip: Clip, media_time: int) -> None:
        with suppress(Refusal):  # Indexing reports it.
            clip.check()
            self.glimpsed = {clip: glimpse(clip.recording.path, media_time)}
            self._wake()

    def _advance(self, clip: Clip, target: int, numbers: set[int], hinted: bool) -> None:
        reader = self._readers.pop((clip, hinted), None)
        while len(self._readers) >= (1 if self._large else _MOST_READERS):
            self._readers.popitem(last=False)[1].close()
        try:
            reader = reader or Reader(clip.recording.path, clip.index)
            found = reader.advance(target, numbers)
        except Refusal as refusal:
            clip.refusal, found = refusal, {}
            clip.index.damaged[:] = True
        else:
            self._readers[clip, hinted] = reader
        with self._changed:
            for number, picture in found.items():
                self._keep((clip, number), picture)
            awaited = any((clip, number) in self._frames[:8] for number in found)
        if awaited or clip.index.damaged[target]:
            self._wake()

    def _keep(self, wanted: Wanted, picture: Picture) -> None:
        self._pictures[wanted] = picture
        self._held_bytes += picture.bytes
        self._large = picture.bytes > _LARGE_FRAME
        self.capacity = min(max(self._cache_bytes // picture.bytes - 8, 4), _MOST_FRAMES)
        if self._held_bytes > self._cache_bytes:
            needed = [*self._frames, *self._hints]
            spare = set(self._pictures).difference(needed)
            for each in [each for each in self._pictures if each in spare] + needed[:2:-1]:
                if self._held_bytes <= self._cache_bytes:
                    break
                if dropped := self._pictures.pop(each, None):
                    self._held_bytes -= dropped.bytes
