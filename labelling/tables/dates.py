"""Calendar dates in any usual order, whatever the computer's locale."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from labelling.spans import Times
from labelling.tables.cells import Texts
from labelling.tables.column import Column, distinct

NO_DATE = -(10**6)
EXCEL_1970 = 25_569
"""The number that a spreadsheet gives to 1 January 1970."""

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.:年] ?(\d\d?)[-/.:月] ?(\d\d?)[.日]?|(\d\d)(\d\d))", re.ASCII)
# 26-03-02 is left out: with dashes, a short year is as often first as last.
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)(?:[-/.] ?(\d{4})|[/.](\d\d))", re.ASCII)
_MONTH_NAMED = [
    re.compile(
        pattern.format(d=r"(?P<day>\d\d?)(?:st|nd|rd|th)?", m="(?P<month>[a-z]{3,9})", _="[-/., ]*"), re.ASCII
    )
    for pattern in (
        r"{d}{_}{m}{_}(?P<year>\d\d|\d\d\d\d)",
        r"{m}{_}{d}[-/., ]+(?P<year>\d\d|\d\d\d\d)",
        r"(?P<year>\d\d\d\d){_}{m}{_}{d}",
    )
]


def read_dates(columns: Sequence[tuple[Column, Texts]], day_first: bool | None) -> list[Times]:
    """Days since 1970, or NO_DATE, for the date part of each column. The columns share one order."""
    coded = [distinct(dates) for _, dates in columns]
    spelt = [[_WEEKDAY.sub("", text.lower()) for text in texts] for texts, _ in coded]
    if day_first is None:
        proofs = {
            order for texts in spelt for text in texts if (order := _proves_day_first(text)) is not None
        }
        for (column, _), texts, (_, codes) in zip(columns, spelt, coded, strict=True):
            doubtful = (
                np.array([_in_doubt(text) for text in texts], dtype=bool)[codes] & column.findings.sound
            )
            if len(proofs) != 1 and doubtful.any():
                raise column.ambiguous(
                    doubtful,
                    "could have the day or the month first"
                    + (", and the file has dates in both orders" if proofs else "")
                    + ". Say which comes first (--day-first or --month-first).",
                )
        day_first = proofs.pop() if len(proofs) == 1 else None
    return [
        np.array([_days(text, day_first) for text in texts], dtype=np.int64)[codes]
        for texts, (_, codes) in zip(spelt, coded, strict=True)
    ]


def _proves_day_first(text: str) -> bool | None:
    as_day, as_month = _days(text, True) != NO_DATE, _days(text, False) != NO_DATE
    return as_day if as_day != as_month else None


def _in_doubt(text: str) -> bool:
    return _days(text, True) != _days(text, False) and _proves_day_first(text) is None


def _days(text: str, day_first: bool | None) -> int:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in found.groups() if part)
    elif found := _YEAR_LAST.fullmatch(text):
        day, month, year = (int(part) for part in found.groups() if part)
        if day_first is False or (day_first is None and month > 12):
            day, month = month, day
    elif found := next(filter(None, (pattern.fullmatch(text) for pattern in _MONTH_NAMED)), None):
        day, year = int(found["day"]), int(found["year"])
        month = next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(found["month"])), 0)
    elif re.fullmatch(r"[345][0-9]{4}", text):
        return int(text) - EXCEL_1970
    else:
        return NO_DATE
    if year < 100 and not text.startswith("00"):
        year += 1900 if year >= 70 else 2000
    try:
        return (date(year, month, day) - date(1970, 1, 1)).days
    except ValueError:
        return NO_DATE
