"""What a measure says, as plain data that the window, the terminal and the report each set out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from metrics.intervals import Estimate
from metrics.wording import NOT_MEASURABLE, Headline, interval

if TYPE_CHECKING:
    from metrics.charts.style import Chart


@dataclass(frozen=True)
class Grid:
    """A small table, already in words. The first column names the row, and the rest are figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Given:
    """What a section needs beside its rows, to be worked out again from them."""

    positive: str | None = None
    what: str | None = None
    tolerance: float = 0
    unused: tuple[str, ...] = ()
    """The names of cameras or columns that played no part."""
    rejected: int = 0
    """Rows that could not be read."""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    summary: str
    """What was measured, and how much of it."""
    cautions: Sequence[str] = ()
    headlines: Sequence[Headline] = ()
    chart: Chart | None = None
    grids: Sequence[Grid] = ()
    method: Sequence[str] = ()
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The rows behind the figures. A column called `time` holds microseconds."""
    figures: Mapping[str, Any] = field(default_factory=dict)
    """For scripts. What is not measurable is None."""
    given: Given = Given()
    spread: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For identity: a row for each principal direction."""


def share(value: float | None) -> str:
    """Two decimals, as classifiers differ by little, and never rounded to a flattering 100% or 0%."""
    if value is None:
        return NOT_MEASURABLE
    if 0 < value < 0.00005 or 0.99995 <= value < 1:
        return "<0.01%" if value < 0.5 else ">99.99%"
    return f"{value:.2%}" if 0 < value < 1 else f"{value:.0%}"


def amount(value: float | None) -> str:
    """Four figures, or all of a whole number's."""
    if value is None:
        return NOT_MEASURABLE
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value:.4g}" if abs(value) >= 0.001 or not value else f"{value:.2e}"


def area(value: float | None) -> str:
    """An AUROC or the like. Only a perfect one reads as 1."""
    if value is None:
        return NOT_MEASURABLE
    return ">0.9999" if 0.99995 <= value < 1 else f"{value:.4f}"


def share_headline(caption: str, estimate: Estimate, lack: str = "") -> Headline:
    if estimate.value is None:
        return Headline(caption, NOT_MEASURABLE, lack)
    counts = f"{estimate.numerator:,} of {estimate.denominator:,.0f}"
    return Headline(caption, share(estimate.value), f"{counts}; 95% interval {interval(estimate, share)}")


def with_interval(name: str, estimate: Estimate) -> dict[str, Any]:
    return {name: estimate.value, f"{name}_interval": estimate.interval}
