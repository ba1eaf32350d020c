import shutil

import pytest
from PySide6.QtWidgets import QLabel

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.previews import PREVIEW_GAP, scan_folder
from labelling.spans import Spans
from labelling.video.course import Course
from tests.footage_maker import make_footage, number_on_screen, recording_of, scan_recording
from tests.gui.driving import PATIENCE
from tests.gui.player.watching import FRAME, START, UTC, at


@pytest.fixture
def scanned(player, reel):
    for piece in reel.pieces:
        scan_recording(piece.recording)
    player._decoder._clips.clear()
    player.load(reel, "gate", UTC, START)
    player.credit_speed = 30
    yield
    for piece in reel.pieces:
        shutil.rmtree(scan_folder(piece.recording), ignore_errors=True)


def is_preview(player):
    return player._view._content.preview


@pytest.mark.parametrize("speed", [30, -30])
def test_previews_cover_what_was_recorded_with_their_own_frames(player, reel, scanned, speed):
    player.seek(at(3 if speed > 0 else 397))
    pairs = []
    player.shown.connect(lambda _: pairs.append((at(number_on_screen(player)), player.time)))
    player.play_out(speed)
    assert player.covered == reel.recorded.crop(*((at(3), at(400)) if speed > 0 else (at(0), at(398))))
    assert all(each.preview and each.gap <= player.credit_gap for each in player.stretches)
    assert all(pictured == time for pictured, time in pairs)


@pytest.mark.parametrize("rule", [{"previews_earn_credit": False}, {"credit_gap": SECOND // 4}])
def test_speeds_that_earn_credit_use_no_previews_that_could_not(player, reel, qtbot, scanned, rule):
    for name, value in rule.items():
        setattr(player, name, value)
    player.shown.connect(lambda stretch: stretch.speed == 60 and player.play(30))
    player.play_out(60)
    assert {(each.speed, each.preview) for each in player.stretches} == {(60, True), (30, False)}
    assert player.covered == reel.recorded


@pytest.mark.parametrize("stop", ["pause", "mark"])
def test_a_pause_and_a_mark_get_the_frame_itself(player, qtbot, scanned, stop):
    got = []

    def interrupt(stretch):
        player.shown.disconnect(interrupt)
        got.append((is_preview(player), number_on_screen(player)))
        if stop == "pause":
            player.pause()
        else:
            player.when_exact(lambda frame: (player.pause(), got.append((is_preview(player), frame.time))))

    player.shown.connect(interrupt)
    player.play(30)
    qtbot.waitUntil(lambda: bool(got) and not is_preview(player) and not player.speed, timeout=PATIENCE)
    assert got == [(True, 12), (False, at(12))][: 1 + (stop == "mark")]
    assert number_on_screen(player) == 12


def test_a_preview_stands_in_during_a_scrub(player, qtbot, scanned, monkeypatch):
    monkeypatch.setattr("labelling.video.stand_ins._SCRUB", 1000)
    monkeypatch.setattr("labelling.video.stand_ins._SCRUB_REST", 1000)
    player.settle()
    player.seek(at(340))
    qtbot.waitUntil(lambda: is_preview(player), timeout=PATIENCE)
    assert (number_on_screen(player), player.frame, player.stretches) == (336, None, [])


def test_playback_outlives_the_deleting_of_its_previews(player, reel, scanned):
    player.settle()
    player._decoder.release()
    for piece in reel.pieces:
        assert player._decoder.clip(piece.recording).previews.near(0)
        shutil.rmtree(scan_folder(piece.recording))
    player.play_out(30)
    assert player.covered == reel.recorded
    assert not any(each.preview for each in player.stretches)


def test_previews_take_over_only_when_decoding_lags(player, reel, scanned):
    player.settle()
    route, course = player._playback._route, Course()

    def uses_previews(speed):
        return course.hop(route, route.at(START), speed, at(99)).lone

    for _ in range(100):
        course.note_lateness(8, 0.002, 0.033)
    assert not uses_previews(8)
    for _ in range(20):
        course.note_lateness(8, 0.03, 0.033)
    assert [uses_previews(speed) for speed in (4, 8, 16)] == [False, True, True]


@pytest.mark.parametrize("previews", [False, True])
@pytest.mark.parametrize("speed", [16, 30, 1000, -16, -1000])
def test_a_slow_stretch_is_played_slowly_from_end_to_end(player, request, speed, previews):
    if previews:
        request.getfixturevalue("scanned")
    slow = Spans([(at(57) + 5, at(63)), (at(140), at(305))])
    player.pace = lambda time: 4 if time in slow else 1000
    notes = set()
    player.shown.connect(lambda _: notes.add(player.findChild(QLabel, "note").text()))
    player.seek(at(0 if speed > 0 else 399))
    player.play_out(speed)
    slowly = Spans((each.start, each.end) for each in player.stretches if each.speed == 4)
    assert not (slow - Spans([(at(150), at(300))])) - slowly
    # It speeds up within a hop of each end. On a slow computer, that is from one preview to the next.
    assert slowly.length <= (6 + 15) * FRAME + 2 * (PREVIEW_GAP if previews else 4 * FRAME)
    assert {each.speed for each in player.stretches} == {4, abs(speed)}
    assert f"Slowed from {abs(speed)}×" in notes


def test_previews_go_on_from_one_scanned_piece_to_the_next(player, tmp_path):
    recording = recording_of(make_footage(tmp_path / "a.mp4", frames=650, fps=5))
    scan_recording(recording)
    player.load(Reel([recording]), "clip", UTC, 116 * SECOND, bounds=(116 * SECOND, 124 * SECOND))
    player.credit_speed = 30
    player.play_out(30)
    player.play_out(-30)
    assert player.covered == Spans([(116 * SECOND, 124 * SECOND)])
    assert sum(not each.preview for each in player.stretches) <= 2
