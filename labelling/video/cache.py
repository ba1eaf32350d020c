"""Decoded pictures, within a limit of bytes."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence

from labelling.video.clip import Clip
from labelling.video.picture import Box, Picture
from labelling.video.preview_clip import PreviewClip

Wanted = tuple[Clip | PreviewClip, int]
"""A source, and the number of one of its pictures."""

CACHE_BYTES = 200 * 2**20
_MOST_FRAMES = 200
_SPARE = 8
"""Pictures' worth of room that is kept for hints and stand-ins."""
_ALWAYS_HELD = 3
_LARGE_PIXELS = 5_000_000


class Cache:
    """For one thread at a time."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._held_bytes = most_bytes, 0
        self._pictures: OrderedDict[Wanted, Picture] = OrderedDict()
        self.capacity = 24
        self.large = False
        """Whether the footage is so large, as 4K is, that there is no memory for spare readers."""

    def __contains__(self, wanted: Wanted) -> bool:
        return wanted in self._pictures

    def use(self, wanted: Wanted) -> Picture | None:
        if wanted in self._pictures:
            self._pictures.move_to_end(wanted)
        return self._pictures.get(wanted)

    def lacking(self, listed: Sequence[Wanted]) -> Iterator[Wanted]:
        """Those that are not held, as far down the list as there is room."""
        room = self._most_bytes
        for place, wanted in enumerate(listed, 1):
            if picture := self._pictures.get(wanted):
                room -= picture.bytes
                if room < _SPARE // 2 * picture.bytes and place >= _ALWAYS_HELD:
                    return
            else:
                yield wanted

    def keep(self, wanted: Wanted, picture: Picture, needed: Callable[[], list[Wanted]]) -> None:
        """Room is made from what is not `needed`, oldest first, and then from the least urgent."""
        self._drop(wanted)
        self._pictures[wanted] = picture
        self._held_bytes += picture.bytes
        if not picture.preview:
            self.large = picture.width * picture.height > _LARGE_PIXELS
            self.capacity = min(max(self._most_bytes // picture.bytes - _SPARE, 4), _MOST_FRAMES)
        if self._over():
            urgent = needed()
            spare = set(self._pictures).difference(urgent)
            for each in [each for each in self._pictures if each in spare] + urgent[_ALWAYS_HELD:][::-1]:
                if not self._over():
                    break
                self._drop(each)

    def drop_blurred(self, box: Box) -> None:
        for wanted, picture in list(self._pictures.items()):
            if not picture.sharp_in(box):
                self._drop(wanted)

    def clear(self) -> None:
        self._pictures.clear()
        self._held_bytes = 0

    def _over(self) -> bool:
        return self._held_bytes > self._most_bytes or len(self._pictures) > 2 * _MOST_FRAMES

    def _drop(self, wanted: Wanted) -> None:
        if dropped := self._pictures.pop(wanted, None):
            self._held_bytes -= dropped.bytes
