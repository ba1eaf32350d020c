"""The things that stand about the depot. Each lists its shapes from back to front."""

from random import Random

import numpy as np

from resources.demo.shapes import Shape, box, disc, line, paint, panel, prism

GLASS, STEEL, TYRE, YELLOW = "#33475a", "#4b565e", "#202327", "#e9bd3c"


def tree(x: float, y: float, height: float) -> list[Shape]:
    random = Random(f"{x} {y}")
    shapes = [line("#54463a", 0.3, (x, y, 0), (x, y, height / 2))]
    for green, lift, size in (("#41684a", 0, 0.2), ("#527c52", 0.05, 0.15), ("#68915c", 0.1, 0.1)):
        for _ in range(7):
            across, up = random.uniform(-0.17, 0.17) - lift / 2, random.uniform(0.48, 0.76) + lift
            shapes.append(disc(green, x + across * height, y, up * height, size * height))
    return shapes


def fence(x0: float, x1: float, y: float) -> list[Shape]:
    shapes = [line("#55675f", 0.022, (x, y, 0.1), (x, y, 2.1)) for x in np.arange(x0, x1, 0.42).tolist()]
    shapes += [line("#46584f", 0.05, (x0, y, z), (x1, y, z)) for z in (0.3, 1.9)]
    posts = np.linspace(x0, x1, round((x1 - x0) / 2.6) + 1).tolist()
    return shapes + [line("#3a4b43", 0.1, (x, y, 0), (x, y, 2.25)) for x in posts]


def lamp_post(x: float, y: float, z: float) -> list[Shape]:
    """A post whose lamp hangs at that point."""
    return [
        line(STEEL, 0.2, (x, y + 1, 0), (x, y + 1, 0.9)),
        line(STEEL, 0.11, (x, y + 1, 0), (x, y + 1, z - 0.1), (x, y + 0.7, z + 0.15), (x, y, z + 0.15)),
        *box("#39424a", x - 0.3, x + 0.3, y - 0.3, y + 0.3, z + 0.04, z + 0.2),
    ]


def bollard(x: float, y: float) -> list[Shape]:
    return [line(YELLOW, 0.17, (x, y, 0.05), (x, y, 0.95)), panel(TYRE, x - 0.08, x + 0.08, y, 0.6, 0.78)]


def shed(colour: str, x0: float, x1: float, y0: float, y1: float, eaves: float) -> list[Shape]:
    middle, ridge = (x0 + x1) / 2, eaves + (x1 - x0) / 10
    return [
        *prism(colour, [(x0, 0), (x1, 0), (x1, eaves), (middle, ridge), (x0, eaves)], y0, y1),
        panel("#7d8387", x0, x1, y0, 0, 0.7),
        line("#56626d", 0.25, (x0, y0, eaves), (middle, y0, ridge), (x1, y0, eaves)),
    ]


def roller_door(colour: str, x: float, y: float, sill: float) -> list[Shape]:
    slats = [sill + 0.6 * row for row in range(1, 5)]
    return [
        panel("#30363c", x - 0.25, x + 3.05, y, sill, sill + 3.25),
        panel(colour, x, x + 2.8, y, sill, sill + 3),
        *(Shape([(x, y, z), (x + 2.8, y, z)], paint(colour, 0.82), 0.04) for z in slats),
    ]


def container(colour: str, x: float, y: float, z: float = 0) -> list[Shape]:
    ribs = [x + 0.5 * rib for rib in range(1, 12)]
    return [
        *box(colour, x, x + 6, y, y + 2.4, z, z + 2.55),
        *(Shape([(rib, y, z + 0.25), (rib, y, z + 2.3)], paint(colour, 0.8), 0.09) for rib in ribs),
    ]


def pallet(x: float, y: float, height: float) -> list[Shape]:
    return [
        *box("#7c6244", x, x + 1.2, y, y + 1, 0, 0.15),
        *box("#c7a171", x + 0.04, x + 1.16, y + 0.04, y + 0.96, 0.15, height),
        panel("#e3d3b4", x + 0.53, x + 0.67, y + 0.04, 0.15, height),
    ]


def _wheels(y: float, radius: float, *axles: float) -> list[Shape]:
    parts = ((TYRE, radius), ("#a5abb0", radius / 2))
    return [disc(colour, x, y, radius, size) for x in axles for colour, size in parts]


def car(colour: str, x: float, y: float) -> list[Shape]:
    body = [(x, 0.25), (x + 4.2, 0.25), (x + 4.2, 0.72), (x + 3.3, 0.92), (x + 0.05, 0.92)]
    cabin = [(x + 0.15, 0.92), (x + 3.2, 0.92), (x + 2.45, 1.42), (x + 0.65, 1.42)]
    near = y + 0.08
    return [
        *_wheels(y + 1.6, 0.33, x + 0.8, x + 3.35),
        *prism(colour, body, y, y + 1.7),
        *prism(GLASS, cabin, near, y + 1.62),
        *box(colour, x + 0.62, x + 2.48, near, y + 1.62, 1.38, 1.45),
        *(line(colour, 0.09, (x + a, near, 0.92), (x + b, near, 1.4)) for a, b in _PILLARS),
        panel("#b8352f", x + 0.03, x + 0.3, y, 0.68, 0.82),
        panel("#f3efd9", x + 3.9, x + 4.18, y, 0.58, 0.7),
        *_wheels(y, 0.33, x + 0.8, x + 3.35),
    ]


_PILLARS = ((0.18, 0.66), (1.65, 1.6), (3.17, 2.45))


def van(colour: str, x: float, y: float) -> list[Shape]:
    body = [(x, 0.3), (x + 5.3, 0.3), (x + 5.3, 1.1), (x + 4.2, 2.3), (x, 2.3)]
    window = [(x + 3.5, y, 1.35), (x + 4.85, y, 1.35), (x + 4.15, y, 2.1), (x + 3.5, y, 2.1)]
    screen = [(x + 5.07, y + 0.12, 1.35), (x + 5.07, y + 1.88, 1.35)]
    screen += [(x + 4.34, y + 1.88, 2.15), (x + 4.34, y + 0.12, 2.15)]
    return [
        *_wheels(y + 1.9, 0.38, x + 1.1, x + 4.3),
        *prism(colour, body, y, y + 2),
        Shape(window, paint(GLASS)),
        Shape(screen, paint(GLASS), 0, (0.74, 0, 0.68)),
        panel("#2f6f9f", x, x + 3.3, y, 1.15, 1.4),
        panel("#41474d", x, x + 5.3, y, 0.3, 0.55),
        *_wheels(y, 0.38, x + 1.1, x + 4.3),
    ]


def trailer(x: float, y0: float, y1: float) -> list[Shape]:
    """A lorry's trailer, backed up to a door on the camera's right."""
    wheels = [disc(TYRE, 0, 0, 0.5, 0.5), disc("#a5abb0", 0, 0, 0.5, 0.24)]
    stripe = [(x, y0, 1.6), (x, y1, 1.6), (x, y1, 2.0), (x, y0, 2.0)]
    return [
        *box("#2b3035", x + 0.2, x + 2.3, y0 + 0.5, y1, 0.7, 1.15),
        *(line(STEEL, 0.14, (leg, y0 + 1.2, 0), (leg, y0 + 1.2, 1)) for leg in (x + 0.3, x + 2.2)),
        *(
            Shape([(x + 0.1, axle + along, z) for along, _, z in wheel.points], wheel.colour)
            for axle in (y1 - 1.3, y1 - 2.5)
            for wheel in wheels
        ),
        *box("#eceeee", x, x + 2.5, y0, y1, 1.1, 3.9),
        Shape(stripe, paint("#2f6f9f")),
        panel("#2f6f9f", x, x + 2.5, y0, 1.6, 2.0),
    ]
