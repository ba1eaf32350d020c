"""An export once it is read: its alerts, and what became of each of its records."""

from dataclasses import dataclass, field

from labelling.errors import Refusal
from labelling.names import counted
from labelling.tables import ReadOptions, Table
from metrics.alerts.formats import Layout
from metrics.alerts.messages import state_rule
from metrics.alerts.overlaps import Edges

_REJECTS_SHOWN = 8


@dataclass(frozen=True)
class Account:
    """`records` and `further_types` add up to the rest."""

    records: int
    alerts: int
    rejected: int = 0
    merged: int = 0
    filtered: dict[str, int] = field(default_factory=dict)
    """By reason."""
    further_types: int = 0
    """A record that names three types counts twice more."""

    def describe(self, noun: str) -> str:
        read = f"{counted(self.records, noun)} read"
        if self.further_types:
            read += f", and {self.further_types:,} more for those with several types"
        parts = [
            counted(self.alerts, "alert"),
            *([f"{self.merged:,} merged into them"] if self.merged else []),
            *(f"{count:,} left out ({reason})" for reason, count in self.filtered.items()),
            *([f"{self.rejected:,} that cannot be read"] if self.rejected else []),
        ]
        return f"{read}: {', '.join(parts)}."


@dataclass(frozen=True, eq=False)
class Export:
    table: Table
    options: ReadOptions
    format: str
    layout: Layout
    account: Account
    place: str = "row"
    """What the table's row numbers count: `row`, `line` or `record`."""
    source: bytes | None = None
    """What was read, where that is not simply the file."""
    cut_off: list[str] = field(default_factory=list)
    """Signs that the file is only part of what the system raised."""
    downtime: list[str] = field(default_factory=list)
    """What the file says of times when the system was not watching."""
    edges: Edges = field(default_factory=Edges)

    @property
    def noun(self) -> str:
        return "row" if self.place == "row" else "record"

    @property
    def rule(self) -> str:
        return state_rule(self.layout)

    def describe(self) -> list[str]:
        """What became of the records, by which rule, and what was assumed."""
        rule = [] if self.layout.rule == "each" else [self.rule]
        return [self.account.describe(self.noun), *rule, *self.table.notes]

    def left_out(self) -> list[str]:
        return [f"{self.place} {each.row}: {each.cause}" for each in self.table.rejects]

    def require_clean(self) -> None:
        if lines := self.left_out():
            more = [f"and {len(lines) - _REJECTS_SHOWN:,} more."] if len(lines) > _REJECTS_SHOWN else []
            heading = f"{self.table.path.name}: {counted(len(lines), self.noun)} cannot be read."
            listing = "\n  ".join([heading, *lines[:_REJECTS_SHOWN], *more])
            fix = "Correct the file, or go on without what cannot be read (--skip-bad-rows)."
            raise Refusal("\n".join([listing, *self.cut_off, fix]))
