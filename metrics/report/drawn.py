"""Whether two drawings of a chart show the same. Fonts and versions of matplotlib move a panel about, and
change how an SVG is written, but not where a mark lies within its panel."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml.ElementTree import fromstring
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.float64]

_NEAR = 0.5
"""In points of type."""
_COMMAND = re.compile(r"[MLQC]([^MLQCz]+)")
_TAGS = {"svg", "defs", "style", "g", "path", "use", "text", "tspan", "clipPath", "rect"}


@dataclass(frozen=True, eq=False)
class Drawing:
    size: Points
    words: list[str]
    corners: Points
    """Every corner of every path."""
    panels: list[Points]
    """For each panel, its corners and markers, without key or labels. The first four are its frame's."""


def read_drawing(svg: str) -> Drawing:
    root = fromstring(svg)
    if strange := {_tag(each) for each in root.iter()} - _TAGS:
        raise ValueError(f"a chart holds {min(strange)}")
    shapes = {
        f"#{each.get('id')}": _ends(each) for each in root.iter() if _tag(each) == "path" and each.get("id")
    }

    def corners(element: Element) -> Points:
        if _tag(element) == "path":
            return _ends(element)
        return shapes[next(value for name, value in element.items() if name.endswith("href"))] + _place(
            element
        )

    panels = (each for each in root.iter() if each.get("id", "").startswith("axes_"))
    return Drawing(
        np.array(root.attrib["viewBox"].split()[2:], float),
        ["".join(each.itertext()) for each in root.iter() if _tag(each) == "text"],
        np.concatenate([corners(each) for each in _drawn(root)]),
        [np.concatenate([_marks(each) for each in _drawn(panel, ("text_", "legend_"))]) for panel in panels],
    )


def _drawn(element: Element, skipped: tuple[str, ...] = ()) -> Iterator[Element]:
    if _tag(element) in ("path", "use"):
        yield element
    elif _tag(element) != "defs" and not element.get("id", "").startswith(skipped):
        for each in element:
            yield from _drawn(each, skipped)


def _marks(element: Element) -> Points:
    """A marker keeps its size when its panel is stretched, so only its middle counts."""
    if _tag(element) == "use":
        return _place(element)
    ends = _ends(element)
    return (ends.min(axis=0, keepdims=True) + ends.max(axis=0)) / 2 if "C" in element.get("d", "") else ends


def _place(element: Element) -> Points:
    return np.array([[element.get(name, "0") for name in "xy"]], float)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _ends(path: Element) -> Points:
    """None for a line of one point, which draws nothing."""
    ends = [each.split()[-2:] for each in _COMMAND.findall(path.get("d", ""))]
    return np.array(ends if len(ends) > 1 else [], float).reshape(-1, 2)


def coincide(one: Points, other: Points) -> bool:
    """Whether each point of either has one of the other beside it."""
    return all(
        len(b) and KDTree(b).query(a)[0].max(initial=0) <= _NEAR for a, b in ((one, other), (other, one))
    )


def same_chart(issued: Drawing, redrawn: Drawing) -> bool:
    if issued.words != redrawn.words or len(issued.panels) != len(redrawn.panels):
        return False
    return all(
        coincide(_in_frame(one), _in_frame(other) * np.ptp(one[:4], axis=0) / np.ptp(other[:4], axis=0))
        for one, other in zip(issued.panels, redrawn.panels, strict=True)
    )


def _in_frame(panel: Points) -> Points:
    return np.asarray(panel - panel[:4].min(axis=0))
