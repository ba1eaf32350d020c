import json

import pytest
from PySide6.QtTest import QTest

from gui.pilot.alerts.forms import AlertsForm
from gui.pilot.forms import Form
from labelling.study import Study
from metrics.alerts.formats import find_format
from metrics.alerts.store import list_imports, load_alerts
from metrics.systems import find_system
from tests.gui.driving import PATIENCE, click, drop, type_into, visible


@pytest.fixture
def study(window, page, tmp_path):
    Study.create(tmp_path / "s.truthreel", "UTC").close()
    window.open_study(tmp_path / "s.truthreel")
    page("Alerts")
    return window.pilot.study


def choose(box, words):
    box.setCurrentIndex(box.findText(words))
    assert box.currentText() == words
    box.activated.emit(box.currentIndex())


def finish(qtbot, form):
    with qtbot.waitSignal(form.imported, timeout=PATIENCE):
        click(qtbot, form, "Import")


def test_a_mapping_is_made_on_the_form_and_saved(qtbot, window, study, shared):
    drop(window, shared / "alert-exports/azure-video-indexer/insights.json")
    form = visible(qtbot, window, AlertsForm)
    mapping = form.preview.mapping
    qtbot.waitUntil(lambda: mapping.boxes["start"].currentText() == "start", timeout=PATIENCE)
    choose(mapping.boxes["type"], "↑ labels.name")
    choose(mapping.only_path, "↑ labels.name")
    for editor, words in (
        (mapping.only_values, "person"),
        (mapping.boxes["camera"].lineEdit(), "gate"),
        (mapping.boxes["clip_start"].lineEdit(), "2025-06-14 12:05"),
    ):
        type_into(editor, words + "\t")
    click(qtbot, form, "Save this mapping…")
    saving = visible(qtbot, form, Form)
    QTest.keyClicks(saving.name, "Indexer")
    click(qtbot, saving, "Save")
    assert form.preview.format.currentText() == "Indexer"
    finish(qtbot, form)

    alerts = load_alerts(study, find_system(study, "insights"))
    assert alerts[["camera", "type", "start"]].to_numpy().tolist() == [
        ["gate", "person", 1749902710_250_000],
        ["gate", "person", 1749902820_000_000],
    ]
    (saved,) = find_format("Indexer").layout
    assert saved.only[0].among == ("person",) and set(saved.fields) == {"type", "start", "end", "score"}


def test_a_sign_of_a_cut_must_be_answered_and_hidden_rows_still_count(qtbot, window, study, tmp_path):
    records = [{"camera": "gate", "label": "person", "time": 1_750_000_000 + 9 * n} for n in range(100)]
    (tmp_path / "page.json").write_text(json.dumps(records))
    form = AlertsForm(window.pilot, tmp_path / "page.json", lambda rows: rows["row"].to_numpy() > 30)
    form.open()
    qtbot.waitUntil(form.complete.isVisible, timeout=PATIENCE)
    assert len(form.preview.rows.items) == 30 and not form.confirm.isEnabled()
    click(qtbot, form, "Cover first to last alert")
    finish(qtbot, form)
    (kept,) = list_imports(study, find_system(study, "page"))
    assert (kept.rows, kept.coverage.end, kept.doubts) == (100, 1_750_000_892_000_000, [])
