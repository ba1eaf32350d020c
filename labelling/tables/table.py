"""What a caller tells the reader, and what it gets back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

from labelling.errors import Refusal
from labelling.names import counted

_REJECTS_SHOWN = 8


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers to what a file leaves open."""

    zone: str | None = None
    """For times that have no offset."""
    day_first: bool | None = None
    decimal: str | None = None
    """`point` or `comma`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our field to their header, in place of the guess. An empty header means "no such column"."""
    fixed: Mapping[str, str] = field(default_factory=dict)
    """One value of a field for the whole file, in place of any column."""


@dataclass(frozen=True, slots=True, order=True)
class Reject:
    row: int
    cause: str


@dataclass(frozen=True, eq=False)
class Table:
    """A file's rows. Each row below the header is in `rows`, in `rejects`, or empty."""

    path: Path
    rows: pd.DataFrame
    """Each field of the shape, then `row` (its number in the file), then `extra_columns`."""
    rejects: list[Reject]
    headers: list[str]
    columns: dict[str, str]
    """The header that was read for each field or stand-in."""
    extra_columns: list[str]
    notes: list[str]
    """What was assumed and is worth telling."""
    made_from: Sequence[Path] = ()
    """The files, where it is not simply the one at `path`."""

    def require_clean(self) -> pd.DataFrame:
        """The rows, unless any was rejected."""
        if not self.rejects:
            return self.rows
        lines = [f"  row {reject.row}: {reject.cause}" for reject in self.rejects[:_REJECTS_SHOWN]]
        if len(self.rejects) > len(lines):
            lines.append(f"  and {len(self.rejects) - len(lines):,} more.")
        them = "it" if len(self.rejects) == 1 else "them"
        heading = f"{self.path.name}: {counted(len(self.rejects), 'row')} cannot be read."
        raise Refusal("\n".join([heading, *lines, f"Correct or remove {them}, and try again."]))
