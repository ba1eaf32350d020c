"""A row's start and end, which check and complete each other."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from labelling.clocks import HOUR, WALL_CLOCK_FROM
from labelling.spans import Times
from labelling.tables.cells import Mask
from labelling.tables.column import Column, filled, matches, tidied
from labelling.tables.times import NO_TIME_OF_DAY, TWICE, Moments, TimeReader
from labelling.tables.zones import settle_by_order

Codes = NDArray[np.integer]


def read_periods(
    columns: Mapping[str, Column], reader: TimeReader, cameras: Codes, *, end_required: bool
) -> tuple[Times, Times, set[str]]:
    """Starts, ends, and which of the stand-ins for dates were needed."""
    start_column, needs_date = _with_date(columns["start"], columns.get("start_date"))
    if not end_required:
        _refuse_midnights(start_column)
    used = {"start_date"} if needs_date.any() else set()
    if "end" in columns:
        end_date = "end_date" if "end_date" in columns else "start_date"
        end_column, needs_date = _with_date(columns["end"], columns.get(end_date))
        used |= {end_date} if needs_date.any() else set()
        start, end = reader.read([start_column, end_column])
        if end_date == "start_date" and needs_date.any():
            _pass_midnight(start, end, needs_date, reader, end_required=end_required)
    else:
        [start] = reader.read([start_column])
        end = Moments(start_column, np.zeros_like(start.given), start.earliest, start.latest)
    start.column.reject(~start.given, "is not a time.")
    _settle(start, end, cameras)

    starts, ends, has_end = start.earliest, np.where(end.given, end.earliest, start.earliest), end.given
    if "duration" in columns:
        [length] = replace(reader, typed=True).read([columns["duration"]])
        length.column.reject(length.earliest >= WALL_CLOCK_FROM, "is not a length of time.")
        ends, has_end = starts + length.earliest, length.given
    if end_required:
        columns.get("duration", end.column).reject(~has_end, "is not a time.")
    on_wall = starts >= WALL_CLOCK_FROM
    end.column.reject(on_wall != (ends >= WALL_CLOCK_FROM), "and its start differ: only one has a date.")
    end.column.reject(ends < starts, "is before the start.")
    _reject_mixed_clocks(start.column, on_wall, cameras)
    return starts, ends, used


def _refuse_midnights(column: Column) -> None:
    """A workbook gives a date alone as its midnight, and events do not all happen then."""
    top = column.texts[:1000]
    midnights = matches(top, "T00:00:00$")
    if midnights.sum() > 2 and (midnights | ~filled(top)).all():
        raise column.ambiguous(midnights, NO_TIME_OF_DAY)


def _with_date(times: Column, dates: Column | None) -> tuple[Column, Mask]:
    """The column with the date put before each bare time of day, and where that was done."""
    bare = np.zeros(len(times.texts), dtype=bool)
    if dates is None:
        return times, bare
    texts = tidied(times.texts)
    days = pc.replace_substring_regex(tidied(dates.texts), r"[T ]0?0:00(:00(\.0+)?)?$| 12:00(:00)? AM$", "")
    if not filled(days).any():
        return times, bare
    # A time of day may also be written 14.05.10, or be left as a spreadsheet's fraction of a day.
    texts = pc.replace_substring_regex(texts, r"^(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3")
    fractions = matches(texts, r"^0[.,]\d{5}")
    if (
        fractions.any()
        and (matches(texts, r"^(0([.,]\d+)?|[\d.,]+[eE]-\d+)?$") | ~times.findings.sound).all()
    ):
        raise times.ambiguous(fractions, "looks like a fraction of a day. Format the column as times.")
    bare = matches(texts, r"^\d\d?:\d\d")
    dates.reject(bare & ~filled(days), "is not a date.")
    return times.holding(pc.if_else(bare, pc.binary_join_element_wise(days, texts, " "), texts)), bare


def _pass_midnight(
    start: Moments, end: Moments, shares_date: Mask, reader: TimeReader, *, end_required: bool
) -> None:
    """With one date for both, 23:58 to 00:03 ends on the next day. 14:05 to 14:00 is a slip."""
    behind = start.earliest - end.latest
    at_midnight = matches(end.column.texts, r" 0?0:00(:00(\.0+)?)?$| 12:00(:00)? AM$")
    overnight = (behind >= 12 * HOUR) | (at_midnight & (behind >= (0 if end_required else 1)))
    overnight &= shares_date & end.column.findings.sound
    if overnight.any():
        # Read afresh, since the next day is not always 24 hours later.
        later = reader.read([start.column, end.column], next_day=overnight)[1]
        end.earliest, end.latest = later.earliest, later.latest


def _settle(start: Moments, end: Moments, cameras: Codes) -> None:
    """Choose between the two readings of a local time where the table gives evidence, and reject the rest."""
    sound = start.column.findings.sound
    if (start.earliest == start.latest).all() and (end.earliest == end.latest).all():
        return
    both = sound & end.given
    start.latest = np.where(both & (start.latest > end.latest), start.earliest, start.latest)
    settle_by_order(start.earliest, start.latest, sound, cameras)
    end.earliest = np.where(both & (end.earliest < start.earliest), end.latest, end.earliest)
    # Among rows that last for seconds, none lasts an hour and some seconds.
    sure = both & (start.earliest == start.latest) & (end.earliest == end.latest)
    if sure.any() and (end.latest - start.latest)[sure].max() < HOUR // 2:
        brief = both & (end.earliest - start.latest < HOUR // 2) & (end.earliest >= start.latest)
        end.latest = np.where(brief, end.earliest, end.latest)
    start.column.reject(start.earliest != start.latest, TWICE)
    end.column.reject(end.given & (end.earliest != end.latest), TWICE)


def _reject_mixed_clocks(column: Column, on_wall: Mask, cameras: Codes) -> None:
    """A camera has a wall clock or has none. Where its rows disagree, the fewer are rejected."""
    sound = column.findings.sound
    if on_wall.all() or not on_wall.any():
        return
    votes = np.bincount(cameras, np.where(on_wall, 1, -1) * sound)
    has_clock = (votes >= 0)[cameras]
    column.reject(has_clock & ~on_wall, "has no date, though other times of its camera have.")
    column.reject(
        ~has_clock & on_wall, "has a date, though other times of its camera count from a clip's start."
    )
