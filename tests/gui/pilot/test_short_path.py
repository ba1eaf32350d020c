"""From an empty window to a report, by drops, clicks and keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMessageBox

from gui.pilot.alerts.forms import AlertsForm
from gui.pilot.exchange.import_form import LabelsForm
from gui.pilot.footage.intake_form import IntakeForm
from gui.pilot.welcome import NewStudyForm
from tests.footage_maker import make_footage, number_on_screen
from tests.gui.driving import PATIENCE, bring_up, click, drop, finish_work, press, settle, type_into, visible
from tests.studies import assert_gives_case


def new_study_with(qtbot, window, folder, footage):
    drop(window, footage)
    form = visible(qtbot, window, NewStudyForm)
    type_into(form.name, "pilot")
    type_into(form.folder, str(folder))
    click(qtbot, form, "Create")
    return visible(qtbot, window, IntakeForm)


def sees(qtbot, parent, words):
    visible(qtbot, parent, QLabel, lambda label: words in label.text())


def test_the_falls_pilot_from_footage_to_report(qtbot, window, page, run, shared, tmp_path):
    falls = shared / "falls"
    click(qtbot, new_study_with(qtbot, window, tmp_path, falls / "footage"), "Add")
    sees(qtbot, window, "11 clips")

    drop(window, falls / "events.csv")
    click(qtbot, visible(qtbot, window, QMessageBox), "Labels")
    form = visible(qtbot, window, LabelsForm)
    type_into(form.reviewer, "data set")
    click(qtbot, form, "Next")
    form.reviewed.set_file(falls / "reviewed.csv")
    click(qtbot, form, "Import")
    sees(qtbot, window, "Imported 7 labels")

    page("Alerts")
    drop(window, falls / "alerts.csv")
    click(qtbot, visible(qtbot, window, AlertsForm), "Import")
    sees(qtbot, window, "Imported 18 alerts")

    results = page("Results")
    for name, seconds in (("before", "0.5"), ("after", "0")):
        type_into(results.rule.boxes[name], seconds + "\r")
    finish_work(qtbot, window)
    assert [card.figure.text() for card in results.cards] == ["1 of 7", "6,987", "86%", "50%"]
    QTest.mouseClick(results.cards[1], Qt.MouseButton.LeftButton)
    finish_work(qtbot, window)
    press(window, "Down")
    finish_work(qtbot, window)
    chosen, player = results.events.rows.current, results.events.player
    settle(qtbot, player)
    assert (len(results.events.rows.items), player.speed) == (6, 1)
    assert player.frame.recording.path.stem == chosen.camera

    click(qtbot, page("Report"), "Write the report")
    sees(qtbot, window, "The report is in")
    assert "1 of 7" in (tmp_path / "pilot report/report.html").read_text(encoding="utf-8")
    assert_gives_case(run("score", tmp_path / "pilot.truthreel", "--json"), falls)


def test_name_a_type_mark_events_map_alerts_and_watch_the_miss(qtbot, window, page, tmp_path):
    (tmp_path / "clips").mkdir()
    make_footage(tmp_path / "clips/fall_01.mp4", frames=100)
    (tmp_path / "clips/broken.mp4").write_bytes(b"?" * 999)
    click(qtbot, new_study_with(qtbot, window, tmp_path, tmp_path / "clips"), "Add the rest")
    sees(qtbot, window, "1 clip")

    standard = page("Standard")
    click(qtbot, standard, "Name an event type")
    type_into(standard.form.name, "fall")
    click(qtbot, page("Review"), "Start reviewing")
    qtbot.waitUntil(lambda: window.review_window is not None, timeout=PATIENCE)
    review = bring_up(qtbot, window.review_window)
    assert not any("fall_01" in label.text() for label in review.findChildren(QLabel))
    press(review, "Right", "1", ".", ".", "1", "G")
    with qtbot.waitSignal(review.player.ended, timeout=PATIENCE):
        press(review, *"LLLL")
    press(review, "Return")
    sees(qtbot, review, "That was the last task")
    review.close()

    (tmp_path / "vendor.csv").write_text(
        "Camera;Label;Time\nfall_01;car;1\nfall_01;down;never\nCam 2;down;1\n"
    )
    alerts = page("Alerts")
    drop(window, tmp_path / "vendor.csv")
    form = visible(qtbot, window, AlertsForm)
    sees(qtbot, form, "3 rows read: 2 alerts")
    assert not form.confirm.isEnabled()
    form.preview.accept_rejects.click()
    click(qtbot, form, "Import")
    sees(qtbot, window, "say what its names mean")
    sees(qtbot, page("Results"), "names mean")
    page("Alerts")
    QTest.keyClicks(alerts.cards["type"].boxes["down"], "f")
    click(qtbot, alerts.cards["type"], "Set the rest aside")

    results = page("Results")
    assert results.cards[0].figure.text() == "1 of 1"
    settle(qtbot, results.events.player)
    assert number_on_screen(results.events.player) == 51


def test_a_file_that_is_no_study_gets_a_message(qtbot, window, tmp_path):
    (tmp_path / "notes.truthreel").write_text("hello" * 100)
    drop(window, tmp_path / "notes.truthreel")
    assert "notes.truthreel is not a Truthreel study" in visible(qtbot, window, QMessageBox).text()
