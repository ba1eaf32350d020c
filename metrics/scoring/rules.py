"""The tolerances by which alerts are matched to events. Forms and `--help` may import this: it is light."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from labelling.clocks import DAY, SECOND
from labelling.errors import Refusal

_LONGEST_DAYS = 30
LONGEST = _LONGEST_DAYS * DAY // SECOND
"""The most seconds that any rule may be."""


@dataclass(frozen=True)
class Rules:
    """How one event type is scored. Times are in seconds, and both ends of a window are inside it.

                start        end
    event         [-----------]
    belongs    [--------------------]    from start - before to end + after
    detects    [--------]                the same, or with a deadline only to start + deadline

    `iou` replaces those three: an alert belongs and detects when overlap / union exceeds it.
    """

    before: float = 5.0
    after: float = 10.0
    deadline: float | None = None
    iou: float | None = None
    threshold: float | None = None
    holdoff: float = 0.0

    def __post_init__(self) -> None:
        for name in ("before", "after", "deadline", "holdoff"):
            seconds = getattr(self, name)
            if seconds is not None and not 0 <= seconds <= LONGEST:
                raise Refusal(
                    f"'{name}' cannot be {_plain(seconds)}. "
                    f"Give a number of seconds from 0 to {LONGEST:,} ({_LONGEST_DAYS} days)."
                )
        if self.iou is not None and not 0 <= self.iou < 1:
            raise Refusal(
                f"'iou' cannot be {_plain(self.iou)}. Give a share from 0 to less than 1, such as 0.2."
            )
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise Refusal(f"'threshold' cannot be {self.threshold}. Give a score, such as 0.5.")

    def describe(self) -> str:
        """The rules in plain words."""
        sentences = []
        if self.threshold is not None:
            sentences.append(f"Alerts scored below {_plain(self.threshold)} are dropped.")
        if self.holdoff:
            sentences.append(
                f"An alert less than {_plain(self.holdoff)} s after the last one let through is held off."
            )
        sentences.append(f"An alert detects an event of the same camera and type if {self._condition()}.")
        if self.iou is None and self.deadline is not None:
            sentences.append(f"After that, and until {_moment(self.after, 'after', 'ends')}, it is late.")
        sentences.append("Each alert detects one event at most. Repeats are not false alarms.")
        return " ".join(sentences)

    def _condition(self) -> str:
        if self.iou is not None:
            return (
                f"they overlap for more than {_plain(self.iou * 100)}% of the time that they cover together"
            )
        last = (self.after, "after", "ends") if self.deadline is None else (self.deadline, "after", "starts")
        return f"it is raised between {_moment(self.before, 'before', 'starts')} and {_moment(*last)}"


def types_by_rule(rules: Iterable[tuple[str, Rules]]) -> dict[Rules, list[str]]:
    """So that a rule which several types share is said once."""
    types: dict[Rules, list[str]] = {}
    for name, each in dict.fromkeys(rules):
        types.setdefault(each, []).append(name)
    return types


def _moment(seconds: float, side: str, edge: str) -> str:
    return f"{_plain(seconds)} s {side} the event {edge}" if seconds else f"the moment the event {edge}"


def _plain(number: float) -> str:
    return f"{number:,.13g}"
