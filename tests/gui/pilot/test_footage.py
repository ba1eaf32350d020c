import pytest
from PySide6.QtWidgets import QLabel, QMenu

from gui.pilot.footage.clocks_form import ClocksForm
from gui.pilot.footage.correction_forms import CorrectForm, DescribeForm, MisfitsForm
from gui.pilot.footage.intake_form import IntakeForm
from labelling.cameras import find_camera
from labelling.clocks import HOUR, SECOND
from labelling.footage.catalogue import all_recordings
from tests.footage_maker import make_footage
from tests.gui.driving import PATIENCE, click, drop, type_into, visible
from tests.studies import at, gate_study


@pytest.fixture
def study(tmp_path, window):
    with gate_study(tmp_path / "site") as study:
        drop(window, study.path)
        yield study


def sees(qtbot, parent, words):
    visible(qtbot, parent, QLabel, lambda label: words in label.text())


def until(qtbot, holds):
    qtbot.waitUntil(holds, timeout=PATIENCE)


def choose(footage, words):
    [action] = [
        each for menu in footage.findChildren(QMenu) for each in menu.actions() if words in each.text()
    ]
    action.trigger()


def test_a_question_is_answered_and_a_length_stretched(qtbot, window, page, study, tmp_path):
    page("Footage")
    drop(window, make_footage(tmp_path / "yard_03-04-2026_14.05.10-03-04-2026_14.05.18.mp4"))
    form = visible(qtbot, window, IntakeForm)
    form.overlay.setChecked(True)
    click(qtbot, form, "Month first")
    sees(qtbot, form, "its name spans 8 s")
    click(qtbot, form, "Add")
    click(qtbot, window, "Stretch or keep…")
    click(qtbot, visible(qtbot, window, MisfitsForm), "Stretch 1 file")
    until(qtbot, lambda: all_recordings(study)[2][0].length == 8 * SECOND)
    assert all_recordings(study)[2][0].overlay


def test_files_beyond_those_listed_come_with_their_day(qtbot, window, page, study, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.pilot.footage.overview._MOST_LISTED", 1)
    drop(window, make_footage(tmp_path / "yard_20260614_120000.mp4"))
    click(qtbot, visible(qtbot, window, IntakeForm), "Add")
    sees(qtbot, window, "2 cameras")
    footage = page("Footage")
    assert {each.camera.name for each, _ in footage.files.items} == {"gate"}
    footage.map.setCurrentIndex(footage.map.model().index(1, 0))
    until(qtbot, lambda: [each.camera.name for each, _ in footage.files.items] == ["yard"])


def test_a_clock_is_checked_and_a_zone_corrected(qtbot, window, page, study):
    footage = page("Footage")
    click(qtbot, footage, "Clocks…")
    clocks = visible(qtbot, window, ClocksForm)
    type_into(clocks.at, "2026-06-14 12:00:00")
    type_into(clocks.showed, "2026-06-14 12:00:30")
    click(qtbot, clocks, "Add this check")
    until(qtbot, lambda: [each.check.finding for each in clocks.checks.items] == ["30 s ahead"])
    click(qtbot, clocks, "Close")
    choose(page("Footage"), "Correct")
    form = visible(qtbot, window, CorrectForm)
    form.scope.setCurrentIndex(form.scope.count() - 1)
    form.zone.setCurrentIndex(form.zone.findText("Europe/London"))
    click(qtbot, form, "Correct")
    until(
        qtbot, lambda: [each.start + HOUR for each in all_recordings(study)[1]] == [at(-30), at(-26), at(-10)]
    )


def test_a_camera_is_declared_and_moved_footage_found(qtbot, window, page, study, tmp_path):
    footage = page("Footage")
    choose(footage, "how it was recorded")
    form = visible(qtbot, window, DescribeForm)
    form.kept.setCurrentIndex(1)
    (tmp_path / "site/gate_20260614_120020.mp4").rename(tmp_path / "moved.mp4")
    click(qtbot, form, "Save")
    sees(qtbot, footage, "1 file is offline")
    assert find_camera(study, "gate").triggered
    footage.relink(tmp_path)
    sees(qtbot, footage, "Found 1 file again")
