"""What is kept of an issued result: enough to compare it with another when its study is gone."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from labelling.clocks import WALL_CLOCK_FROM, has_clock
from labelling.documents import Document
from labelling.names import name_key
from labelling.study.edits import digest_of
from metrics.intervals import Estimate, proportion, rate
from metrics.plan.sources import Source

_LATEST_TIME = 2**53
"""In the year 2255."""
_MOST_OF_A_KIND = 100

_Words = Annotated[str, StringConstraints(max_length=2000)]
_Digest = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
_Amount = Annotated[float, Field(ge=0, le=1e15)]
_Count = Annotated[int, Field(ge=0, le=10**12)]
_Time = Annotated[int, Field(ge=-_LATEST_TIME, le=_LATEST_TIME)]


def _rounded(number: float, digits: int) -> float:
    """The last digits differ between computers, and a record is known by its content."""
    return float(f"{number:.{digits}g}")


class Days(Document):
    """The counts behind a figure, weighted, with an entry for each calendar day."""

    counts: tuple[_Amount, ...]
    out_of: tuple[_Amount, ...]
    """Events, or camera-days."""
    heaviest: Annotated[_Amount, Field(gt=0)]
    squares: _Amount | None
    """For a rate: the sum of the squared weights."""

    @model_validator(mode="after")
    def _pair_up(self) -> Self:
        if len(self.counts) != len(self.out_of):
            raise ValueError("its daily counts do not pair up")
        return self


class Figure(Document):
    value: _Amount
    low: _Amount
    high: _Amount
    method: _Words
    days: Days | None = None

    @model_validator(mode="after")
    def _lies_in_its_interval(self) -> Self:
        if not self.low <= self.value <= self.high:
            raise ValueError("the figure lies outside its own interval")
        return self

    @classmethod
    def of(cls, estimate: Estimate) -> Self | None:
        if estimate.value is None or estimate.interval is None:
            return None
        value, low, high = (_rounded(each, 10) for each in (estimate.value, *estimate.interval))
        days = (
            None
            if not (daily := estimate.daily)
            else Days(
                counts=tuple(_rounded(each, 12) for each in daily.counts),
                out_of=tuple(_rounded(each, 12) for each in daily.out_of),
                heaviest=_rounded(daily.heaviest, 12),
                squares=daily.squares and _rounded(daily.squares, 12),
            )
        )
        return cls(value=value, low=min(low, value), high=max(high, value), method=estimate.method, days=days)

    def follows(self, estimator: Callable[[Days], Estimate], seen: tuple[float, float] | None) -> bool:
        """Whether its days give it. `seen` are the totals that they must come to, if they have no weights."""
        if not self.days:
            return True
        found = estimator(self.days)
        again = Figure.of(found)
        if not again:
            return False
        pairs = [(self.value, again.value), (self.low, again.low), (self.high, again.high)]
        if seen and self.days.heaviest == 1:
            pairs += zip(seen, (found.numerator, found.denominator), strict=True)
        return all(math.isclose(*pair, rel_tol=1e-7, abs_tol=1e-12) for pair in pairs)


class Record(Document):
    """One version of one system, on one type of event and one source of evidence."""

    system: Annotated[_Words, StringConstraints(min_length=1)]
    version: _Words
    type: Annotated[_Words, StringConstraints(min_length=1)]
    source: Source
    period: Literal["shakedown", "test"] | None
    issued: Annotated[_Time, Field(ge=WALL_CLOCK_FROM)]
    footage: Annotated[dict[_Words, tuple[_Time, _Time]], Field(min_length=1)]
    """For each camera, the first and last moment that was scored."""
    cameras: tuple[_Words, ...]
    """Those that it speaks for. A sample need not fall on each."""
    rules: dict[Literal["before", "after", "deadline", "iou", "holdoff"], _Amount | None]
    threshold: float | None
    standard: _Digest
    """Of what the standard says of this type."""
    reworded: tuple[_Digest, ...] = ()
    """The same of earlier wordings, which the manager has said mean the same."""
    blind: bool
    imports: tuple[_Digest, ...]
    reference: _Digest
    """Of the events and the reviewed time."""
    events: _Count
    detected: _Count
    false_alarms: _Count
    camera_days: _Amount
    recall: Figure | None
    false_alarms_per_camera_day: Figure | None

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.detected > self.events or (self.recall and self.recall.high > 1):
            raise ValueError("more events are detected than there are")
        if any(end <= start for start, end in self.footage.values()):
            raise ValueError("its footage ends before it starts")
        return self

    @property
    def id(self) -> str:
        """The same result, issued again, is the same record."""
        figures = {name: {"days"} for name in ("recall", "false_alarms_per_camera_day")}
        return digest_of(self.model_dump(exclude={"issued": True, **figures}))

    @property
    def lacks_days(self) -> bool:
        return any(each and not each.days for each in (self.recall, self.false_alarms_per_camera_day))

    def discrepancy(self) -> str | None:
        """Works its figures and intervals out again from the daily counts."""
        recall, false = self.recall, self.false_alarms_per_camera_day
        # Clips stand for far more time than they hold.
        seen = None if self.source is Source.CLIPS else (self.false_alarms, self.camera_days)
        try:
            sound = (
                not recall
                or recall.follows(
                    lambda d: proportion(d.counts, d.out_of, d.heaviest), (self.detected, self.events)
                )
            ) and (
                not false or false.follows(lambda d: rate(d.counts, d.out_of, d.squares, d.heaviest), seen)
            )
        except ValueError, ArithmeticError:
            sound = False
        return (
            None
            if sound
            else f"the figures of {self.system} for {self.type} are not those of their daily counts"
        )

    @property
    def span(self) -> tuple[int, int]:
        """When it was measured. Footage with no clock is dated by its report."""
        dated = [each for each in self.footage.values() if has_clock(each[0])] or [(self.issued, self.issued)]
        return min(start for start, _ in dated), max(end for _, end in dated)


class EvaluationsFile(Document):
    format: Literal["truthreel evaluations 1"] = "truthreel evaluations 1"
    synthetic: bool
    evaluations: Annotated[tuple[Record, ...], Field(max_length=2000)]

    @model_validator(mode="after")
    def _is_one_report(self) -> Self:
        kinds = Counter((name_key(each.system), name_key(each.type)) for each in self.evaluations)
        if max(kinds.values(), default=0) > _MOST_OF_A_KIND:
            raise ValueError(f"it has over {_MOST_OF_A_KIND} evaluations of one system and type")
        return self
