import csv
import os
import shutil
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.footage_maker import make_footage

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def film(run):
    """Make files under `in/`, each with content of its own, beside a study in Berlin."""
    run("new", "s.truthreel", "--tz", "Europe/Berlin")
    numbers = count(0, 50)

    def film(*names, seconds=2, **how):
        for name in names:
            times = {"frames": 4, "fps": 4 / seconds} if "times" not in how else {}
            make_footage(Path("in", name), first_number=next(numbers), **{"container": "mp4", **times, **how})

    return film


def add(run, *options, **expect):
    return run("footage", "add", "s.truthreel", "in", *options, **expect)


def listed(run):
    return run("footage", "list", "s.truthreel", "--details", "--json")


def starts(run):
    return [each["start"][11:] for each in listed(run)]


def seconds(recording):
    return (
        datetime.fromisoformat(recording["end"]) - datetime.fromisoformat(recording["start"])
    ).total_seconds()


def test_every_listed_path_gives_its_start(shared, film, run):
    with (shared / "recording-names.csv").open(encoding="utf-8") as file:
        rows = {
            row["relative_path"]: row
            for row in csv.DictReader(file)
            if os.name != "nt" or ":" not in row["relative_path"]
        }
    film(*rows)
    said = add(run, "--tz", "Europe/Berlin")
    assert said.count("export the clip as MP4") == 3
    assert "Events.StartDateTime" in said
    found = {Path(each["path"]).relative_to(Path("in").resolve()).as_posix(): each for each in listed(run)}
    for path, row in rows.items():
        if path.endswith(".bvr") or "date only" in row["time_basis"]:
            assert path not in found
        elif row["start"]:
            expected = datetime.fromisoformat(row["start"])
            expected = expected.replace(tzinfo=expected.tzinfo or BERLIN)
            assert datetime.fromisoformat(found[path]["start"]) == expected, path
        elif "END" in row["time_basis"]:
            assert found[path]["end"] == "2025-06-14T14:05:40+02:00"
        else:
            assert found[path]["start"] == 0


@pytest.mark.parametrize(
    ("name", "cause", "answer", "start"),
    [
        ("gate/2026-06-14/7.mp4", "no time", ["--as-clips"], 0),
        (
            "gate_20260614_0002.mp4",
            "no time",
            ["--pattern", "{camera}_%Y%m%d_%H%M"],
            "2026-06-14T00:02:00+02:00",
        ),
        ("gate_03-04-2026_14.05.10.mp4", "month", ["--day-first"], "2026-04-03T14:05:10+02:00"),
        ("2022-06/14/14/gate/05.10.mp4", "local time or UTC", ["--tz", "UTC"], "2022-06-14T16:05:10+02:00"),
        ("gate_20261025_023000.mp4", "twice", ["--repeated", "second"], "2026-10-25T02:30:00+01:00"),
        ("gate_20260329_023000.mp4", "never", ["--tz", "Etc/GMT-1"], "2026-03-29T03:30:00+02:00"),
    ],
)
def test_what_is_in_doubt_is_asked_with_its_answer(film, run, name, cause, answer, start):
    film(name)
    question = add(run, refused=True)
    assert cause in question and answer[0] in question
    add(run, *answer)
    assert [each["start"] for each in listed(run)] == [start]
    assert "already added" in add(run)


def test_one_name_shows_the_order_of_day_and_month_for_all(film, run):
    film("gate_04-03-2026_14.05.10.mp4", "gate_04-13-2026_14.05.10.mp4")
    add(run)
    assert [each["start"][:10] for each in listed(run)] == ["2026-04-03", "2026-04-13"]


def test_the_repeated_hour_is_settled_by_files_that_join(film, run):
    first = datetime.fromisoformat("2026-10-24T23:40:00Z")
    true = [(first + timedelta(seconds=1010 * n)).astimezone(BERLIN) for n in range(10)]
    film(*(f"gate_{each:%Y%m%d_%H%M%S}.mp4" for each in true), seconds=1010)
    add(run)
    assert [each["start"] for each in listed(run)] == [each.isoformat() for each in true]


def test_an_hour_that_overwrote_itself_is_asked_about(film, run):
    film(*(f"gate_20261025_{time}00.mp4" for time in ("0130", "0200", "0230", "0300")), seconds=1800)
    assert "happened twice" in add(run)
    assert starts(run) == ["01:30:00+02:00", "03:00:00+01:00"]


def test_other_evidence_of_the_repeated_hour(film, run):
    film("a_20261025_023000.mp4", created="2026-10-25T01:30:01Z")
    film("b_20261025_023000.mp4", "c/7-20261025025000.mp4", "c/8-20261025021000.mp4")
    film("d/RecM02_DST20261025_023000_023002_6D28808_1A40C21.mp4")
    os.utime("in/b_20261025_023000.mp4", (datetime.fromisoformat("2026-10-25T01:30:03Z").timestamp(),) * 2)
    add(run)
    assert starts(run) == ["02:30:00+01:00"] * 2 + ["02:50:00+02:00", "02:10:00+01:00", "02:30:00+02:00"]


def test_a_utc_tag_shows_the_zone_of_a_name_and_alone_is_only_offered(shared, run):
    run("new", "s.truthreel", "--tz", "UTC")
    said = run("footage", "add", "s.truthreel", shared / "footage/axis")
    assert "UTC+02:00" in said and "--use-tags" in said
    assert [each["start"] for each in listed(run)] == ["2022-09-14T07:35:12+00:00", 0, 0]
    run("new", "t.truthreel", "--tz", "UTC")
    run("footage", "add", "t.truthreel", shared / "footage/axis/systime.mkv", "--use-tags")
    assert run("footage", "list", "t.truthreel", "--json")[0]["start"] == "2015-12-01T15:47:24+00:00"


def test_a_tag_that_fits_by_chance_among_tags_of_an_export_is_no_evidence(film, run):
    film(*(f"gate_20260614_12{minute}00.mp4" for minute in (13, 14, 15)), created="2026-06-14T18:00:00Z")
    add(run)
    assert starts(run) == [f"12:{minute}:00+02:00" for minute in (13, 14, 15)]


def test_a_file_shorter_than_its_name_is_stretched_only_when_asked(shared, run):
    run("new", "s.truthreel", "--tz", "UTC")
    assert "its name spans 5 min" in run("footage", "add", "s.truthreel", shared / "footage/meva")
    assert seconds(listed(run)[0]) == pytest.approx(75.1, abs=0.1)
    run("footage", "stretch", "s.truthreel", "--camera", "G330")
    assert seconds(listed(run)[0]) == 300


def test_files_that_all_fall_short_of_the_next_are_queried_and_one_gap_is_not(film, run):
    film("yard_20260614_120000.mp4", "yard_20260614_120040.mp4", seconds=10)
    assert "next file" not in add(run)
    film("gate_20260614_120000.mp4", "gate_20260614_120040.mp4", "gate_20260614_120120.mp4", seconds=10)
    assert "next file starts after 40 s" in add(run, "--dry-run")
    add(run, "--stretch")
    assert list(map(seconds, listed(run))) == [40, 40, 40, 10, 10]


def test_a_wild_last_timestamp_adds_no_time(film, run):
    film("gate_20260614_120000.mkv", container="matroska", times=[n / 25 for n in range(50)] + [36000])
    add(run)
    assert seconds(listed(run)[0]) == 2


def test_two_recorders_are_two_cameras_and_two_streams_one(film, run):
    film(*(f"{name}_ch1_main_20260614120000_20260614120002.mp4" for name in ("EAST", "WEST")))
    film("gate_main_20260614_120001.mp4", size=(320, 192))
    film("gate_sub_20260614_120000.mp4", seconds=4)
    shutil.copy("in/gate_sub_20260614_120000.mp4", "in/gate_sub_20260614_120000 (1).mp4")
    add(run)
    assert [each["camera"] for each in listed(run)] == ["EAST ch1", "gate", "gate", "WEST ch1"]
    widths = []
    for second in ("00.5", "01.5", "03.5"):
        run(
            "still",
            "s.truthreel",
            "--camera",
            "gate",
            "--at",
            f"2026-06-14 12:00:{second}",
            "--out",
            f"{second}.png",
        )
        widths.append(int.from_bytes(Path(f"{second}.png").read_bytes()[16:20]))
    assert widths == [160, 320, 160]


def test_moved_and_renamed_footage_is_relinked(film, run):
    film("gate_20260614_120000.mp4", "gate_20260614_120002.mp4", "gate_20260614_120004.mp4")
    add(run)
    Path("in").rename("drive")
    assert [each["offline"] for each in listed(run)] == [True] * 3
    Path("drive/gate_20260614_120002.mp4").rename("drive/other.mp4")
    make_footage("drive/gate_20260614_120004.mp4")
    assert "Found 2 files again. 1 still offline." in run("footage", "relink", "s.truthreel", "drive")
    assert [each["offline"] for each in listed(run)] == [False, False, True]


def test_bursts_of_footage_are_asked_about_until_declared(film, run):
    film(*(f"gate_20260614_12{minute:02}00.mp4" for minute in (0, 3, 4, 17, 31, 38, 55)))
    assert "only when triggered" in add(run, "--overlay")
    run("footage", "describe", "s.truthreel", "--camera", "gate", "--triggered")
    film("gate_20260614_130000.mp4")
    assert "only when triggered" not in add(run)
    assert [(each["triggered"], each["overlay"]) for each in listed(run)] == [(True, True)] * 7 + [
        (True, False)
    ]
