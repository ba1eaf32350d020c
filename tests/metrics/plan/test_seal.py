"""The plan's life on the command line, and what may be seen when."""

import hashlib
from pathlib import Path

import pytest

from tests.metrics.plan.simulation import add_alerts, review


@pytest.fixture
def running(run, study, site):
    """A frozen test whose sweep has been reviewed."""
    run("plan", "freeze", study.path)
    run("plan", "draw", study.path, "--days", site.period.first_day, site.period.last_day)
    review(study, site)
    return study.path


def deviations(run, path):
    return [each["what"] for each in run("plan", "status", path, "--json")["deviations"]]


def test_the_fingerprint_is_that_of_the_exported_file(run, study):
    fingerprint = run("plan", "freeze", study.path).strip()
    run("plan", "export", study.path, "--out", "plan.toml")
    assert hashlib.sha256(Path("plan.toml").read_bytes()).hexdigest() == fingerprint
    run("plan", "import", study.path, "plan.toml")
    assert run("plan", "status", study.path, "--json")["fingerprint"] == fingerprint


@pytest.mark.parametrize(
    "command",
    [
        ["score"],
        ["score", "--source", "sweep"],
        ["plan", "verdict"],
        ["report", "--out", "out"],
        ["compare"],
        ["slices"],
    ],
)
def test_no_command_shows_a_sealed_result(run, running, command):
    assert "sealed" in run(*command, running, refused=True)


def test_sealed_alerts_and_the_key_are_in_no_listing(run, running, study):
    assert run("alerts", "list", running, "--system", "Repeater", "--json") == []
    key = study.rows("SELECT key FROM seal")[0]["key"]
    assert key not in run("plan", "status", running) + run("plan", "export", running)
    assert run("plan", "close", running).strip() == key
    assert run("alerts", "list", running, "--system", "Repeater", "--json")


def test_a_test_that_is_closed_unseen_has_no_deviation(run, running):
    run("plan", "close", running)
    verdicts = {each["system"]: each["verdict"] for each in run("plan", "verdict", running, "--json")}
    assert (
        verdicts["Sluggard"] != "pass" and verdicts["Repeater"] != "fail" and deviations(run, running) == []
    )


def test_each_early_look_and_each_change_is_a_deviation(run, running, study, site):
    assert "reason" in run("plan", "open", running, refused=True)
    run("plan", "open", running, "--reason", "the board asked")
    run("score", running, "--system", "Repeater")
    add_alerts(study, "Repeater", site.alerts["Repeater"].head(3))
    run("plan", "seal", running)
    assert "sealed" in run("score", running, refused=True)
    Path("plan.toml").write_text(
        run("plan", "export", running).replace("least_recall = 0.75", "least_recall = 0.5")
    )
    assert "reason" in run("plan", "import", running, "plan.toml", refused=True)
    run("plan", "import", running, "plan.toml", "--reason", "it looked hard")
    listed = deviations(run, running)
    for words, found in zip(
        ("the board asked", "looked at", "alerts were imported", "(marks)"), listed, strict=True
    ):
        assert words in found


def test_the_frozen_threshold_and_rules_hold_whatever_is_set_later(run, study, site):
    run("alerts", "threshold", study.path, 0.5, "--system", "Repeater")
    run("plan", "freeze", study.path)
    run("plan", "draw", study.path)
    review(study, site)
    run("plan", "close", study.path)
    score = ("score", study.path, "--system", "Repeater")
    before = run(*score, "--json")
    run("alerts", "threshold", study.path, 0.95, "--system", "Repeater")
    assert "plan" in run("rules", study.path, "--after", 600, refused=True)
    assert run(*score, "--json") == before and before["by_type"]["intrusion"]["detected"]
    assert "not the plan's rules" in run(*score, "--threshold", 0.1)


def test_a_new_version_splits_the_results_and_is_a_deviation(run, running):
    run("plan", "version", running, "2.0", "--system", "Repeater", "--since", "2026-03-06 00:00")
    run("plan", "close", running)
    assert [each["system"] for each in run("plan", "verdict", running, "--json")][:2] == [
        "Repeater (first version)",
        "Repeater 2.0",
    ]
    assert "version 2.0" in deviations(run, running)[0]
    assert "Name one" in run("score", running, "--system", "Repeater", "--json", refused=True)
    parts = [
        run("score", running, "--system", name, "--json")["by_type"]["intrusion"]["events"]
        for name in ("Repeater (first version)", "Repeater 2.0", "Sluggard")
    ]
    assert parts[0] + parts[1] == parts[2] and all(parts)


def test_test_footage_that_a_vendor_trained_on_is_flagged(run, running):
    Path("dates.csv").write_text("start,end\n2026-03-01 00:00,2026-03-04 00:00\n")
    run("plan", "training", running, "--system", "Repeater", "--dates", "dates.csv")
    run("plan", "close", running)
    flagged = [
        "Contaminated" in " ".join(each["reservations"]) for each in run("plan", "verdict", running, "--json")
    ]
    assert flagged == [True, False]


def test_a_plan_from_options(run):
    run("new", "s.truthreel", "--tz", "UTC")
    run("standard", "add", "s.truthreel", "fall")
    run("plan", "new", "s.truthreel", "--cameras", "a,b", "--test", "2026-06-01", "2026-06-10")
    assert "pass mark" in run("plan", "freeze", "s.truthreel", refused=True)
    assert run("budget", "s.truthreel", "--json")["events_in_pilot"] == 20
