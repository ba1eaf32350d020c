"""python -m tests.benchmarks.walk STUDY VIDEO [PART...]: use every screen, and print each step's holds.

The study must have a disagreement. It is changed, and files are written beside it.
This module imports no more than a launch does.
"""

import json
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QTableView,
    QTabWidget,
)

from gui.application import run
from gui.faults import FaultDialog
from gui.pilot.page import PAGES
from gui.pilot.window import PilotWindow
from metrics.schema import open_as_manager
from tests.benchmarks.heartbeat import Heartbeat, Step, press
from tests.gui.driving import drop
lazy from labelling.packs.building import file_of
lazy from tests.pack_maker import finish

_ALSO_PRESSED = ("Check the study", "Queue all footage", "Send them", "Write the report")
"""Beside the buttons that end in an ellipsis, and so open a dialog."""
_MOST_CHOICES = 6
_REVIEW_KEYS = (
    "Space K L L L K Right Shift+Right , . 1 Right 1 U [ ] R K Ctrl+Z Ctrl+Shift+Z N Esc A Esc Del Z Z Z "
    "B B B = - V V Shift+V Esc S Esc ? Esc G PgDown PgUp"
)


def in_view(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible() and each.isEnabled()]


def button(parent, title):
    return next(each for each in in_view(parent, QPushButton) if each.text() == title)


def dialogs():
    found = [
        each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()
    ]
    assert not any(isinstance(each, FaultDialog) for each in found), "Truthreel hit a fault"
    return found


def close_dialogs(name):
    for dialog in dialogs():
        for tabs in in_view(dialog, QTabWidget):
            for place in range(1, tabs.count()):
                yield Step(name, partial(tabs.setCurrentIndex, place))
        yield Step(name, dialog.reject)


def use_controls(name, parent, seen):
    def fresh(kind):
        found = [each for each in in_view(parent, kind) if each not in seen]
        seen.update(found)
        return found

    for table in fresh(QTableView):
        for key in ("Down", "PgDown", "Ctrl+End", "Ctrl+Home"):
            yield Step(
                f"{name}: {table.accessibleName()}", partial(QTest.keySequence, table, QKeySequence(key))
            )
    for each in fresh(QPushButton):
        actions = {one.text(): one.trigger for one in each.menu().actions()} if each.menu() else {}
        for title, act in (actions or {each.text(): each.click}).items():
            if title.endswith("…") or title in _ALSO_PRESSED:
                yield Step(f"{name}: {title}", act)
                yield from close_dialogs(f"{name}: {title}")
    # The Alerts page's boxes would change what its names mean.
    for box in fresh(QComboBox) if name != "Alerts" else ():
        title, first = f"{name}: {box.accessibleName()}", box.currentIndex()
        others = [place for place in range(box.count()) if place != first]
        for place in (*others[:_MOST_CHOICES], first):
            yield Step(title, lambda box=box, at=place: (box.setCurrentIndex(at), box.activated.emit(at)))


def visit(window, title):
    yield Step(title, partial(window.go_to, title), lambda: title in window.pages)


def walk_page(window, title):
    yield from visit(window, title)
    page, seen = window.pages[title], set()
    yield from use_controls(title, page, seen)
    for tabs in in_view(page, QTabWidget):
        for place in filter(tabs.isTabVisible, range(1, tabs.count())):
            name = f"{title}, {tabs.tabText(place)}"
            yield Step(name, partial(tabs.setCurrentIndex, place))
            yield from use_controls(name, page, seen)
            if tabs.tabText(place) == "Curve":
                for key in ("Right", "PgUp", "Left"):
                    move = partial(QTest.keySequence, page.curve.slider, QKeySequence(key))
                    yield Step("Results: another threshold", move, quiet=0.3)
            elif tabs.tabText(place) == "Log":
                yield Step("History: searching", partial(page.log.search.setText, "sign"), quiet=0.3)
        yield Step(title, partial(tabs.setCurrentIndex, 0))
    if title == "Results":
        yield Step("Results: another rule", page.rule.boxes["after"].stepUp)
        for card in page.cards:
            yield Step("Results: a figure's rows", card.click)


def save_forms(window):
    for title, opener, typed in (
        ("Plan", "Change…", {"Reason for the change": "A trial"}),
        ("Results", "Settings…", {}),
        ("Standard", "Versions…", {}),
    ):
        yield from visit(window, title)
        if any(each.text() == opener for each in in_view(window, QPushButton)):
            yield Step(f"{title}: {opener}", button(window, opener).click)
            (form,) = dialogs()
            for editor in in_view(form, QLineEdit):
                if words := typed.get(editor.accessibleName()):
                    editor.insert(words)
            yield Step(f"{title}: saving a form", form.confirm.click)
            yield from close_dialogs(f"{title}: saving a form")
    page = window.pages["Standard"]
    yield Step("Standard: a new type", page.add_blank)
    yield Step("Standard: a new type", partial(QTest.keyClicks, page.form.name, "fall"))
    yield Step("Standard: saving", page.save_button.click)
    yield from close_dialogs("Standard: saving")


def drop_files(window, video):
    table = window.pilot.study.path.with_name("dropped.csv")
    rows = (f"gate,fall,{1_781_000_000 + 7 * each},0.5\n" for each in range(100_000))
    table.write_text("camera,type,start,score\n" + "".join(rows), encoding="utf-8")
    yield from visit(window, "Footage")
    yield Step("Dropping a video", partial(drop, window, video), dialogs)
    yield from close_dialogs("Dropping a video")
    for answer in ("Alerts", "Labels"):
        name = f"Dropping {answer.lower()}"
        yield from visit(window, "Footage")
        yield Step(name, partial(drop, window, table), dialogs)
        (question,) = dialogs()
        yield Step(name, button(question, answer).click, dialogs)
        yield from close_dialogs(name)


def measure(window):
    table = window.pilot.study.path.with_name("items.csv")
    rows = (
        f"{'yes' if each % 3 else 'no'},{'yes' if each % 5 else 'no'},0.{each % 97}\n"
        for each in range(100_000)
    )
    table.write_text("actual,predicted,score\n" + "".join(rows), encoding="utf-8")
    yield from visit(window, "Measures")
    yield Step("Measures: adding", partial(drop, window, table), dialogs)
    yield Step("Measures: adding", button(*dialogs(), "Decisions on items").click, dialogs)
    yield Step("Measures: adding", button(*dialogs(), "Add").click, lambda: window.pages["Measures"].view)
    yield from walk_page(window, "Measures")


def review(window):
    yield from visit(window, "Review")
    yield Step("Review: queueing", button(window, "Queue all footage").click)
    yield Step(
        "Reviewing: opening",
        button(window, "Start reviewing").click,
        lambda: window.review_window and window.review_window.player.frame,
    )
    reviewing = window.review_window
    for key in _REVIEW_KEYS.split():
        yield Step(f"Reviewing: {key}", press(reviewing, key))
    for _ in range(3):
        task = reviewing.review
        task.set_unviewable(task.to_watch())
        yield Step("Reviewing: signing off", press(reviewing, "Return"), lambda task=task: task.signed)
        yield Step("Reviewing: while it scans", press(reviewing, "Space"), quiet=1.2)
    yield Step("Reviewing: reopening", press(reviewing, "Backspace"))
    yield Step("Reviewing: closing", reviewing.close)


def adjudicate(window):
    yield from visit(window, "Review")
    page = window.pages["Review"]
    yield Step("Review, Agreement", partial(page.tabs.setCurrentWidget, page.agreement))
    (settle,) = (each for each in in_view(page, QPushButton) if each.text().startswith("Settle"))
    yield Step("Adjudicating: opening", settle.click, lambda: page.agreement.adjudication)
    for key in ("1", "Ctrl+Z", "]"):
        yield Step("Adjudicating: a key", press(page.agreement.adjudication, key))
    yield Step("Adjudicating: closing", page.agreement.adjudication.close)
    yield Step("Review", partial(page.tabs.setCurrentIndex, 0))


def send_pack(window):
    yield from visit(window, "Review")
    page = window.pages["Review"]
    yield Step("Review: queueing", button(window, "Queue all footage").click)
    yield Step("Review, Packs", partial(page.tabs.setCurrentWidget, page.packs))
    yield Step("Packs: making", button(page, "Make a pack…").click)
    (form,) = dialogs()
    form.count.setValue(3)
    yield Step("Packs: making", partial(QTest.keyClicks, form.reviewer, "Cem"), form.confirm.isEnabled)
    yield Step("Packs: making", form.confirm.click, lambda: page.packs.packs.items)
    finish(returned := file_of(page.packs.packs.items[0].pack))
    yield Step("Packs: merging", partial(drop, window, returned))
    assert page.packs.packs.items[0].merged_at
    yield Step("Review", partial(page.tabs.setCurrentIndex, 0))


def edit_every_camera(window):
    """Each of these goes through all the recordings."""
    study = window.pilot.study
    yield from visit(window, "Footage")
    yield Step("Clocks: checking every camera", button(window, "Clocks…").click, dialogs)
    (form,) = dialogs()
    form.camera.setCurrentIndex(form.camera.count() - 1)
    form.at.setText("2026-03-05 12:00:00")
    form.showed.setText("2026-03-05 12:00:03")
    yield Step("Clocks: checking every camera", form.confirm.click, lambda: form.checks.items)
    yield from close_dialogs("Clocks: checking every camera")
    more = {each.text(): each.trigger for each in button(window, "More").menu().actions()}
    yield Step("Footage: correcting a start", more["Correct its start, zone or camera…"], dialogs)
    dialogs()[0].start.setText("2026-02-01 12:00:00")
    yield Step("Footage: correcting a start", dialogs()[0].confirm.click, lambda: not dialogs())

    moved = study.path.with_name("moved")
    moved.mkdir()
    for file in list(study.path.parent.rglob("*.mp4")):
        file.move_into(moved)
    yield Step("Footage: finding it again", partial(window.pages["Footage"].relink, moved))
    assert study.rows("SELECT 1 FROM log WHERE action = 'relink footage'")

    table = study.path.with_name("late.csv")
    rows = study.tuples(
        "SELECT name, min(start) FROM cameras c JOIN recordings ON camera = c.id GROUP BY name"
    )
    lines = (f"{camera},fall,{start // 10**6},{start // 10**6 + 5}\n" for camera, start in rows)
    table.write_text("camera,type,start,end\n" + "".join(lines), encoding="utf-8")
    yield from visit(window, "Review")
    yield Step("Labels: importing", partial(window.pages["Review"].take, table), dialogs)
    (form,) = dialogs()
    form.reviewer.setText("Dee")
    yield Step("Labels: importing", partial(form.reviewed.set_file, table), lambda: form.reviewed.ready)
    yield Step("Labels: importing", form.confirm.click, lambda: not dialogs())

    yield from visit(window, "Alerts")
    yield Step("Alerts: importing", partial(window.pages["Alerts"].take, table), dialogs)
    (form,) = dialogs()
    form.system.setEditText("Late")
    form.complete.setChecked(True)
    yield Step("Alerts: importing", form.system.lineEdit().editingFinished.emit, form.confirm.isEnabled)
    yield Step("Alerts: importing", form.confirm.click, lambda: not dialogs())


def use_menus(window):
    def item(title):
        menus = (each.menu() for each in window.menuBar().actions())
        return next(each for menu in menus for each in menu.actions() if title in each.text()).trigger

    for title in ("New…", "Open…", "Restore a backup…"):
        yield Step(title, item(title), dialogs)
        yield from close_dialogs(title)
    path = window.pilot.study.path
    yield Step("Restoring", item("Restore a backup…"), dialogs)
    yield Step(
        "Restoring", dialogs()[0].confirm.click, lambda: window.pilot and window.pilot.study.path != path
    )
    yield from visit(window, "Results")
    yield Step("Changing the theme", item("Dar&k"))
    yield Step("Closing the study", item("Close"))
    yield Step("Opening a study", partial(window.open_study, path), lambda: window.pages)

    def close_while_loading():
        window.pages["Results"].refresh(force=True)
        item("Close")()

    yield Step("Closing the study as it loads", close_while_loading)


def script(window, video, wanted):
    parts = {title: partial(walk_page, window, title) for title in PAGES} | {
        "Measures": partial(measure, window),
        "drops": partial(drop_files, window, video),
        "adjudication": partial(adjudicate, window),
        "review": partial(review, window),
        "packs": partial(send_pack, window),
        "forms": partial(save_forms, window),
        "edits": partial(edit_every_camera, window),
        "menus": partial(use_menus, window),
    }
    yield Step("The first page, and the backup", until=lambda: window.pages)
    for name in wanted or parts:
        yield from parts[name]()
        assert not [each.text() for each in dialogs() if isinstance(each, QMessageBox)]
    window.close()


def main(study, video, wanted):
    beats = []

    def make_window():
        window = PilotWindow(open_as_manager(study))
        window.resize(1366, 768)
        beats.append(Heartbeat(script(window, video, wanted)))
        return window

    run(make_window)
    print(json.dumps(beats[0].holds))


if __name__ == "__main__":
    # A scan's workers import the main module before they give way. Here too that must be the app's.
    __spec__ = find_spec("main")
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
