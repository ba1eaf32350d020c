from datetime import datetime

import pytest

from labelling.clocks import HOUR, MINUTE, SECOND, from_datetime
from labelling.errors import Refusal
from labelling.tables import REVIEWED, parse_time

BERLIN = "Europe/Berlin"


def at(text):
    return from_datetime(datetime.fromisoformat(text))


MOMENT = at("2026-03-14T14:05:10+01:00")


@pytest.fixture
def starts(read):
    def starts(*cells, header="start", **options):
        return read(f"camera\ttype\t{header}\n" + "".join(f"a\tb\t{cell}\n" for cell in cells), **options)

    return starts


FORMS = [
    *("2026-03-14T13:05:10Z", "2026-03-14 14:05:10", "2026-03-14T18:35:10+0530", "2026-03-14 08:05:10 -05"),
    *("2026-03-14 13:05:10 UTC", "2026-03-14 14:05:10 CET", "2026-03-14 22:05:10 Asia/Tokyo"),
    *("2026-03-14T14:05:10,000+01:00[Europe/Berlin]", "2026-03-14T13:05:09.9999999Z", "2026/3/14 14:05:10"),
    *("14/03/2026 14:05:10", "14.3.26 14:05:10", "14.03.2026 14.05.10", "2026-03-14_14-05-10"),
    *("14 Mar 2026 14:05:10", "March 14th, 2026 at 2:05:10 p.m.", "14-MAR-26 02:05:10\u202fPM"),
    *("Sat, 14 Mar 2026 13:05:10 GMT", "Sat Mar 14 14:05:10 2026", "2026年3月14日 14:05:10"),
    "Sat Mar 14 2026 14:05:10 GMT+0100 (Central European Standard Time)",
    *("20260314140510", "20260314140510000", "20260314T130510Z", "20260314_140510"),
    *("1773493510", "1773493510000", "1773493510000000", "1773493510000000000", "1.773493510E+09"),
]


@pytest.mark.parametrize("text", FORMS)
def test_each_form_alone(starts, text):
    assert starts(text, zone=BERLIN).require_clean().start.tolist() == [MOMENT]
    assert parse_time(text, BERLIN) == MOMENT


def test_all_forms_in_one_column(starts):
    assert set(starts(*FORMS, zone=BERLIN).require_clean().start) == {MOMENT}


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("8.2", 8_200_000),
        ("1.0000006", 1_000_001),
        ("1773493510.123457", MOMENT + 123_457),
        ("1:02:03.5", 3_723_500_000),
        ("2:05,25", 125_250_000),
        ("46095.5", 46_095_500_000),
        ("2026-03-14", at("2026-03-14T00:00+01:00")),
        ("20260314", at("2026-03-14T00:00+01:00")),
        ("3/14/2026 12:05 AM", at("2026-03-14T00:05+01:00")),
        ("2026-03-14 24:00", at("2026-03-15T00:00+01:00")),
    ],
)
def test_typed_times(text, time):
    assert parse_time(text, BERLIN) == time


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("", None, "not a time"),
        ("2026-02-30 10:00", BERLIN, "not a time"),
        ("2026-03-14 25:00", BERLIN, "not a time"),
        ("2026-03-14 14:05", None, "--tz"),
        ("2026-03-14 14:05", "Mars", "not a time zone"),
        ("2026-03-14 14:05 CST", BERLIN, "not known"),
        ("02/03/2026 14:05", BERLIN, "day or the month first. Write it like"),
        ("26-03-14 14:05", BERLIN, "not a time"),
        ("2:05 PM", BERLIN, "no date"),
        ("2026-03-29 02:30", BERLIN, "never happened"),
        ("2026-10-25 02:30", BERLIN, "twice"),
        ("1970-01-01T00:00:05Z", None, "clock set"),
        ("1.77E+09", None, "rounded"),
        ("260314140510", None, "likely epoch"),
    ],
)
def test_typed_times_that_are_refused(text, zone, cause):
    with pytest.raises(Refusal, match=cause):
        parse_time(text, zone)


def test_day_and_month(starts):
    with pytest.raises(Refusal, match=r"row 3: start '02/03/2026 10:00'.*--day-first"):
        starts("02/02/2026 10:00", "02/03/2026 10:00", zone="UTC")
    with pytest.raises(Refusal, match="both orders"):
        starts("02/03/2026 10:00", "14/03/2026 10:00", "03/14/2026 10:00", zone="UTC")
    march, february = at("2026-03-02T10:00Z"), at("2026-02-03T10:00Z")
    assert starts("02/03/2026 10:00", "14/03/2026 10:00", zone="UTC").rows.start[0] == march
    assert starts("02/03/2026 10:00", "03/14/2026 10:00", zone="UTC").rows.start[0] == february
    assert starts("02/03/2026 10:00", zone="UTC", day_first=False).rows.start[0] == february
    assert len(starts("03/14/2026 10:00", zone="UTC", day_first=True).rejects) == 1


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("date\ttime", "14.03.2026\t14:05:10"),
        ("Start Date\tStart Time", "46095\t2:05:10 PM"),
        ("date", "2026-03-14 14:05:10"),
        ("start_utc", "2026-03-14 13:05:10"),
        ("start (UTC+2)", "2026-03-14 15:05:10"),
        ("start\ttime zone", "2026-03-14 09:05:10\tAmerica/New_York"),
        ("start", "46095.586921296"),
        ("start", "46095,58692"),
    ],
)
def test_what_headers_and_other_columns_add(starts, header, cells):
    assert starts(cells, header=header, zone=BERLIN).require_clean().start.tolist() == [MOMENT]


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("start", "2026-03-14 14:05:10", "--tz"),
        ("start", "46095.586921296", "--tz"),
        ("start", "46095.5", "spreadsheet's date or seconds"),
        ("start", "2026-03-14", "no time of day"),
        ("start", "2026-03-14T00:00:00", "no time of day"),
        ("start (frames)", "250", "counts frames"),
        ("date\ttime", "2026-03-14\t0.586921", "fraction of a day"),
    ],
)
def test_whole_file_questions(starts, header, cell, cause):
    with pytest.raises(Refusal, match=f"table.csv, row 2: .*{cause}"):
        starts(*[cell] * 3, header=header)


def test_a_long_clip_is_no_spreadsheet_date(starts):
    assert starts("12", "46095.033333").rows.start.tolist() == [12 * SECOND, 46_095_033_333]
    assert starts("46095.5", header="start (s)").rows.start.tolist() == [46_095_500_000]


def test_epochs_that_lost_their_digits(starts):
    assert len(starts(*["1773490000000"] * 5).rejects) == 5


def test_a_camera_keeps_to_one_clock(read):
    table = read("camera,type,start\na,b,1773493510\na,b,12\nclip,b,12\na,b,1773493511\n")
    assert [reject.row for reject in table.rejects] == [3]


def test_one_date_serves_an_end_after_midnight(read):
    lines = ["2026-03-28,23:58,04:00", "2026-03-14,00:00,00:00", "2026-03-14,14:05,14:00"]
    table = read("camera,date,from,to\n" + "".join(f"a,{line}\n" for line in lines), REVIEWED, zone=BERLIN)
    assert (table.rows.end - table.rows.start).tolist() == [3 * HOUR + 2 * MINUTE, 24 * HOUR]
    assert [reject.row for reject in table.rejects] == [4]


@pytest.mark.parametrize("step", [1, -1])
def test_row_order_settles_the_hour_that_happens_twice(starts, step):
    times = ["01:50+02:00", "02:10+02:00", "02:50+02:00", "02:20+01:00", "02:55+01:00", "03:10+01:00"][::step]
    table = starts(*(f"2026-10-25 {time[:5]}" for time in times), zone=BERLIN)
    assert table.require_clean().start.tolist() == [at(f"2026-10-25T{time}") for time in times]


def test_each_camera_may_have_its_own_order(read):
    lines = [f"{camera},b,2026-10-25 {time}\n" for camera in "xy" for time in ("01:00", "02:50", "02:10")]
    rows = read("camera,type,start\n" + "".join(lines), zone=BERLIN).require_clean()
    assert (rows.start - rows.start[0]).tolist() == [0, 110 * MINUTE, 130 * MINUTE] * 2


@pytest.mark.parametrize(
    "times", [["01:50", "02:10", "02:50", "03:10"], ["04:00", "02:50", "02:10", "05:00"]]
)
def test_without_evidence_that_hour_is_not_guessed(starts, times):
    table = starts(*(f"2026-10-25 {time}" for time in times), zone=BERLIN)
    assert [reject.row for reject in table.rejects] == [3, 4]


def test_an_end_before_its_start_crosses_the_change(read):
    rows = read("camera,start,end\na,2026-10-25 02:50,2026-10-25 02:10\n", REVIEWED, zone=BERLIN).rows
    assert rows.iloc[0, 1:3].tolist() == [at("2026-10-25T02:50+02:00"), at("2026-10-25T02:10+01:00")]
