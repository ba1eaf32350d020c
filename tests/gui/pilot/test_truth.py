import sqlite3

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPlainTextEdit

from gui.pilot.standard.amendment import AmendmentForm
from gui.pilot.standard.stills import StillForm
from gui.pilot.standard.zones import ZonesForm
from gui.pilot.window import PilotWindow
from labelling.illustrations import list_examples, list_zones
from labelling.reviews.reference import build_reference
from labelling.reviews.tasks import list_tasks
from tests.gui.driving import PATIENCE, bring_up, click, finish_work, press, type_into, visible
from tests.reviewers import reviewed_twice
from tests.studies import gate_study


@pytest.fixture
def window(qtbot, tmp_path):
    study = gate_study(tmp_path)
    reviewed_twice(study, [(1, 2)], [(1, 2, "loitering"), (21, 22)])
    window = PilotWindow(study)
    yield bring_up(qtbot, window)
    window.close()


def go_to(qtbot, window, title):
    window.go_to(title)
    finish_work(qtbot, window)
    return window.pages[title]


def test_disagreements_are_settled_by_one_key_each_and_blind(qtbot, window):
    page, study = go_to(qtbot, window, "Review"), window.pilot.study
    page.tabs.setCurrentWidget(page.agreement)
    click(qtbot, page, "Settle 2 disagreements")
    qtbot.waitUntil(lambda: page.agreement.adjudication is not None, timeout=PATIENCE)
    judging = bring_up(qtbot, page.agreement.adjudication)
    assert not any(name in each.text() for each in judging.findChildren(QLabel) for name in ("Ana", "Ben"))
    with pytest.raises(sqlite3.DatabaseError):
        judging.study.rows("SELECT * FROM systems")
    press(judging, "0", "2", "U")
    assert list(build_reference(study).events.certain) == [False]
    press(judging, "Ctrl+Z", "Ctrl+Z")
    assert build_reference(study).unsettled == 2


def test_an_amendment_is_asked_about_and_its_draft_outlives_the_window(qtbot, window):
    page, path = go_to(qtbot, window, "Standard"), window.pilot.study.path
    visible(qtbot, page.form, QPlainTextEdit).setPlainText("Also a stumble.")
    window.open_study(path)
    page = go_to(qtbot, window, "Standard")
    click(qtbot, page, "Save as a new version")
    form = visible(qtbot, window, AmendmentForm)
    click(qtbot, form, "Amend")
    assert form.problem.isVisible()
    form.answers["fall"].button(2).click()
    click(qtbot, form, "Amend")
    finish_work(qtbot, window)
    assert list_tasks(window.pilot.study)[0].redo == "watch again for fall"


def test_a_zone_is_drawn_and_a_still_taken(qtbot, window):
    page, study = go_to(qtbot, window, "Standard"), window.pilot.study
    click(qtbot, page, "Zones…")
    form = visible(qtbot, window, ZonesForm, lambda each: each.confirm.isEnabled())
    bring_up(qtbot, form)
    middle = form.canvas.rect().center()
    for offset in (QPoint(), QPoint(80, 0), QPoint(0, 80)):
        QTest.mouseClick(form.canvas, Qt.MouseButton.LeftButton, pos=middle + offset)
    type_into(form.name, "fence")
    press(form, "Tab", "Left", "Space", "Backspace", "Left", "Shift+Up", "Space", "Return")
    finish_work(qtbot, window)
    first, _, _, keyed = list_zones(study)[0].corners
    assert first == pytest.approx((0.5, 0.5), abs=0.01) and tuple(keyed) == (0.45, 0.4975)
    click(qtbot, form, "Close")
    still = StillForm(window.pilot, "fall", label=True)
    still.open()
    click(qtbot, still, "Add")
    visible(qtbot, page, QLabel, lambda each: not each.pixmap().isNull())
    assert [each.type for each in list_examples(study)] == ["fall"]
