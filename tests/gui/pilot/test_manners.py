"""What every page and box owes to its user."""

from datetime import date

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSplitter,
    QTabBar,
    QTabWidget,
    QWidget,
)

from gui.pilot.footage.intake_form import IntakeForm
from gui.pilot.forms import NumberBox, ThresholdBox
from gui.pilot.page import PAGES
from gui.pilot.plan.editors import DayBox
from gui.theme import DARK
from gui.widgets import column, scrolling, text, without_flags
from gui.work import Job
from labelling.cameras import list_cameras, rename_camera
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from metrics.schema import open_as_manager
from tests.footage_maker import make_footage
from tests.gui.driving import PATIENCE, bring_up, click, drop, finish_work, press, type_into, visible
from tests.studies import gate_study, write_table

INPUTS = (QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox, QAbstractItemView)
CAMERA, TYPE, SYSTEM = (f"<h1>{letter * 90}</h1>" for letter in "WMO")


@pytest.fixture
def study(run, tmp_path, window):
    with gate_study(tmp_path) as made:
        path = made.path
    with open_as_manager(path) as made:
        rename_camera(made, list_cameras(made)[0], CAMERA)
        save_standard(made, Standard(types=[EventType(name=TYPE)]))
    write_table(tmp_path / "events.csv", "camera,type,start", (CAMERA, TYPE, 1), (CAMERA, TYPE, 21))
    write_table(tmp_path / "reviewed.csv", "camera,start,end", (CAMERA, 0, 8), (CAMERA, 20, 24))
    write_table(tmp_path / "a.csv", "camera,type,start,score", (CAMERA, TYPE, 1, -2), (CAMERA, TYPE, 7, -3))
    run("labels", "import", path, "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "one")
    for system in (SYSTEM, SYSTEM + "2"):
        run("alerts", "import", path, "a.csv", "--system", system)
    window.resize(1366, 720)
    window.open_study(path)
    return path


def every_screen(qtbot, page):
    for title in PAGES:
        shown = page(title)
        yield title, shown
        for tabs in shown.findChildren(QTabWidget):
            for place in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(place)
                qtbot.waitUntil(lambda shown=shown: not shown.findChildren(Job), timeout=PATIENCE)
                yield f"{title}, {tabs.tabText(place)}", shown


def test_every_screen_fits_a_laptop_and_names_its_inputs(qtbot, window, page, study):
    faults = []
    for title, shown in every_screen(qtbot, page):
        QApplication.processEvents()
        if (least := shown.minimumSizeHint()).width() > 1104 or least.height() > 700:
            faults.append(f"{title} needs {least.toTuple()}")
        for each in filter(QWidget.isVisible, shown.findChildren(QWidget)):
            if isinstance(each, INPUTS) and not (each.accessibleName() or isinstance(each.parent(), INPUTS)):
                faults.append(f"{title} has a nameless {type(each).__name__}")
            if each.acceptDrops():
                faults.append(f"{title} has a {type(each).__name__} that takes the window's drops")
            if isinstance(each, QLabel) and "<h1>" in each.text():
                assert each.textFormat() == Qt.TextFormat.PlainText
    assert faults == []


def test_the_theme_the_page_and_the_dividers_are_remembered(qtbot, window, page, study):
    divided = page("Footage").findChild(QSplitter)
    divided.moveSplitter(500, 1)
    sizes = divided.sizes()
    themes = {each.text(): each for each in window.menuBar().actions()[1].menu().actions()}
    themes["&Light"].trigger()
    themes["Dar&k"].trigger()
    finish_work(qtbot, window)
    assert window.pilot.theme is DARK
    again = visible(qtbot, window, QSplitter, lambda each: each is not divided)
    assert again.sizes() == pytest.approx(sizes, abs=2)


def test_results_open_on_a_list_with_rows_and_show_a_negative_threshold(run, window, page, study):
    run("rules", study, "--before", 30)
    run("alerts", "threshold", study, "--system", SYSTEM, "--", -3.5)
    window.open_study(study)
    results = page("Results")
    assert results.rule.boxes["threshold"].text() == "-3.5"
    assert results.cards[0].figure.text() == "0 of 2"
    assert len(results.events.rows.items) == 2


def test_text_that_overflows_can_be_scrolled_by_keyboard(qtbot):
    words = text("line\n" * 100)
    qtbot.addWidget(area := bring_up(qtbot, scrolling(column(words), "Words")))
    qtbot.waitUntil(lambda: area.focusPolicy() == Qt.FocusPolicy.TabFocus, timeout=PATIENCE)
    press(area, "PgDown")
    assert area.verticalScrollBar().value()
    words.setText("line")
    qtbot.waitUntil(lambda: area.focusPolicy() == Qt.FocusPolicy.NoFocus, timeout=PATIENCE)


def test_any_number_of_names_can_be_reached_and_stay_in_place(qtbot, run, tmp_path, window, page, study):
    write_table(tmp_path / "b.csv", "camera,type,start", *((f"cam {n}", TYPE, 1) for n in range(12)))
    run("alerts", "import", study, "b.csv", "--system", "Many")
    alerts = page("Alerts")
    tabs, card = alerts.findChild(QTabBar), alerts.cards["camera"]
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index("Many"))
    click(qtbot, card, "Next")
    card.boxes["cam 10"].textActivated.emit("Set these alerts aside")
    finish_work(qtbot, window)
    assert {name: box.currentText() for name, box in card.boxes.items()} == {
        "cam 10": "Set these alerts aside",
        "cam 11": "Choose…",
    }


def test_a_mistyped_zone_is_refused_and_not_passed_over(qtbot, window, tmp_path):
    Study.create(tmp_path / "new.truthreel", "UTC").close()
    window.open_study(tmp_path / "new.truthreel")
    make_footage(clip := tmp_path / "gate_20260614_120000.mp4", frames=10)
    drop(window, clip)
    form = visible(qtbot, window, IntakeForm, lambda each: each.confirm.isEnabled())
    type_into(form.findChild(QComboBox).lineEdit(), "Europe/Berlni")
    qtbot.waitUntil(lambda: "Europe/Berlni" in form.problem.text(), timeout=PATIENCE)
    assert not form.confirm.isEnabled()


def test_a_threshold_may_be_negative_and_the_arrows_reach_none(qtbot):
    qtbot.addWidget(box := bring_up(qtbot, ThresholdBox()))
    type_into(box, "-2.5\r")
    assert (box.number, box.text()) == (-2.5, "-2.5")
    box.show_number(0.03)
    seen = []
    for key in ("Down", "Down", "Down", "Up", "Up"):
        press(box, key)
        seen.append(box.number)
    assert seen == [0, None, None, 0, 0.05]


def test_scrolling_past_a_number_leaves_it_alone(qtbot):
    qtbot.addWidget(box := NumberBox(0, 10))
    still = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(box, QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, 120), *still))
    assert box.number == 0


def test_a_date_can_be_typed_over(qtbot):
    qtbot.addWidget(box := bring_up(qtbot, DayBox("Day")))
    box.show_day(date(2027, 2, 27))
    box.selectAll()
    QTest.keyClicks(box, "2026-12-31\r")
    assert box.day == date(2026, 12, 31)


def test_messages_lose_the_terminal_s_options_and_nothing_else():
    message = "Say which (--day-first or --month-first). Camera (north) is 5--6. See: truthreel backup --help"
    assert without_flags(message) == "Say which. Camera (north) is 5--6."


@pytest.mark.parametrize(
    ("typed", "number"), [("150", 20), ("99", 99), ("-7", 20), ("none", None), ("No", None), (" ", None)]
)
def test_a_number_past_the_limit_changes_nothing_and_the_word_for_none_can_be_typed(qtbot, typed, number):
    qtbot.addWidget(box := NumberBox(0, 100, " s", blank="none"))
    box.show_number(20)
    box.show()
    type_into(box, typed)
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert box.number == number
