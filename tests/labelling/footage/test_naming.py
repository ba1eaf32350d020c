import csv
from datetime import datetime, timedelta
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labelling.errors import Refusal
from labelling.footage.layouts import users_layout
from labelling.footage.naming import read_name

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
moments = st.datetimes(datetime.fromisoformat("2001-01-01"), datetime.fromisoformat("2098-12-31")).map(
    lambda moment: moment.replace(microsecond=0, fold=0)
)
cameras = st.sampled_from(["gate", "Loading Bay", "cam2", "Tür_Süd", "ch01"])


def read(path, pattern=None):
    return read_name(PurePosixPath("/site", path), pattern and users_layout(pattern))


def test_every_listed_path_gives_its_camera(shared):
    with (shared / "recording-names.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            assert read(row["relative_path"]).camera == (row["camera"] or "site"), row["relative_path"]


@pytest.mark.parametrize(
    ("path", "camera", "start"),
    [
        ("gate/2025-06-14/14/14-05-10.mp4", "gate", "2025-06-14T14:05:10"),
        ("gate/2025/06/14/14/05/10.mp4", "gate", "2025-06-14T14:05:10"),
        ("2025-06-14/gate/140510.mp4", "gate", "2025-06-14T14:05:10"),
        ("gate/20250614_140510 (copy).mp4", "gate", "2025-06-14T14:05:10"),
        ("gate_2025-06-14_14-05.mp4", "gate", "2025-06-14T14:05:00"),
        ("gate 2025-06-14 at 12.05.10 AM.mov", "gate", "2025-06-14T00:05:10"),
        ("gate_2025-06-14T14:05:10.25Z.mp4", "gate", "2025-06-14T14:05:10.250000+00:00"),
        ("gate_20250614_140510_1234567890.mp4", "gate", "2025-06-14T14:05:10"),
        ("gate_1749902710.mp4", "gate", "2025-06-14T12:05:10+00:00"),
    ],
)
def test_other_paths_that_spell_out_a_time(path, camera, start):
    named = read(path)
    assert (named.camera, [each.isoformat() for each in named.starts]) == (camera, [start])


def test_a_drive_is_no_camera():
    assert read_name(PureWindowsPath(r"D:\2025-06-14\14-05-10.mp4")).camera == "camera"


@pytest.mark.parametrize(
    ("path", "dated"),
    [
        ("VID-20250614-WA0001.mp4", True),
        ("gate/2025-06-14/7.mp4", True),
        ("gate_20250231_140510.mp4", True),
        ("falls/fall-07.mp4", False),
        ("pilot 2025-06-14/clips/fall-07.mp4", False),
    ],
)
def test_paths_with_no_time(path, dated):
    assert (list(read(path).starts), read(path).dated) == ([], dated)


@seeded
@given(
    moments,
    cameras,
    st.sampled_from(["%Y%m%d", "%Y-%m-%d", "%Y_%m_%d", "%Y.%m.%d", "%d %b %Y", "%B %d, %Y", "%d-%m-%Y"]),
    st.sampled_from(["_", " ", "-", "T", "/", " at "]),
    st.sampled_from(["%H%M%S", "%H-%M-%S", "%H.%M.%S", "%Hh%Mm%Ss", "%I.%M.%S %p"]),
    st.sampled_from(["_", " ", "/"]),
)
def test_what_is_spelled_out_is_read_back(moment, camera, date, between, time, after_camera):
    named = read(f"{camera}{after_camera}{moment.strftime(date + between + time)}.mp4")
    assert named.camera == camera
    assert moment in named.starts
    assert len(named.starts) == 1 or (date == "%d-%m-%Y" and moment.day <= 12)


@seeded
@given(
    moments,
    cameras,
    st.permutations(["%Y", "%m", "%d", "%H", "%M", "%S"]),
    st.sampled_from(["", "-", "/", "."]),
)
def test_a_pattern_reads_what_it_would_write(moment, camera, fields, between):
    stamp = between.join(fields)
    named = read(f"{camera}/x7_{moment.strftime(stamp)}.mp4", f"{{camera}}/*_{stamp}")
    assert (named.camera, named.starts) == (camera, [moment])


def test_an_end_past_midnight_is_on_the_next_day():
    named = read("a_20250614_235500-000000.mp4", "{camera}_%Y%m%d_%H%M%S-{end}%H%M%S.mp4")
    assert named.ends[0] - named.starts[0] == timedelta(minutes=5)


PIECES = ["2025", "06", "14", "31", "00", "5", "1749902710", "Jun", "PM", "Z", "+0200", "UTC", "gate", "٣"]
paths = st.lists(st.sampled_from([*PIECES, *"-_./ :T()"]) | st.text(max_size=2), max_size=24).map("".join)


@seeded
@given(paths, st.lists(st.sampled_from([*"%*{}/(\\_", "%Y%m%d%H%M", "%s", "%z", "%b", "{camera}", "{end}"])))
def test_nothing_gives_a_traceback(path, pattern):
    assert read(f"{path}x.mp4").camera
    try:
        named = read(f"{path}x.mp4", "".join(pattern))
    except Refusal as refusal:
        assert "pattern" in str(refusal)
    else:
        assert named is None or named.camera
