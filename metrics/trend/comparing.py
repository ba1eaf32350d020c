"""Whether two evaluations can be compared, and whether the later is really worse."""

import math
from collections.abc import Iterable

from labelling.names import name_key
from metrics.trend.model import Figure, Record

METHOD = (
    "Each evaluation is held against the first and the latest earlier ones that are comparable: the same "
    "source, matching rule, standard and cameras, on other footage. A drop is flagged when the 95% interval "
    "of the difference leaves out zero. That interval is built from the two evaluations' own (the MOVER "
    "method), so it allows for variation between days as they do. A small sample can hide a drop."
)


def exceeds(higher: Figure, lower: Figure) -> bool:
    """Whether one is above the other by more than chance, taking each interval on the side that faces."""
    return higher.value - lower.value > math.hypot(higher.value - higher.low, lower.high - lower.value)


def keys(names: Iterable[str]) -> set[str]:
    return set(map(name_key, names))


def same_standard(one: Record, other: Record) -> bool:
    return not {one.standard, *one.reworded}.isdisjoint({other.standard, *other.reworded})


def obstacles(earlier: Record, later: Record) -> list[str]:
    """Why the two cannot be compared."""
    differences = {
        "another source of evidence": earlier.source != later.source,
        "another matching rule": earlier.rules != later.rules,
        "another standard": not same_standard(earlier, later),
        "other cameras": keys(earlier.cameras) != keys(later.cameras),
        "overlapping footage": overlap(earlier, later),
    }
    return [words for words, differs in differences.items() if differs]


def overlap(one: Record, other: Record) -> bool:
    theirs = {name_key(camera): span for camera, span in other.footage.items()}
    pairs = ((span, theirs.get(name_key(camera))) for camera, span in one.footage.items())
    return any(b and max(a[0], b[0]) < min(a[1], b[1]) for a, b in pairs)
