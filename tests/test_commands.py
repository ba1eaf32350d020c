"""The short path on the command line."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import SHARED
from tests.studies import assert_gives_case, case_options, write_table

CASES = sorted(path.parent.relative_to(SHARED).as_posix() for path in SHARED.glob("**/case.json"))
STUDY = "s.truthreel"


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("case", CASES)
def test_each_public_case_from_tables_and_through_a_study(run, shared, case):
    folder = shared / case
    events, alerts, reviewed, outages = (
        folder / f"{name}.csv" for name in ("events", "alerts", "reviewed", "outages")
    )
    tables = ["--events", events, "--alerts", alerts, "--reviewed", reviewed]
    tables += ["--outages", outages] if outages.exists() else []
    assert_gives_case(run("score", *tables, *case_options(folder), "--json"), folder)

    run("new", STUDY, "--tz", "UTC")
    if (folder / "footage").exists():
        run("footage", "add", STUDY, folder / "footage")
    run("labels", "import", STUDY, events, "--reviewed", reviewed, "--reviewer", "data set")
    run("alerts", "import", STUDY, alerts, "--system", "A")
    if outages.exists():
        run("alerts", "outages", STUDY, outages)
    assert_gives_case(run("score", STUDY, *case_options(folder), "--json"), folder)
    run("report", STUDY, "--out", "report", *case_options(folder))
    assert len(read_rows("report/events.csv")) == len(read_rows(events))
    assert len(read_rows("report/alerts.csv")) == len(read_rows(alerts))


@pytest.fixture
def labelled(run, tmp_path):
    """An hour of `gate`, with fights at 100 s and 2,000 s."""
    run("new", STUDY, "--tz", "UTC")
    write_table(
        tmp_path / "events.csv",
        "camera,type,start,end",
        ("gate", "fight", 100, 110),
        ("gate", "fight", 2000, 2010),
    )
    write_table(tmp_path / "reviewed.csv", "camera,start,end", ("gate", 0, 3600))
    run("labels", "import", STUDY, "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "first")

    def import_alerts(*rows, name="alerts.csv", options=(), **expect):
        write_table(tmp_path / name, "camera,type,start,score", *rows)
        return run("alerts", "import", STUDY, name, "--system", "A", *options, **expect)

    return import_alerts


def tally(run, *options):
    fight = run("score", STUDY, "--json", *options)["by_type"]["fight"]
    return fight["detected"], fight["missed"], fight["false_alarms"]


def test_there_is_no_result_until_names_are_mapped(run, labelled):
    labelled(("Cam 1", "person", 101, 0.9), ("Cam 1", "car", 500, 0.9))
    message = run("score", STUDY, refused=True)
    assert "'Cam 1'" in message and "'gate'" in message
    run("alerts", "map", STUDY, "--camera", "cam 1=Gate", "--type", "person=fight", "--type", "car=")
    assert tally(run) == (1, 1, 0)
    run("report", STUDY, "--out", "report")
    assert [row["outcome"] for row in read_rows("report/alerts.csv")] == ["detection", "set aside"]


def test_overlapping_exports_and_repeated_imports_add_nothing(run, labelled):
    first, second, third = (("gate", "fight", start, 0.9) for start in (101, 500, 900))
    labelled(first, second, second, name="week1.csv")
    assert "Imported 0 alerts" in labelled(first, second, second, name="week1.csv")
    assert "Imported 1 alert " in labelled(second, second, third, name="week2.csv")
    assert tally(run) == (1, 1, 3)
    run("alerts", "withdraw", STUDY, "week1.csv")
    assert tally(run) == (0, 2, 3)


def test_events_outside_an_exports_period_are_not_missed(run, labelled):
    alerts = [("gate", "fight", start, 0.9) for start in range(101, 1000, 20)]
    labelled(*alerts)
    assert "no alert after" in run("score", STUDY)
    labelled(*alerts, options=["--to", "2026-06-14 12:30"])
    assert tally(run)[:2] == (1, 0)
    assert "no alert after" not in run("score", STUDY)


def test_a_bad_row_stops_the_import_unless_it_is_accepted(run, labelled):
    rows = ("gate", "fight", 101, 0.9), ("gate", "fight", "soon", 0.9)
    message = labelled(*rows, refused=True)
    assert "alerts.csv" in message and "row 3" in message and "soon" in message
    assert "no alerts yet" in run("score", STUDY, refused=True)
    labelled(*rows, options=["--skip-bad-rows"])
    assert len(run("alerts", "list", STUDY, "--json")) == 1


def test_the_live_threshold_and_the_rules_are_the_defaults(run, labelled):
    labelled(("gate", "fight", 101, 0.4), ("gate", "fight", 2030, 0.9))
    run("alerts", "threshold", STUDY, 0.5)
    assert tally(run) == (0, 2, 1)
    run("rules", STUDY, "--type", "fight", "--after", 30)
    assert (tally(run), tally(run, "--threshold", 0.1)) == ((1, 1, 0), (2, 0, 0))


def test_a_changed_labels_file_is_put_to_the_user(run, labelled, tmp_path):
    again = ("labels", "import", STUDY, "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "First")
    assert "Imported 0 labels" in run(*again)
    write_table(tmp_path / "events.csv", "camera,type,start,end", ("gate", "fight", 100, 120))
    assert "--earlier" in run(*again, refused=True)
    run(*again, "--earlier", "replace")
    assert len(run("labels", "list", STUDY, "--json")) == 1


def test_a_type_added_later_was_not_looked_for(run, labelled):
    labelled(("gate", "fight", 101, 0.9), ("gate", "fall", 500, 0.9))
    run("standard", "add", STUDY, "fall")
    fall = run("score", STUDY, "--json")["by_type"]["fall"]
    assert (fall["false_alarms"], fall["unreviewed_alerts"], fall["camera_days"]) == (0, 1, 0)


def test_names_stay_text_in_the_report(run, labelled, tmp_path):
    write_table(tmp_path / "a.csv", "camera,type,start,=col", ("gate", "fight", 500, "@SUM(1)"))
    run("alerts", "import", STUDY, "a.csv", "--system", "=<script>")
    run("report", STUDY, "--out", "report")
    page = (tmp_path / "report/report.html").read_text(encoding="utf-8")
    assert "=&lt;script&gt;" in page and "<script>" not in page and str(tmp_path) not in page
    (row,) = read_rows("report/alerts.csv")
    assert (row["system"], row["'=col"]) == ("'=<script>", "'@SUM(1)")


def test_a_report_overwrites_none_of_the_users_files(run, labelled):
    labelled(("gate", "fight", 101, 0.9))
    assert "would be lost" in run("report", STUDY, "--out", ".", refused=True)


def test_the_demo_with_no_display(run, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.launch.obstacle_to_window", lambda: "There is no display.")
    printed = run("demo", "here")
    assert "synthetic" in printed and "Vendor B: loitering" in printed
    assert "Synthetic" in (tmp_path / "here/report/report.html").read_text(encoding="utf-8")
    assert any(not task["signed_by"] for task in run("tasks", "list", "here/demo.truthreel", "--json"))
    for system in ("Vendor A", "Vendor B"):
        by_type = run("score", "here/demo.truthreel", "--system", system, "--json")["by_type"]
        assert by_type["intrusion"]["missed"] and by_type["intrusion"]["false_alarms"]


def test_help_loads_no_heavy_library():
    script = (
        "import sys, main; print([m for m in ('numpy', 'PySide6', 'av', 'pydantic') if m in sys.modules])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "[]"
    )
