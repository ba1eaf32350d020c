"""From a time in someone's media file to a time on one of the study's cameras."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from labelling.cameras import list_cameras
from labelling.clocks import SECOND, show_duration
from labelling.errors import Refusal
from labelling.exchange.found import BadRecord, Mark, Media, Viewing
from labelling.footage.catalogue import camera_recordings
from labelling.names import listed, name_key
from labelling.spans import Spans
from labelling.study import Study

_SLACK = SECOND
"""Players disagree a little about a file's length."""

_Steps = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a media file lies."""

    camera: str
    start: int = 0
    length: int | None = None
    """By the file's own times. None where the study has no such footage."""
    stretch: float = 1.0

    def at(self, file_time: int) -> int:
        return self.start + round(file_time * self.stretch)


def _steps(path: str) -> _Steps:
    """The name without its ending, then each folder above it, whichever system wrote the path."""
    *folders, name = re.split(r"[\\/]+", path.strip())
    stem = re.sub(r"(?<=.)\.(?=\d*[^\W\d])\w{2,5}$", "", name)
    return tuple(each.strip() for each in (stem, *reversed(folders)))


def _key(path: str) -> _Steps:
    return tuple(map(name_key, _steps(path)))


def _endings(key: _Steps) -> Iterator[_Steps]:
    return (key[:depth] for depth in range(1, min(len(key), 40) + 1))


class Placer:
    """Finds each file among the study's recordings, by its name and by as many folders as it takes."""

    def __init__(self, study: Study, viewings: Iterable[Viewing]) -> None:
        self._recorded: dict[_Steps, list[Spot]] = defaultdict(list)
        for camera in list_cameras(study):
            for each in camera_recordings(study, camera):
                spot = Spot(camera.name, each.start, round(each.length / each.stretch), each.stretch)
                for ending in _endings(_key(each.path.as_posix())):
                    self._recorded[ending].append(spot)
        paths = dict.fromkeys(media.path for viewing in viewings for media in viewing.media)
        self._uses = Counter(ending for key in set(map(_key, paths)) for ending in _endings(key))
        self.spots = {path: self._find(path) for path in paths}
        self._named = {ending: spot for path, spot in self.spots.items() for ending in _endings(_key(path))}
        self._starts: dict[Viewing, list[int]] = {}
        self.cut_short = 0

    def _find(self, path: str) -> Spot:
        key = _key(path)
        # Namesakes among the labelled files are different files, until their folders agree too.
        own = [ending for ending in _endings(key) if self._uses[ending] == 1] or [key]
        matches = next((self._recorded[each] for each in reversed(own) if each in self._recorded), [])
        if len(matches) > 1:
            raise Refusal(
                f"'{path}' could be any of {len(matches)} recordings, on "
                f"{listed(dict.fromkeys(each.camera for each in matches))}. "
                "Label it from a folder with the same name as the one that holds the study's copy."
            )
        return matches[0] if matches else Spot("/".join(reversed(_steps(path)[: len(own[0])])))

    def spot_called(self, name: str) -> Spot | None:
        """For a table of reviewed time that names the files."""
        key = _key(name)
        return self._named[key] if self._uses[key] == 1 else None

    def _length(self, media: Media) -> int | None:
        return media.length or self.spots[media.path].length

    def _starts_of(self, viewing: Viewing) -> list[int]:
        if viewing not in self._starts:
            lengths = [self._length(media) or 0 for media in viewing.media[:-1]]
            if not all(lengths):
                raise BadRecord(f"'{viewing.name}' has several files, whose lengths are unknown.")
            first = viewing.media[0]
            recorded = self.spots[first.path].length
            if first.may_be_several and first.length and recorded and first.length > recorded + _SLACK:
                raise BadRecord(f"'{viewing.name}' is longer than its one file. Import the project file.")
            self._starts[viewing] = [0, *accumulate(lengths)]
        return self._starts[viewing]

    def place(self, mark: Mark) -> tuple[str, int, int]:
        """Its camera, start and end."""
        if mark.start < 0:
            raise BadRecord("it starts before its media does. Check the offset.")
        if mark.end < mark.start:
            raise BadRecord("it ends before it starts.")
        if not (media := mark.viewing.media):
            return mark.viewing.name, mark.start, mark.end
        starts = self._starts_of(mark.viewing)
        first, last = (bisect_right(starts, time) - 1 for time in (mark.start, max(mark.end - 1, mark.start)))
        spot, length = self.spots[media[first].path], self._length(media[first])
        into = mark.start - starts[first]
        if into > (length + _SLACK if length else 10**7 * SECOND):
            lasts = f", which lasts {show_duration(length)}" if length else ""
            raise BadRecord(f"it starts {show_duration(into)} into '{media[first].path}'{lasts}.")
        end_spot = self.spots[media[last].path]
        end = end_spot.at(mark.end - starts[last])
        if end_spot.camera != spot.camera or end_spot.start < spot.start:
            self.cut_short += 1
            end = spot.at(starts[first + 1] - starts[first])
        return spot.camera, spot.at(into), end

    def whole(self, viewing: Viewing) -> Iterator[tuple[str, int, int]]:
        """All the time that it played."""
        if viewing.part == Spans():
            return
        if not viewing.media:
            raise Refusal(
                f"'{viewing.name}' was made live, so nothing says how long it was. "
                "Give a table of the reviewed time (--reviewed)."
            )
        played = 0
        for media in viewing.media:
            spot, length = self.spots[media.path], self._length(media)
            stated = viewing.part is not None and viewing.part.ends[-1] < 10**6 * SECOND
            if not length and not (stated and len(viewing.media) == 1):
                raise Refusal(
                    f"Nothing says how long '{media.path}' is. "
                    "Add it to the study's footage first, or give a table of the reviewed time (--reviewed)."
                )
            part = ~Spans() if viewing.part is None else viewing.part
            end = played + (spot.length or length or 10**6 * SECOND)
            for since, until in part.crop(played, min(end, played + length) if length else end):
                yield spot.camera, spot.at(since - played), spot.at(until - played)
            played += length or 0
