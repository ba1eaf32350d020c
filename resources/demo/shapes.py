"""Shapes in metres (x across, y away, z up), and the camera that draws them."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import ImageColor
from PIL.ImageDraw import ImageDraw

Point = tuple[float, float, float]
Pair = tuple[float, float]
Colour = tuple[int, ...]

WIDTH, HEIGHT = 768, 432
FINE = 3  # Everything is drawn this much larger and then shrunk, to smooth its edges.
FOCAL, HORIZON, MAST = 0.9 * WIDTH, 0.22 * HEIGHT, 5.0
SUN = (-0.45, -0.35, 0.82)


class Shape(NamedTuple):
    """A polygon or, given a width, a line with round ends. One with a normal is hidden from behind."""

    points: Sequence[Point]
    colour: Colour
    width: float = 0
    normal: Point | None = None

    def shadow(self, colour: Colour) -> Shape:
        fallen = [(x - z * SUN[0] / SUN[2], y - z * SUN[1] / SUN[2], 0.0) for x, y, z in self.points]
        return Shape(fallen, colour, self.width * 0.55)


class Outline(NamedTuple):
    """A shape as the camera sees it, in pixels."""

    points: list[Pair]
    colour: Colour
    width: float

    def draw(self, pen: ImageDraw, ink: Colour | int, left: int = 0, top: int = 0) -> None:
        points = [((u - left) * FINE, (v - top) * FINE) for u, v in self.points]
        if not self.width:
            pen.polygon(points, ink)
            return
        radius = self.width * FINE / 2
        pen.line(points, ink, max(1, round(2 * radius)))
        if radius > 1.5:
            for u, v in points:
                pen.ellipse((u - radius + 0.5, v - radius + 0.5, u + radius - 0.5, v + radius - 0.5), ink)


class View:
    """A camera on a mast over the origin, turned right by `yaw` degrees. Uprights stay upright."""

    def __init__(self, yaw: float) -> None:
        self.yaw = math.radians(yaw)
        self.sin, self.cos = math.sin(self.yaw), math.cos(self.yaw)

    def depth(self, x: float, y: float) -> float:
        return x * self.sin + y * self.cos

    def pixel(self, x: float, y: float, z: float = 0) -> Pair:
        scale = FOCAL / self.depth(x, y)
        return WIDTH / 2 + (x * self.cos - y * self.sin) * scale, HORIZON + (MAST - z) * scale

    def wing(self, side: int, y: float, margin: float = 2.2) -> Pair:
        """Where the line at `y` is just out of sight, to the left (-1) or the right (1)."""
        return y * math.tan(self.yaw + side * math.atan(WIDTH / 2 / FOCAL)) + side * margin, y

    def outlines(self, shapes: Iterable[Shape]) -> list[Outline]:
        seen = []
        for points, colour, width, normal in shapes:
            x, y, z = points[0]
            if normal is None or normal[0] * x + normal[1] * y + normal[2] * (z - MAST) < 0:
                pixels = [self.pixel(*point) for point in points]
                seen.append(Outline(pixels, colour, width * FOCAL / self.depth(x, y)))
        return seen


@cache
def paint(name: str, brightness: float = 1) -> Colour:
    return (*(min(255, round(part * brightness)) for part in ImageColor.getrgb(name)), 255)


def line(colour: str, width: float, *points: Point) -> Shape:
    return Shape(points, paint(colour), width)


def patch(colour: str, x0: float, x1: float, y0: float, y1: float) -> Shape:
    """A rectangle on the ground."""
    return Shape([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)], paint(colour))


def panel(colour: str, x0: float, x1: float, y: float, z0: float, z1: float) -> Shape:
    """An upright rectangle that faces the camera's side of the depot."""
    return Shape([(x0, y, z0), (x1, y, z0), (x1, y, z1), (x0, y, z1)], paint(colour))


def face(colour: str, points: Sequence[Point], normal: Point) -> Shape:
    """One side of a solid, shaded by how it stands to the sun."""
    sunlit = max(0.0, float(np.dot(normal, SUN)))
    return Shape(points, paint(colour, round(0.74 + 0.42 * sunlit, 2)), 0, normal)


def prism(colour: str, profile: Sequence[Pair], y0: float, y1: float) -> list[Shape]:
    """A convex solid: an anticlockwise (x, z) profile, drawn out from y0 to y1."""
    sides = []
    for (xa, za), (xb, zb) in pairwise([*profile, profile[0]]):
        length = math.hypot(xb - xa, zb - za)
        corners = [(xa, y0, za), (xb, y0, zb), (xb, y1, zb), (xa, y1, za)]
        sides.append(face(colour, corners, ((zb - za) / length, 0, (xa - xb) / length)))
    return [*sides, face(colour, [(x, y0, z) for x, z in profile], (0, -1, 0))]


def box(colour: str, x0: float, x1: float, y0: float, y1: float, z0: float, z1: float) -> list[Shape]:
    return prism(colour, [(x0, z0), (x1, z0), (x1, z1), (x0, z1)], y0, y1)


def disc(colour: str, x: float, y: float, z: float, radius: float) -> Shape:
    turns = [step * math.tau / 18 for step in range(18)]
    return Shape([(x + radius * math.cos(t), y, z + radius * math.sin(t)) for t in turns], paint(colour))
