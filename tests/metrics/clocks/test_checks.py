import json

import pandas as pd
import pytest

from metrics.clocks.checks import corrected
from metrics.systems import find_system
from tests.studies import at, gate_study, write_table

NOON = "2026-06-14 12:00:00"


@pytest.fixture
def study(tmp_path, run):
    with gate_study(tmp_path) as study:
        alerts = write_table(tmp_path / "a.csv", "camera,type,start", ("gate", "fall", 65))
        run("alerts", "import", study.path, alerts, "--system", "A")
        yield study


def test_a_check_on_one_camera_goes_before_the_systems_own(study, run):
    starts = [at(65), at(65), 5_000_000]
    alerts = pd.DataFrame({"camera": ["gate", "yard", "clip"], "start": starts, "end": starts})
    assert corrected(study, find_system(study, "A"), alerts) is alerts
    run("clocks", "check", study.path, "--system", "A", "--at", NOON, "--showed", "2026-06-14 12:01:00")
    run("clocks", "check", study.path, "--system", "A", "--camera", "gate", "--at", NOON, "--ahead", "-2")
    true = corrected(study, find_system(study, "A"), alerts)
    assert list(true["start"]) == list(true["end"]) == [at(67), at(5), 5_000_000]
    [entry] = study.rows("SELECT * FROM log ORDER BY id DESC LIMIT 1")
    assert (entry["action"], json.loads(entry["detail"])["system"]) == ("check clock", "A")
    assert study.rows("SELECT start FROM alerts") == [{"start": at(65)}]


def test_a_check_is_listed_and_can_be_withdrawn(study, run):
    before = run("footage", "list", study.path, "--json")
    run("clocks", "check", study.path, "--all-cameras", "--at", NOON, "--ahead", "75", "--note", "by phone")
    first = run("footage", "list", study.path, "--details", "--json")[0]
    assert (first["start"][11:19], first["stated_start"][11:19]) == ("11:58:45", "12:00:00")
    step = "--camera", "gate", "--at", "2026-06-14 13:00", "--ahead", "3600"
    assert "reset" in run("clocks", "check", study.path, *step, refused=True)
    [check] = run("clocks", "list", study.path, "--json")
    assert (check["camera"], check["ahead"], check["note"]) == ("gate", 75, "by phone")
    run("clocks", "withdraw", study.path, check["id"])
    assert run("footage", "list", study.path, "--json") == before
