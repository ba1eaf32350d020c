"""Time: whole microseconds, and how they are shown.

On a camera with a wall clock a time counts from 1970 in UTC. A plain clip has no clock, and its time counts
from its first frame. The size of the number tells the two apart, so it needs no flag beside it.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from labelling.errors import Refusal

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

WALL_CLOCK_FROM = 10**8 * SECOND
"""March 1973: before any digital recorder, and longer than any clip."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def has_clock(time: int) -> bool:
    return time >= WALL_CLOCK_FROM


def from_seconds(seconds: float) -> int:
    return round(seconds * SECOND)


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def to_datetime(time: int, zone: ZoneInfo) -> datetime:
    return (_EPOCH + timedelta(microseconds=int(time))).astimezone(zone)


def local_days(start: int, end: int, zone: ZoneInfo) -> Iterator[tuple[int, int]]:
    """The span cut at each midnight. A day has 23 or 25 hours when the clocks change."""
    while start < end:
        tomorrow = to_datetime(start, zone).date() + timedelta(days=1)
        midnight = from_datetime(datetime(tomorrow.year, tomorrow.month, tomorrow.day, tzinfo=zone))
        yield start, min(midnight, end)
        start = midnight


def now() -> int:
    return from_datetime(datetime.now(UTC))


@cache
def zone_names() -> list[str]:
    # `available_timezones` would add this computer's own, such as "localtime", and opens 600 files to do so.
    return sorted(set((files("tzdata") / "zones").read_text("utf-8").split()) - {"Factory"})


def find_zone(name: str) -> ZoneInfo:
    """The time zone that a user typed, in any letter case."""
    wanted = name.strip().replace(" ", "_").casefold()
    for known in zone_names():
        if known.casefold() == wanted:
            return ZoneInfo(known)
    raise Refusal(f"'{name}' is not a time zone. Give one such as Europe/Berlin, America/New_York or UTC.")


def json_time(time: int, zone: ZoneInfo) -> str | float:
    """For scripts: ISO 8601 with an offset, or seconds into a clip."""
    return to_datetime(time, zone).isoformat() if has_clock(time) else time / SECOND


def show_time(time: int, zone: ZoneInfo, *, exact: bool = False) -> str:
    """For people: `14 Jun 02:05:10`, or `0:02.5` in a clip. `exact` is precise enough to name a frame."""
    if not has_clock(time):
        minutes, rest = divmod(max(int(time), 0), MINUTE)
        whole = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
        fraction = f"{rest % SECOND // 1000:03}"
        return f"{whole}:{rest // SECOND:02}.{fraction if exact else fraction[0]}"
    moment = to_datetime(time, zone)
    if exact:
        return f"{moment:%a} {moment.day} {moment:%b %Y %H:%M:%S}.{moment.microsecond // 1000:03} {moment:%Z}"
    repeated = moment.utcoffset() != moment.replace(fold=1 - moment.fold).utcoffset()
    return f"{moment.day} {moment:%b %H:%M:%S}" + f" {moment:%Z}" * repeated


def show_date(time: int, zone: ZoneInfo) -> str:
    moment = to_datetime(time, zone)
    return f"{moment.day} {moment:%B %Y}"


def show_duration(length: float) -> str:
    """`4.5 s`, `12 min`, `3.2 h`, `1,440 h`."""
    for unit, name, up_to in ((SECOND, "s", 2 * MINUTE), (MINUTE, "min", 2 * HOUR), (HOUR, "h", 100 * HOUR)):
        if abs(length) < up_to:
            return f"{length / unit:.1f}".removesuffix(".0") + f" {name}"
    return f"{length / HOUR:,.0f} h"
