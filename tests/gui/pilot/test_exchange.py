import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from gui.pilot.exchange.export_forms import ExportForm, SplitForm
from gui.pilot.exchange.import_form import LabelsForm
from labelling.exchange.writing import label_set
from tests.gui.driving import PATIENCE, click, type_into, visible
from tests.labelling.exchange.samples import add, region, save, studio_task
from tests.studies import at, gate_study


@pytest.fixture
def pilot(window, tmp_path):
    with gate_study(tmp_path) as study:
        window.open_study(study.path)
    window.go_to("Review")
    return window.pilot


def sees(qtbot, parent, words):
    return visible(qtbot, parent, QLabel, lambda label: words in label.text())


def test_another_tools_labels_need_a_rate_and_a_word_on_what_was_watched(qtbot, pilot, tmp_path):
    form = LabelsForm(pilot, save(tmp_path / "export.json", [studio_task(region(26, 50), region(9, 2))]))
    form.open()
    assert "--fps" not in sees(qtbot, form, "at what rate").text()
    type_into(form.tool.fps, "25\t")
    sees(qtbot, form, "1 label of 1 media file read")
    assert not form.confirm.isEnabled()
    QTest.keyClick(form.tool.accept_rejects, Qt.Key.Key_Space)
    type_into(form.reviewer, "Ann")
    click(qtbot, form, "Next")
    click(qtbot, form, "Next")
    sees(qtbot, form, "Say what was watched")
    QTest.keyClick(form.whole, Qt.Key.Key_Space)
    click(qtbot, form, "Import")
    sees(qtbot, pilot.window, "Imported 1 label")
    assert label_set(pilot.study).reviewed.values.tolist() == [["gate", "fall", at(20), at(24)]]


def test_exporting_and_splitting(qtbot, pilot, tmp_path):
    add(pilot.study, [("gate", "fall", 1, 2)], [("gate", 0, 8, "")])
    form = ExportForm(pilot)
    form.open()
    QTest.keyClick(form.kind, Qt.Key.Key_End)
    sees(qtbot, form, "ELAN does not carry")
    click(qtbot, form, "Export")
    sees(qtbot, pilot.window, "Wrote 1 label")
    assert len(list((tmp_path / "test labels").glob("*.eaf"))) == 2

    form = SplitForm(pilot)
    form.open()
    qtbot.waitUntil(lambda: len(form.sets.items) == 3, timeout=PATIENCE)
    sees(qtbot, form, "set has no fall")
    click(qtbot, form, "Export")
    sees(qtbot, pilot.window, "sets are in")
    assert "1 day, 1 camera; 8 s reviewed; 1 fall" in (tmp_path / "test splits/split.txt").read_text("utf-8")
