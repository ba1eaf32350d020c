"""The slices of a result, and their words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from labelling.clocks import DAY, HOUR, show_duration
from labelling.names import listed
from labelling.spans import Spans
from metrics import wording
from metrics.analysis.selection import Selection
from metrics.intervals import Estimate

TOO_FEW = 30


@dataclass(frozen=True)
class Slice:
    name: str
    rows: Selection
    share: float | None
    """Of all the counted events."""
    recall: Estimate
    precision: Estimate | None = None
    false_alarms: Estimate | None = None
    """For each camera-day."""
    reviewed_time: int | None = None

    @property
    def events(self) -> int:
        return int(self.recall.denominator)

    @property
    def too_small(self) -> bool:
        return self.events <= TOO_FEW

    def cells(self) -> dict[str, str]:
        def ranged(estimate: Estimate, show: Callable[[float], str]) -> str:
            if estimate.value is None:
                return "–"
            low, high = map(show, estimate.interval or ())
            return f"{show(estimate.value)} ({low.removesuffix('%')}–{high})"

        cells = {
            "Slice": f"{self.name} *" if self.too_small else self.name,
            "Missed": f"{self.events - self.recall.numerator:,} of {self.events:,}",
            "Recall": ranged(self.recall, wording.percent),
        }
        if self.precision is None or self.false_alarms is None:
            return cells | {"Share of events": wording.percent(self.share or 0)}
        up = show_duration(self.false_alarms.denominator * DAY)
        return cells | {
            "False alarms": f"{self.false_alarms.numerator:,} in {up}",
            "False a camera-day": ranged(self.false_alarms, wording.number),
            "Precision": ranged(self.precision, wording.percent),
        }

    def to_json(self) -> dict[str, Any]:
        figures: dict[str, Any] = {
            "name": self.name,
            "events": self.events,
            "detected": self.recall.numerator,
            "share_of_events": self.share,
            "too_small": self.too_small,
            "false_alarms": self.false_alarms and self.false_alarms.numerator,
            "hours": self.reviewed_time and self.reviewed_time / HOUR,
        }
        estimates = {
            "recall": self.recall,
            "precision": self.precision,
            "false_alarms_per_camera_day": self.false_alarms,
        }
        for key, each in estimates.items():
            figures |= {key: each and each.value, f"{key}_interval": each and each.interval}
        return figures


@dataclass(frozen=True)
class Breakdown:
    by: str
    slices: tuple[Slice, ...] = ()
    never_covered: tuple[str, ...] = ()
    note: str = ""

    def sentences(self) -> list[str]:
        said = [self.note] if self.note else []
        if self.never_covered:
            never = (
                _hours_in_runs(self.never_covered) if self.by == "hour" else listed(self.never_covered, 24)
            )
            said.append(f"The reviewed footage never covered {never}.")
        if self.slices:
            said.append("95% intervals are in brackets.")
        if any(each.too_small for each in self.slices):
            said.append(f"* {TOO_FEW} events or fewer: too small for a conclusion.")
        return said

    def to_json(self) -> dict[str, Any]:
        slices = [each.to_json() for each in self.slices]
        return {"slices": slices, "never_covered": self.never_covered, "note": self.note or None}


def _hours_in_runs(names: Iterable[str]) -> str:
    hours = Spans((hour, hour + 1) for hour in (int(each[:2]) for each in names))
    return ", ".join(f"{start:02}:00 to {end:02}:00" for start, end in hours)
