"""The scan, the pace, trail sheets and the grid, driven by keys."""

import multiprocessing

import av
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from gui.review.window import ReviewWindow
from gui.work import finish_jobs
from labelling.cameras import find_camera
from labelling.clocks import SECOND
from labelling.footage.catalogue import camera_recordings
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.reviews.effort import review_efforts, total_effort
from labelling.reviews.tasks import assign_task
from labelling.reviews.watched import Means, Way
from labelling.spans import Spans
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from tests.footage_maker import make_footage, scan_recording
from tests.gui.driving import PATIENCE, bring_up, press, settle, visible
from tests.scenes import Figure, make_yard
from tests.studies import at

PRESENCE = EventType(name="presence", top_speed=30, previews=True, trails=True)
WALKER = Figure(10, 13, 160, 90, size=(8, 18), pace=12)


def add_footage(study, folder):
    accept(study, propose(study, probe_files([folder]), IntakeOptions()))


@pytest.fixture
def study(tmp_path):
    make_yard(tmp_path / "yard_20260614_120000.mp4", 20, [WALKER])
    with Study.create(tmp_path / "test.truthreel", "UTC") as study:
        add_footage(study, tmp_path)
        save_standard(study, Standard(types=(PRESENCE,)))
        assign_task(study, find_camera(study, "yard"), at(0), at(20))
        yield study


@pytest.fixture
def open_window(qtbot, study):
    windows = []

    def open_window(scanned=True):
        if scanned:
            scan_recording(*camera_recordings(study, find_camera(study, "yard")))
        windows.append(window := bring_up(qtbot, ReviewWindow(study.path)))
        settle(qtbot, window.player)
        qtbot.waitUntil(lambda: bool(window.scanning.survey.scanned), timeout=PATIENCE)
        return window

    yield open_window
    for window in windows:
        window.close()
    finish_jobs()
    assert not multiprocessing.active_children()


def look_at_sheet(qtbot, window):
    press(window, "S")
    qtbot.waitUntil(lambda: window.sweep.sheet.seen_since is not None, timeout=PATIENCE)
    qtbot.wait(550)
    return window.sweep.sheet


def speeds_while(qtbot, window, *keys):
    shown = []
    window.player.shown.connect(shown.append)
    with qtbot.waitSignal(window.player.ended, timeout=PATIENCE):
        press(window, *keys)
    assert Spans((each.start, each.end) for each in shown) == Spans([(at(0), at(20))])
    return [min(each.speed for each in shown if each.start <= at(time) < each.end) for time in (6, 12, 18)]


def test_the_scan_starts_by_itself_and_the_pace_slows_without_skipping(
    qtbot, open_window, tmp_path, monkeypatch
):
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path / "empty"))
    window = open_window(scanned=False)
    assert speeds_while(qtbot, window, *"LLLLLL") == [30, 4, 30]
    window.player.seek(at(0))
    settle(qtbot, window.player)
    assert speeds_while(qtbot, window, "P", "Space") == [30, 30, 30]


def test_a_sheet_counts_only_once_it_has_been_seen(qtbot, open_window, monkeypatch):
    window = open_window()
    press(window, "S", "Space", "S")
    sheet = look_at_sheet(qtbot, window)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Space, Qt.KeyboardModifier.NoModifier, " ", True)
    QApplication.sendEvent(window, held)
    QTest.keyRelease(window, Qt.Key.Key_Space)  # As X11 repeats a key.
    press(window, "Space")
    qtbot.wait(200)
    with monkeypatch.context() as patch:
        patch.setattr(window, "isMinimized", lambda: True)
        press(window, "Space")
    qtbot.wait(200)
    sheet.seen_since += 1000
    press(window, "Space", "9", "L")
    assert not window.review.watched.for_any_type() and not window.review.labels and not window.player.speed
    sheet.seen_since -= 1000
    qtbot.wait(200)
    press(window, "Space")
    assert not window.review.unwatched()


def test_a_click_plays_the_figure_and_the_sheet_waits(qtbot, open_window):
    window = open_window()
    sheet = look_at_sheet(qtbot, window)
    trails, box = sheet.trails, sheet.boxes()[0]
    place = box.topLeft() + QPointF(box.width() * 188 / 320, box.height() * 99 / 180)
    QTest.mouseClick(sheet, Qt.MouseButton.LeftButton, pos=place.toPoint())
    assert not sheet.isVisible() and window.player.speed == 1
    assert at(10.4) < window.player.time < at(11.7)
    assert look_at_sheet(qtbot, window).trails is trails
    press(window, "1")
    assert (window.player.speed, window.review.labels) == (1, {})
    assert 0 <= window.player.time - trails[0].strip.start < SECOND


def test_the_random_check_comes_before_sign_off(qtbot, study, open_window, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 3 * SECOND)
    window = open_window()
    look_at_sheet(qtbot, window)
    press(window, "Space", "Return")
    settle(qtbot, window.player)
    assert "Random check: 3 s" in window.status.message.text() and not window.review.signed
    press(window, *"LLLL")
    qtbot.waitUntil(lambda: not window.review.to_recheck(), timeout=PATIENCE)
    press(window, "K", "Return")
    settle(qtbot, window.player)
    effort = total_effort(review_efforts(study).values())
    assert effort.rechecked == 3 * SECOND and 0 < effort.watched[Way(Means.TRAILS, 0)] <= 17 * SECOND


def test_trails_are_only_a_guide_unless_the_standard_allows_them(qtbot, study, open_window):
    save_standard(study, Standard(types=(EventType(name="fight"),)))
    window = open_window()
    look_at_sheet(qtbot, window)
    press(window, "Space")
    assert not window.sweep.active and not window.review.watched.for_any_type()


def test_the_grid_offers_cameras_with_footage_at_that_moment(qtbot, study, open_window, tmp_path):
    for number, name in enumerate("abcdefghij"):
        make_footage(tmp_path / f"{name}_20260614_1200{10 * (name == 'b'):02}.mp4", 5, first_number=number)
    add_footage(study, tmp_path)
    window = open_window()
    press(window, "V")
    qtbot.waitUntil(lambda: window.views.shown == list("acdefghi"), timeout=PATIENCE)
    press(window, "Shift+V")
    visible(qtbot, window.prompt, QComboBox).setCurrentText("j")
    press(window, "Return")
    assert window.views.shown == list("jcdefghi") and len(window.views.grid.views) == 8
    press(window, "V")
    assert not window.views.grid.views


def test_one_key_saves_a_clip_and_another_a_still(qtbot, study, open_window):
    window = open_window()
    folder = study.path.with_name("test-excerpts")
    press(window, "Right", "1", "Right", "1", "E", "Shift+E")
    qtbot.waitUntil(lambda: len(list(folder.glob("yard-*"))) == 2, timeout=PATIENCE)
    with av.open(folder / "yard-14-Jun-12-00-02.mp4") as clip:
        assert clip.streams.video[0].frames == 60
