"""The Report page."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from gui.pilot.report.claims_form import ClaimsForm
from metrics.report.claims import Cost, load_claims, load_cost
from metrics.report.manifest import MANIFEST, digest
from metrics.systems import list_systems
from tests.gui.driving import PATIENCE, click, finish_work, type_into, visible


def test_claims_a_vendors_copy_and_verifying_it(qtbot, window, page, run, tmp_path):
    tables = {
        "events.csv": "camera,type,start\ngate,fight,100\n",
        "reviewed.csv": "camera,start,end\ngate,0,3600\n",
        "alerts.csv": "camera,type,start\ngate,fight,101\n",
    }
    for name, text in tables.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    run("new", "s.truthreel", "--tz", "UTC")
    run("labels", "import", "s.truthreel", "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "first")
    for system in ("<b>Acme</b>", "Rival"):
        run("alerts", "import", "s.truthreel", "alerts.csv", "--system", system)
    window.open_study(tmp_path / "s.truthreel")
    report = page("Report")

    click(qtbot, report, "Claims and cost…")
    form, study = visible(qtbot, window, ClaimsForm), report.pilot.study
    acme = list_systems(study)[0]
    type_into(form.vendors[acme].boxes["fight"]["recall"], "95")
    type_into(form.hourly, "30")
    click(qtbot, form, "Save")
    finish_work(qtbot, window)
    assert [each.figures() for each in load_claims(study, acme).by_type] == [{"recall": 0.95}]
    assert load_cost(study) == Cost(30)

    for copy, name in ((0, "s report"), (1, "s report 2")):
        qtbot.waitUntil(lambda: not report.busy, timeout=PATIENCE)
        report.copy.setCurrentIndex(copy)
        click(qtbot, report, "Write the report")
        qtbot.waitUntil(lambda name=name: report.written == tmp_path / name / "report.html", timeout=PATIENCE)
        assert ("Rival" in report.written.read_text(encoding="utf-8")) == (not copy)
    visible(qtbot, report, QLabel, lambda each: "copy for <b>Acme</b>" in each.text())

    click(qtbot, report, "Copy the latest fingerprint")
    assert QGuiApplication.clipboard().text() == digest(report.written.with_name(MANIFEST))

    report.verify(report.written.parent)
    visible(qtbot, report, QLabel, lambda each: "a report that this study issued" in each.text())
    report.written.with_name("events.csv").unlink()
    report.verify(report.written.parent)
    visible(qtbot, report, QLabel, lambda each: "events.csv is missing" in each.text())
