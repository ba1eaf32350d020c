"""What a report is made of. Every block is already in words, so that no rendering can differ on a figure."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from metrics.wording import Headline

LONGEST_LIST = 50
"""Beyond this many rows, a list goes on in the workbook and the CSV files."""


@dataclass(frozen=True)
class Heading:
    text: str
    kind: Literal["heading"] = "heading"

    def lines(self) -> list[Sequence[str]]:
        """Its words, in reading order, as the cells of a workbook."""
        return [[self.text]]


@dataclass(frozen=True)
class Text:
    text: str
    tone: Literal["plain", "note", "caution", "pass", "fail", "inconclusive"] = "plain"
    lead: str = ""
    """Set in bold before the rest."""
    kind: Literal["text"] = "text"

    def lines(self) -> list[Sequence[str]]:
        return [[f"{self.lead} {self.text}".strip()]]


@dataclass(frozen=True)
class Cards:
    """A few headline figures, side by side."""

    title: str
    cards: Sequence[Headline]
    kind: Literal["cards"] = "cards"

    def lines(self) -> list[Sequence[str]]:
        return [[self.title], *([each.caption, each.figure, each.detail] for each in self.cards)]


@dataclass(frozen=True)
class Table:
    """With no header, each row is a caption and its text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1
    """How many columns, from the left, hold words. The rest hold figures."""
    total: bool = False
    """Whether the last row is the sum of the others."""
    fine_print: bool = False
    """Whether a cell's second line is set small, under its figure."""
    kind: Literal["table"] = "table"

    def lines(self) -> list[Sequence[str]]:
        return [[self.title], self.header, *self.rows]


@dataclass(frozen=True)
class Picture:
    """A chart, or a still. The words of its caption are all that a workbook or a check sees of it."""

    caption: str
    chart: Annotated[Callable[..., Any] | None, Field(exclude=True)] = None
    inches_high: float = 2.4
    jpeg: Annotated[bytes, Field(exclude=True)] = b""
    kind: Literal["picture"] = "picture"

    def lines(self) -> list[Sequence[str]]:
        return [[self.caption]]


Block = Annotated[Heading | Text | Cards | Table | Picture, Field(discriminator="kind")]


@dataclass(frozen=True)
class Part:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    footer: str
    parts: Sequence[Part]
    """The first is the summary."""
    front_page: bool
    """Whether the summary has a page to itself. A short one shares it."""
    figures: Mapping[str, Any]
    """For scripts, unrounded."""
    lists: Sequence[Table]
    """Those that are too long for a page, for the workbook."""


def table_of(title: str, rows: Iterable[Mapping[str, str]], words: int = 1) -> list[Block]:
    """From rows that name their columns. No rows make no table."""
    listed = list(rows)
    return [Table(title, list(listed[0]), [list(each.values()) for each in listed], words)] if listed else []


def pairs(title: str, rows: Iterable[Sequence[str]]) -> list[Block]:
    listed = [list(each) for each in rows]
    return [Table(title, [], listed, words=2)] if listed else []
