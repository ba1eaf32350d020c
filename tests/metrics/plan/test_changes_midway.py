"""Ordinary things that happen during a pilot, and must not bend its figures or its seal."""

from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path

import pandas as pd
import pytest

from labelling.cameras import find_camera, rename_camera
from labelling.clocks import DAY, HOUR, MINUTE, SECOND
from labelling.packs.chain import chain_fault
from labelling.reviews.imports import import_labels
from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks, withdraw_task
from labelling.standard import Change, EventType, Standard, save_standard
from labelling.study.backups import back_up, restore
from metrics.alerts.outages import set_outages
from metrics.ground import Ground
from metrics.plan.draws import draw, export_list
from metrics.plan.incidents import import_incidents
from metrics.plan.model import Hours, Period, Sampling
from metrics.plan.progress import next_week
from metrics.plan.scope import Scope
from metrics.plan.sources import DECOY, Source, list_selections
from metrics.plan.state import close_test, freeze_plan, open_test, require_plan, save_plan
from metrics.plan.verdict import judge
from metrics.schema import open_as_manager
from metrics.scoring import Rules, score
from tests.metrics.plan.simulation import FIRST_DAY, ZONE, add_alerts, as_table, planned_study, review
from tests.metrics.plan.test_traps import carry_out, evaluated


def days(first, last, **more):
    return Period(first_day=FIRST_DAY + timedelta(first), last_day=FIRST_DAY + timedelta(last), **more)


def draw_days(study, source, first, last):
    return draw(study, source, days(first, last).first_day, days(first, last).last_day)


def change_plan(study, **changes):
    save_plan(study, require_plan(study).plan.model_copy(update=changes), "second thoughts")


def verdict(study, system="Sluggard"):
    ground = Ground(study)
    return judge(ground, ground.systems(system)[0])


def test_a_renamed_type_keeps_its_pass_marks_and_its_incidents(study, site):
    logged = site.events.query("type == 'intrusion'").head(5)[["camera", "start", "end", "type"]]
    import_incidents(study, as_table(logged.assign(unprompted=True)), Source.REPORTED)
    carry_out(study, site, Source.SWEEP, Source.CLIPS)
    before = verdict(study).to_json()["checks"]
    types = (EventType(name="trespass", former_names=("intrusion",)), EventType(name="loitering"))
    save_standard(study, Standard(types=types))
    assert verdict(study).to_json()["checks"] == before
    assert evaluated(study, Source.REPORTED).tally("trespass").events >= 5


def test_swapping_two_cameras_names_does_not_move_the_seal(tmp_path, site):
    with planned_study(tmp_path, site, test=days(0, 7, cameras=("cam 0",))) as study:
        freeze_plan(study)
        tested, other = find_camera(study, "cam 0"), find_camera(study, "cam 1")
        for camera, name in ((tested, "spare"), (other, "cam 0"), (tested, "cam 1")):
            rename_camera(study, camera, name)
        assert [each.id for each in require_plan(study).armed["test"]] == [tested.id]


@pytest.mark.parametrize("frozen", [False, True])
def test_moving_the_test_away_to_look_is_a_deviation(run, study, site, frozen):
    if frozen:
        freeze_plan(study)
    change_plan(study, test=days(30, 40))
    assert run("alerts", "list", study.path, "--system", "Repeater", "--json")
    change_plan(study, test=site.period)
    if not frozen:
        freeze_plan(study)
    assert sum("had been seen" in each.what for each in Ground(study).deviations) == 1


def test_importing_and_mapping_give_no_sealed_count_or_moment(run, study):
    Path("new.csv").write_text("camera,type,start\ncam 0,intrusion,2026-03-03 14:27:51\n")
    said = run("alerts", "import", study.path, "new.csv", "--system", "New")
    assert "3 March 2026" in said and "14:27" not in said
    listing = ("alerts", "map", study.path, "--system", "New", "--json")
    assert {each["alerts"] for each in run(*listing)} == {None}
    freeze_plan(study)
    close_test(study)
    assert {each["alerts"] for each in run(*listing)} == {1}


def test_a_refused_command_is_no_look(run, study, site):
    carry_out(study, site, Source.CLIPS)
    run("score", study.path, "--json", refused=True)
    run("slices", study.path, refused=True)
    assert study.rows("SELECT * FROM looks") == []
    assert (
        run("score", study.path, "--system", "Repeater", "--json")["by_type"]["intrusion"]["missed"] is None
    )


def test_reopening_a_task_after_a_look_takes_no_miss_out_of_the_blind_figure(study, site):
    freeze_plan(study)
    draw_days(study, Source.SWEEP, 0, 7)
    review(study, site, ["manager"])
    close_test(study)
    before = evaluated(study, Source.SWEEP)
    Ground(study).record_look("results", [before])
    miss = before.scorecard.events.query("outcome == 'missed' and type == 'intrusion'").iloc[0]
    tasks = (each for each in list_tasks(study) if each.camera.name == miss["camera"] and each.signed_by)
    Review(study, next(each for each in tasks if each.start <= miss["start"] < each.end)).reopen()
    assert evaluated(study, Source.SWEEP).tally("intrusion") == before.tally("intrusion")
    assert (
        evaluated(study, Source.SWEEP, blind=False).tally("intrusion").missed
        < before.tally("intrusion").missed
    )


def test_a_withdrawn_clip_leaves_the_rest_measurable(study, site):
    freeze_plan(study)
    draw_days(study, Source.CLIPS, 0, 7)
    for each in [each for each in list_selections(study) if each.source == Source.CLIPS][:10]:
        withdraw_task(study, each.task)
    review(study, site)
    close_test(study)
    clips = evaluated(study, Source.CLIPS, "Repeater")
    assert all(each.precision.value for each in clips.scorecard.by_type.values())
    assert "are signed off" in " ".join(clips.cautions)


def test_clips_drawn_in_overlapping_weeks_at_a_changed_share_with_a_hold_off(tmp_path, site):
    rules = dict.fromkeys(("intrusion", "loitering"), Rules(holdoff=30))
    with planned_study(tmp_path, site, sampling=Sampling(alert_clip_share=0.6), rules=rules) as study:
        freeze_plan(study)
        draw_days(study, Source.CLIPS, 0, 4)
        change_plan(study, sampling=Sampling(alert_clip_share=0.3))
        noise = site.alerts["Repeater"].assign(start=lambda rows: rows.start + 20 * MINUTE)
        add_alerts(study, "Latecomer", noise.assign(end=noise.start))
        draw_days(study, Source.CLIPS, 0, 7)
        review(study, site)
        close_test(study)
        clips = evaluated(study, Source.CLIPS, "Latecomer")
    whole = pd.DataFrame([(name, "", *site.period.span(ZONE)) for name in site.cameras])
    everything = replace(
        clips.evidence,
        events=site.events,
        reviewed=whole.set_axis(["camera", "type", "start", "end"], axis=1),
    )
    true = score(everything, Rules(holdoff=30)).by_type["intrusion"].false_alarms_per_camera_day.value
    assert clips.tally("intrusion").false_alarms_per_camera_day.value == pytest.approx(true, rel=0.05)


def test_decoys_come_in_runs_as_alerts_do(tmp_path, site):
    with planned_study(tmp_path, site, sampling=Sampling(alert_clip_share=1)) as study:
        freeze_plan(study)
        draw_days(study, Source.CLIPS, 0, 7)
        is_decoy = {(each.task.camera, each.tile): each.source == DECOY for each in list_selections(study)}
    in_a_row = [decoy for (camera, tile), decoy in is_decoy.items() if (camera, tile + MINUTE) in is_decoy]
    assert 0.42 < sum(in_a_row) / len(in_a_row) < 0.58


@pytest.mark.parametrize("last_day", [3, 5])
def test_an_export_that_stops_short_is_queried_in_alert_clips(tmp_path, site, last_day):
    alerts = site.alerts["Repeater"]
    short = replace(site, alerts={"Repeater": alerts[alerts.start < days(0, last_day).span(ZONE)[1]]})
    with planned_study(tmp_path, short, sampling=Sampling(alert_clip_share=0.02), test=days(4, 7)) as study:
        add_alerts(study, "Other", site.alerts["Sluggard"].query(f"start < {days(0, 5).span(ZONE)[1]}"))
        change_plan(study, sampling=Sampling(alert_clip_share=0.2))
        carry_out(study, site, Source.CLIPS)
        assert "no alert after" in " ".join(verdict(study, "Repeater").reservations)


def test_a_test_that_stops_early_says_so_and_counts_no_days_that_never_came(tmp_path, site):
    two_days = days(0, 1).span(ZONE)
    early = replace(site, alerts={"Sluggard": site.alerts["Sluggard"].query(f"start < {two_days[0] + DAY}")})
    with planned_study(tmp_path, early, sampling=Sampling(sweep_share=0.1), least_availability=0.8) as study:
        freeze_plan(study)
        draw_days(study, Source.SWEEP, 0, 1)
        review(study, site)
        close_test(study)
        down = pd.DataFrame(
            {"camera": site.cameras, "type": "", "start": two_days[0] + DAY, "end": two_days[1]}
        )
        set_outages(study, Ground(study).systems()[0], as_table(down))
        found = verdict(study)
    assert (found.checks[-1].estimate.value, found.finding) == (0.5, "fail")
    assert "only 25% of the period" in " ".join(found.reservations)


def test_periods_split_by_camera(run, tmp_path, site):
    periods = {"shakedown": days(0, 6, cameras=("cam 0",)), "test": days(0, 6, cameras=("cam 1", "cam 2"))}
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.1), **periods) as study:
        run("plan", "draw", study.path)
        assert {each.camera.name for each in list_tasks(study)} == {"cam 0"}
        review(study, site)
        assert run("score", study.path, "--system", "Repeater", "--json")["period"] == "shakedown"
        listed = run("alerts", "list", study.path, "--system", "Repeater", "--json")
        assert {each["camera"] for each in listed if each["start"] < "2026-03-09"} == {"cam 0"}
        freeze_plan(study)
        assert next_week(study, require_plan(study), Source.SWEEP)[0] == FIRST_DAY
        run("plan", "draw", study.path)
        review(study, site, ["manager"])
        close_test(study)
        test = evaluated(study, Source.SWEEP)
        assert set(test.evidence.reviewed["camera"]) == {"cam 1", "cam 2"}
        assert test.other_reading is None and Ground(study).deviations == []


def test_a_shakedown_beside_a_sealed_test(run, tmp_path, site):
    midnight = days(1, 1).span(ZONE)[0]
    event = pd.DataFrame(
        [("cam 0", "intrusion", midnight - 5 * SECOND, midnight - SECOND, True)], columns=site.events.columns
    )
    alert = event.drop(columns="certain").assign(start=midnight + SECOND, end=midnight + SECOND, score=0.9)
    edge = replace(site, events=event, alerts={"Only": alert})
    plan = {"shakedown": days(0, 0), "test": days(1, 1), "armed": [Hours(start=time(23), end=time(1))]}
    with planned_study(tmp_path, edge, sampling=Sampling(sweep_share=1), **plan) as study:
        freeze_plan(study)
        draw_days(study, Source.SWEEP, 0, 1)
        review(study, edge)
        sealed = run("score", study.path, "--json")["by_type"]["intrusion"]
        assert (sealed["missed"], sealed["uncertain_events"], sealed["unreviewed_alerts"]) == (0, 1, 0)
        assert sealed["camera_days"] == pytest.approx(3 * 2 / 24)
        assert "sealed" in run("score", study.path, "--period", "test", refused=True)
        close_test(study)
        assert (
            run("score", study.path, "--period", "shakedown", "--json")["by_type"]["intrusion"]["detected"]
            == 1
        )
        assert Ground(study).deviations == []


def test_free_review_counts_only_armed_hours_and_nothing_sealed(tmp_path, site):
    with planned_study(tmp_path, site, test=days(1, 7), armed=[Hours(start=time(18), end=time(6))]) as study:
        watched = pd.DataFrame(
            [("cam 0", "", *days(0, 1).span(ZONE))], columns=["camera", "type", "start", "end"]
        )
        import_labels(study, as_table(site.events), as_table(watched), "first")
        ground = Ground(study)
        free = ground.evaluate(ground.systems()[0], Scope())
    parts = free.hours["intrusion"].parts
    assert (parts["In the sealed test period"], parts["Outside armed hours"]) == (DAY, 12 * HOUR)
    assert free.tally("intrusion").reviewed_time == 12 * HOUR


def test_an_incident_that_no_result_will_count_is_pointed_out(tmp_path, site):
    log = site.events.head(20)[["camera", "start", "end", "type"]].assign(unprompted=True)
    with planned_study(tmp_path, site, test=days(0, 3)) as study:
        logged = import_incidents(study, as_table(log), Source.STAGED)
    assert f"in no result: {(log.start >= days(0, 3).span(ZONE)[1]).sum()}." in logged.summary()


def test_the_export_list_reaches_as_far_as_the_rule_does(tmp_path, site):
    with planned_study(tmp_path, site, rules={"loitering": Rules(after=600)}) as study:
        freeze_plan(study)
        draw_days(study, Source.SWEEP, 0, 7)
        assert export_list(study)["start"].min() == min(each.with_leads[0] for each in list_tasks(study))


def test_a_widened_standard_gives_no_result_until_the_old_time_is_watched_again(run, study, site):
    carry_out(study, site, Source.SWEEP)
    before = evaluated(study, Source.SWEEP).tally("intrusion")
    wider = (EventType(name="intrusion", definition="Also on the fence."), EventType(name="loitering"))
    save_standard(study, Standard(types=wider), {"intrusion": Change.WIDENS})
    run("score", study.path, refused=True)
    assert verdict(study).finding == "inconclusive"
    review(study, site, share=0.5)
    assert "sent back" in run("score", study.path, refused=True)
    review(study, site)
    assert evaluated(study, Source.SWEEP).tally("intrusion") == before


def test_hours_that_are_armed_after_the_draw_count_only_once_they_are_drawn(tmp_path, site):
    def drawn_from(study):
        return sum(each.length for each in evaluated(study, Source.SWEEP).sample.population.values())

    plan = {"test": days(0, 1), "armed": [Hours(start=time(1), end=time(1, 20))]}
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=1), **plan) as study:
        freeze_plan(study)
        draw_days(study, Source.SWEEP, 0, 1)
        review(study, site)
        open_test(study, "to see")
        change_plan(study, armed=(Hours(start=time(1), end=time(2)),))
        assert drawn_from(study) == 3 * 2 * 20 * MINUTE
        # The rest of the tile that was cut at 01:20 is drawn too.
        assert draw_days(study, Source.SWEEP, 0, 1).length == 3 * 2 * 40 * MINUTE
        assert (drawn_from(study), draw_days(study, Source.SWEEP, 0, 1).tasks) == (3 * 2 * HOUR, 0)


def test_a_camera_with_no_task_signed_off_is_named(study, site):
    freeze_plan(study)
    draw_days(study, Source.SWEEP, 0, 7)
    review(study, site, skipping=lambda task: task.camera.name == "cam 1")
    close_test(study)
    assert "No task is signed off on 1 camera: 'cam 1'." in " ".join(verdict(study).reservations)


def test_going_back_to_before_a_look_is_a_deviation(study):
    freeze_plan(study)
    sealed = back_up(study.path)
    open_test(study, "a peek")
    with open_as_manager(restore(sealed)) as restored:
        (deviation,) = Ground(restored).deviations
        assert "restored from a backup" in deviation.what and chain_fault(restored.db) is None
