import shutil

import numpy as np
import pytest
from PIL import Image

from tests.footage_maker import frame_number, make_footage


@pytest.fixture
def add(run, tmp_path):
    run("new", "s.truthreel", "--tz", "europe/berlin")

    def add(names, *options, **expect):
        for number, name in enumerate(names):
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            make_footage(tmp_path / "in" / name, first_number=50 * number)
        run("footage", "add", "s.truthreel", "in", *options, **expect)
        return [
            (each["camera"], each["start"], each["end"])
            for each in run("footage", "list", "s.truthreel", "--json")
        ]

    return add


def test_cameras_get_a_wall_clock_and_clips_none(add):
    assert add(["gate_20260614_140510.mp4", "a/one.mp4", "b/one.mp4", "two.mp4"]) == [
        ("a/one", 0, 2),
        ("b/one", 0, 2),
        ("gate", "2026-06-14T14:05:10+02:00", "2026-06-14T14:05:12+02:00"),
        ("two", 0, 2),
    ]


def test_files_follow_a_given_start_in_natural_order(add, run, tmp_path):
    listed = add(["part2.mp4", "part10.mp4"], "--camera", "gate", "--start", "2026-06-14 14:00")
    assert [start for _, start, _ in listed] == ["2026-06-14T14:00:00+02:00", "2026-06-14T14:00:02+02:00"]
    run("still", "s.truthreel", "--camera", "gate", "--at", "2026-06-14T12:00:02.5Z", "--out", "still.png")
    assert frame_number(np.array(Image.open(tmp_path / "still.png").convert("RGB"))) == 62


def test_a_copy_adds_nothing_and_a_moved_file_is_found_again(add, run, tmp_path):
    before = add(["one.mp4"])
    shutil.copy(tmp_path / "in/one.mp4", tmp_path / "in/one (copy).mp4")
    assert add([]) == before
    (tmp_path / "in").rename(tmp_path / "moved")
    assert "found again" in run("footage", "add", "s.truthreel", "moved/one.mp4")
    assert run("footage", "list", "s.truthreel", "--json")[0]["path"] == str(tmp_path / "moved/one.mp4")


def test_an_unreadable_file_is_named_and_the_rest_are_added(add, run, tmp_path):
    add(["good.mp4"], "--dry-run")
    (tmp_path / "in/bad.mp4").write_bytes(b"not video" * 100)
    assert "bad.mp4" in run("footage", "add", "s.truthreel", "in/bad.mp4", refused=True)
    assert "bad.mp4" in run("footage", "add", "s.truthreel", "in")
    assert add([]) == [("good", 0, 2)]


def test_footage_added_by_mistake_can_be_removed(add, run):
    add(["one.mp4"])
    run("tasks", "queue", "s.truthreel")
    run("footage", "remove", "s.truthreel", "--camera", "one")
    assert (
        run("footage", "list", "s.truthreel", "--json") == run("tasks", "list", "s.truthreel", "--json") == []
    )
