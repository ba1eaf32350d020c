import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog, QLabel, QMenu

from gui.pilot.results.condition_forms import ConditionsForm
from gui.pilot.results.settings_form import SettingsForm
from gui.pilot.table_form import TableForm
from metrics.analysis.conditions import list_conditions
from tests.gui.driving import PATIENCE, click, finish_work, settle, type_into, visible
from tests.studies import gate_study, write_table

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def results(run, tmp_path, window, page):
    """Three falls. A catches the first two and raises a false alarm; B catches the last two and does too."""
    gate_study(tmp_path).close()
    study = tmp_path / "test.truthreel"
    write_table(
        tmp_path / "events.csv", "camera,type,start", *(("gate", "fall", each) for each in (1, 4, 21))
    )
    write_table(tmp_path / "reviewed.csv", "camera,start,end", ("gate", 0, 8), ("gate", 20, 24))
    run("labels", "import", study, "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "one")
    run("rules", study, "--before", 0, "--after", 1)
    for name, alerts in (("A", {1: 0.9, 4: 0.8, 7: 0.6, 21: 0.3}), ("B", {4: 0.9, 21: 0.9, 23: 0.9})):
        write_table(
            tmp_path / "a.csv",
            "camera,type,start,score",
            *(("gate", "fall", *each) for each in alerts.items()),
        )
        run("alerts", "import", study, "a.csv", "--system", name)
        run("alerts", "threshold", study, 0.5, "--system", name)
    window.resize(1366, 768)
    window.open_study(study)
    return page("Results")


@pytest.fixture
def tab(qtbot, results):
    def tab(title):
        tabs = results.tab_widget
        tabs.setCurrentIndex([tabs.tabText(each) for each in range(tabs.count())].index(title))
        finish_work(qtbot, results)
        return tabs.currentWidget()

    return tab


def open_cell(rows, row, column):
    rows.setFocus()
    rows.setCurrentIndex(rows.model().index(row, column))
    QTest.keyClick(rows, Qt.Key.Key_Return)


def listed(qtbot, results):
    finish_work(qtbot, results)
    assert results.events.isVisible()
    return [each.what for each in results.events.rows.items]


def headline(results):
    return [card.figure.text() for card in results.cards][::3]


def test_a_curve_of_one_point_offers_nothing_to_drag(qtbot, results, tab):
    curve = tab("Curve")
    assert curve.slider.isEnabled()
    systems = visible(qtbot, results, QComboBox, lambda each: each.accessibleName() == "System")
    QTest.keyClick(systems, Qt.Key.Key_Down)
    visible(qtbot, curve, QLabel, lambda each: "one point" in each.text())
    assert not curve.slider.isEnabled()


def test_the_page_starts_without_scipy_or_matplotlib():
    script = "import sys, gui.pilot.results.page; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "matplotlib"} & set(loaded.split())


def test_the_threshold_moves_by_key_and_by_mouse_and_the_tallies_follow_at_once(qtbot, results, tab):
    assert results.curve.result is None
    curve = tab("Curve")
    assert headline(results) == ["1 of 3", "67%"]
    QTest.keyClick(curve.slider, Qt.Key.Key_Right)
    assert headline(results) == ["0 of 3", "75%"]
    qtbot.waitUntil(lambda: curve.result.tally.rules.threshold == 0.3, timeout=PATIENCE)

    qtbot.waitUntil(lambda: curve.handle.parent().figure is not None, timeout=PATIENCE)
    start, end = (QPoint(*map(round, each)) for each in curve.handle.pixels(0, [3, 0]))
    QTest.mousePress(curve.handle, LEFT, pos=start)
    QTest.mouseMove(curve.handle, end)
    assert headline(results) == ["2 of 3", "100%"]
    QTest.mouseRelease(curve.handle, LEFT, pos=end)
    qtbot.waitUntil(lambda: curve.result.tally.missed == 2, timeout=PATIENCE)
    click(qtbot, results, "Back to live")
    qtbot.waitUntil(lambda: headline(results) == ["1 of 3", "67%"], timeout=PATIENCE)


def test_every_number_opens_its_rows(qtbot, results, tab):
    open_cell(tab("Conditions").rows, 0, 3)
    assert listed(qtbot, results) == ["false alarm, score 0.6"]
    open_cell(tab("Confusion").matrix, 0, 3)
    assert listed(qtbot, results) == ["missed: below threshold"]
    QTest.mouseClick(results.events.chip, LEFT)
    assert len(listed(qtbot, results)) == 3
    open_cell(tab("Hours and alerts")._alerts, 7, 1)
    assert listed(qtbot, results) == ["below threshold, score 0.3"]
    open_cell(tab("Cameras by day")._days, 0, 3)
    assert listed(qtbot, results) == ["missed: below threshold"]
    open_cell(tab("Figures").rows, 0, 1)
    assert len(listed(qtbot, results)) == 3
    open_cell(tab("Compare").groups, 1, 1)
    assert listed(qtbot, results) == ["detected after 0 s"]
    assert "Only A caught" in results.events.chip.text()
    open_cell(tab("Compare").groups, 5, 1)
    qtbot.waitUntil(results.events.isVisible, timeout=PATIENCE)
    assert (results.systems.currentText(), listed(qtbot, results)) == ("B", ["false alarm, score 0.9"])


def test_the_projection_follows_typed_rates_and_the_managers_limit(qtbot, window, results, tab):
    projection = tab("Projection")
    projection.source.setCurrentText("A test of a population")
    type_into(projection.boxes["Recall"], "99\r")
    assert "only for search: 10.1 false alarms" in projection.verdict.text()
    click(qtbot, results, "Settings…")
    form = visible(qtbot, window, SettingsForm)
    type_into(form.position, "north\r")
    assert "not a position" in form.problem.text()
    type_into(form.position, "52.5, 13.4")
    type_into(form.boxes["false_alarm_limit"], "11\r")
    qtbot.waitUntil(lambda: "live alarm" in projection.verdict.text(), timeout=PATIENCE)


def test_conditions_are_drawn_removed_and_imported(qtbot, window, results, tab, tmp_path):
    slices = tab("Conditions")
    slices.ways.setCurrentText("condition")
    click(qtbot, slices, "Mark conditions…")
    form = visible(qtbot, window, ConditionsForm)
    scale, level = form.timeline.scale, form.timeline.height() - 8
    start, end = (QPoint(round(scale.left + share * scale.width), level) for share in (0.1, 0.5))
    QTest.mousePress(form.timeline, LEFT, pos=end)
    QTest.mouseMove(form.timeline, start)
    QTest.mouseRelease(form.timeline, LEFT, pos=start)
    click(qtbot, form, "Add this span")

    def sizes():
        return [(each.name, each.events) for each in slices.rows.items]

    qtbot.waitUntil(lambda: sizes() == [("rain", 1), ("none marked", 2)], timeout=PATIENCE)
    form.rows.selectRow(0)
    click(qtbot, form, "Remove")
    finish_work(qtbot, window)
    assert list_conditions(window.pilot.study) == []
    form.import_table(write_table(tmp_path / "w.csv", "condition,start,end", ("<b>$fog$", 0, 8)))
    click(qtbot, visible(qtbot, window, TableForm), "Import")
    qtbot.waitUntil(lambda: sizes() == [("<b>$fog$", 2), ("none marked", 1)], timeout=PATIENCE)


@pytest.mark.parametrize(("action", "name"), [(0, "miss.mp4"), (1, "miss.png")])
def test_a_rows_footage_is_saved(qtbot, window, results, tmp_path, action, name):
    settle(qtbot, results.events.player)
    results.events.findChild(QMenu).actions()[action].trigger()
    dialog = visible(qtbot, window, QFileDialog)
    dialog.setDirectory(str(tmp_path))
    type_into(dialog.focusWidget(), name + "\r")
    qtbot.waitUntil((tmp_path / name).exists, timeout=PATIENCE)
