"""40 cameras, 90 days, two vendors and three reviewers, from plan to verdict."""

import os
from collections import defaultdict
from datetime import time

import numpy as np
import pytest

from metrics.ground import Ground
from metrics.plan.draws import draw
from metrics.plan.model import Boost, Sampling
from metrics.plan.sources import Source
from metrics.plan.state import close_test, freeze_plan
from metrics.plan.verdict import judge
from tests.metrics.plan.simulation import LENGTHS, make_site, planned_study, review

SEEDS = int(os.environ.get("TRUTHREEL_PILOT_SEEDS", 20))
NIGHTS = Boost(start=time(22), end=time(6), times=5)


def run_pilot(folder, seed):
    """Every other pilot sweeps nights five times as densely, and stops with a fifth of its tasks undone."""
    site, uneven = make_site(seed), seed % 2
    sampling = Sampling(
        sweep_share=0.006 if uneven else 0.013, boosts=[NIGHTS] * uneven, alert_clip_share=0.02
    )
    with planned_study(folder, site, seed, sampling) as study:
        freeze_plan(study)
        for source in (Source.SWEEP, Source.CLIPS):
            draw(study, source, site.period.first_day, site.period.last_day)
            review(
                study, site, ("first", "second", "third"), skipping=lambda task: uneven and task.id % 5 == 0
            )
        close_test(study)
        ground = Ground(study)
        return site, {system.name: judge(ground, system) for system in ground.systems()}


@pytest.mark.timeout(1800)
def test_estimates_are_unbiased_and_their_intervals_cover_the_truth(tmp_path):
    found, verdicts = defaultdict(list), defaultdict(list)
    for seed in range(SEEDS):
        site, judged = run_pilot(tmp_path, seed)
        truths = {name: site.truth(name) for name in judged}
        for name, verdict in judged.items():
            verdicts[name].append(verdict.finding)
            sweep, clips = verdict.evaluations[Source.SWEEP], verdict.evaluations[Source.CLIPS]
            for kind, truth in truths[name].items():
                for source, evaluation, figures in (
                    ("sweep", sweep, ("recall", "precision", "false_alarms_per_camera_day")),
                    ("clips", clips, ("precision", "false_alarms_per_camera_day")),
                ):
                    for figure in figures:
                        found[source, figure].append(
                            (getattr(evaluation.tally(kind), figure), getattr(truth, figure).value)
                        )
                found["sweep", "missed"].append((sweep.estimator(kind).missed_in_period(), truth.missed))
                assert clips.tally(kind).recall.value is None
        for kind in LENGTHS:
            first, second = (each.evaluations[Source.CLIPS].estimator(kind) for each in judged.values())
            true_first, true_second = (each[kind].detected for each in truths.values())
            found["clips", "recall ratio"].append((first.recall_against(second), true_first / true_second))

    for figure, pairs in found.items():
        errors = np.array([estimate.value / truth - 1 for estimate, truth in pairs])
        covered = np.mean([estimate.low <= truth <= estimate.high for estimate, truth in pairs])
        print(
            figure,
            f"bias {errors.mean():+.1%} ± {errors.std() / len(errors) ** 0.5:.1%}, covered {covered:.0%}",
        )
        assert abs(errors.mean()) <= 3 * errors.std() / len(errors) ** 0.5, figure
        assert covered >= 0.9, figure
    assert "fail" not in verdicts["Repeater"] and "pass" in verdicts["Repeater"]
    assert "pass" not in verdicts["Sluggard"] and "fail" in verdicts["Sluggard"]
