"""Times written out: a date, a clock and a zone, any of which may be missing."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelling.clocks import DAY, HOUR, MINUTE, SECOND
from labelling.spans import Times
from labelling.tables.cells import Mask, Texts
from labelling.tables.column import cast, filled, matches, parts

_DAY = r"((?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))"
_REWRITES = (
    # 20260302140510123, 20260302T140510Z and 202603021405
    (rf"^{_DAY}[T_ -]?([0-2]\d)([0-5]\d)([0-5]\d)(\d{{3}})$", r"\1 \2:\3:\4.\5"),
    (rf"^{_DAY}[T_ -]?([0-2]\d)([0-5]\d)([0-5]\d)(\D|$)", r"\1 \2:\3:\4\5"),
    (rf"^{_DAY}[T_ -]?([0-2]\d)([0-5]\d)(Z|$)", r"\1 \2:\3\4"),
    (rf"^{_DAY}$", r"\1 "),
    # 2026-03-02_14-05-10 and 2.3.2026 14.05.10
    (r"^(\d+[-./]\d+[-./]\d+)[T_ ](\d\d?)[-.](\d\d)[-.](\d\d)", r"\1 \2:\3:\4"),
    # Mon Mar 2 14:05:10 UTC 2026
    (r"^([A-Za-z ]+ \d\d?) (\d\d:\d\d:\d\d.*) (\d{4})$", r"\1 \3 \2"),
)
_WRITTEN = (
    r"(?i)^(?:(?P<date>.*?)(?:,? at |,? - |,? |[T_]))??"
    r"(?P<first>\d{1,3}):(?P<second>\d\d)(?::(?P<third>\d\d))?(?:[.,](?P<fraction>\d+))?"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?)? ?(?P<zone>[^\d:].*)?$"
)


@dataclass(frozen=True, eq=False)
class Written:
    date: Texts
    """The whole cell, where it has no clock."""
    zone: Texts
    has_clock: Mask
    has_seconds: Mask
    time_of_day: Times
    """-1 where the clock shows no time of day, and 0 where there is no clock."""
    elapsed: Times
    """The clock as `H:MM:SS` or `M:SS` from a start, or -1 where it cannot be that."""


def spelt_out(texts: Texts) -> Texts:
    """Rarer ways of writing a date and time, in the usual way. Some would otherwise pass for numbers."""
    for pattern, replacement in _REWRITES:
        if matches(texts, pattern).any():
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def looks_like_a_date(values: np.typing.NDArray[np.float64]) -> bool:
    """Whether any number has the first digits and the length of 20260302 or 20260302140510."""
    return any(((values >= 19 * size) & (values < 21 * size)).any() for size in (1e6, 1e10, 1e12, 1e15))


def read_written(texts: Texts) -> Written:
    split = parts(texts, _WRITTEN)
    first, second, third = (_whole(split[name]) for name in ("first", "second", "third"))
    tenths_of_microseconds = _whole(pc.utf8_rpad(pc.utf8_slice_codeunits(split["fraction"], 0, 7), 7, "0"))
    fraction = (tenths_of_microseconds + 5) // 10
    has_clock, has_third, has_half = filled(split["first"]), filled(split["third"]), filled(split["half"])

    hours = np.where(has_half, first % 12 + 12 * matches(split["half"], "[pP]"), first)
    time_of_day = hours * HOUR + second * MINUTE + third * SECOND + fraction
    sexagesimal = (second < 60) & (third < 60)
    on_a_clock = sexagesimal & (time_of_day <= DAY) & (has_third | ~filled(split["fraction"]))
    on_a_clock &= ~has_half | (first <= 12)
    elapsed = np.where(has_third, time_of_day, first * MINUTE + second * SECOND + fraction)
    return Written(
        pc.if_else(has_clock, split["date"], pc.utf8_rtrim(texts, " ")),
        split["zone"],
        has_clock,
        has_third | filled(split["fraction"]),
        np.where(on_a_clock, time_of_day, -1),
        np.where(has_clock & sexagesimal & ~has_half & ~filled(split["zone"]), elapsed, -1),
    )


def _whole(digits: Texts) -> Times:
    numbers = cast(digits, pa.int64())
    assert numbers is not None
    return np.asarray(numbers.fill_null(0), dtype=np.int64)
