"""From what a local clock showed to the moment it was, also on the nights when clocks change."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from labelling.clocks import HOUR, MINUTE, find_zone
from labelling.errors import Refusal
from labelling.spans import Times
from labelling.tables.cells import Mask

NEVER = np.iinfo(np.int64).min
"""pandas' "not a time"."""

_OFFSET = re.compile(
    r"(?:utc|gmt|z)? ?(?:([-+])([01]?\d)(?::?([0-5]\d))?(?: ?[(\[].*[)\]]| [a-z]+)?)?", re.ASCII
)


def read_zone(text: str, given: ZoneInfo | None) -> int | ZoneInfo | None:
    """The offset or the zone that follows a time, or None if it is neither."""
    text = text.strip().lower()
    if text[:1] in "([":
        text = text[1:-1]
    if not text:
        return given
    if found := _OFFSET.fullmatch(text):
        sign, hours, minutes = found.groups()
        return (-1 if sign == "-" else 1) * (int(hours or 0) * HOUR + int(minutes or 0) * MINUTE)
    if "/" in text:
        try:
            return find_zone(text)
        except Refusal:
            return None
    # CST, IST and BST each stand for several zones, so short names count only as the given zone uses them.
    for month in (1, 7) if given else ():
        moment = datetime(2025, month, 15, tzinfo=given)
        if text.upper() == moment.tzname():
            return (moment.utcoffset() or timedelta()) // timedelta(microseconds=1)
    return None


def localise(shown: Times, zone: ZoneInfo) -> tuple[Times, Times]:
    """The earliest and the latest moment at which the zone's clocks showed each time, or NEVER."""
    naive = pd.DatetimeIndex(shown.view("datetime64[us]"))
    one, other = (
        naive.tz_localize(zone, np.full(len(shown), summer), "NaT").tz_convert(None).to_numpy().view(np.int64)
        for summer in (True, False)
    )
    return np.minimum(one, other), np.maximum(one, other)


def settle_by_order(earliest: Times, latest: Times, known: Mask, groups: NDArray[np.integer]) -> None:
    """Narrow the times that happened twice to what row order allows, in the file or else in each group."""
    rows = np.flatnonzero(known)
    if (earliest[rows] == latest[rows]).all():
        return
    _settle(earliest, latest, rows)
    rows = rows[np.isin(groups[rows], groups[known & (earliest != latest)])]
    rows = rows[np.argsort(groups[rows], kind="stable")]
    for group in np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1):
        _settle(earliest, latest, group)


def _settle(earliest: Times, latest: Times, rows: NDArray[np.intp]) -> None:
    lows, highs = [], []
    for step in (1, -1):  # Oldest first, or newest first.
        early, late = earliest[rows[::step]], latest[rows[::step]]
        low = _lowest_rising(early, late)
        if (np.diff(low) >= 0).all():
            lows.append(low[::step])
            highs.append(-_lowest_rising(-late[::-1], -early[::-1])[::-1][::step])
    if lows:
        earliest[rows], latest[rows] = np.min(lows, axis=0), np.max(highs, axis=0)


def _lowest_rising(early: Times, late: Times) -> Times:
    """The early readings, but for those that would fall behind the row before."""
    chosen = early.copy()
    for row in np.flatnonzero(early != late).tolist():
        if row and chosen[row] < chosen[row - 1]:
            chosen[row] = late[row]
    return chosen
