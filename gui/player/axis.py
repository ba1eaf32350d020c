"""Where a time axis has its ticks, and what they say."""

from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from labelling.clocks import DAY, HOUR, MINUTE, SECOND, from_datetime, has_clock, show_time, to_datetime

_MONTH = 30 * DAY
_STEPS = (
    *(1000 * each for each in (10, 20, 50, 100, 200, 500)),
    *(unit * each for unit in (SECOND, MINUTE) for each in (1, 2, 5, 10, 15, 30)),
    *(HOUR * each for each in (1, 2, 3, 6, 12, 24, 48, 168)),
    *(_MONTH * each for each in (1, 3, 12, 120)),
)


def ticks(start: int, end: int, most: float, zone: ZoneInfo, clock: bool) -> list[tuple[int, str]]:
    """At most about `most` round times from `start` to `end`, on the zone's clock or in a clip."""
    step = next((each for each in _STEPS if (end - start) / each <= most), _STEPS[-1])
    if not clock:
        return [
            (time, _clip_label(time, step, zone)) for time in range(-(-start // step) * step, end + 1, step)
        ]
    if step <= HOUR:
        offset = (to_datetime(start, zone).utcoffset() or timedelta()) // timedelta(microseconds=1)
        times = list(range(start + -(start + offset) % step, end + 1, step))
    else:
        times = _calendar_times(start, end, step, zone)
    return [(time, _clock_label(to_datetime(time, zone), step)) for time in times]


def heading(time: int, zone: ZoneInfo) -> str:
    """What the ticks leave unsaid: the day on which the axis starts."""
    if not has_clock(time):
        return ""
    moment = to_datetime(time, zone)
    return f"{moment:%a} {moment.day} {moment:%b}"


def _calendar_times(start: int, end: int, step: int, zone: ZoneInfo) -> list[int]:
    """Counted on the wall, so that midnight stays midnight when the clocks change."""
    day = to_datetime(start, zone).replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if step >= _MONTH:
        months = count(day.year * 12 - day.year * 12 % (step // _MONTH), step // _MONTH)
        moments = (datetime(month // 12, month % 12 + 1, 1, tzinfo=zone) for month in months)
    else:
        first = day - timedelta(days=(day.toordinal() - 1) % max(step // DAY, 1))
        moments = (first + timedelta(microseconds=step * each) for each in count())
    times: list[int] = []
    while (time := from_datetime(next(moments))) <= end:
        if time >= start:
            times.append(time)
    return times


def _clock_label(moment: datetime, step: int) -> str:
    if step >= _MONTH:
        return f"{moment:%b %Y}"
    if step >= DAY or not (moment.hour or moment.minute or moment.second or moment.microsecond):
        return f"{moment.day} {moment:%b}"
    if step >= MINUTE:
        return f"{moment:%H:%M}"
    return f"{moment:%H:%M:%S}" + (f".{moment.microsecond // 10_000:02}" if step < SECOND else "")


def _clip_label(time: int, step: int, zone: ZoneInfo) -> str:
    return show_time(time, zone, exact=True)[: -1 if step < SECOND else -4]
