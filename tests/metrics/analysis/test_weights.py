import numpy as np
import pytest

from labelling.errors import Refusal
from metrics.analysis.baselines import baselines
from metrics.analysis.comparison import compare
from metrics.analysis.figures import all_figures
from metrics.analysis.settings import Settings
from metrics.intervals import ratio_of_totals
from metrics.scoring import Rules, score
from tests.metrics.scoring.made_up import MARCH_2, evidence
from tests.studies import write_table

HALF_DAY = 43_200


def test_nights_sampled_ten_times_more_are_unbiased_and_covered():
    random, found = np.random.default_rng(0), []
    # Whole nights and a tenth of each day: (start, length, weight, recall, false alarms in half a day).
    parts = [(0, HALF_DAY, 1, 0.5, 6), (HALF_DAY, HALF_DAY / 10, 10, 0.9, 2)]
    spans = [(MARCH_2 + 2 * HALF_DAY * day + start, *rest) for day in range(21) for start, *rest in parts]
    for _ in range(100):
        events, alerts = [], []
        for start, length, weight, recall, false in spans:
            times = start + random.uniform(0, length, random.poisson(10 / weight))
            events += [("gate", "fall", each, each) for each in times]
            noise = start + random.uniform(0, length, random.poisson(false / weight))
            alerts += [("gate", "fall", t, t) for t in (*times[random.random(len(times)) < recall], *noise)]
        tables = evidence(events, alerts, [("gate", "", each[0], each[0] + each[1]) for each in spans])
        tables.reviewed["weight"] = [each[2] for each in spans]
        found.append(all_figures(score(tables, Rules(before=0, after=0)), "fall", Settings()))
    truths = {
        "recall": 0.7,
        "precision": 14 / 22,
        "false_alarms_per_camera_day": 8,
        "alerts_per_camera_day": 22,
    }
    for key, truth in truths.items():
        assert np.mean([each[key].value for each in found]) == pytest.approx(truth, rel=0.04)
        assert np.mean([each[key].low <= truth <= each[key].high for each in found]) >= 0.9


def test_a_tables_weights_change_the_ratio_and_not_the_counts(run, tmp_path):
    write_table(tmp_path / "e.csv", "camera,type,start", ("gate", "fall", 50), ("gate", "fall", 150))
    write_table(tmp_path / "a.csv", "camera,type,start", ("gate", "fall", 150))
    write_table(tmp_path / "r.csv", "camera,start,end,weight", ("gate", 0, 100, 1), ("gate", 100, 200, 3))
    tables = ("--events", "e.csv", "--alerts", "a.csv", "--reviewed", "r.csv")
    found = run("score", *tables, "--json")["by_type"]["fall"]
    assert (found["detected"], found["events"], found["recall"]) == (1, 2, 0.75)
    assert "not weighted" in run("confusion", *tables)


def day_and_night(caught_by_day, caught_by_night, rules=None):
    """Twenty events in a sample of the day, and sixty in a night that was sampled ten times as densely."""
    random = np.random.default_rng(0)
    day, night = MARCH_2 + 600 * np.arange(1, 21), MARCH_2 + HALF_DAY + 600 * np.arange(1, 61)
    raised = [*day[:caught_by_day], *night[:caught_by_night], *day[:5] + 300, *night[:9] + 300]
    spans = [("gate", "", MARCH_2 + start, MARCH_2 + start + HALF_DAY) for start in (0, HALF_DAY)]
    tables = evidence(
        *([("gate", "fall", each, each) for each in times] for times in ([*day, *night], raised)), spans
    )
    tables.reviewed["weight"], tables.alerts["score"] = [10, 1], random.integers(1, 9, len(raised)) / 10
    return score(tables, rules or Rules())


@pytest.mark.parametrize("holdoff", [0, 400])
def test_each_point_of_a_weighted_curve_is_what_its_threshold_scores(holdoff):
    curve = day_and_night(18, 20, Rules(holdoff=holdoff)).curve("fall")
    assert len(curve.threshold) == 8
    for threshold, *rates in zip(curve.threshold, *curve.rates, strict=True):
        tally = day_and_night(18, 20, Rules(holdoff=holdoff, threshold=threshold)).by_type["fall"]
        wanted = (tally.recall, tally.precision, tally.false_alarms_per_camera_day)
        assert rates == pytest.approx([each.value for each in wanted])


def test_the_system_that_catches_more_of_the_sample_need_not_catch_more():
    lark, owl = day_and_night(20, 10), day_and_night(0, 60)
    (pair,) = compare({"Owl": owl, "Lark": lark}, "fall")
    assert pair.recalls == pytest.approx((60 / 260, 210 / 260))
    assert pair.sentences()[0].startswith("Lark catches more")
    assert baselines(lark, "fall", Settings()).recall == pytest.approx(210 / 260)


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, 2], "overlap"), ([1, 0], "above 0"), ([1, None], "every row")]
)
def test_weights_that_cannot_hold_are_refused(weights, cause):
    tables = evidence(reviewed=[("gate", "", 0, 100), ("gate", "fall", 50, 200)])
    tables.reviewed["weight"] = weights
    with pytest.raises(Refusal, match=cause):
        score(tables, Rules())


def test_a_ratio_of_two_systems_detections_is_covered():
    random, day = np.random.default_rng(0), np.arange(200) // 5
    weight = random.choice([1, 10], 200)
    ratios = [
        ratio_of_totals(*(weight * (random.random(200) < each) for each in (0.8, 0.5)), day)
        for _ in range(400)
    ]
    assert np.mean([each.low <= 1.6 <= each.high for each in ratios]) >= 0.9
    assert ratio_of_totals([0], [1], [0]).value is None
