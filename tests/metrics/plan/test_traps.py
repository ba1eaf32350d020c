"""Ways to get a wrong number from the truth, each with the right one."""

from dataclasses import replace
from datetime import time

import pytest

from labelling.clocks import MINUTE
from metrics.ground import Ground
from metrics.intervals import proportion
from metrics.plan.corrections import correct_label
from metrics.plan.draws import draw
from metrics.plan.incidents import import_incidents
from metrics.plan.model import Boost, Hours, Sampling
from metrics.plan.scope import Scope
from metrics.plan.sources import Source, list_selections
from metrics.plan.state import close_test, freeze_plan
from metrics.plan.verdict import at_least, judge
from tests.metrics.plan.simulation import add_alerts, as_table, make_site, planned_study, review


def carry_out(study, site, *sources):
    freeze_plan(study)
    for source in sources:
        draw(study, source, site.period.first_day, site.period.last_day)
    review(study, site)
    close_test(study)


def evaluated(study, source, system="Sluggard", **more):
    ground = Ground(study)
    return ground.evaluate(ground.systems(system)[0], Scope(source, "test"), **more)


def test_alert_clips_add_nothing_to_a_sweeps_recall(study, site, tmp_path):
    carry_out(study, site, Source.SWEEP, Source.CLIPS)
    (tmp_path / "alone").mkdir()
    with planned_study(tmp_path / "alone", site, sampling=Sampling(sweep_share=0.1)) as alone:
        carry_out(alone, site, Source.SWEEP)
        with_clips, without = (evaluated(each, Source.SWEEP).tally("intrusion") for each in (study, alone))
    assert with_clips.to_json() == without.to_json()


def test_alert_clips_alone_give_no_recall_and_no_pass(study, site):
    carry_out(study, site, Source.CLIPS)
    tally = evaluated(study, Source.CLIPS, "Repeater").tally("intrusion")
    assert tally.detected and tally.recall.value is None
    ground = Ground(study)
    assert judge(ground, ground.systems("Repeater")[0]).finding == "inconclusive"


def test_all_alert_clips_give_the_exact_precision_of_long_events(tmp_path, site):
    with planned_study(tmp_path, site, sampling=Sampling(alert_clip_share=1)) as study:
        carry_out(study, site, Source.CLIPS)
        for system in site.alerts:
            found, true = (
                evaluated(study, Source.CLIPS, system).tally("loitering"),
                site.truth(system)["loitering"],
            )
            assert found.precision.value == pytest.approx(true.precision.value, abs=0.005)
            assert found.false_alarms_per_camera_day.value == pytest.approx(
                true.false_alarms_per_camera_day.value
            )


def test_clips_drawn_before_a_systems_alerts_came_say_nothing_of_it(study, site):
    carry_out(study, site, Source.CLIPS)
    late = site.alerts["Repeater"].assign(start=lambda rows: rows.start + 20 * MINUTE)
    add_alerts(study, "Latecomer", late.assign(end=late.start))
    assert evaluated(study, Source.CLIPS, "Latecomer").tally("intrusion").precision.value is None


def test_misses_in_a_sample_are_extrapolated(study, site):
    carry_out(study, site, Source.SWEEP)
    sweep = evaluated(study, Source.SWEEP)
    estimate, true = (
        sweep.estimator("intrusion").missed_in_period(),
        site.truth("Sluggard")["intrusion"].missed,
    )
    assert sweep.tally("intrusion").missed < true / 4 and estimate.low < true < estimate.high
    assert "about" in sweep.remarks("intrusion")[0]


def test_incidents_give_recall_only_and_leave_out_prompted_reports(study, site):
    logged = site.events.query("type == 'intrusion'").head(10)
    log = logged[["camera", "start", "end", "type"]].assign(unprompted=[True] * 6 + [False] * 4)
    assert import_incidents(study, as_table(log), Source.REPORTED).tasks == 6
    assert import_incidents(study, as_table(log), Source.REPORTED).tasks == 0
    carry_out(study, site)
    reported = evaluated(study, Source.REPORTED)
    tally = reported.tally("intrusion")
    assert tally.events >= 6 and tally.false_alarms_per_camera_day.value is tally.precision.value is None
    assert reported.tally("loitering").events == 0


def test_staged_events_stay_out_of_the_sweep(study, site):
    carry_out(study, site, Source.SWEEP)
    before = evaluated(study, Source.SWEEP)
    staged = before.scorecard.events.query("outcome == 'detected' and type == 'intrusion'").head(3)
    import_incidents(
        study, as_table(staged[["camera", "start", "end", "type"]].assign(unprompted=True)), Source.STAGED
    )
    assert (
        evaluated(study, Source.SWEEP).tally("intrusion").detected <= before.tally("intrusion").detected - 3
    )


def test_an_event_that_outran_the_footage_unalerted_is_uncertain(study, site):
    carry_out(study, site, Source.SWEEP)
    sweep = evaluated(study, Source.SWEEP)
    cut = replace(sweep, evidence=replace(sweep.evidence, events=sweep.evidence.events.assign(cut_off=True)))
    before, after = sweep.tally("loitering"), cut.tally("loitering")
    assert before.missed and (after.detected, after.missed, after.uncertain_events) == (
        before.detected,
        0,
        before.missed,
    )


def test_rechecking_misses_after_a_look_changes_no_blind_figure(study, site):
    carry_out(study, site, Source.SWEEP)
    before = evaluated(study, Source.SWEEP)
    Ground(study).record_look("results", [before])
    for label in before.scorecard.events.query("outcome == 'missed' and type == 'intrusion'")["label"].head(
        2
    ):
        correct_label(study, label, "it was a fox", remove=True)
    blind, corrected = (evaluated(study, Source.SWEEP, blind=each) for each in (None, False))
    assert blind.tally("intrusion") == before.tally("intrusion")
    assert corrected.tally("intrusion").missed == before.tally("intrusion").missed - 2
    assert "not blind" in blind.remarks("intrusion")[-1]
    assert sum("corrected" in each.what for each in Ground(study).deviations) == 2


def test_only_the_person_and_the_time_that_were_shown_lose_blindness(study, site):
    freeze_plan(study)
    draw(study, Source.SWEEP, site.period.first_day, site.period.last_day)
    review(study, site, ["manager"], share=0.5)
    close_test(study)
    Ground(study).record_look("results", [evaluated(study, Source.SWEEP)])
    review(study, site, ["manager"], share=0.5)
    blind = evaluated(study, Source.SWEEP)
    assert (
        blind.tally("intrusion").reviewed_time
        == evaluated(study, Source.SWEEP, blind=False).tally("intrusion").reviewed_time
    )

    Ground(study).record_look("report", [blind], every_alert=True)
    review(study, site, ["manager", "someone else"])
    tasks = len(list_selections(study))
    lost = (tasks * 15 * MINUTE - evaluated(study, Source.SWEEP).tally("intrusion").reviewed_time) // (
        15 * MINUTE
    )
    assert abs(lost - tasks / 8) <= 1


@pytest.mark.parametrize(("detected", "finding"), [(58, "inconclusive"), (68, "pass"), (45, "fail")])
def test_the_verdict_follows_the_interval(detected, finding):
    assert at_least(0.8, proportion(detected, 72)) == finding


def test_commands_say_that_a_sweep_is_a_sample_and_which_counts_are_unweighted(run, tmp_path, site):
    nights = Boost(start=time(22), end=time(6), times=3)
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.05, boosts=[nights])) as study:
        carry_out(study, site, Source.SWEEP)
    said = run("figures", study.path, "--system", "Sluggard", "--type", "intrusion")
    assert "A random sample" in said and "Exploratory" not in said
    assert "not weighted" in run("confusion", study.path, "--system", "Sluggard")


def test_a_site_that_is_armed_by_night_is_projected_for_its_nights(run, tmp_path, site):
    nights = Hours(start=time(22), end=time(6))
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=0.2), armed=[nights]) as study:
        carry_out(study, site, Source.SWEEP)
    asked = study.path, "--system", "Sluggard", "--type", "intrusion"
    rate = run("figures", *asked, "--json")["by_type"]["intrusion"]["detections_per_camera_day"]
    day = run("project", *asked, "--cameras", 30, "--json")["by_type"]["intrusion"]
    assert rate > 0 and day["detections_per_day"] == pytest.approx(30 * rate / 3)
    always = run("project", *asked, "--cameras", 30, "--armed-hours", 24, "--json")["by_type"]["intrusion"]
    assert always["missed_per_day"] == pytest.approx(3 * day["missed_per_day"])
    assert "armed for 8 h a day" in " ".join(run("project", *asked, "--cameras", 30).split())


@pytest.mark.parametrize("share", [0.9, 1])
def test_a_period_has_no_fewer_misses_than_were_seen(tmp_path, share):
    site = make_site(1, cameras=1, days=2, events_a_day=12)
    with planned_study(tmp_path, site, sampling=Sampling(sweep_share=share, tile_minutes=60)) as study:
        carry_out(study, site, Source.SWEEP)
        sweep = evaluated(study, Source.SWEEP)
    seen, found = sweep.tally("intrusion").missed, sweep.estimator("intrusion").missed_in_period()
    assert 0 < seen <= found.low <= found.value <= found.high
    assert (found.high < seen + 0.5) == (share == 1)


def test_in_a_clip_an_alert_on_an_uncertain_event_is_counted_as_that(tmp_path, site):
    site.events["certain"] = site.events.index % 2 == 0
    with planned_study(tmp_path, site, sampling=Sampling(alert_clip_share=0.3)) as study:
        carry_out(study, site, Source.CLIPS)
        tally = evaluated(study, Source.CLIPS, "Repeater").tally("intrusion")
    assert tally.uncertain_alerts > tally.detected / 2 > 0
