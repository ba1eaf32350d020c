import json

import pytest

from labelling.clocks import now
from labelling.errors import Refusal
from metrics.audit import verify_study
from metrics.ground import Ground
from metrics.plan.deviations import list_deviations
from metrics.plan.draws import draw
from metrics.plan.model import Sampling
from metrics.plan.sources import Source
from metrics.plan.state import freeze_plan, open_test, plan_state, seal_test
from metrics.trend import records
from metrics.trend.excerpt import gather_trend
from metrics.trend.history import load_history, look_at_history
from metrics.trend.records import EVALUATIONS_FILE, add_report_folder, list_records, withdraw_report
from tests.metrics.plan.simulation import make_site, planned_study, review
from tests.metrics.trend.earlier import add, issue, record, report_folder


@pytest.fixture
def pilot(tmp_path):
    """Its test is reviewed, and open early."""
    site = make_site(1, cameras=3, days=8, events_a_day=12)
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.1)) as pilot:
        freeze_plan(pilot)
        draw(pilot, Source.SWEEP, site.period.first_day, site.period.last_day)
        review(pilot, site)
        open_test(pilot, "The board meets")
        yield pilot


def test_an_issued_evaluation_travels_to_another_study_once(pilot, study, tmp_path):
    evaluations = Ground(pilot).evaluate_all("Sluggard")
    written = records.evaluations_json(records.as_records(pilot, evaluations, now()), synthetic=False)
    folder = issue(tmp_path / "report", written.encode("ascii"))
    assert "Repeater" not in written and "manager" not in written
    for _ in range(2):
        records.record_evaluations(pilot, records.as_records(pilot, evaluations, now()), "f" * 64)
    assert [add_report_folder(each, folder) for each in (pilot, study)] == [0, 2]
    last = study.last_entry()
    assert add_report_folder(study, folder) == 0 and study.last_entry() == last
    for each in list_records(study):
        tally = evaluations[0].tally(each.type)
        assert (each.detected, each.events, each.source) == (tally.detected, tally.events, "sweep")
        assert [each.recall.low, each.recall.high] == pytest.approx(tally.recall.interval)
    with pytest.raises(Refusal, match="stays on record"):
        withdraw_report(pilot, each.id)
    assert withdraw_report(study, each.id[:8]) == 2 and not list_records(study)
    assert verify_study(pilot).sound and verify_study(study).sound


def test_the_seal_holds_and_an_open_test_counts_the_look(pilot):
    records.record_evaluations(
        pilot, records.as_records(pilot, Ground(pilot).evaluate_all(), now()), "f" * 64
    )
    before = len(list_deviations(pilot, plan_state(pilot)))
    assert len(look_at_history(pilot).series) == 4
    assert len(list_deviations(pilot, plan_state(pilot))) > before
    seal_test(pilot)
    history = load_history(pilot)
    assert (history.series, history.sealed) == ([], 4)
    assert gather_trend(pilot, ["Repeater", "Sluggard"]) is None


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"detected": 101}, "more events are detected"),
        ({"recall": {"value": 0.9, "low": 0.1, "high": 0.2, "method": ""}}, "outside its own interval"),
        ({"detected": 91}, "not those of their daily counts"),
        ({"threshold": float("nan")}, "threshold"),
        ({"footage": {"gate": [0, 10**30]}}, "footage"),
        ({"footage": {}}, "footage"),
        ({"source": "hearsay"}, "source"),
        ({"system": "\ud800"}, "system"),
    ],
)
def test_a_folder_that_does_not_add_up_adds_nothing(study, tmp_path, changed, cause):
    good = record(0).model_dump(mode="json")
    folder = issue(
        tmp_path / "report", json.dumps({"synthetic": False, "evaluations": [good, good | changed]}).encode()
    )
    with pytest.raises(Refusal, match=cause):
        add_report_folder(study, folder)
    assert not list_records(study)


@pytest.mark.parametrize(
    ("piece", "times", "cause"),
    [(b"[", 100_000, "damaged"), (b"\xff\x00", 3, "damaged"), (b" ", 20_000_001, "too large")],
)
def test_a_damaged_file_is_refused(study, tmp_path, piece, times, cause):
    folder = issue(tmp_path / "report", piece * times)
    with pytest.raises(Refusal, match=cause):
        add_report_folder(study, folder)


def test_an_altered_figure_is_refused(study, tmp_path):
    path = report_folder(tmp_path / "report", record(0)) / EVALUATIONS_FILE
    path.write_bytes(path.read_bytes().replace(b'"false_alarms":50', b'"false_alarms":5'))
    with pytest.raises(Refusal, match="has been altered"):
        add_report_folder(study, path.parent)


def test_only_a_real_reports_own_file_is_read(study, tmp_path):
    with pytest.raises(Refusal, match=r"has no evaluations\.json"):
        add_report_folder(study, tmp_path)
    demo = report_folder(tmp_path / "demo", record(0), synthetic=True)
    with pytest.raises(Refusal, match="made-up footage"):
        add_report_folder(study, demo)
    try:
        (tmp_path / EVALUATIONS_FILE).symlink_to(demo / EVALUATIONS_FILE)
    except OSError:
        pytest.skip("This account may not make links.")
    with pytest.raises(Refusal, match="link to a file elsewhere"):
        add_report_folder(study, tmp_path)


def test_the_commands(study, run, tmp_path):
    add(study, record(-30))
    assert "Added 1 evaluation" in run(
        "trend", "add", study.path, report_folder(tmp_path / "new", record(0, 60))
    )
    run("trend", "every", study.path, 3000)
    run("trend", "note", study.path, "lighting", "Lamps", "--at", "2026-05-20")
    (shown,) = run("trend", "show", study.path, "--json")["series"]
    assert [each["concern"] for each in shown["flags"]] == ["drop"] and shown["next_due"] == "2034-08-31"
    assert "20 May 2026. Lighting: Lamps (change 1)" in run("trend", "show", study.path)
    run("trend", "withdraw", study.path, 1)
    run("trend", "remove", study.path, shown["evaluations"][1]["id"][:8])
    (shown,) = run("trend", "show", study.path, "--system", "acme", "--json")["series"]
    assert len(shown["evaluations"]) == 1 and shown["changes"] == []
    assert "from 1 to 3,660" in run("trend", "every", study.path, 0, refused=True)
