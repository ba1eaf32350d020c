import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import mahalanobis
from sklearn.metrics import roc_auc_score

from metrics.measures import identity
from metrics.measures.identity import Confusion, judge_identity


def population(random, subjects, samples, dimensions, rho):
    """Features with a total variance of 1, of which rho² is within a subject."""
    centres = random.normal(0, np.sqrt(1 - rho**2), (subjects, dimensions)).repeat(samples, axis=0)
    features = pd.DataFrame(random.normal(centres, rho)).add_prefix("f")
    return pd.Series(np.arange(subjects).repeat(samples), name="subject"), features


def test_agrees_with_leaving_each_probe_out_by_hand(monkeypatch):
    monkeypatch.setattr(identity, "_BLOCK", 50)
    random = np.random.default_rng(1)
    subjects, features = population(random, 9, 4, 3, 0.5)
    subjects, features = subjects[3:], features[3:] @ (random.normal(size=(3, 3)) * [1, 1e4, 1e-4])
    distances, own = [], []
    for probe in subjects.index[1:]:  # The first subject has one sample, so no probe.
        rest = features.drop(probe).groupby(subjects)
        residuals = features.drop(probe) - rest.transform("mean")
        inverse = np.linalg.inv(residuals.T @ residuals / (len(residuals) - 9))
        distances.append([mahalanobis(features.loc[probe], each, inverse) for each in rest.mean().to_numpy()])
        own.append(np.arange(9) == subjects[probe])
    distances, own = np.array(distances), np.array(own)

    found = judge_identity(subjects, features)
    np.testing.assert_allclose(found.distance, distances[own])
    assert found.rank.tolist() == (distances <= distances[own][:, None]).sum(axis=1).tolist()
    assert found.roc.area == pytest.approx(roc_auc_score(own.ravel(), -distances.ravel()))
    assert found.cumulative_match[[0, -1]].tolist() == [found.rank_one.value, 1]
    residuals = features - features.groupby(subjects).transform("mean")
    within = np.linalg.det(residuals.T @ residuals / (len(residuals) - 9))
    assert found.confusion.expected == pytest.approx(np.sqrt(within / np.linalg.det(features.cov())))


def test_features_that_say_nothing_match_at_chance():
    found = judge_identity(*population(np.random.default_rng(2), 100, 2, 30, 1))
    assert found.roc.area < 0.55
    assert not found.confusion.holds


@pytest.mark.parametrize("dimensions", [1, 2, 3, 8, 40, 128])
@pytest.mark.parametrize("rho", [0.02, 0.1, 0.2, 0.4, 0.7])
def test_the_transform_holds_just_where_it_is_near_the_f_distribution(dimensions, rho):
    confusion = Confusion(dimensions, -dimensions * np.log(rho), rho**2)
    overshoot = confusion.transformed / stats.f.cdf(rho**2 / 2, dimensions, dimensions)
    assert confusion.holds == (overshoot <= 1.2)
    assert 1 <= overshoot <= np.exp(dimensions * rho**2 / 2)


@pytest.mark.parametrize(("dimensions", "rho"), [(1, 0.1), (2, 0.15), (4, 0.25)])
def test_the_transform_predicts_simulated_errors(dimensions, rho):
    found = judge_identity(*population(np.random.default_rng(3), 500, 40, dimensions, rho))
    exact = stats.f.cdf(rho**2 / 2, dimensions, dimensions)
    assert found.confusion.holds
    assert found.confusion.transformed == pytest.approx(exact, rel=0.25)
    assert 1 - found.roc.area == pytest.approx(exact, rel=0.25)


@pytest.mark.parametrize("subjects", [5, 25])
def test_intervals_cover(subjects):
    random = np.random.default_rng(4)
    found = [judge_identity(*population(random, subjects, 8, 2, 0.25)) for _ in range(200)]
    for values, intervals in (
        ([each.roc.area for each in found], [each.roc.interval for each in found]),
        ([each.rank_one.value for each in found], [each.rank_one.interval for each in found]),
    ):
        assert np.mean([low <= np.mean(values) <= high for low, high in intervals]) >= 0.9


def test_numbering_is_no_feature_and_the_range_is_stated(judged):
    subjects, features = population(np.random.default_rng(5), 20, 3, 2, 0.8)
    plain = judged("identity", {"subject": subjects, **features})
    numbered = judged(
        "identity",
        {"": range(60), "subject": subjects, "sample": [1, 2, 3] * 20, "note": "take 2", **features},
    )
    assert numbered["auroc"] == plain["auroc"]
    assert "outside the range" in plain["warnings"][0]
    assert plain["mutual_information"] == pytest.approx(-np.log(plain["expected_confusion"]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows.assign(f2=rows.f0 - 2 * rows.f1), "'f0', 'f1', 'f2' follow from one another"),
        (lambda rows: rows.assign(age=rows.subject * 0.1), "No subject ever varies in 'age'"),
        (lambda rows: rows.assign(subject="one"), "only one subject"),
        (lambda rows: rows[::3], "too few repeated samples"),
        (lambda rows: rows.assign(f0=["tall", *rows.f0[1:]]), "not a number"),
    ],
)
def test_refusals(judged, change, cause):
    subjects, features = population(np.random.default_rng(6), 5, 3, 2, 0.3)
    assert cause in judged("identity", change(features.assign(subject=subjects)), refused=True)


def test_too_many_comparisons_are_refused(judged):
    subjects, features = population(np.random.default_rng(7), 10_001, 2, 1, 0.3)
    assert "random share" in judged("identity", {"subject": subjects, **features}, refused=True)


def test_the_curve_for_scripts_is_bounded_and_keeps_its_area():
    roc = judge_identity(*population(np.random.default_rng(5), 300, 8, 2, 0.5)).roc
    false_rate, true_rate = roc.to_json().values()
    assert len(false_rate) <= 1000 < len(roc.false_rate)
    assert (false_rate[0], true_rate[0], false_rate[-1], true_rate[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(true_rate, false_rate) == pytest.approx(roc.area, abs=1e-4)
