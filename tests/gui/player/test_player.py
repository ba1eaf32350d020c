import random
import threading

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

from gui.player.player import Player
from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.spans import Spans
from labelling.video.index import load_index
from tests.awkward_footage import make_awkward
from tests.footage_maker import make_footage, number_on_screen, pixels_of, recording_of
from tests.gui.driving import PATIENCE
from tests.gui.player.watching import FRAME, START, UTC, at


def test_a_seek_shows_the_frame_that_holds_that_time(player):
    for number in [77, 3, 399, 100, 99, 149, 300]:
        player.seek(at(number) + FRAME - 1)
        frame = player.settle()
        assert (number_on_screen(player), frame.time, frame.end) == (number, at(number), at(number + 1))
        assert frame.recording.start + frame.media_time == player.time == frame.time
    assert not player.stretches


def test_a_gap_is_crossed_in_the_direction_of_travel(player):
    player.seek(at(200))
    assert player.settle().time == at(300)
    player.seek(at(200))
    assert player.settle().time == at(149)


def test_a_time_cut_to_the_millisecond_names_its_frame(player, tmp_path):
    player.load(Reel([recording_of(make_footage(tmp_path / "a.mp4", fps=30))]), "clip", UTC, 0)
    for time, number in [(33_000, 1), (33_333, 1), (33_332, 0), (66_000, 2), (67_000, 2), (99_000, 2)]:
        player.seek(time)
        player.settle()
        assert number_on_screen(player) == number


def test_quick_presses_keep_their_order(player):
    marked = []

    def mark(frame):
        marked.append((number_on_screen(player), frame.time))

    player.seek(at(97))
    player.step(1)
    player.step(1)
    player.when_exact(mark)
    player.step(1)
    player.when_exact(mark)
    player.when_exact(lambda frame: player.jump(-SECOND))
    player.step(-1)
    player.when_exact(mark)
    player.jump(-SECOND)
    player.jump(-SECOND)
    player.when_exact(mark)
    player.settle()
    assert marked == [(each, at(each)) for each in (99, 100, 74, 24)]


@pytest.mark.parametrize("speed", [8, -8, 30, -30])
def test_playing_through_covers_exactly_what_was_recorded(player, reel, speed):
    player.credit_speed = 30
    player.seek(at(0 if speed > 0 else 399))
    player.play_out(speed)
    assert player.covered == reel.recorded
    assert all(each.gap <= player.credit_gap and each.speed == abs(speed) for each in player.stretches)
    assert (number_on_screen(player), player.speed) == (399 if speed > 0 else 0, 0)


def test_playback_slows_down_to_keep_a_tight_gap(player):
    player.credit_gap = 1000
    player.seek(at(380))
    player.play_out(8)
    assert player.seen >= set(range(380, 400))
    assert {each.gap for each in player.stretches} == {0}


@pytest.mark.parametrize("kind", ["variable.mkv", "open-gop.h264", "reset.ts", "edit-list.mp4"])
def test_awkward_files_are_covered_without_slivers(player, kind, tmp_path):
    path, numbers, _ = make_awkward(kind, tmp_path)
    reel = Reel([recording_of(path, fps=25)])
    player.load(reel, "clip", UTC, 10**9)
    player.play_out(-8)
    assert player.covered == reel.recorded
    assert number_on_screen(player) == numbers[0]


def test_overlapping_recordings_play_as_one(player, reel):
    first, second = (piece.recording for piece in reel.pieces[:2])
    both = Reel([first, recording_of(second.path, first.end - SECOND - 12_345, 2)])
    player.load(both, "gate", UTC, START)
    player.play_out(8)
    assert player.covered == both.recorded
    player.play_out(-1000)
    assert player.time == START


def test_bounds_pause_playback_but_do_not_fence_it(player, reel):
    player.load(reel, "gate", UTC, at(10), bounds=(at(10), at(200)))
    player.play_out(8)
    assert player.covered == Spans([(at(10), at(150))])
    player.play_out(-8)
    assert number_on_screen(player) == 10
    player.play_out(-8)
    assert number_on_screen(player) == 0


def test_a_span_plays_to_its_last_frame(player, qtbot):
    with qtbot.waitSignal(player.ended, timeout=PATIENCE):
        player.play_span(at(97), at(103))
    assert player.covered == Spans([(at(97), at(103))])
    assert number_on_screen(player) == 102


@pytest.mark.parametrize("speed", [60, 1000, -60, -1000])
def test_skimming_shows_keyframes_and_ends_at_the_end(player, speed):
    player.seek(at(0 if speed > 0 else 399))
    player.play_out(speed)
    assert {each for each in player.seen if each % 25} == {399}
    assert number_on_screen(player) == (399 if speed > 0 else 0)


@pytest.mark.parametrize("seed", range(4))
def test_no_way_of_seeking_or_speeding_earns_unshown_time(player, reel, qtbot, seed):
    chance = random.Random(seed)
    for _ in range(60):
        chance.choice(
            [
                lambda: player.seek(at(chance.randrange(400))),
                lambda: player.jump(chance.choice([-2, 2]) * SECOND),
                lambda: player.step(chance.choice([-1, 1, 1, 10])),
                lambda: player.play(chance.choice([1, 8, -8, 16, 30, -120, 1000])),
                player.faster,
                player.slower,
                player.toggle,
            ]
        )()
        qtbot.wait(chance.choice([0, 0, 5, 25]))
        if chance.random() < 0.3:
            player.settle()  # Or a slow computer would never show a thing.
    assert player.stretches
    assert not player.covered - reel.recorded
    for stretch in player.stretches:
        first, last = (stretch.start - START) // FRAME, (stretch.end - START) // FRAME - 1
        assert {first, last} <= player.seen
        assert stretch.gap == (0 if last - first <= 1 else (last - first) * FRAME)
        assert stretch.speed > player.credit_speed or stretch.gap <= player.credit_gap


@pytest.mark.parametrize("put_away", [Player.hide, Player.showMinimized])
def test_a_window_out_of_sight_earns_nothing(player, put_away):
    player.seek(at(350))
    player.settle()
    put_away(player)
    player.play_out(8)
    assert player.covered == Spans([(at(350), at(351))])


def test_single_steps_count_and_leaps_do_not(player):
    player.step(1)
    player.step(10)
    player.step(-1)
    player.settle()
    assert player.covered == Spans([(at(0), at(2)), (at(10), at(12))])


@pytest.mark.parametrize("speed", [8, -8])
def test_damage_and_offline_files_are_reported_and_passed(player, tmp_path, speed):
    paths = [make_footage(tmp_path / f"{n}.mp4", 100, first_number=100 * n) for n in range(3)]
    index, data = load_index(paths[0], None), bytearray(paths[0].read_bytes())
    data[index.positions[40] : index.positions[42]] = bytes(index.positions[42] - index.positions[40])
    paths[0].write_bytes(data)
    reel = Reel(recording_of(path, at(100 * n), n) for n, path in enumerate(paths))
    paths[1].unlink()
    player.load(reel, "gate", UTC, at(0 if speed > 0 else 299))
    player.play_out(speed)
    holes = Spans(player.holes)
    assert holes == Spans([(at(40), at(50)), (at(100), at(200))])
    assert player.covered == reel.recorded - holes


def test_a_file_swapped_for_another_is_not_shown(player, tmp_path):
    reel = Reel([recording_of(make_footage(tmp_path / "a.mp4"))])
    make_footage(tmp_path / "a.mp4", first_number=500)
    player.load(reel, "clip", UTC, 0)
    player.settle()
    assert player.picture().isNull()
    assert player.holes == [(0, 2 * SECOND)]


def test_zoomed_pictures_say_so(player):
    player.settle()
    player.moved.disconnect()
    view = player.childAt(100, 100)
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(view, QWheelEvent(QPointF(90, 200), QPointF(), QPoint(), QPoint(0, 1200), *still))
    player.step(1)
    player.settle()
    assert pixels_of(player.picture())[-1, -1].tolist() == pytest.approx([40, 70, 110], abs=8)
    assert player.zoomed
    player.cycle_zoom()
    QApplication.processEvents()
    player.step(1)
    player.settle()
    assert [each.zoomed for each in player.stretches] == [True, False]


def test_brightening_lifts_the_picture_and_comes_round(player):
    player.settle()
    levels = []
    for _ in range(4):
        levels.append(pixels_of(player.picture()).mean())
        player.cycle_brightness()
    assert levels[3] == levels[0] < levels[1] < levels[2]


def test_the_shuttle_keys_climb_and_descend_the_ladder(player):
    speeds = []
    player.speed_changed.connect(speeds.append)
    player.seek(at(50))
    for press in [player.faster] * 2 + [player.slower] * 5 + [player.toggle] * 2:
        press()
    assert speeds == [1, 2, 1, 0.5, 0.25, -1, -2, 0, -2]


def test_a_hinted_place_is_shown_without_waiting(player, reel, qtbot):
    player.prefetch([(reel, at(370))])
    clip = player._decoder.clip(reel.at(at(370)))
    qtbot.waitUntil(lambda: player._decoder.picture((clip, 70)) is not None, timeout=PATIENCE)
    player.seek(at(370))
    assert number_on_screen(player) == 370


def test_a_camera_name_stays_text(player, reel):
    player.load(reel, "<b>gate</b>", UTC, START)
    label = player.findChild(QLabel, "camera")
    assert (label.text(), label.textFormat()) == ("<b>gate</b>", Qt.TextFormat.PlainText)


def test_a_picture_is_decoded_again_when_the_view_needs_more_detail(player, qtbot, tmp_path):
    reel = Reel([recording_of(make_footage(tmp_path / "a.mp4", 10, size=(960, 576), first_number=5))])
    player.load(reel, "clip", UTC, 3 * FRAME)
    player.settle()

    def held():
        return player._view._content.yuv.width

    assert held() == player.picture().width() < 480
    player.resize(800, 600)
    qtbot.waitUntil(lambda: held() == 800, timeout=PATIENCE)
    player.cycle_zoom()
    qtbot.waitUntil(lambda: held() == 960, timeout=PATIENCE)
    player.cycle_zoom()
    player.cycle_zoom()
    assert (number_on_screen(player), player.stretches) == (8, [])


def test_a_hidden_player_holds_no_threads_and_comes_back(player, qtbot):
    player.settle()
    threads = set(threading.enumerate())
    player.hide()
    qtbot.waitUntil(lambda: not player._decoder._threads, timeout=PATIENCE)
    assert set(threading.enumerate()) < threads
    assert player._decoder.picture((player._decoder.clip(player.frame.recording), 0)) is None
    player.show()
    player.step(1)
    player.settle()
    assert number_on_screen(player) == 1
