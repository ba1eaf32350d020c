from PySide6.QtWidgets import QLabel

from gui.pilot.measures.form import MeasureForm
from labelling.study import Study
from tests.gui.driving import PATIENCE, click, drop, visible
from tests.studies import write_table


def test_a_dropped_table_is_measured_reported_and_withdrawn(qtbot, window, page, tmp_path):
    Study.create(tmp_path / "s.truthreel", "UTC").close()
    window.open_study(tmp_path / "s.truthreel")
    measures = page("Measures")
    rows = [("cat", "cat", 0.9), ("cat", "dog", 0.4), ("dog", "dog", 0.1)]
    drop(window, write_table(tmp_path / "pets.csv", "actual,predicted,score", *rows))
    click(qtbot, window, "Decisions on items")
    form = visible(qtbot, window, MeasureForm)
    click(qtbot, form, "Add")
    visible(qtbot, form, QLabel, lambda each: each.text().endswith("Say which is positive."))
    form.positive.setCurrentText("cat")
    click(qtbot, form, "Add")
    qtbot.waitUntil(lambda: measures.view is not None, timeout=PATIENCE)
    visible(qtbot, measures, QLabel, lambda each: each.text() == "50.00%")
    for tab in range(measures.view.tabs.count()):
        measures.view.tabs.setCurrentIndex(tab)
        measures.view.grab()

    report = page("Report")
    click(qtbot, report, "Write the report")
    qtbot.waitUntil(lambda: report.written is not None, timeout=PATIENCE)
    assert report.written.with_name("items-1.csv").is_file()

    click(qtbot, page("Measures"), "Withdraw…")
    click(qtbot, window, "Withdraw")
    visible(qtbot, measures, QLabel, lambda each: each.text().startswith("Drop a table"))
