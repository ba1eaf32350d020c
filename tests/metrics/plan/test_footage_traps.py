"""Ways in which the footage itself, or a clock, gives a wrong number."""

from datetime import date, time

import pytest

from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks, queue_free_reviews, withdraw_task
from metrics.plan.draws import draw
from metrics.plan.model import Hours, PassMark, Period, Plan, Sampling
from metrics.plan.sources import Source
from metrics.plan.state import close_test, freeze_plan, save_plan
from metrics.schema import open_as_manager
from tests.footage_maker import make_footage
from tests.studies import at, gate_study, watch, write_table

DAY = date(2026, 6, 14)


@pytest.fixture
def gate(run, tmp_path):
    """A system whose name would upset a format string alerts 2 s and 21 s after noon."""
    with gate_study(tmp_path) as study:
        alerts = write_table(
            tmp_path / "a.csv", "camera,type,start", ("gate", "fall", 2), ("gate", "fall", 21)
        )
        run("alerts", "import", study.path, alerts, "--system", "{A} 100%s")
        yield study


def label(run, path, *falls, camera="gate", reviewed=(0, 24), reviewer="first"):
    events = write_table(
        path.with_name("e.csv"), "camera,type,start,end", *((camera, "fall", *e) for e in falls)
    )
    watched = write_table(path.with_name("r.csv"), "camera,start,end", (camera, *reviewed))
    run("labels", "import", path, events, "--reviewed", watched, "--reviewer", reviewer)


def falls(run, study, *more):
    return run("score", study.path, *more, "--json")["by_type"]["fall"]


def plan_noon(study):
    plan = Plan(
        cameras=["gate"],
        test=Period(first_day=DAY, last_day=DAY),
        armed=[Hours(start=time(12), end=time(12, 15))],
        marks=[PassMark(type="fall", least_recall=0.5)],
        sampling=Sampling(sweep_share=1, second_review_share=0),
    )
    save_plan(study, plan)
    freeze_plan(study)


def test_a_study_with_no_plan_prints_what_its_tables_would(run, gate):
    label(run, gate.path, (1, 3))
    tables = run("score", "--events", "e.csv", "--alerts", "a.csv", "--reviewed", "r.csv", "--json")
    scored = run("score", gate.path, "--json")
    assert scored.keys() == {"by_type"} and scored["by_type"]["fall"] == tables["by_type"]["fall"]


def test_triggered_footage_gives_precision_alone(run, gate):
    label(run, gate.path, (1, 3))
    run("footage", "describe", gate.path, "--camera", "gate", "--triggered")
    found = falls(run, gate)
    assert (found["recall"], found["missed"], found["false_alarms_per_camera_day"]) == (None, None, None)
    assert found["precision"] == 0.5

    label(run, gate.path, (5, 6), camera="yard")
    found = falls(run, gate)
    assert (found["events"], found["recall"], found["false_alarms"]) == (1, 0, 0)


def test_incidents_on_triggered_footage_give_no_recall(run, gate):
    run(
        "plan",
        "incidents",
        gate.path,
        write_table(gate.path.with_name("log.csv"), "camera,start", ("gate", 2)),
    )
    label(run, gate.path, (1, 3), reviewed=(-118, 122))
    assert falls(run, gate, "--source", "reported")["recall"] == 1
    run("footage", "describe", gate.path, "--camera", "gate", "--triggered")
    assert falls(run, gate, "--source", "reported")["recall"] is None


def test_footage_in_bursts_gives_no_result_until_it_is_declared(run, gate, tmp_path):
    bursts = [tmp_path / f"gate_20260614_13{number}000.mp4" for number in range(6)]
    for number, path in enumerate(bursts):
        make_footage(path, frames=5, first_number=number)
    run("footage", "add", gate.path, *bursts)
    label(run, gate.path, (1, 3))
    named = run("score", gate.path, refused=True).split("'")[-2].split()
    run(*named, gate.path, "--camera", "gate", "--continuous")
    assert falls(run, gate)["recall"] == 1


def test_a_review_of_burned_in_boxes_is_not_blind(run, gate):
    label(run, gate.path, (1, 3), reviewed=(0, 8))
    run("footage", "describe", gate.path, "--camera", "gate", "--overlay")
    assert "burned into 8 s" in run("score", gate.path)
    assert (falls(run, gate)["recall"], falls(run, gate, "--blind")["recall"]) == (1, None)


def test_a_clock_check_corrects_a_systems_alerts(run, gate):
    label(run, gate.path, (-29, -28), reviewed=(-60, 24))
    assert falls(run, gate)["detected"] == 0
    run("clocks", "check", gate.path, "--system", "{A} 100%s", "--at", "2026-06-14 12:00", "--ahead", 30)
    assert falls(run, gate)["detected"] == 1


def test_a_clock_check_corrects_a_systems_outages_and_what_its_export_covers(run, gate, tmp_path):
    """Its clock is a minute ahead: the export ends before the last fall, and the outage holds the first."""
    label(run, gate.path, (-50, -49), (-10, -9), reviewed=(-60, 24))
    run("alerts", "import", gate.path, "a.csv", "--system", "B", "--to", "2026-06-14 12:00:30")
    down = write_table(tmp_path / "down.csv", "camera,start,end", ("gate", 5, 15))
    run("alerts", "outages", gate.path, down, "--system", "B")
    run("clocks", "check", gate.path, "--system", "B", "--at", "2026-06-14 12:00", "--ahead", 60)
    found = falls(run, gate, "--system", "B")
    assert (found["events"], found["camera_days"]) == (1, pytest.approx(20 / 86_400))


def test_a_system_whose_only_export_is_replaced_keeps_its_threshold_and_clock_checks(run, gate, tmp_path):
    label(run, gate.path, (1, 3))
    scored = write_table(
        tmp_path / "b.csv", "camera,type,start,score", ("gate", "fall", 62, 0.9), ("gate", "fall", 80, 0.1)
    )
    run("alerts", "import", gate.path, scored, "--system", "B")
    run("alerts", "threshold", gate.path, 0.5, "--system", "B")
    run("clocks", "check", gate.path, "--system", "B", "--at", "2026-06-14 12:00", "--ahead", 60)
    run("alerts", "withdraw", gate.path, scored, "--system", "B")
    run("alerts", "import", gate.path, scored, "--system", "b")
    found = falls(run, gate, "--system", "B")
    assert (found["detected"], found["false_alarms"]) == (1, 0)


def add_half_minute(run, study, second):
    path = study.path.with_name(f"gate_20260614_12{second // 60:02}{second % 60:02}.mp4")
    make_footage(path, frames=30, fps=1, first_number=second)
    run("footage", "add", study.path, path)


def sweep_noon(run, study, type_name, *labels):
    plan_noon(study)
    draw(study, Source.SWEEP, DAY, DAY)
    review = Review(study, *list_tasks(study))
    watch(review, -10, 905)
    for start, end in labels:
        review.end_label(review.start_label(review.standard.require(type_name), at(start)), at(end))
    review.sign_off()
    run("plan", "open", study.path, "--reason", "{why} not")


def test_a_tile_with_no_lead_in_is_not_scored_at_its_edge(run, gate, tmp_path):
    """The footage begins with one fall under way, and another ended unseen just before."""
    add_half_minute(run, gate, 60)
    rows = (("gate", "fall", second) for second in (-20, 2, 7, 61))
    alerts = write_table(tmp_path / "b.csv", "camera,type,start", *rows)
    run("alerts", "import", gate.path, alerts, "--system", "B", "--complete")
    sweep_noon(run, gate, "fall", (0, 1), (60, 61))
    found = falls(run, gate, "--system", "B")
    assert (found["events"], found["detected"], found["false_alarms"]) == (1, 1, 0)


@pytest.mark.parametrize(("in_time", "seconds"), [(True, 8 + 4 + 30), (False, 4 + 30)])
def test_a_lead_in_counts_only_if_it_was_there_to_be_watched(run, gate, in_time, seconds):
    """The task has footage for its first 8 s, which is less than a lead-in."""
    add_half_minute(run, gate, 60)
    lead_in = gate.path.with_name("gate_20260614_115930.mp4")
    make_footage(lead_in, frames=30, fps=1, first_number=7)
    if in_time:
        run("footage", "add", gate.path, lead_in)
    sweep_noon(run, gate, "fall")
    run("footage", "add", gate.path, lead_in)
    assert falls(run, gate)["camera_days"] == pytest.approx(seconds / 86_400)


def test_a_label_that_runs_to_the_end_of_the_footage_unalerted_is_uncertain(run, gate):
    add_half_minute(run, gate, 60)
    sweep_noon(run, gate, "loitering", (71, 72), (80, 89.5))
    found = run("score", gate.path, "--json")["by_type"]["loitering"]
    assert (found["missed"], found["uncertain_events"]) == (1, 1)
    close_test(gate)
    assert "had no footage for 14.3 min" in run("plan", "verdict", gate.path)
    assert "{A} 100%s's test results" in run("plan", "status", gate.path, "--json")["deviations"][1]["what"]


def test_the_short_path_stays_blind_until_the_alerts_there_are_shown(run, gate):
    me = open_as_manager(gate.path)
    me.close()
    label(run, gate.path, (1, 3), reviewed=(0, 8), reviewer=me.person)
    run("score", gate.path)
    label(run, gate.path, (9, 10), reviewed=(8, 12), reviewer=me.person)
    assert "blind" not in run("score", gate.path, "--json")
    run("report", gate.path, "--out", "report")
    label(run, gate.path, (20, 21), reviewed=(12, 24), reviewer=me.person)
    assert (falls(run, gate)["events"], falls(run, gate, "--blind")["events"]) == (3, 2)


def test_alerts_seen_before_their_camera_was_added_cost_blindness(run, gate):
    run(
        "alerts",
        "import",
        gate.path,
        write_table(gate.path.with_name("b.csv"), "camera,type,start", ("yard", "fall", 2)),
        "--system",
        "B",
    )
    run("alerts", "list", gate.path, "--system", "B")
    with open_as_manager(gate.path) as own:
        label(run, gate.path, (1, 3), camera="yard", reviewer=own.person)
    assert falls(run, gate, "--system", "B", "--blind")["events"] == 0


def test_a_study_of_plain_clips(run, tmp_path):
    run("new", "clips.truthreel", "--tz", "UTC")
    path = tmp_path / "clips.truthreel"
    label(run, path, ("1", "3"), camera="one", reviewed=("0", "60"))
    run(
        "alerts",
        "import",
        path,
        write_table(tmp_path / "a.csv", "camera,type,start", ("one", "fall", "2")),
        "--system",
        "A",
    )
    add = ("correct", path, "--camera", "one", "--type", "fall", "--reason", "overlooked")
    assert "no clock" in run(*add, "--from", "2026-06-14 12:00", "--to", "2026-06-14 12:01", refused=True)
    run(*add, "--from", "40", "--to", "41")
    scored = run("score", path, "--json")
    assert (scored["by_type"]["fall"]["recall"], scored["blind"]["fall"]["recall"]) == (0.5, 1)


def test_only_a_drawn_task_that_is_withdrawn_is_a_deviation(run, gate):
    plan_noon(gate)
    for make, deviations in ((queue_free_reviews, 0), (lambda study: draw(study, Source.SWEEP, DAY, DAY), 1)):
        make(gate)
        withdraw_task(gate, *list_tasks(gate))
        assert len(run("plan", "status", gate.path, "--json")["deviations"]) == deviations
