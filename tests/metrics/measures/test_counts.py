import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from metrics.measures.counts import count_errors


def test_agrees_with_scikit_learn_and_scipy(judged):
    random = np.random.default_rng(1)
    actual = random.poisson(12, 80)
    predicted = random.binomial(actual, 0.9) + random.random(80)
    found = judged("counts", {"actual": actual, "predicted": predicted})
    expected = {
        "rss": 80 * reference.mean_squared_error(actual, predicted),
        "mse": reference.mean_squared_error(actual, predicted),
        "rmse": reference.root_mean_squared_error(actual, predicted),
        "mae": reference.mean_absolute_error(actual, predicted),
        "rmsle": reference.root_mean_squared_log_error(actual, predicted),
        "r2": reference.r2_score(actual, predicted),
        "bias": np.mean(predicted - actual),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert found["bias_interval"] == pytest.approx(stats.ttest_rel(predicted, actual).confidence_interval())


def test_what_is_undefined_is_null(judged):
    steady = judged("counts", {"actual": [0.1] * 3, "predicted": [1, 2, -1]})
    assert (steady["r2"], steady["rmsle"], len(steady["warnings"])) == (None, None, 2)
    assert judged("counts", {"actual": [4], "predicted": [5]})["bias_interval"] is None


@pytest.mark.parametrize(
    ("actual", "cause"), [(-1, "row 3, actual is -1"), (1e200, "too large"), ("few", "not a number")]
)
def test_refusals(judged, actual, cause):
    assert cause in judged("counts", {"actual": [1, actual], "predicted": [1, 2]}, refused=True)


@pytest.mark.parametrize("daily_spread", [0, 0.08])
def test_the_interval_for_bias_covers(daily_spread):
    random, days, covered = np.random.default_rng(2), np.arange(14).repeat(5), 0
    for _ in range(400):
        actual = random.poisson(20, len(days))
        seen = 0.85 + daily_spread * random.uniform(-1.7, 1.7, 14)[days]
        errors = count_errors(actual, random.binomial(actual, seen), days if daily_spread else None)
        covered += errors.bias_interval[0] <= -3 <= errors.bias_interval[1]
    assert covered / 400 >= 0.9
