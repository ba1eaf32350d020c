"""Two made-up systems. Each errs for a reason that shows in the footage."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from resources.demo.episodes import LOITERING_SECONDS, Episode
from resources.demo.figures import FPS


class Alert(NamedTuple):
    """Times are seconds from the start of the episode."""

    type: str
    start: float
    end: float
    score: float


class Vendor(NamedTuple):
    name: str
    threshold: float
    cameras: dict[str, str]  # From the study's names to the system's,
    types: dict[str, str]  # and likewise.
    react: Callable[[Episode, bool, Random], Iterator[Alert]]


def _eager(episode: Episode, night: bool, random: Random) -> Iterator[Alert]:
    """Quick and repetitive. It jumps at anything bright that moves, and loses dark clothes at night."""
    faint = night and episode.clothing == "dark"
    for kind, start, end in episode.events:
        raised = start + random.uniform(0.4, 1.4) + (LOITERING_SECONDS if kind == "loitering" else 0)
        if faint:
            if episode.kind not in ("dash", "cross"):  # Those are gone before it sees anything.
                yield Alert(kind, raised + 1, end, random.uniform(0.28, 0.48))
            continue
        while raised < end:
            yield Alert(kind, raised, min(end, raised + 4), random.uniform(0.64, 0.98))
            raised += random.uniform(5, 9)
    scores = {"fox": (0.46, 0.76), "headlights": (0.52, 0.7), "van": (0.25, 0.45), "passer-by": (0.2, 0.42)}
    if episode.kind in scores:
        yield _midway("intrusion", episode, random.uniform(*scores[episode.kind]))


def _wary(episode: Episode, night: bool, random: Random) -> Iterator[Alert]:
    """Slow and quiet. It needs a long look, so runners escape it, and it takes a pause for loitering."""
    faint = night and episode.clothing == "dark"
    for kind, start, end in episode.events:
        raised = start + random.uniform(2.6, 4) + (LOITERING_SECONDS if kind == "loitering" else 0)
        if raised < end:
            yield Alert(kind, raised, end, random.uniform(0.42, 0.7) if faint else random.uniform(0.62, 0.95))
    if episode.kind == "pause":
        yield _midway("loitering", episode, random.uniform(0.62, 0.72))
    if episode.kind == "fox":
        yield _midway("intrusion", episode, random.uniform(0.4, 0.72))


def _midway(kind: str, episode: Episode, score: float) -> Alert:
    raised = 0.42 * len(episode.poses) / FPS
    return Alert(kind, raised, raised + 2, score)


VENDORS = (
    Vendor(
        "Vendor A",
        0.5,
        {"gate": "gate", "yard": "yard", "dock": "dock"},
        {"intrusion": "intrusion", "loitering": "loitering"},
        _eager,
    ),
    Vendor(
        "Vendor B",
        0.6,
        {"gate": "Cam 1", "yard": "Cam 2", "dock": "Cam 3"},
        {"intrusion": "person_in_zone", "loitering": "dwell"},
        _wary,
    ),
)
