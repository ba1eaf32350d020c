"""Dates and times as file names spell them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

Fields = Mapping[str, str | None]
"""What a name gave for each of strftime's letters."""

_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
MONTH_NAME = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS)
OFFSET = r"[-+](?:0\d|1[0-4])[:_]?(?:00|30|45)"
EPOCH = r"1[2-9]\d{8}(?:\d{6}|\d{3}|\.\d{1,6})?"
FLAGS = re.IGNORECASE | re.ASCII

_YEAR, _MONTH, _DAY = r"(?P<Y>20\d\d)", r"0[1-9]|1[0-2]", r"0[1-9]|[12]\d|3[01]"
_DATES = [
    rf"{_YEAR}(?P<m>{_MONTH})/?(?P<d>{_DAY})",
    rf"{_YEAR}[-_./ 年](?P<m>{_MONTH}|[1-9])[-_./ 月](?P<d>{_DAY}|[1-9](?!\d))日?",
    rf"{_YEAR}[-_./ ]?(?P<b>{MONTH_NAME})[-_./ ]?(?P<d>{_DAY}|[1-9](?!\d))",
    rf"(?P<d>{_DAY}|[1-9])(?:st|nd|rd|th)?[-_. ]{{0,2}}(?P<b>{MONTH_NAME})[-_., ]{{0,2}}{_YEAR}",
    rf"(?<![a-z])(?P<b>{MONTH_NAME})[-_. ]?(?P<d>{_DAY}|[1-9])(?:st|nd|rd|th)?[-_., ]{{1,2}}{_YEAR}",
    # Either may be the month.
    rf"(?P<one>{_DAY}|[1-9])[-_. ](?P<other>{_DAY}|[1-9])[-_. ]{_YEAR}",
    rf"(?P<one>{_DAY})(?P<other>{_DAY}){_YEAR}",
]
_TIME = (
    r"(?P<H>[01]\d|2[0-3]|\d(?=[-_.:h]))(?P<mark>[-_.:h/ 时時]?)(?P<M>[0-5]\d)"
    r"(?:[-_.:m/ 分]?(?P<S>[0-5]\d)(?:(?:[.,]|(?=\d{3}))(?P<f>\d{6}|\d{3}|(?<=[.,])\d{1,2}))?)?"
    r"(?!\d)(?:[sm]\b|秒)?"
    r"(?:[-_ \u202f]?(?P<p>[AP]M)(?![a-z]))?"
    rf"(?:(?:[_ ]?\(?(?:UTC|GMT))?(?P<z>{OFFSET})(?!\d)\)?"
    r"|(?P<utc>Z|[-_ ]?\(?(?:UTC|GMT)\)?)(?![-+]\d\b|[a-z]))?"
)
DATES = [re.compile(rf"(?<!\d){date}(?!\d)", FLAGS) for date in _DATES]
STAMPS = [re.compile(rf"(?<!\d){date}(?:[-_./T, ]{{0,3}}| at ){_TIME}", FLAGS) for date in _DATES]
TIME = re.compile(rf"(?<![\d.:]){_TIME}", FLAGS)
EPOCH_NUMBER = re.compile(rf"(?<![0-9a-z])(?P<s>{EPOCH})(?![0-9a-z])", FLAGS)


def moments(fields: Fields) -> list[datetime]:
    """What the fields can mean: nothing, one moment, or the day-first and then the month-first reading.

    A moment is naive unless the fields give an offset.
    """
    if epoch := fields.get("s"):
        digits = epoch.replace(".", "").ljust(16, "0")
        return [datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=int(digits))]
    year = fields.get("Y") or (fields.get("y") and f"20{fields['y']}")
    if not (year and (hours := fields.get("H")) and (minutes := fields.get("M"))):
        return []
    hour = int(hours)
    if (half := fields.get("p")) and hour <= 12:
        hour = hour % 12 + (12 if half.upper() == "PM" else 0)
    time = hour, int(minutes), int(fields.get("S") or 0), int((fields.get("f") or "").ljust(6, "0"))
    found = []
    for day, month in days_and_months(fields):
        with suppress(ValueError):
            found.append(datetime(int(year), month, day, *time, tzinfo=_offset(fields)))
    return found


def days_and_months(fields: Fields) -> list[tuple[int, int]]:
    if (one := fields.get("one")) and (other := fields.get("other")):
        both = dict.fromkeys([(int(one), int(other)), (int(other), int(one))])
        return [(day, month) for day, month in both if month <= 12]
    name = fields.get("b")
    month = [each[:3] for each in _MONTHS].index(name[:3].lower()) + 1 if name else fields.get("m")
    return [(int(day), int(month))] if month and (day := fields.get("d")) else []


def _offset(fields: Fields) -> timezone | None:
    written = fields.get("z") or ""
    if fields.get("utc") or written.upper() == "Z":
        return UTC
    if not written:
        return None
    ahead = timedelta(hours=int(written[1:3]), minutes=int(written[-2:]))
    return timezone(-ahead if written[0] == "-" else ahead)
