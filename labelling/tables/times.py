"""Columns of times, in whichever form each cell has."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelling.clocks import DAY, WALL_CLOCK_FROM, find_zone
from labelling.errors import Refusal
from labelling.spans import Times
from labelling.tables.cells import Mask, Texts
from labelling.tables.column import (
    Column,
    Findings,
    cast,
    distinct,
    filled,
    matches,
    tidied,
    to_array,
    to_mask,
)
from labelling.tables.counted_times import LAST_TIME, spreadsheet_days, stated_units, to_microseconds
from labelling.tables.dates import NO_DATE, read_dates
from labelling.tables.headers import read_title
from labelling.tables.numbers import NumberReader, Numbers
from labelling.tables.written_times import Written, looks_like_a_date, read_written, spelt_out
from labelling.tables.zones import NEVER, localise, read_zone

_NOT_A_TIME = "is not a time. Write it like 2026-03-02 14:05:10, or as seconds into a clip."
_OUT_OF_RANGE = "is before March 1973 or after 2099. Was the clock set?"
NO_TIME_OF_DAY = "has no time of day. Add it, or choose the column that has it (--column)."
TWICE = "happened twice, as the clocks went back. Add its offset, such as +01:00."


@dataclass(eq=False)
class Moments:
    """A column's times. `earliest` and `latest` differ where the clocks showed a local time twice."""

    column: Column
    given: Mask
    earliest: Times
    latest: Times


class _Reading:
    """One column while it is read."""

    def __init__(self, column: Column, reader: NumberReader) -> None:
        self.column = column
        count = len(column.texts)
        self.times = np.zeros(count, dtype=np.int64)
        self.dated = np.zeros(count, dtype=bool)
        """Where `times` holds what a calendar and a clock showed, in a zone still to be applied."""
        self.is_utc = False
        self.numbers: Numbers | None = None
        self.written: Written | None = None
        self.given = filled(column.texts)
        if not self._read_iso():
            self._read_any(reader)

    def _read_iso(self) -> bool:
        stamps = cast(self.column.texts, pa.timestamp("us", "UTC"))
        self.is_utc = stamps is not None
        if stamps is None:
            stamps = cast(self.column.texts, pa.timestamp("us"))
            if stamps is None or (self.given & (to_array(pc.binary_length(self.column.texts)) < 16)).any():
                return False
        counts = stamps.cast(pa.int64())
        self.times = to_array(counts.fill_null(0) if counts.null_count else counts)
        self.dated = self.given.copy()
        return True

    def _read_any(self, reader: NumberReader) -> None:
        plain = cast(self.column.texts, pa.float64())
        if plain is not None and not looks_like_a_date(to_array(plain)):
            self.numbers = reader.read(self.column)
            self.given = self.numbers.given
            return
        texts = spelt_out(tidied(self.column.texts))
        self.given = filled(texts)
        is_number = matches(texts, r"^[-+]?[\d.,'’ ]*[\d.,](?:[eE][-+]?\d+)? ?\pL*$")
        is_number &= ~matches(texts, r"^\d{8} $|^\d\d?\. ?\d\d?\. ?(?:\d\d|\d{4})$")
        if is_number.any():
            self.numbers = reader.read(self.column.holding(pc.if_else(is_number, texts, "")))
        if (self.given & ~is_number).any():
            self.written = read_written(pc.if_else(is_number, "", texts))


@dataclass(frozen=True)
class TimeReader:
    numbers: NumberReader
    zone: ZoneInfo | None = None
    day_first: bool | None = None
    zones: Texts | None = None
    """Each row's own zone, where the table has a column for it."""
    typed: bool = False
    """Whether a person typed it for us: then a date alone is its midnight, and no number is a date."""

    def read(self, columns: Sequence[Column], next_day: Mask | None = None) -> list[Moments]:
        """Columns are read together, as what one shows about the way of writing holds for the others.

        `next_day` marks the cells of the last column that lie a day after the date that they show.
        """
        readings = [_Reading(column, self.numbers) for column in columns]
        self._read_counted(readings)
        self._read_written(readings)
        if next_day is not None:
            readings[-1].times += next_day * DAY
        return [self._place(reading) for reading in readings]

    def _read_counted(self, readings: Sequence[_Reading]) -> None:
        counted = [
            (each, each.numbers, stated_units(each.column, each.numbers)) for each in readings if each.numbers
        ]
        bare = [
            (
                each.column,
                numbers,
                (units == 0) & ~np.isnan(numbers.values) & each.column.findings.sound & (not self.typed),
            )
            for each, numbers, units in counted
        ]
        for (each, numbers, units), (is_date, shown) in zip(counted, spreadsheet_days(bare), strict=True):
            readable = ~np.isnan(numbers.values + units)
            each.column.reject(numbers.given & ~readable, _NOT_A_TIME)
            each.times = np.where(
                is_date, shown, to_microseconds(each.column, numbers, units, readable & ~is_date)
            )
            each.dated |= is_date

    def _read_written(self, readings: Sequence[_Reading]) -> None:
        spelt = [(each, each.written) for each in readings if each.written]
        dates = read_dates([(each.column, written.date) for each, written in spelt], self.day_first)
        for (each, written), days in zip(spelt, dates, strict=True):
            column, has_date = each.column, filled(written.date)
            column.reject(has_date & ((days == NO_DATE) | (written.time_of_day < 0)), _NOT_A_TIME)
            # Some programs leave off the clock at midnight. With none anywhere, the time of day is missing.
            date_alone = has_date & column.findings.sound & ~written.has_clock
            if date_alone.any() and not self.typed and not (has_date & written.has_clock).any():
                raise column.ambiguous(date_alone, NO_TIME_OF_DAY)
            in_clip = written.has_clock & ~has_date
            column.reject(in_clip & (written.elapsed < 0), "has no date, and is not H:MM:SS into a clip.")
            if (in_clip & ~written.has_seconds).any():
                column.findings.note("Read times such as 2:05 as minutes and seconds.")
            each.times = np.select(
                [has_date, in_clip], [days * DAY + written.time_of_day, written.elapsed], each.times
            )
            each.dated |= has_date

    def _place(self, reading: _Reading) -> Moments:
        """Apply each cell's zone."""
        column, earliest = reading.column, reading.times
        column.reject(
            reading.dated & ((earliest < WALL_CLOCK_FROM + DAY) | (earliest >= LAST_TIME)), _OUT_OF_RANGE
        )
        dated = reading.dated & column.findings.sound
        if reading.is_utc or not dated.any():
            return Moments(column, reading.given, earliest, earliest)

        names, codes = distinct(self._zone_names(reading))
        zones = [read_zone(name, self.zone) for name in names]
        unzoned = np.array(
            [zone is None and (not name or name.isalpha()) for name, zone in zip(names, zones, strict=True)]
        )
        if self.zone is None and (lacking := dated & unzoned[codes]).any():
            raise column.ambiguous(lacking, "is a local time. Say which zone it is in (--tz).")
        unknown = np.array([zone is None for zone in zones])[codes]
        column.reject(dated & unknown, "is in a zone that is not known. Give its offset, such as +01:00.")
        earliest -= np.array([zone if isinstance(zone, int) else 0 for zone in zones])[codes] * dated
        latest = earliest.copy()
        for zone in {zone for zone in zones if isinstance(zone, ZoneInfo)}:
            here = dated & np.array([each is zone for each in zones])[codes]
            earliest[here], latest[here] = localise(earliest[here], zone)
            skipped = here & (earliest == NEVER)
            column.reject(
                skipped, f"never happened in {zone}, as the clocks went forward. Check the zone (--tz)."
            )
            earliest[skipped] = latest[skipped] = 0
        return Moments(column, reading.given, earliest, latest)

    def _zone_names(self, reading: _Reading) -> Texts:
        """The zone that the cell names, or else its row, or else its header."""
        remarks = sorted(read_title(reading.column.header).remarks, key=lambda remark: (-len(remark), remark))
        in_header = next((remark for remark in remarks if remark and read_zone(remark, None) is not None), "")
        names = pa.repeat(in_header, len(reading.times))
        for own in (None if in_header else self.zones, reading.written and reading.written.zone):
            if own is not None:
                names = pc.if_else(to_mask(pc.equal(own, "")), names, own)
        return names


def parse_time(text: str, zone: str | None) -> int:
    """One time that a person typed, in any form that a table may have."""
    findings = Findings(np.zeros(1, dtype=np.int64))
    column = Column("", pa.array([text.encode(errors="replace").decode()]), findings)
    reader = TimeReader(NumberReader([], None, "decimal"), find_zone(zone) if zone else None, typed=True)
    try:
        [moments] = reader.read([column])
    except Refusal as question:
        # There is no option to answer these with, but the value can be typed again.
        cause, _, fix = str(question).partition(" Say ")
        raise Refusal(
            f"{cause} Say {fix}" if "--tz" in fix else f"{cause} Write it like 2026-03-02 14:05:10, or 12.5."
        ) from None
    if not moments.given[0]:
        raise Refusal(f"'{text}' {_NOT_A_TIME}")
    column.reject(moments.earliest != moments.latest, TWICE)
    if findings.causes:
        raise Refusal(findings.causes[0])
    return int(moments.earliest[0])
