from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from labelling.clocks import HOUR, from_datetime, show_time


def test_an_hour_that_comes_twice_is_told_apart():
    first = from_datetime(datetime(2026, 10, 25, 0, 30, tzinfo=UTC))
    assert [show_time(first + hours * HOUR, ZoneInfo("Europe/Berlin")) for hours in range(3)] == [
        "25 Oct 02:30:00 CEST",
        "25 Oct 02:30:00 CET",
        "25 Oct 03:30:00",
    ]
