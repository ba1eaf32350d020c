"""Setting a second review's labels beside the first's, event by event."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import StrEnum

from labelling.clocks import SECOND
from labelling.reviews.labels import Label

NEAR = 10 * SECOND
"""Labels of one type that do not overlap are still taken for one event if they start this close together."""
FAR_APART = 5 * SECOND


class Cause(StrEnum):
    LONE = "Only one reviewer marked it"
    TYPE = "The types differ"
    CERTAINTY = "One was certain and the other was not"
    START = "The starts are far apart"


@dataclass(frozen=True)
class Pair:
    """One event as the two reviews saw it. Either may have missed it."""

    first: Label | None
    second: Label | None

    @property
    def labels(self) -> list[Label]:
        """In order of time, which tells nothing of who made which."""
        return sorted(filter(None, (self.first, self.second)), key=lambda label: (label.start, label.id))

    @property
    def id(self) -> str:
        return "+".join(sorted(label.id for label in self.labels))

    @property
    def span(self) -> tuple[int, int]:
        return self.labels[0].start, max(label.end or label.start for label in self.labels)

    @property
    def cause(self) -> Cause | None:
        """Why it is a disagreement, if it is one."""
        if not (self.first and self.second):
            return Cause.LONE
        if self.first.type != self.second.type:
            return Cause.TYPE
        if self.first.certain != self.second.certain:
            return Cause.CERTAINTY
        return Cause.START if abs(self.first.start - self.second.start) > FAR_APART else None


def pair_up(firsts: list[Label], seconds: list[Label]) -> list[Pair]:
    """One camera's labels, one to one: the same type before another, and then the nearest starts."""
    seconds = sorted(seconds, key=lambda label: label.start)
    starts = [label.start for label in seconds]
    reach = max([NEAR, *((label.end or 0) - label.start for label in seconds)])
    candidates = []
    for one in firsts:
        end = one.end or one.start
        for other in seconds[bisect_left(starts, one.start - reach) : bisect_right(starts, end + NEAR)]:
            apart, differ = abs(one.start - other.start), one.type != other.type
            if (other.start <= end and one.start <= (other.end or 0)) or (apart <= NEAR and not differ):
                candidates.append((differ, apart, one.id, other.id))
    left, right = ({label.id: label for label in side} for side in (firsts, seconds))
    pairs = []
    for _, _, first, second in sorted(candidates):
        if first in left and second in right:
            pairs.append(Pair(left.pop(first), right.pop(second)))
    return [*pairs, *(Pair(one, None) for one in left.values()), *(Pair(None, one) for one in right.values())]
