"""From writing a plan to its verdict, in the window."""

from datetime import time

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QMessageBox

from gui.pilot.edit_form import ReasonForm
from gui.pilot.forms import NumberBox
from gui.pilot.plan.editors import TimeBox
from gui.pilot.plan.plan_form import PlanForm
from gui.pilot.results.correcting import CorrectionForm
from labelling.cameras import list_cameras, rename_camera
from labelling.reviews.tasks import list_tasks
from labelling.standard import save_standard, standard_version
from labelling.study import Study
from labelling.study.backups import list_backups
from metrics.plan.model import Plan
from metrics.plan.state import freeze_plan, require_plan, save_plan
from metrics.schema import open_as_manager
from tests.gui.driving import bring_up, click, finish_work, press, type_into, visible
from tests.metrics.plan.simulation import STANDARD, ZONE, add_alerts, make_site, planned_study, review
from tests.studies import gate_study


def sees(qtbot, parent, words):
    return visible(qtbot, parent, QLabel, lambda label: words in label.text())


def test_plan_freeze_draw_seal_and_verdict(qtbot, window, page, tmp_path):
    site, path = make_site(1, cameras=3, days=7, events_a_day=20), tmp_path / "pilot.truthreel"
    Study.create(path, ZONE.key).close()
    with open_as_manager(path) as study:
        save_standard(study, STANDARD)
        add_alerts(study, "Sluggard", site.alerts["Sluggard"])
    window.open_study(path)
    study = window.pilot.study

    plan = page("Plan")
    type_into(plan.budget.boxes["events_per_camera_day"], "0.01\r")
    sees(qtbot, plan, "cannot be measured by sweeping")
    click(qtbot, plan, "Write the plan…")
    form = visible(qtbot, window, PlanForm)
    type_into(form.cameras, ", ".join(site.cameras))
    form.test.first.show_day(site.period.first_day)
    form.test.last.show_day(site.period.last_day)
    form.tabs.setCurrentIndex(1)
    type_into(form.marks["intrusion"][0], "95\t")
    form.tabs.setCurrentIndex(2)
    type_into(form.shares["sweep_share"], "20\t")
    click(qtbot, form, "Save")
    finish_work(qtbot, window)
    assert require_plan(study).plan.sampling.sweep_share == 0.2
    click(qtbot, plan, "Freeze the plan…")
    click(qtbot, visible(qtbot, window, QMessageBox), "Freeze")
    assert require_plan(study) and sees(qtbot, plan, "Fingerprint").text().endswith(
        require_plan(study).fingerprint
    )

    plan.tabs.setCurrentWidget(plan.sampling)
    click(qtbot, plan, "Draw")
    sees(qtbot, plan, "new tasks")
    review(study, site)
    sees(qtbot, page("Results"), "The results are sealed")

    page("Plan").tabs.setCurrentWidget(plan.status)
    click(qtbot, plan, "Open it early…")
    why = visible(qtbot, window, ReasonForm)
    type_into(why.reason, "the board asked")
    click(qtbot, why, "Go ahead")
    finish_work(qtbot, window)
    results = page("Results")
    sees(qtbot, results, "seen in the sample: about")
    missed = results.cards[0].figure.text()

    click(qtbot, results, "Correct…")
    correction = visible(qtbot, window, CorrectionForm)
    correction.remove.click()
    type_into(correction.reason, "a fox")
    click(qtbot, correction, "Save")
    sees(qtbot, results, "With the edits that were not blind")
    assert results.cards[0].figure.text() == missed

    results.tab_widget.setCurrentWidget(results.verdict)
    sees(qtbot, results, "Fail")
    sees(qtbot, page("Plan"), "Deviations from the plan: 3")


@pytest.mark.parametrize("typed", ["02:20", "2:20", "0220"])
def test_a_time_typed_over_another_replaces_all_of_it(qtbot, typed):
    qtbot.addWidget(box := bring_up(qtbot, TimeBox("start", time(6))))
    type_into(box, typed)
    assert box.text() == "02:20"


def test_starting_to_review_queues_nothing_that_a_plan_left_out(qtbot, window, page, tmp_path):
    with gate_study(tmp_path) as study:
        save_plan(study, Plan(cameras=["gate"], test={"first_day": "2026-06-14", "last_day": "2026-06-14"}))
    window.open_study(study.path)
    click(qtbot, page("Review"), "Start reviewing")
    assert "Draw a sample" in visible(qtbot, window, QMessageBox).text()
    assert list_tasks(window.pilot.study) == []


def test_under_a_frozen_plan_the_standard_changes_only_when_it_is_saved(qtbot, window, page, tmp_path):
    with planned_study(tmp_path, make_site(1, cameras=1, days=1)) as study:
        freeze_plan(study)
    window.open_study(study.path)
    type_into(page("Standard").form.name, "trespass")
    page("Plan")
    box = visible(qtbot, window, QMessageBox)
    assert "not saved yet" in box.text()
    box.accept()
    window.open_study(study.path)
    standard = page("Standard")
    assert (standard_version(window.pilot.study), standard.form.name.text()) == (1, "trespass")
    assert standard.save_button.isEnabled()


def test_a_backup_is_made_from_the_menu(qtbot, window, page, tmp_path):
    with gate_study(tmp_path) as study:
        window.open_study(study.path)
        page("Footage")
        rename_camera(study, list_cameras(study)[0], "yard")
    next(each for each in window.findChildren(QAction) if each.text() == "Make a &backup").trigger()
    sees(qtbot, window, "Backed up in")
    with Study(list_backups(study.path)[0].file) as copy:
        assert list_cameras(copy)[0].name == "yard"


def test_the_plans_form_can_be_filled_by_keys_and_is_not_lost_by_one(qtbot, window, page, tmp_path):
    planned_study(tmp_path, make_site(1, cameras=1, days=1)).close()
    window.open_study(next(tmp_path.glob("*.truthreel")))
    page("Plan")
    (form := PlanForm(window.pilot)).open()
    click(qtbot, bring_up(qtbot, visible(qtbot, window, PlanForm)), "Add hours")
    visible(qtbot, form, TimeBox).setFocus()
    stops = []
    for _ in range(16):
        press(form, "Tab")
        stops.append(form.focusWidget().text())
    assert {"06:00", "Mo", "Su", "Remove"} <= set(stops)

    form.tabs.setCurrentIndex(1)
    box = visible(qtbot, form, NumberBox, lambda each: each.text() == "no mark")
    box.setFocus()
    press(form, "End", "9", "5", "Tab", "Esc")
    assert box.number == 95 and form.isVisible()
    click(qtbot, visible(qtbot, form, QMessageBox), "Discard them")
    qtbot.waitUntil(lambda: not window.findChildren(PlanForm))
