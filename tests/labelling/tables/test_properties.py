import csv
import io
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labelling.clocks import from_datetime
from labelling.errors import Refusal
from labelling.tables import ALERTS, EVENTS, REVIEWED, parse_time

# Each example overwrites the one file.
reusing_a_file = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])

plausible = st.sampled_from(
    [
        *(
            "",
            " ",
            "gate",
            "Total",
            "yes",
            "NA",
            "0",
            "2.5",
            "1,234",
            "90%",
            "-1",
            "1e400",
            "1.7E+09",
            "5 min",
        ),
        *(
            "46095.58692",
            "1773493510",
            "20260314140510",
            "9" * 30,
            "14:05",
            "0:00:05",
            "23:59:60",
            "2026-03-14",
        ),
        *(
            "2026-10-25 02:30",
            "2026-03-29T02:30:00",
            "2026-03-14T13:05:10Z",
            "1/2/26 3:04 pm",
            "9999-12-31 23:59",
        ),
    ]
)
cells = plausible | plausible | st.text('0123456789:-/.,+ TZe%"\n', max_size=20) | st.text(max_size=6)
headers = st.sampled_from(["end", "duration", "date", "score", "uncertain", "tz", "end date", "note"])


@reusing_a_file
@given(
    st.sampled_from([ALERTS, EVENTS, REVIEWED]),
    st.lists(headers, min_size=2, max_size=2, unique=True),
    st.lists(st.lists(cells, max_size=5), max_size=6),
    st.sampled_from(",;\t"),
)
def test_every_row_is_accounted_for(read, shape, more_headers, tails, separator):
    text = io.StringIO()
    header = ["camera", "type", "start", *more_headers]
    csv.writer(text, delimiter=separator).writerows([header, *(["a", "b", *tail] for tail in tails)])
    with suppress(Refusal):
        table = read(text.getvalue(), shape, zone="Europe/Berlin", day_first=True, decimal="point")
        found = table.rows.row.tolist() + [reject.row for reject in table.rejects]
        assert sorted(found) == list(range(2, len(tails) + 2))
        assert ((table.rows.start >= 0) & (table.rows.start <= table.rows.end)).all()


@reusing_a_file
@given(st.binary(max_size=40) | st.text('a1,;"\r\n \0', max_size=40).map(str.encode), st.booleans())
def test_any_bytes_give_a_table_or_a_refusal(read, content, with_header):
    with suppress(Refusal):
        table = read(b"camera,type,start\n" * with_header + content)
        assert len(table.rows) + len(table.rejects) <= len(content.splitlines())


@settings(max_examples=200)
@given(cells)
def test_any_text_gives_a_time_or_a_refusal(text):
    with suppress(Refusal):
        assert parse_time(text, "Europe/Berlin") >= 0


@given(st.integers(0, 10**13) | st.integers(10**14, 4 * 10**15))
def test_decimal_seconds_are_exact(time):
    assert parse_time(f"{Decimal(time).scaleb(-6):f}", None) == time


@given(
    st.datetimes(datetime.fromisoformat("1980-01-01"), datetime.fromisoformat("2068-01-01")),
    st.sampled_from(["%Y/%m/%d %H:%M:%S.%f", "%d %b %y %I:%M:%S,%f %p", "%Y%m%dT%H%M%S.%f"]),
)
def test_written_times_come_back(moment, form):
    assert parse_time(moment.strftime(form), "UTC") == from_datetime(datetime.fromisoformat(f"{moment}Z"))
