"""A working day of review, sped up. TRUTHREEL_TASKS sets how many tasks it has; a real day has about 100."""

import gc
import os
import threading
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QApplication

from gui.review.window import ReviewWindow
from gui.work import Job, finish_jobs
from labelling.cameras import find_camera
from labelling.footage.catalogue import camera_recordings
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.reviews.tasks import assign_task
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from tests.footage_maker import scan_recording
from tests.gui.driving import PATIENCE, bring_up, press, settle
from tests.scenes import Figure, make_yard
from tests.studies import at

TASKS = int(os.environ.get("TRUTHREEL_TASKS", "4"))
SECONDS_A_FILE = 6


@pytest.fixture
def study(tmp_path):
    """Each task has a file of its own, and a second camera beside it."""
    clip = tmp_path / "clip.mp4"
    make_yard(clip, SECONDS_A_FILE, [Figure(2, 4, 160, 90, size=(8, 18), pace=12)])
    (tmp_path / "footage").mkdir()
    for number in range(TASKS + 1):
        for camera in ("yard", "dock"):
            name = f"{camera}_20260614_{12 + number // 60}{number % 60:02}00.mp4"
            padding = b"\0\0\0\x10free" + f"{camera}{number:04}".encode()
            (tmp_path / "footage" / name).write_bytes(clip.read_bytes() + padding)
    with Study.create(tmp_path / "day.truthreel", "UTC") as study:
        accept(study, propose(study, probe_files([tmp_path / "footage"]), IntakeOptions()))
        save_standard(study, Standard(types=(EventType(name="presence", top_speed=30, trails=True),)))
        yard = find_camera(study, "yard")
        for number, recording in enumerate(camera_recordings(study, yard)):
            scan_recording(recording)
            assign_task(study, yard, at(60 * number), at(60 * number + SECONDS_A_FILE))
        yield study


def do_a_task(qtbot, window):
    def keys(*pressed):
        for key in pressed:
            press(window, key)
            settle(qtbot, window.player)

    def wait_for(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    task = window.review.task.id
    wait_for(lambda: window.scanning.survey.scanned)
    press(window, "S")
    wait_for(lambda: window.sweep.active and not window.findChildren(Job))
    press(window, "H", "H", "Esc")
    keys("V")
    wait_for(lambda: window.views.shown)
    keys("Right", "1", ".", ".", "1", "U", "O", "Ctrl+Z", "Ctrl+Shift+Z", "[", "Z", "Z", "Z", "B", "B", "B")
    for opens, closes in (("N", ["x", "Return"]), ("A", ["Esc"]), ("T", ["Esc"]), ("Shift+V", ["Esc"])):
        press(window, opens)
        wait_for(window.prompt.isVisible)
        press(window, *closes)
    press(window, "?")
    qtbot.wait(1)
    press(window, "Esc")
    for _ in range(20):
        if window.review.task.id != task:
            return
        if window.review.unwatched():
            keys("G", "K")
            press(window, *"LLL")
            wait_for(lambda: not window.player.speed or not window.review.unwatched())
        keys("Return")
    pytest.fail(f"Not signed off: {window.review.obstacle_to_sign_off()} Focus: {QApplication.focusWidget()}")


def census(qtbot, window):
    qtbot.waitUntil(lambda: not window.findChildren(Job), timeout=PATIENCE)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    kinds = Counter(type(each).__name__ for each in gc.get_objects())
    return {
        "Qt objects": len(window.findChildren(QObject)),
        "widgets": len(QApplication.allWidgets()),
        **{kind: kinds[kind] for kind in ("Review", "Marking", "Job", "Survey")},
    }


def open_files():
    """Where the system lists them."""
    return len(list(Path("/proc/self/fd").glob("*")))


def test_a_day_of_review_leaves_nothing_behind(qtbot, study):
    threads, files = threading.active_count(), open_files()
    window = bring_up(qtbot, ReviewWindow(study.path))
    counts = []
    try:
        for _ in range(TASKS):
            do_a_task(qtbot, window)
            counts.append(census(qtbot, window))
    finally:
        window.close()
        finish_jobs()
    assert len(study.rows("SELECT id FROM labels WHERE note = 'x'")) == TASKS
    assert {kind: count for kind, count in counts[-1].items() if count > counts[1][kind]} == {}
    assert threading.active_count() <= threads
    assert open_files() <= files + 1  # Python keeps a pipe to its tracker of worker processes.
