"""When each camera recorded, what happened when, and what is left to review."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

from resources.demo.episodes import GOP_SECONDS, Episode

ZONE = "Europe/Berlin"
POSITION = (52.47, 13.46)
FILE_SECONDS = 240

Span = tuple[int, int]

# Each camera records at these times: the day of June 2026, the hour, the minute, and whether it is dark.
_STARTS = ((12, 14, 0, False), (13, 2, 0, True), (13, 9, 30, False), (13, 23, 30, True))
# By camera and place in the list above: the span left to review, and the kinds of episode in it.
_TASKS = {
    ("gate", 0): ((60, 150), ("cross", "van", "prowl")),
    ("yard", 1): ((40, 140), ("dash", "fox", "loiter")),
    ("dock", 2): ((FILE_SECONDS - 30, FILE_SECONDS + 60), ("loiter", "cross")),
}
_GAP = ("yard", 2)  # Here the third file is missing, and one more follows.
_CLEAR = 20  # Seconds kept quiet at the edges of reviewed time, so that no alert falls across one.


@dataclass(frozen=True)
class Stretch:
    """Back-to-back files from one camera. All offsets are seconds from its start."""

    camera: str
    night: bool
    start: datetime
    files: list[int]
    reviewed: list[Span]
    task: Span | None
    showings: list[tuple[int, Episode]]

    def time(self, offset: float) -> datetime:
        return self.start + timedelta(seconds=offset)


def stretches(camera: str, night: bool, cast: list[Episode]) -> list[Stretch]:
    return [
        _stretch(camera, night, datetime(2026, 6, day, hour, minute, tzinfo=ZoneInfo(ZONE)), number, cast)
        for number, (day, hour, minute, dark) in enumerate(_STARTS)
        if dark == night
    ]


def _stretch(camera: str, night: bool, start: datetime, number: int, cast: list[Episode]) -> Stretch:
    random = Random(f"{camera} {number}")
    files = [FILE_SECONDS * index for index in range(5 if night else 3)]  # Dark pictures take less room.
    task, kinds = _TASKS.get((camera, number), (None, ()))
    hole = task
    if (camera, number) == _GAP:
        files.append(files[-1] + FILE_SECONDS)
        hole = files[2], files[3]
        del files[2]
    end = files[-1] + FILE_SECONDS
    reviewed = [(0, hole[0]), (hole[1], end)] if hole else [(0, end)]

    by_kind = {episode.kind: episode for episode in cast}
    showings = _spread([by_kind[kind] for kind in kinds], task, 2, random) if task else []
    waiting = random.sample(cast, len(cast))
    unfilled = sum(last - first for first, last in reviewed)
    for first, last in reviewed:
        share = len(waiting) * (last - first) // unfilled
        showings += _spread(waiting[:share], (first, last), _CLEAR, random)
        waiting, unfilled = waiting[share:], unfilled - (last - first)
    return Stretch(camera, night, start, files, reviewed, task, sorted(showings, key=lambda pair: pair[0]))


def _spread(cast: list[Episode], span: Span, clear: int, random: Random) -> list[tuple[int, Episode]]:
    """The episodes in order, each starting on a keyframe, with `clear` seconds or more around each."""
    slack = span[1] - span[0] - clear - sum(episode.seconds + clear for episode in cast)
    delays = sorted(random.randrange(0, slack + 1, GOP_SECONDS) for _ in cast)
    showings, earliest = [], span[0] + clear
    for delay, episode in zip(delays, cast, strict=True):
        showings.append((earliest + delay, episode))
        earliest += episode.seconds + clear
    return showings
