"""The review window, driven by keys on footage whose frames carry their own number."""

import sqlite3

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.review.keys import Bindings
from gui.review.window import ReviewWindow
from labelling.cameras import find_camera
from labelling.reviews.counts import load_counts
from labelling.reviews.labels import load_labels
from labelling.reviews.reference import build_reference
from labelling.reviews.tasks import assign_task, queue, queue_free_reviews, withdraw_task
from tests.footage_maker import number_on_screen
from tests.gui.driving import PATIENCE, bring_up, click, finish_work, press, settle
from tests.studies import FRAME, NOON, STANDARD, at, gate_study


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        yield study


@pytest.fixture
def open_window(qtbot, study):
    windows = []

    def open_window():
        queue_free_reviews(study)
        windows.append(bring_up(qtbot, ReviewWindow(study.path, "first")))
        settle(qtbot, windows[-1].player)
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def keys(qtbot):
    def keys(window, *pressed):
        press(window, *pressed)
        settle(qtbot, window.player)
        return number_on_screen(window.player)

    return keys


def frames(study):
    return [
        (label.type, (label.start - NOON) // FRAME, label.end and (label.end - NOON) // FRAME)
        for label in load_labels(study, STANDARD)
    ]


def test_a_label_holds_the_frames_on_screen_and_jumping_shows_them(study, open_window, keys):
    window = open_window()
    assert keys(window, "Right", ".", ".", ".", "1") == 53
    assert keys(window, "Right", ",", "1", "Right", "2", ".", "2") == 153
    assert frames(study) == [("fall", 53, 102), ("loitering", 152, 153)]
    assert [keys(window, key) for key in "[[]"] == [152, 53, 152]


def test_a_mark_during_playback_takes_the_painted_frame(qtbot, study, open_window):
    window = open_window()
    press(window, "Space")
    qtbot.waitUntil(lambda: window.player.time > at(0.3), timeout=PATIENCE)
    settle(qtbot, window.player)
    on_screen = number_on_screen(window.player)
    press(window, "1")
    assert frames(study) == [("fall", on_screen, None)]


def test_at_speed_the_first_press_only_steps_back(qtbot, study, open_window, keys):
    window = open_window()
    press(window, "L", "L")
    qtbot.waitUntil(lambda: window.player.time > at(1.5), timeout=PATIENCE)
    seen = number_on_screen(window.player)
    placed = keys(window, "1")
    assert (frames(study), window.player.speed) == ([], 0) and placed < seen
    keys(window, "1")
    assert frames(study) == [("fall", placed, None)]


def test_trim_describe_remove_and_undo(study, open_window, keys):
    window = open_window()
    keys(window, "1", "Right", "1", ",", "O", "Left", ".", "I", "U", "N")
    QTest.keyClicks(QApplication.focusWidget(), "1 hard to see")
    keys(window, "Return")
    (label,) = load_labels(study, STANDARD)
    assert (frames(study), label.certain, label.note) == ([("fall", 1, 49)], False, "1 hard to see")
    keys(window, "Del")
    assert frames(study) == []
    keys(window, *["Ctrl+Z"] * 4)
    assert frames(study) == [("fall", 0, 49)]
    keys(window, "Ctrl+Shift+Z")
    assert frames(study) == [("fall", 1, 49)]


def test_overlapping_events_of_one_type_and_a_type_by_name(study, open_window, keys):
    window = open_window()
    keys(window, "1", ".", "Shift+1", ".", "1", ".", "1", "T")
    QTest.keyClicks(QApplication.focusWidget(), "loit")
    keys(window, "Return")
    assert frames(study) == [("fall", 0, 3), ("fall", 1, 2), ("loitering", 3, None)]


def test_a_count_is_tied_to_its_frame_and_can_be_undone(study, open_window, keys):
    window = open_window()
    keys(window, ".", "C")
    QTest.keyClicks(QApplication.focusWidget(), "12")
    keys(window, "Return")
    assert [(each.time, each.value, each.what) for each in load_counts(study)] == [
        (NOON + FRAME, 12, "people")
    ]
    keys(window, "Ctrl+Z")
    assert load_counts(study) == []


def test_reopening_returns_to_the_same_frame(open_window, keys):
    window = open_window()
    assert keys(window, "Right", "Right", "Right", ".") == 151
    window.close()
    assert number_on_screen(open_window().player) == 151


def test_seeking_earns_nothing_and_playing_across_files_earns_all(qtbot, study, open_window, keys):
    assign_task(study, find_camera(study, "gate"), at(0), at(24))
    window = open_window()
    keys(window, "Right", "Right", "Shift+Right", "Right", "Return")
    assert "12 s of this task has not been watched" in window.status.message.text()
    assert keys(window, "G") == 0
    with qtbot.waitSignal(window.player.ended, timeout=PATIENCE):
        press(window, *"LLLL")
    assert keys(window, "Return") == 299
    reviewed = build_reference(study).reviewed.query("type == 'fall'")
    assert reviewed[["start", "end"]].to_numpy().tolist() == [[at(0), at(8)], [at(20), at(24)]]
    keys(window, "1")
    assert frames(study) == []
    keys(window, "Backspace", "1")
    assert len(frames(study)) == 1 and build_reference(study).reviewed.empty


def test_the_queue_follows_this_window_and_any_other(qtbot, study, open_window, keys):
    first, second, third = (
        assign_task(study, find_camera(study, "gate"), at(start), at(start + 1), (0, 0))
        for start in (0, 2, 4)
    )
    window = open_window()

    def sign_off():
        window.review.set_unviewable(window.review.to_watch())
        keys(window, "Return")
        finish_work(qtbot, window)
        assert window.queue.tasks == queue(window.study)

    withdraw_task(study, second)
    sign_off()
    assert window.review.task == third
    sign_off()
    assert window.queue.signed == 2
    keys(window, "Backspace")
    assert (window.review.task.id, window.queue.signed) == (third.id, 1)
    assert window.queue.tasks == queue(window.study) and window.queue.tasks[0].id == first.id


def test_unviewable_time_is_marked_and_cleared(open_window, keys):
    window = open_window()
    keys(window, "X", "Right", "X")
    assert list(window.review.unviewable()) == [(at(0), at(2) + FRAME)]
    keys(window, ",", "X")
    assert not window.review.unviewable()


def test_a_rebound_key_works_and_is_hinted(qtbot, open_window, keys):
    window = open_window()
    press(window, "?")
    click(qtbot, window, "Space")
    press(window, "P", "Esc")
    assert window.status.message.text().startswith("P ")
    press(window, "Space")
    assert window.player.speed == 0
    press(window, "P")
    assert window.player.speed == 1
    assert Bindings().hint("toggle") == "P"


def test_a_key_change_that_was_left_unfinished_is_forgotten(qtbot, open_window):
    window = open_window()
    press(window, "?")
    click(qtbot, window, "Space")
    click(qtbot, window, "Back to the footage")
    press(window, "?", "P", "Esc")
    assert Bindings().hint("toggle") == "Space"


def test_the_window_cannot_read_an_alert(open_window):
    with pytest.raises(sqlite3.DatabaseError):
        open_window().study.rows("SELECT * FROM alerts")
