"""Times written as one number: seconds into a clip, an epoch number, or a spreadsheet's count of days."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelling.clocks import DAY, SECOND, WALL_CLOCK_FROM
from labelling.spans import Times
from labelling.tables.cells import Mask
from labelling.tables.column import Column, cast, distinct, matches, parts
from labelling.tables.dates import EXCEL_1970
from labelling.tables.headers import TIME_UNITS, read_title
from labelling.tables.numbers import Floats, Numbers

LAST_TIME = 4_102_444_800 * SECOND
"""The year 2100."""

_YEAR_2000 = 946_684_800 * SECOND
_EXCEL_DAYS = (36_526, 54_789)  # 2000 to 2050


def stated_units(column: Column, numbers: Numbers) -> Floats:
    """Microseconds to each number's unit, as its cell or header says: 0 for none, NaN for an unknown one."""
    title = read_title(column.header)
    if title.counts_frames and numbers.given.any():
        raise column.ambiguous(
            numbers.given, "counts frames. Give seconds, or choose another column (--column)."
        )
    usual = title.time_unit or 0
    if numbers.units is None:
        return np.full(len(numbers.values), float(usual))
    texts, codes = distinct(numbers.units)
    sizes = [TIME_UNITS.get(text, np.nan) if text else usual for text in texts]
    return np.take(np.array(sizes, dtype=np.float64), codes)


def to_microseconds(column: Column, numbers: Numbers, units: Floats, where: Mask) -> Times:
    """Seconds into a clip or since 1970. An epoch number shows by its size whether its unit is smaller."""
    column.reject(where & (numbers.values < 0), "is negative.")
    values = np.where(where, numbers.values, 0).clip(0, 1e20)
    by_size = np.select([values < 1e11, values < 1e14, values < 1e17], [1e6, 1e3, 1.0], 1e-3)
    scale = np.where(units > 0, units, by_size)
    times: Times = np.rint(np.minimum(values * scale, LAST_TIME)).astype(np.int64)
    # A small unit and a date before 2000 is some other number, such as 260302140510.
    odd = (times >= LAST_TIME) | (~(units > 0) & (scale < SECOND) & (times < _YEAR_2000))
    column.reject(odd, "is neither seconds into a clip nor a likely epoch number.")
    if (epochs := times >= WALL_CLOCK_FROM).any():
        _reject_rounded(column, numbers, times, scale, epochs)
    return times


def _reject_rounded(column: Column, numbers: Numbers, times: Times, scale: Floats, epochs: Mask) -> None:
    problem = "has been rounded, as spreadsheets do to long numbers. Export the file again with every digit."
    if (short := epochs & matches(numbers.digits, "[eE]")).any():
        split = parts(numbers.digits, r"(?:\.(?P<decimals>\d*))?[eE]\+?(?P<power>\d{1,2})$")
        last_digit = np.asarray(cast(split["power"], pa.float64())) - np.asarray(
            pc.binary_length(split["decimals"])
        )
        column.reject(short & (10**last_digit * scale > SECOND), problem)
    # Saved once more, 1.77241E+12 is a plain 1772410000000, and many rows share it.
    found = times[epochs]
    if len(found) >= 5 and not (found % (10_000 * SECOND)).any() and len(np.unique(found)) * 2 <= len(found):
        column.reject(epochs, problem)


def spreadsheet_days(columns: Sequence[tuple[Column, Numbers, Mask]]) -> list[tuple[Mask, Times]]:
    """Which of the bare numbers are a spreadsheet's dates, and the local times that they stand for.

    46083.587 is 2 March 2026, or 12.8 hours into a clip. It is a date if nearly all the numbers are of that
    size, and have more decimals than seconds are given.
    """
    low, high = _EXCEL_DAYS
    sized = [bare & (numbers.values >= low) & (numbers.values < high) for _, numbers, bare in columns]
    count = sum(int(each.sum()) for each in sized)
    if not count or count < 0.75 * sum(int(bare.sum()) for _, _, bare in columns):
        return [(np.zeros(len(each), dtype=bool), np.zeros(len(each), dtype=np.int64)) for each in sized]

    def has_decimals(least: int) -> bool:
        return any(
            (matches(numbers.digits, rf"\.\d{{{least}}}") & where).any()
            for (_, numbers, _), where in zip(columns, sized, strict=True)
        )

    column, where = next((each[0], where) for each, where in zip(columns, sized, strict=True) if where.any())
    if not has_decimals(5):
        raise column.ambiguous(
            where,
            "could be a spreadsheet's date or seconds into a clip. Format the column as dates and times, "
            f"or for seconds change its header to '{column.header} (s)'.",
        )
    column.findings.note(
        f"Read numbers such as {column.texts[int(where.argmax())]} as a spreadsheet's dates."
    )
    step = SECOND // 1000 if has_decimals(8) else SECOND
    days = [
        np.where(where, each[1].values - EXCEL_1970, 0) for each, where in zip(columns, sized, strict=True)
    ]
    return [
        (where, np.rint(each * (DAY / step)).astype(np.int64) * step)
        for where, each in zip(sized, days, strict=True)
    ]
