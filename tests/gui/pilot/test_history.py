import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from gui.pilot.history.forms import ChangeForm, IntervalForm
from labelling.study import Study
from metrics.audit import chain_fingerprint
from tests.gui.driving import PATIENCE, click, type_into, visible
from tests.metrics.trend.earlier import record, report_folder


@pytest.fixture
def history(window, page, tmp_path):
    Study.create(tmp_path / "site.truthreel", "UTC").close()
    window.open_study(tmp_path / "site.truthreel")
    return page("History")


def says(qtbot, parent, words):
    return visible(qtbot, parent, QLabel, lambda label: words in label.text())


def test_a_trend_is_built_from_earlier_reports(qtbot, window, history, tmp_path):
    says(qtbot, history, "No evaluations")
    history.trend.add_report(report_folder(tmp_path / "old", record(-30), record(0, 60)))
    says(qtbot, history, "Recall fell from 90%")
    click(qtbot, history, "Every 180 days…")
    form = visible(qtbot, window, IntervalForm)
    type_into(form.days, "3000")
    click(qtbot, form, "Set")
    says(qtbot, history, "31 August 2034")
    click(qtbot, history, "Note a change…")
    form = visible(qtbot, window, ChangeForm)
    click(qtbot, form, "Note it")
    says(qtbot, form, "Say what changed")
    type_into(form.note, "<b>v2</b>")
    type_into(form.day, "2026-06-10")
    click(qtbot, form, "Note it")
    says(qtbot, history, "outdated by a change on 10 June 2026 (Model: <b>v2</b>)")
    history.trend.rows.selectRow(0)
    click(qtbot, history, "Remove this report…")
    click(qtbot, window, "Remove")
    says(qtbot, history, "No evaluations")


def test_the_log_is_searched_and_the_study_checked(qtbot, window, history):
    study, log = window.pilot.study, history.log
    with study.edit("open test", reason="The board meets"):
        pass
    window.pilot.edited.emit()
    history.tabs.setCurrentWidget(log)
    says(qtbot, log, "2 entries")
    type_into(log.search, "board")
    qtbot.waitUntil(lambda: [each.action for each in log.rows.items] == ["Opened test"], timeout=PATIENCE)
    click(qtbot, log, "Copy")
    assert QGuiApplication.clipboard().text() == chain_fingerprint(study)
    click(qtbot, log, "Check the study")
    says(qtbot, log, "The study is intact")
    study.db.executescript("UPDATE log SET person = 'Eve' WHERE id = 2")
    click(qtbot, log, "Check the study")
    says(qtbot, log, "breaks at entry 2")
