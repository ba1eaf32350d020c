"""Faults, backups, threads and vanishing footage, as the windows meet them."""

import gc
import shutil
import sys
import threading
import time
import weakref

import pytest
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from gui.faults import FaultDialog, reporting_faults
from gui.keeper import Keeper
from gui.pilot.backups import RestoreForm
from gui.pilot.window import PilotWindow
from gui.review.window import ReviewWindow
from gui.work import Job, finish_jobs
from labelling.errors import Refusal
from labelling.faults import LARGEST_LOG, log_fault, log_file
from labelling.study import Study
from labelling.study.backups import list_backups
from tests.gui.driving import PATIENCE, bring_up, click, drop, finish_work, press, settle, visible
from tests.pack_maker import assign
from tests.studies import gate_study


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path / "home"))
    with gate_study(tmp_path) as study:
        assign(study, (0, 24))
        yield study


@pytest.fixture
def show(qtbot):
    windows = []

    def show(window):
        windows.append(window)
        return bring_up(qtbot, window)

    yield show
    for window in windows:
        window.close()


def sees(qtbot, parent, words):
    visible(qtbot, parent, QLabel, lambda label: words in label.text())


@pytest.mark.parametrize("where", ["slot", "job", "thread"])
def test_a_fault_is_logged_once_and_shown(qtbot, show, tmp_path, monkeypatch, where):
    def fail(*_):
        note = "what the reviewer wrote"
        return len(note) / 0

    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path))
    window = show(QWidget())
    start = {
        "slot": lambda: QTimer.singleShot(0, fail),
        "job": lambda: Job(window, fail, print).wait(),
        "thread": lambda: (thread := threading.Thread(target=fail), thread.start(), thread.join()),
    }[where]
    with reporting_faults():
        start()
        start()
        dialog = visible(qtbot, window, FaultDialog)
        QApplication.processEvents()
    sees(qtbot, dialog, str(log_file()))
    click(qtbot, dialog, "Copy the details")
    logged = log_file().read_text(encoding="utf-8")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert logged.count("ZeroDivisionError") == len(window.findChildren(FaultDialog)) == 1
    assert "reviewer wrote" not in logged
    dialog.close()


def test_a_missing_file_is_no_fault_of_ours(qtbot, show, tmp_path):
    window = show(QWidget())
    with reporting_faults():
        QTimer.singleShot(0, lambda: (tmp_path / "gone.csv").read_bytes())
        assert "gone.csv" in visible(qtbot, window, QMessageBox).text()


def test_the_log_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path))
    for _ in range(20):
        log_fault("é" * (LARGEST_LOG // 5))
    assert len(list(log_file().parent.iterdir())) == 3


def test_a_job_never_destroys_qt_objects(qtbot, show):
    class Litter(QObject):
        def __del__(self):
            destroyed_on.append(threading.current_thread())

    def drop_litter():
        litter = Litter()
        litter.cycle = litter

    destroyed_on, done, window = [], [], show(QWidget())
    drop_litter()
    Job(window, lambda _, held=Litter(): [[] for _ in range(20_000)], done.append)  # noqa: B008
    qtbot.waitUntil(lambda: len(destroyed_on) == 2, timeout=PATIENCE)
    assert set(destroyed_on) == {threading.main_thread()}


def test_garbage_that_was_frozen_goes_when_the_user_turns_away(qtbot, qapp):
    litter = QObject()
    litter.cycle, alive = litter, weakref.ref(litter)
    del litter
    frozen, large_result = gc.get_freeze_count(), [[] for _ in range(100_000)]
    qtbot.waitUntil(lambda: gc.get_freeze_count() > frozen + len(large_result) / 2, timeout=PATIENCE)
    assert alive()
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationInactive)
    assert not alive()


def test_closing_waits_for_no_job_and_hears_no_more_of_it(qtbot, show, study):
    window, go_on, heard = show(PilotWindow()), threading.Event(), []
    window.open_study(study.path)
    job = window.pilot.work("Slow…", lambda study, _: go_on.wait(), heard.append)
    window.close()
    assert job.worker.is_alive()
    go_on.set()
    job.wait()
    QApplication.processEvents()
    assert not heard


def test_changes_are_saved_in_the_order_that_they_were_made(qtbot, show, study):
    window, done = show(PilotWindow()), []
    window.open_study(study.path)
    for number, seconds in enumerate((0.1, 0)):
        window.pilot.work("Saving…", lambda *_, n=number, s=seconds: (time.sleep(s), done.append(n)))
    finish_work(qtbot, window)
    assert done == [0, 1]


def test_a_study_that_cannot_be_written_to_is_refused_and_let_go(study, monkeypatch):
    closed, close = [], Study.close
    monkeypatch.setattr(Study, "close", lambda study: (closed.append(study), close(study)))
    with study.transaction(), monkeypatch.context() as patch, pytest.raises(Refusal, match="in use"):
        patch.setattr("labelling.study.storage._this_thread.patience", 0)
        ReviewWindow(study.path)
    assert len(closed) == 1


def test_a_damaged_study_is_restored_in_the_window(qtbot, show, study):
    window = show(PilotWindow())
    window.open_study(study.path)
    qtbot.waitUntil(lambda: bool(list_backups(study.path)), timeout=PATIENCE)
    window.close()
    study.path.write_bytes(b"?" * 999)
    window = show(PilotWindow())
    drop(window, study.path)
    click(qtbot, visible(qtbot, window, QMessageBox), "Restore a backup…")
    click(qtbot, visible(qtbot, window, RestoreForm), "Restore")
    qtbot.waitUntil(lambda: window.pilot is not None, timeout=PATIENCE)
    assert window.pilot.study.path.name == "test restored.truthreel"
    assert len(window.pilot.study.rows("SELECT id FROM tasks")) == 1
    assert study.path.read_bytes() == b"?" * 999


def test_work_in_the_review_window_is_backed_up_as_it_goes(qtbot, show, study):
    window = show(ReviewWindow(study.path))
    qtbot.waitUntil(lambda: len(list_backups(study.path)) == 1, timeout=PATIENCE)
    press(window, "1")
    settle(qtbot, window.player)
    window.findChild(Keeper).start(10)
    qtbot.waitUntil(lambda: len(list_backups(study.path)) > 1, timeout=PATIENCE)


def test_the_last_work_is_backed_up_as_the_window_closes(qtbot, show, study):
    window = show(ReviewWindow(study.path))
    qtbot.waitUntil(lambda: bool(list_backups(study.path)), timeout=PATIENCE)
    press(window, "1")
    settle(qtbot, window.player)
    window.close()
    finish_jobs()
    with Study(list_backups(study.path)[0].file) as copy:
        assert len(copy.rows("SELECT id FROM labels")) == 1


def test_a_review_goes_on_while_the_managers_theme_changes(qtbot, show, study):
    window = show(PilotWindow())
    window.open_study(study.path)
    window.show_review(lambda: ReviewWindow(study.path))
    review, before = window.review_window, window.pilot
    next(each for each in window.findChildren(QAction) if each.text() == "Dar&k").trigger()
    qtbot.waitUntil(lambda: window.pilot not in (None, before) and review.isVisible(), timeout=PATIENCE)
    window.close()
    assert window.review_window is None


def test_a_mark_behind_an_import_is_refused_aloud(qtbot, show, study):
    window = show(ReviewWindow(study.path))
    with study.transaction():
        press(window, "1")
        sees(qtbot, window, "in use by an import")
    press(window, "1")
    settle(qtbot, window.player)
    assert len(study.rows("SELECT id FROM labels")) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets no open file be removed")
def test_footage_that_vanishes_earns_no_credit_and_plays_when_it_is_back(qtbot, show, study, tmp_path):
    clips = sorted(tmp_path.glob("*.mp4"))
    (drive := tmp_path / "drive").mkdir()
    for clip in clips:
        shutil.copy2(clip, drive)
    window = show(ReviewWindow(study.path))
    press(window, "1", ".", "1")
    settle(qtbot, window.player)
    with qtbot.waitSignal(window.player.ended, timeout=PATIENCE):
        press(window, *"LLLL")
        for clip in clips:
            clip.write_bytes(b"")  # An open file gives nothing more, as on a drive that was pulled.
            clip.unlink()
    review = window.review
    assert review.to_watch() - review.watched.for_any_type()
    assert len(study.rows("SELECT id FROM labels")) == 1
    assert review.obstacle_to_sign_off()
    window.close()

    for clip in clips:
        shutil.copy2(drive / clip.name, clip)
    window = show(ReviewWindow(study.path))
    window.player.seek(window.review.task.start)
    with qtbot.waitSignal(window.player.ended, timeout=PATIENCE):
        press(window, *"LLLL")
    assert not window.review.unviewable() and not window.review.unwatched()
