"""The report of a planned test, and a vendor's copy of it."""

import io
import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from pypdf import PdfReader

from labelling.clocks import DAY, HOUR, MINUTE
from metrics import wording
from metrics.alerts.store import list_imports, withdraw_import
from metrics.analysis.conditions import Condition, add_conditions
from metrics.ground import Ground
from metrics.plan.draws import draw
from metrics.plan.incidents import import_incidents
from metrics.plan.model import Period, Sampling
from metrics.plan.sources import Source
from metrics.plan.state import freeze_plan, open_test
from metrics.plan.vendors import declare_version
from metrics.plan.verdict import judge, marks_against
from metrics.report.blocks import Part, Report, Text
from metrics.report.folder import issue_report
from metrics.report.gather import Choices
from metrics.report.logged import clock_sentences, gather_log
from metrics.report.manifest import read_manifest
from metrics.report.pages import lay_out, render_pdf
from metrics.report.reading import read_dossier, read_rows
from metrics.report.recomputed import differences
from metrics.report.summary import summary
from metrics.report.verify import verify_folder
from metrics.report.withheld import Disguise
from metrics.systems import find_system
from metrics.trend.excerpt import gather_trend
from metrics.trend.records import list_records
from tests.metrics.plan.simulation import ZONE, as_table, make_site, planned_study, review
from tests.metrics.report.outputs import everything_in, figures_of, renderings, words_of
from tests.metrics.trend.earlier import add, record


def assert_same(issued, wanted):
    assert not list(differences(issued, json.loads(json.dumps(wanted))))


def test_it_verifies_and_every_output_gives_the_studys_own_figures(pilot, study):
    folder, ground = pilot.with_name("whole"), Ground(study)
    assert verify_folder(folder).faults == []
    figures, shown = figures_of(folder), renderings(folder)
    verdicts = [judge(ground, each) for each in ground.systems()]
    assert_same(figures["verdicts"], [each.to_json() for each in verdicts])
    evaluations = [each for verdict in verdicts for each in verdict.evaluations.values()]
    assert [each["source"] for each in figures["results"]] == ["sweep", "alert-clips"] * 2
    for result, evaluation in zip(figures["results"], evaluations, strict=True):
        for reading in ("by_type", "corrected"):
            for name, wanted in evaluation.to_json()[reading].items():
                assert_same({key: result[reading][name][key] for key in wanted}, wanted)
        for name, hours in evaluation.hours.items():
            assert result["hours"][name] == pytest.approx(
                {why: length / HOUR for why, length in hours.flow()}
            )
    sluggard = verdicts[1].evaluations[Source.SWEEP]
    wanted = [check.measured for each in verdicts for check in each.checks]
    wanted += [wording.headlines(sluggard.tally("intrusion"))[0].figure, sluggard.remarks("intrusion")[-1]]
    wanted += [ground.state.fingerprint, ground.state.key, "leaves no trace", "Without the worst day"]
    assert [words for words in wanted if not all(words in each for each in shown)] == []


def test_no_person_or_path_is_named(pilot):
    words = everything_in(pilot.with_name("whole"))
    assert "asked Reviewer 1" in words and "Manager" in words
    assert not any(name in words for name in ("Ingrid", "Tomás", str(pilot.parent)))


def test_the_same_study_gives_the_same_rows_and_figures(pilot, study, tmp_path):
    issue_report(study, tmp_path / "again")
    for each in [*pilot.with_name("whole").glob("*.csv"), pilot.with_name("whole") / "figures.json"]:
        assert (tmp_path / "again" / each.name).read_bytes() == each.read_bytes()


def test_a_vendors_copy_has_its_own_figures_and_no_trace_of_a_rival(pilot, study, tmp_path):
    issue_report(study, folder := tmp_path / "copy", Choices("Sluggard"))
    assert verify_folder(folder).faults == []
    assert "repeater" not in everything_in(folder).lower()
    whole = pilot.with_name("whole")
    assert_same(figures_of(folder)["verdicts"], figures_of(whole)["verdicts"][1:])

    # The time in a rival's clips would tell how many alerts it raised.
    assert "Reviewed for another source" in everything_in(whole)
    assert "Reviewed for another source" not in everything_in(folder)
    (line, *_) = json.loads((folder / "trend.json").read_bytes())["lines"]
    assert line["earlier"] == []

    def clips(of):
        tasks = read_rows(of / "sample.csv").query("source == 'alert-clips' and row == 'task'")
        return set(zip(tasks.camera, tasks.start, strict=True))

    alerts, events = (read_rows(folder / name) for name in ("alerts.csv", "events.csv"))
    own = set(zip(alerts.camera, alerts.start // MINUTE * MINUTE, strict=True))
    assert clips(folder) == clips(whole) & own != clips(whole)
    seen = events.query("source == 'alert-clips' and type == 'intrusion'")
    assert len(seen) and all(
        any(
            camera == each.camera and abs(start - each.start) < 15 * MINUTE for camera, start in clips(folder)
        )
        for each in seen.itertuples()
    )


def test_a_rival_that_was_withdrawn_is_still_withheld(study, tmp_path):
    rival, start = find_system(study, "Repeater"), Ground(study).state.plan.test.span(ZONE)[0]
    withdraw_import(study, rival, list_imports(study, rival)[0])
    add_conditions(study, [Condition("Repeater on site", start, start + DAY)])
    issue_report(study, folder := tmp_path / "copy", Choices("Sluggard"))
    assert verify_folder(folder).faults == []
    assert "repeater" not in everything_in(folder).lower()


def test_a_word_of_a_rivals_name_is_hidden_unless_the_vendor_shares_it(study):
    disguise = Disguise(study, ["Acme Vision"], "Beta Vision")
    assert (
        disguise.in_note("ACME beat Beta Vision, said Holm")
        == "another system beat Beta Vision, said Reviewer 1"
    )
    assert disguise.in_title("Holm depot, Acme Vision") == "Holm depot, another system"
    assert Disguise(study).in_title("Holm depot, (north)") == "Holm depot, (north)"


def test_a_drop_is_told_on_the_first_page(study, tmp_path):
    now = next(each for each in list_records(study) if each.system == "Sluggard" and each.recall)
    alike = {
        key: getattr(now, key) for key in ("system", "type", "cameras", "rules", "threshold", "standard")
    }
    add(study, record(-300, 100, **alike))
    issue_report(study, tmp_path / "out")
    first_page = " ".join(PdfReader(tmp_path / "out" / "report.pdf").pages[0].extract_text().split())
    assert f"Worse than before for {now.type}. Recall fell from 100%" in first_page


def test_a_report_of_the_shakedown_holds_nothing_of_a_sealed_test(tmp_path):
    site = make_site(2, cameras=2, days=6, events_a_day=12)
    first, last = site.period.first_day, site.period.last_day
    shakedown = Period(first_day=first, last_day=first + timedelta(days=2))
    test = Period(first_day=first + timedelta(days=3), last_day=last)
    sampling = Sampling(sweep_share=0.1, alert_clip_share=0.2, second_review_share=0)
    with planned_study(tmp_path, site, sampling=sampling, shakedown=shakedown, test=test) as study:
        freeze_plan(study)
        for period in (shakedown, test):
            for source in (Source.SWEEP, Source.CLIPS):
                draw(study, source, period.first_day, period.last_day)
        review(study, site)
        issue_report(study, folder := tmp_path / "out")
        ground = Ground(study)
        clips = ground.evaluate_all("Repeater", source="alert-clips")[0].tally("intrusion")
        deviations = ground.deviations
    assert deviations == []
    assert verify_folder(folder).faults == []
    assert ground.state.key not in everything_in(folder) and figures_of(folder)["verdicts"] == []
    assert figures_of(folder)["results"][1]["by_type"]["intrusion"]["precision"] == pytest.approx(
        clips.precision.value
    )
    for rows in map(read_rows, folder.glob("*.csv")):
        assert "start" not in rows or rows["start"].max() < test.span(ZONE)[0]
    assert "Reviewed for another source" not in everything_in(folder)
    assert [each["alerts"] for each in json.loads((folder / "log.json").read_bytes())["imports"]] == [
        None,
        None,
    ]


def test_an_interim_report_splits_versions_and_keeps_incidents_apart(tmp_path):
    site = make_site(3, cameras=2, days=4, events_a_day=12)
    del site.alerts["Repeater"]
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.1, alert_clip_share=0.2)) as study:
        freeze_plan(study)
        declare_version(study, find_system(study, "Sluggard"), "2.0", site.period.span(ZONE)[0] + 2 * DAY)
        import_incidents(study, as_table(site.events.head(5).assign(unprompted=True)), Source.REPORTED)
        for source in (Source.SWEEP, Source.CLIPS):
            draw(study, source, site.period.first_day, site.period.last_day)
        review(study, site, share=0.8)
        open_test(study, "the board asked")
        issue_report(study, folder := tmp_path / "out")
        ground = Ground(study)
        wanted = [judge(ground, each).to_json() for each in ground.systems()]
    assert verify_folder(folder).faults == []
    assert_same(figures_of(folder)["verdicts"], wanted)
    assert len(figures_of(folder)["results"]) == 6 and ground.state.key not in everything_in(folder)
    assert "interim verdict" in words_of(folder / "report.pdf")
    assert len(pd.read_csv(folder / "alerts.csv")) == len(site.alerts["Sluggard"])


def test_a_test_is_reported_only_by_its_frozen_rules(run, study):
    assert "plan's rules" in run("report", study.path, "--out", "out", "--after", 60, refused=True)


def test_another_tolerance_gives_what_scoring_by_it_gives(pilot, study):
    ground = Ground(study)
    verdict = judge(ground, ground.systems("Sluggard")[0])
    halved = {source: each.with_rules(before=2.5, after=5) for source, each in verdict.evaluations.items()}
    recall, false_alarms, *_ = marks_against(ground.state, halved)
    assert recall.measured != verdict.checks[0].measured
    row = f"With half the tolerance {recall.measured} {false_alarms.measured}"
    assert row in words_of(pilot.with_name("whole") / "report.pdf")


def test_four_systems_and_five_types_have_a_summary_of_one_page(pilot):
    dossier = read_dossier(folder := pilot.with_name("whole"), read_manifest(folder))
    with patch("metrics.report.summary._MOST_AS_CARDS", 0):
        banner, table, _, _, *rest = summary(dossier)
    assert table.rows[0][3].split("\n") == [
        dossier.verdicts[dossier.systems[0]].checks[0].finding,
        "at least 75%",
    ]
    assert "Availability" in banner.text
    blocks = [
        *[banner, replace(table, rows=[table.rows[0]] * 5)] * 4,
        *rest,
        *[Text("A caution.")] * (6 - len(rest[1:-1])),
    ]
    parts = [Part("Summary", blocks), Part("Scope", [Text("Next")])]
    pdf, _ = render_pdf(lay_out(Report("Site", "Dates", "foot", parts, True, {}, [])))
    first, second = (page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages)
    assert first.count(banner.lead) == 4 and second.startswith("2 Scope")


def test_a_vendor_is_told_of_no_rivals_clock_or_clips(run, study):
    for name in ("Sluggard", "Repeater"):
        check = "--at", "2026-03-03 12:00", "--ahead", 75, "--note", "Ingrid rang Repeater"
        run("clocks", "check", study.path, "--system", name, *check)
    log = gather_log(Ground(study), [], find_system(study, "Sluggard"), Disguise(study, ["Repeater"]))
    assert list(clock_sentences(log, ZONE)) == [
        "System Sluggard: 1 min 15 s ahead on 3 March 2026 at 12:00 (Reviewer 1 rang another system).",
        "Not checked, and taken as right: camera cam 0, camera cam 1, camera cam 2.",
    ]
    for names, vague in ((["Sluggard"], True), (["Sluggard", "Repeater"], False)):
        (clips,) = (
            each for each in gather_trend(study, names).lines[0].earlier if each.source is Source.CLIPS
        )
        assert (len(set(clips.footage.values())) == 1) == (clips.camera_days == 0) == vague
        assert clips.discrepancy() is None


def test_the_projection_is_to_the_sites_own_size(run, study):
    run("settings", study.path, "--site-cameras", 250)
    run("report", study.path, "--out", "out", "--system", "Sluggard")
    assert "projected to a site of 250 cameras" in Path("out/report.html").read_text(encoding="utf-8")
