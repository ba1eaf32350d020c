"""What each of the three cameras looks at."""

from dataclasses import dataclass
from typing import NamedTuple

from resources.demo import props
from resources.demo.props import GLASS, YELLOW
from resources.demo.shapes import Pair, Point, Shape, View, box, line, panel, patch

GRASS, PAVING, WHITE = "#7f9c66", "#b4b2aa", "#e4e4de"


class Area(NamedTuple):
    x0: float
    x1: float
    y0: float
    y1: float

    def holds(self, x: float, y: float) -> bool:
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def at(self, across: float, away: float) -> Pair:
        return self.x0 + across * (self.x1 - self.x0), self.y0 + away * (self.y1 - self.y0)

    def markings(self) -> list[Shape]:
        return [patch(YELLOW, *self), patch("#96605a", *self.inset(0.18))]

    def inset(self, by: float) -> Area:
        return Area(self.x0 + by, self.x1 - by, self.y0 + by, self.y1 - by)


class Sign(NamedTuple):
    """Lettering on a wall, centred on a point."""

    text: str
    colour: str
    at: Point
    height: float


@dataclass(frozen=True, eq=False)
class Site:
    camera: str
    view: View
    restricted: Area
    tarmac: str
    ground: list[Shape]
    things: list[Shape]
    signs: list[Sign]
    lamps: list[Point]
    footpath: float  # The y along which people pass by.
    haunt: Pair  # Where people hang about.
    infra_red: bool = False


def gate() -> Site:
    lamps: list[Point] = [(1.2, 19.4, 5.6), (13.2, 18.6, 5.6)]
    ground = [
        patch(GRASS, -22, 300, 33, 400),
        patch(PAVING, -22, 120, 21.4, 33),
        patch("#666b72", -22, 120, 24.4, 31.6),
        *(patch(WHITE, x, x + 2, 27.9, 28.1) for x in range(-14, 60, 5)),
        patch(GRASS, -22, 3.6, 19.8, 21.6),
        patch(GRASS, 11.4, 60, 19.8, 21.6),
        patch("#85888c", 3.9, 11.1, 21, 24.5),
    ]
    things = [
        *props.shed("#9db0a8", 30, 52, 56, 68, 6.4),
        *props.shed("#c9bfae", 3, 21, 52, 70, 5.5),
        *props.roller_door("#6f8ba1", 7, 52, 0),
        *props.roller_door("#6f8ba1", 14, 52, 0),
        *(s for x, h in ((46, 7), (37, 6), (20, 6.5), (-1, 6), (-6, 7.5)) for s in props.tree(x, 39, h)),
        *props.fence(-9, 3.8, 21),
        *props.fence(11.2, 32, 21),
        *(s for x in (11, 3.4) for s in box("#a9705a", x, x + 0.6, 20.7, 21.3, 0, 2.5)),
        *(
            line((WHITE, "#c8433a")[i % 2], 0.13, (4.4 + i * 0.8, 20.4, 1), (5.2 + i * 0.8, 20.4, 1))
            for i in range(8)
        ),
        *box(YELLOW, 4.1, 4.55, 20.1, 20.6, 0, 1.2),
        panel("#c8433a", -2.6, 0.2, 20.9, 1, 1.8),
        *props.lamp_post(*lamps[1]),
        *box("#e2ddd0", 14, 18, 16.6, 19.6, 0, 2.7),
        panel(GLASS, 14.4, 16.3, 16.6, 1.1, 2.2),
        panel("#2f6f9f", 16.7, 17.6, 16.6, 0, 2.2),
        *box("#5b6670", 13.7, 18.3, 16.3, 19.9, 2.7, 2.92),
        *props.lamp_post(*lamps[0]),
    ]
    signs = [Sign("NO ENTRY", WHITE, (-1.2, 20.9, 1.4), 0.45)]
    area = Area(2.6, 10.2, 12.6, 18)
    return Site("gate", View(18), area, "#85888c", ground, things, signs, lamps, 22.8, (0.9, 16.4))


def yard() -> Site:
    lamps: list[Point] = [(0.8, 19.5, 5.8), (-15, 17.5, 5.8)]
    ground = [
        patch(GRASS, -300, 22, 34, 400),
        *(patch(WHITE, -20, -14.4, y, y + 0.12) for y in (12.6, 15.3, 18, 20.7)),
    ]
    things = [
        *(s for x, h in ((-58, 9), (-49, 8), (-41, 9), (-16, 8), (-11, 9)) for s in props.tree(x, 44, h)),
        *props.fence(-62, -5, 34),
        *props.shed("#c5ccd0", -7, 9, 27, 42, 5.4),
        *props.roller_door("#3f7a8c", -4.6, 27, 0),
        panel("#56626d", 0, 1, 27, 0, 2.1),
        panel(GLASS, 1.8, 4.4, 27, 1.2, 2.2),
        *props.container("#5d8a6a", -29, 26),
        *props.container("#3f6f9c", -22.4, 25),
        *props.container("#c9a24a", -22, 25, 2.55),
        *props.container("#b5573f", -15.6, 23.4),
        *props.van("#eceeee", -20, 18.3),
        *props.lamp_post(*lamps[1]),
        *props.car("#a83c38", -19, 15.8),
        *props.car("#5f7f9f", -19.2, 13.1),
        *props.lamp_post(*lamps[0]),
        *props.pallet(-10.4, 16.1, 1.3),
        *props.pallet(-9.1, 16.1, 1.0),
    ]
    signs = [Sign("NORTH DEPOT", "#3d4b57", (-3.1, 27, 4.2), 0.8)]
    area = Area(-10.8, -3, 12.6, 18.2)
    return Site("yard", View(-20), area, "#8f908e", ground, things, signs, lamps, 11.2, (-0.6, 17))


def dock() -> Site:
    doors = (2.2, 7.2, 14.4, 20)
    lamps: list[Point] = [(x, 20.6, 4.7) for x in (0.9, 6.1, 11.8)]
    ground = [patch(GRASS, -22, 22, 36, 400), patch(PAVING, -1.5, 40, 19.6, 21)]
    things = [
        *(s for x, h in ((-2, 8), (-6, 7), (-10, 8)) for s in props.tree(x, 42, h)),
        *props.fence(-12, 2, 33),
        *box("#ccd2d4", -0.8, 42, 21, 34, 0, 6.6),
        *(line("#aeb6ba", 0.04, (x + 0.2, 21, 1), (x + 0.2, 21, 5.8)) for x in range(0, 34, 2)),
        panel("#2f6f9f", -0.8, 42, 21, 5.8, 6.6),
        panel("#83888b", -0.8, 42, 21, 0, 1),
        *(s for x in doors for s in props.roller_door("#4f7fa6", x, 21, 1)),
        *(panel(props.TYRE, x + at, x + at + 0.3, 20.9, 0.45, 1) for x in doors for at in (0, 2.5)),
        *(s for x, y, z in lamps for s in box("#39424a", x - 0.3, x + 0.3, y, 21, z, z + 0.2)),
        *props.trailer(14.55, 13.4, 20.8),
        *props.pallet(12.2, 19.2, 1.5),
        *props.pallet(10.9, 19.2, 1.1),
        *(s for x in (6.1, 1.3) for s in props.bollard(x, 19.9)),
    ]
    signs = [Sign(str(n), "#3d4b57", (x + 1.4, 21, 4.9), 0.9) for n, x in enumerate(doors, 1)]
    area = Area(3.2, 10.8, 12.6, 18.2)
    return Site("dock", View(22), area, "#96968f", ground, things, signs, lamps, 11.2, (1.9, 16.6), True)
