"""People and a fox: where they are in each frame, and how they look there."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from resources.demo.shapes import Pair, Point, Shape, View, line

FPS = 10


class Pose(NamedTuple):
    x: float
    y: float
    heading: float
    phase: float  # Of the stride, in radians.
    swing: float  # 0 standing, 1 walking, more running.

    def place(self, ahead: float, left: float, z: float) -> Point:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos, z

    def foot(self, side: int) -> Point:
        phase = self.phase + side * math.pi / 2
        lift = 0.13 * self.swing**2 * max(0.0, math.cos(phase + 0.5))
        return self.place(0.33 * self.swing * math.sin(phase), 0.1 * side, 0.06 + lift)


class Outfit(NamedTuple):
    clothing: str
    coat: str
    sleeves: str
    trousers: str
    hair: str
    skin: str


def travel(route: Sequence[Pair | float], speed: float) -> list[Pose]:
    """A pose for each frame. A route is places to go to, and numbers of seconds to stand still."""
    first, second = route[:2]
    assert isinstance(first, tuple) and isinstance(second, tuple)
    (x, y), phase = first, 0.0
    heading = math.atan2(second[1] - y, second[0] - x)
    step, swing = speed / FPS, 1.0 if speed < 2 else 1.45
    poses = []
    for stage in route[1:]:
        if not isinstance(stage, tuple):
            for frame in range(round(stage * FPS)):
                glance = 0.9 * math.sin(frame / 14) * math.sin(frame / 37)
                poses.append(Pose(x, y, heading + glance, frame / 9, 0))
            continue
        while math.dist((x, y), stage) > step:
            bearing = math.atan2(stage[1] - y, stage[0] - x)
            heading += 0.45 * math.remainder(bearing - heading, math.tau)
            x, y = x + step * math.cos(bearing), y + step * math.sin(bearing)
            phase += step * math.tau / (1.4 * swing)
            poses.append(Pose(x, y, heading, phase, swing))
    return poses


def person(pose: Pose, view: View, outfit: Outfit) -> list[Shape]:
    at, swing = pose.place, pose.swing
    bob = 0.02 * swing * math.cos(2 * pose.phase + math.pi)
    lean = 0.05 * swing**3
    sway = 0 if swing else 0.025 * math.sin(pose.phase)
    legs, arms = [], []
    for side in sorted((-1, 1), key=lambda side: -view.depth(*at(0, side, 0)[:2])):
        phase = pose.phase + side * math.pi / 2
        reach, foot = swing * math.sin(phase), pose.foot(side)
        knee = at(0.17 * reach + 0.12 * swing * max(0.0, math.cos(phase)) + 0.02, 0.1 * side, 0.5)
        toe = (
            foot[0] + 0.13 * math.cos(pose.heading),
            foot[1] + 0.13 * math.sin(pose.heading),
            foot[2] - 0.02,
        )
        legs += [
            line(outfit.trousers, 0.14, knee, (foot[0], foot[1], foot[2] + 0.05)),
            line(outfit.trousers, 0.18, at(0, 0.085 * side + sway, 0.92 + bob), knee),
            line("#1c1d21", 0.1, foot, toe),
        ]
        elbow = at(lean - 0.13 * reach - 0.03, 0.25 * side + sway, 1.15 + bob)
        hand = at(lean - 0.24 * reach + 0.08, 0.24 * side + sway, 0.9 + 0.5 * max(0.0, swing - 1) + bob)
        shoulder = at(lean, 0.2 * side + sway, 1.42 + bob)
        arms.append([line(outfit.skin, 0.09, hand, hand), line(outfit.sleeves, 0.11, shoulder, elbow, hand)])
    trunk = [
        line(
            outfit.coat, 0.26, at(0, side * 0.06 + sway, 0.98 + bob), at(lean, side * 0.1 + sway, 1.38 + bob)
        )
        for side in (-1, 1)
    ]
    crown, chin = at(1.3 * lean - 0.015, sway, 1.7 + bob), at(1.3 * lean + 0.035, sway, 1.64 + bob)
    head = [line(outfit.hair, 0.22, crown, crown), line(outfit.skin, 0.18, chin, chin)]
    if view.depth(*chin[:2]) > view.depth(*crown[:2]) + 0.02:
        head.reverse()
    return [*arms[0], *legs, *trunk, *head, *arms[1]]


def fox(pose: Pose) -> list[Shape]:
    at, fur, pale, dark = pose.place, "#d9813d", "#f4ece0", "#3a2a22"
    legs = []
    for ahead, left in product((0.22, -0.24), (0.05, -0.05)):
        # At a trot, diagonal legs move together.
        reach = math.copysign(0.14, ahead * left) * pose.swing * math.sin(2 * pose.phase)
        legs.append(line(dark, 0.05, at(ahead, left, 0.33), at(ahead + reach, left, 0)))
    wag = 0.05 * math.sin(pose.phase)
    return [
        *legs,
        line(pale, 0.1, at(-0.7, wag, 0.29), at(-0.8, wag, 0.28)),
        line(fur, 0.14, at(-0.45, 0, 0.35), at(-0.66, wag, 0.3)),
        line(fur, 0.21, at(-0.25, 0, 0.38), at(0.22, 0, 0.38)),
        line(pale, 0.1, at(0.3, 0, 0.35), at(0.4, 0, 0.44)),
        line(fur, 0.15, at(0.27, 0, 0.44), at(0.42, 0, 0.52)),
        line(fur, 0.06, at(0.45, 0, 0.5), at(0.6, 0, 0.46)),
        *(line(dark, 0.045, at(0.39, left, 0.59), at(0.38, left, 0.66)) for left in (-0.05, 0.05)),
    ]
