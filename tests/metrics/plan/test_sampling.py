import hashlib
from datetime import date, time, timedelta

import pytest

from labelling.clocks import HOUR, MINUTE, SECOND, to_datetime
from labelling.errors import Refusal
from labelling.reviews.tasks import list_tasks, queue
from metrics.plan.budget import Guesses, events_needed, events_to_pass, work_out
from metrics.plan.draws import draw, export_list
from metrics.plan.model import Hours, Period, Plan
from metrics.plan.scope import by_camera
from metrics.plan.sources import DECOY, Source, list_selections
from metrics.plan.state import close_test, freeze_plan, require_plan, save_plan
from tests.metrics.plan.simulation import FIRST_DAY, ZONE, planned_study


def draw_all(study, site, source=Source.SWEEP):
    return draw(study, source, site.period.first_day, site.period.last_day)


def tiles(study):
    return {(each.task.camera.name, each.tile) for each in list_selections(study)}


def test_anyone_with_the_key_can_repeat_the_draw(study, site):
    freeze_plan(study)
    draw_all(study, site)
    assert require_plan(study).public_key is None
    close_test(study)
    key = require_plan(study).public_key
    assert hashlib.sha256(key.encode()).hexdigest() in require_plan(study).text

    def lot(camera, tile):
        text = f"sweep/{camera}/{tile // SECOND}".encode()
        return int.from_bytes(hashlib.blake2b(text, key=key.encode(), digest_size=8).digest()) / 2**64

    every = [
        (camera, tile) for camera in site.cameras for tile in range(*site.period.span(ZONE), 15 * MINUTE)
    ]
    assert tiles(study) == {each for each in every if lot(*each) < 0.1}


def test_week_by_week_is_the_same_draw_and_a_raised_share_only_adds(study, site):
    plan = freeze_plan(study).plan
    draw(study, Source.SWEEP, FIRST_DAY, FIRST_DAY + timedelta(days=3))
    draw(study, Source.SWEEP, FIRST_DAY + timedelta(days=2), site.period.last_day)
    before = tiles(study)
    assert draw_all(study, site).tasks == 0 and len(before) == len(list_selections(study))
    assert 0 < sum(bool(task.second_of) for task in list_tasks(study)) < len(before) / 5
    save_plan(
        study,
        plan.model_copy(update={"sampling": plan.sampling.model_copy(update={"sweep_share": 0.2})}),
        "more hours",
    )
    draw_all(study, site)
    assert tiles(study) > before and {each.chance for each in list_selections(study)} == {0.2}


def test_the_test_period_is_drawn_only_once_frozen(study, site):
    with pytest.raises(Refusal, match="once the plan is frozen"):
        draw_all(study, site)


def test_only_armed_hours_are_drawn(tmp_path, site):
    with planned_study(
        tmp_path, site, armed=[Hours(start=time(22), end=time(6), cameras=["cam 0"])]
    ) as study:
        armed = {camera.name: spans.length for camera, spans in freeze_plan(study).armed["test"].items()}
        assert armed == {"cam 0": 64 * HOUR, "cam 1": 192 * HOUR, "cam 2": 192 * HOUR}
        draw_all(study, site)
        assert all(
            not 6 <= to_datetime(tile, ZONE).hour < 22 for camera, tile in tiles(study) if camera == "cam 0"
        )


def test_alert_clips_are_shuffled_among_decoys_that_hold_no_alert(study, site):
    freeze_plan(study)
    draw_all(study, site, Source.CLIPS)
    alerted = {
        (row.camera, row.start // MINUTE * MINUTE)
        for rows in site.alerts.values()
        for row in rows.itertuples()
    }
    chosen = list_selections(study)
    assert all(((each.task.camera.name, each.tile) in alerted) == (each.source != DECOY) for each in chosen)
    is_decoy = [each.source == DECOY for each in chosen]
    assert (
        sum(is_decoy) * 2 == len(chosen) and 0.35 < sum(is_decoy[: len(chosen) // 2]) / sum(is_decoy) < 0.65
    )
    assert len({(each.task.end - each.task.start, each.task.lead_in, each.task.kind) for each in chosen}) == 1
    assert draw_all(study, site, Source.CLIPS).tasks == 0


def test_the_export_list_holds_each_task_with_its_margin(study, site):
    freeze_plan(study)
    draw_all(study, site)
    wanted = by_camera(export_list(study))
    for task in list_tasks(study):
        assert (
            wanted[task.camera.name].crop(task.start - 5 * MINUTE, task.end + 5 * MINUTE).length
            == 25 * MINUTE
        )
        assert (task.lead_in, task.lead_out) == (10 * SECOND, 5 * SECOND)
    assert queue(study) == []


def test_the_periods_share_no_camera_day():
    days = {"first_day": date(2026, 3, 2), "last_day": date(2026, 3, 9)}
    with pytest.raises(Refusal, match="share days on 'a'"):
        Plan.checked({"cameras": ["a", "b"], "test": days, "shakedown": days | {"cameras": ["a"]}}, "It")
    Plan(cameras=["a", "b"], test=Period(**days, cameras=["b"]), shakedown=Period(**days, cameras=["a"]))


def test_the_events_that_a_claim_takes():
    from scipy.stats import beta, binom

    assert [events_needed(0.9, misses) for misses in range(3)] == [29, 46, 61]
    events = events_to_pass(0.8, 0.9)
    least = next(hits for hits in range(1, events + 1) if beta.ppf(0.025, hits, events - hits + 1) >= 0.8)
    assert binom.sf(least - 1, events, 0.9) >= 0.8 and events_to_pass(0.9, 0.9) is None


def test_a_rare_event_cannot_be_measured_by_sweeping():
    budget = work_out(Guesses(events_per_camera_day=24 / 1440))
    assert (budget.footage_hours, round(budget.events), budget.cost) == (1200, 1, 9000)
    assert "cannot be measured by sweeping" in budget.warning()
    assert work_out(Guesses(events_per_camera_day=10)).warning() == ""
