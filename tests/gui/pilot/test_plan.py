"""From writing a plan to its verdict, in the window."""

from PySide6.QtWidgets import QLabel, QMessageBox

from gui.pilot.forms import ReasonForm
from gui.pilot.plan.plan_form import PlanForm
from gui.pilot.results.correcting import CorrectionForm
from labelling.standard import save_standard
from labelling.study import Study
from metrics.plan.state import require_plan
from metrics.schema import open_as_manager
from tests.gui.driving import click, type_into, visible
from tests.metrics.plan.simulation import STANDARD, ZONE, add_alerts, make_site, review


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
