import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from labelling.errors import Refusal
from metrics.analysis.figures import all_figures
from metrics.analysis.projection import from_measured, from_rates
from metrics.analysis.settings import Settings
from metrics.analysis.tradeoff import tradeoff
from metrics.scoring import Rules, score
from tests.metrics.scoring.made_up import MARCH_2, evidence


def figures(rules=None, settings=None, **tables):
    return all_figures(score(evidence(**tables), rules or Rules()), "fall", settings or Settings())


def at(*times, lasting=0, more=()):
    return [("gate", "fall", time, time + lasting, *more) for time in times]


def slots(seed, count=400):
    """One decision a minute, which is what scikit-learn can score too."""
    random = np.random.default_rng(seed)
    actual = random.random(count) < 0.3
    scores = np.round(random.normal(actual, 0.7), 1)
    tables = evidence(
        at(*np.flatnonzero(actual) * 60),
        [("gate", "fall", 60 * place, 60 * place, each) for place, each in enumerate(scores)],
        [("gate", "", 0, 60 * count)],
    )
    return actual, scores, score(tables, Rules(threshold=0.5))


@pytest.mark.parametrize("beta", [0.5, 2, 7])
def test_scores_agree_with_scikit_learn(beta):
    actual, scores, card = slots(1)
    found, said = all_figures(card, "fall", Settings(beta=beta)), scores >= 0.5
    assert found["recall"].value == pytest.approx(sk.recall_score(actual, said))
    assert found["precision"].value == pytest.approx(sk.precision_score(actual, said))
    assert found["f1"].value == pytest.approx(sk.f1_score(actual, said))
    assert found["f_beta"].value == pytest.approx(sk.fbeta_score(actual, said, beta=beta))


def test_the_curve_agrees_with_scikit_learn_and_with_scoring_each_point():
    actual, scores, card = slots(2)
    curve = tradeoff(card, "fall", 0.5)
    precision, recall, _ = sk.precision_recall_curve(actual, scores)
    assert curve.panels[0][0] == pytest.approx(recall[-2::-1])
    assert curve.panels[0][1] == pytest.approx(precision[-2::-1])
    point = curve.tally_at(curve.point_at(0.45))
    assert (point.missed, point.false_alarms) == (
        card.by_type["fall"].missed,
        card.by_type["fall"].false_alarms,
    )
    assert curve.point_at(99) is None


def test_a_long_curve_is_thinned_only_for_drawing():
    alerts = [("gate", "fall", time, time, time / 5000) for time in range(5000)]
    curve = tradeoff(score(evidence(at(9, 900), alerts, [("gate", "", 0, 5000)]), Rules()), "fall", None)
    assert len(curve.curve.threshold) == 5000
    assert len(curve.drawn) <= 1200
    assert curve.drawn[[0, -1]].tolist() == [0, 4999]


def test_a_worked_day():
    found = figures(
        events=at(100, 1000, 2000, 50_000, lasting=20),
        alerts=at(102, 110, 1004, 2009, 5000, 6000, 90_000, lasting=10),
        reviewed=[("gate", "", 0, 86_400)],
        outages=[("gate", 43_200, 86_400)],
    )
    expected = {
        "recall": 3 / 4,
        "recall_while_up": 1,
        "availability": 0.5,
        "events_per_camera_day": 4,
        "missed_per_camera_period": 30,
        "false_alarms_per_camera_day": 4,
        "false_alarms_per_detection": 2 / 3,
        "alerts_per_camera_day": 12,
        "operator_minutes_per_camera_day": 6,
        "median_delay": 4,
        "time_in_alarm": 58 / 43_200,
    }
    assert {key: found[key].value for key in expected} == pytest.approx(expected)


def test_the_delays_interval_is_scipys_for_a_median():
    delays = np.arange(40) / 5
    found = figures(
        events=at(*range(0, 4000, 100)),
        alerts=at(*np.arange(0, 4000, 100) + delays),
        reviewed=[("gate", "", 0, 4000)],
    )
    exact = stats.quantile_test(delays).confidence_interval()
    assert found["median_delay"].interval == pytest.approx(list(exact), abs=0.21)


def test_uncertain_events_give_extremes_and_leave_recall_alone():
    found = figures(
        events=at(*range(0, 500, 50)) + at(*range(600, 850, 50), more=[False]),
        alerts=at(*range(0, 400, 50), 600),
    )
    recalls = [found[key].value for key in ("recall", "recall_at_worst", "recall_at_best")]
    assert recalls == pytest.approx([8 / 10, 8 / 14, 9 / 11])


def test_what_has_nothing_under_it_is_not_measurable():
    found = figures(types=["fall"]).to_json()
    for key in ("recall", "precision", "f1", "median_delay", "false_alarms_per_detection", "time_in_alarm"):
        assert found[key] is None and found[f"{key}_interval"] is None


def test_misses_in_a_sample_are_projected_with_an_interval():
    sampled = 0.047 * 40 * 86_400
    reviewed = [("gate", "", day := MARCH_2 + 200_000 * each, day + sampled) for each in range(90)]
    settings = Settings(period_days=90)
    measured = figures(settings=settings, events=at(*(row[2] for row in reviewed[:14])), reviewed=reviewed)
    missed = from_measured(measured, 40, settings).figures["missed_per_period"]
    assert missed.value == pytest.approx(14 / 0.047)
    assert missed.low < 200 < 450 < missed.high


def test_the_limit_decides_between_a_live_alarm_and_search():
    def use(limit, seconds=86_400):
        settings = Settings(false_alarm_limit=limit)
        measured = figures(
            events=at(*range(0, 500, 50)), alerts=at(*range(0, 1000, 50)), reviewed=[("gate", "", 0, seconds)]
        )
        return from_measured(measured, 10, settings).use

    assert [use(0.1), use(1.1), use(5)] == ["search only", "undecided", "live alarm"]
    assert [use(0.1, 1000), use(5, 1000)] == ["search only", "undecided"]
    with pytest.raises(Refusal, match="Recall cannot be 90"):
        from_rates(1, 1, 90, 1, Settings())


@pytest.mark.parametrize(
    ("scores", "threshold", "warned"),
    [
        ((20, 90), 0.5, True),
        ((0.2, 0.9), 50, True),
        ((0.2, 0.9), 0.5, False),
        ((20, 90), 0, False),
        ((-3, 4), 0.5, False),
    ],
)
def test_a_threshold_on_another_scale_is_queried(scores, threshold, warned):
    alerts = [("gate", "fall", 5, 5, each) for each in scores]
    assert bool(score(evidence(alerts=alerts), Rules(threshold=threshold)).rule_warnings()) == warned


@pytest.mark.parametrize(("end", "warned"), [(10, True), (12, False)])
def test_matching_by_overlap_warns_of_alerts_without_an_end(end, warned):
    card = score(evidence(alerts=[("gate", "fall", 10, end)]), Rules(iou=0.2))
    assert bool(card.rule_warnings()) == warned
