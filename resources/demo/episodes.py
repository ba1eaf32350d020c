"""The short scenes that happen at a site. One script moves the figures and gives the labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from random import Random
from typing import NamedTuple

from resources.demo import props
from resources.demo.figures import FPS, Outfit, Pose, fox, person, travel
from resources.demo.shapes import Pair, Shape
from resources.demo.sites import Site

GOP_SECONDS = 2
LOITERING_SECONDS = 20

DARK = Outfit("dark", "#2b2f38", "#23262e", "#1f2229", "#23262e", "#a87d5f")
HI_VIS = Outfit("hi-vis", "#e2ee3a", "#f08a2c", "#2d3a55", "#f4f4f0", "#8d5f43")
LIGHT = (
    Outfit("light", "#e9e4d8", "#d3cdbf", "#3c5578", "#4a3324", "#dcae8c"),
    Outfit("light", "#8fc1e8", "#79acd4", "#39404a", "#1f1b19", "#9a6a4b"),
    Outfit("light", "#9fd3b0", "#86bd98", "#4b4238", "#9a7038", "#e3b999"),
)


class Event(NamedTuple):
    """Something to label, in seconds from the start of its episode."""

    type: str
    start: float
    end: float


@dataclass(frozen=True, eq=False)
class Episode:
    """It begins and ends with nothing in sight, so it can be cut into quiet footage anywhere."""

    kind: str
    poses: list[Pose]
    shapes: Callable[[Pose], list[Shape]] | None  # None for a beam of light.
    events: Sequence[Event] = ()
    clothing: str = ""

    @property
    def seconds(self) -> int:
        return GOP_SECONDS * math.ceil(len(self.poses) / FPS / GOP_SECONDS)

    @property
    def certain(self) -> bool:
        return self.kind != "glimpse"


def episodes(site: Site, night: bool) -> list[Episode]:
    random = Random(f"{site.camera} {night}")
    view, area = site.view, site.restricted
    # The camera is turned away from one side, so that side is open at any distance.
    side = -1 if view.yaw > 0 else 1

    def inside(across: float, away: float) -> Pair:
        across += random.uniform(-0.08, 0.08)
        return area.at(0.5 + side * (0.5 - across), away + random.uniform(-0.08, 0.08))

    def wing() -> Pair:
        return view.wing(side, random.uniform(13, 17))

    def walk(kind: str, outfit: Outfit, speed: float, *route: Pair | float) -> Episode:
        poses = travel(route, speed)
        shapes = partial(person, view=view, outfit=outfit)
        return Episode(kind, poses, shapes, _events(site, poses), outfit.clothing)

    outfits = [DARK, random.choice(LIGHT), random.choice([HI_VIS, *LIGHT])]
    random.shuffle(outfits)
    front = view.wing(-side, 10.6)
    path = [view.wing(end, site.footpath) for end in random.sample((-1, 1), 2)]
    wait = random.uniform(24, 32)
    cast = [
        walk("prowl", outfits[0], 1.4, wing(), inside(0.5, 0.62), 3, inside(0.3, 0.45), wing()),
        walk("cross", outfits[1], 1.55, front, inside(0.75, 0.2), inside(0.3, 0.6), wing()),
        walk("dash", outfits[2], 3.4, wing(), inside(0.3, 0.55), inside(0.75, 0.15), front),
        walk("loiter", random.choice([DARK, *LIGHT]), 1.3, wing(), site.haunt, wait, wing()),
    ]
    if night:
        trot = travel([wing(), inside(0.35, 0.5), 1.5, inside(0.7, 0.2), front], 1.9)
        cast.append(Episode("fox", trot, fox))
    else:
        cast.append(walk("passer-by", random.choice([HI_VIS, *LIGHT]), 1.6, *path))
    if night and not site.infra_red:
        sweep = travel([view.wing(side, 14, 6), view.wing(-side, 15, 8)], 6)
        cast.append(Episode("headlights", sweep, None))
    if site.camera == "gate" and not night:
        drive = travel([view.wing(-1, 25.2, 8), view.wing(1, 25.2, 4)], 7)
        cast.append(Episode("van", drive, lambda pose: props.van("#eceeee", pose.x, pose.y)))
    if site.camera == "yard" and night:
        # Along the far line and behind the pallets, where it is hard to see a foot cross.
        far: list[Pair | float] = [(-7.5, 18.9), (-9.3, 18.15), 2.0, (-7.5, 19.1)]
        cast.append(walk("glimpse", DARK, 1.6, view.wing(side, 18.8), *far, view.wing(side, 19)))
    if site.camera == "dock" and not night:
        cast.append(walk("pause", HI_VIS, 1.4, wing(), site.haunt, 11, wing()))
    return cast


def _events(site: Site, poses: list[Pose]) -> list[Event]:
    trespassing = [any(site.restricted.holds(*pose.foot(side)[:2]) for side in (-1, 1)) for pose in poses]
    stops = _runs([not pose.swing for pose in poses])
    entries = _runs(trespassing)
    events = [Event("intrusion", entries[0][0], entries[-1][1])] if entries else []
    return events + [Event("loitering", *stop) for stop in stops if stop[1] - stop[0] >= LOITERING_SECONDS]


def _runs(flags: list[bool]) -> list[Pair]:
    """The start and end, in seconds, of each run of frames that are flagged."""
    runs = [list(frames) for flagged, frames in groupby(range(len(flags)), flags.__getitem__) if flagged]
    return [(frames[0] / FPS, (frames[-1] + 1) / FPS) for frames in runs]
