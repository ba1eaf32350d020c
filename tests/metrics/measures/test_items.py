import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics as reference

from metrics.measures.items import judge_items
from metrics.measures.roc import roc_of_scores


def decisions(hits, misses, false, rest, yes="1", no="0"):
    sizes = [hits, misses, false, rest]
    return {"actual": np.repeat([yes, yes, no, no], sizes), "predicted": np.repeat([yes, no, yes, no], sizes)}


def test_the_check_values(judged, run):
    found = judged("items", decisions(471, 72, 37, 420))
    assert (found["recall"], found["precision"]) == pytest.approx((0.8674, 0.9272), abs=5e-5)
    assert found["matrix"] == [[420, 37], [72, 471]]
    assert found["majority_accuracy"] == 0.543
    assert found["accuracy_interval"] == pytest.approx(stats.binomtest(891, 1000).proportion_ci())
    assert "auroc" not in found
    assert "86.74%" in run("items", "table.csv")


def test_two_classes_agree_with_scikit_learn(judged):
    random = np.random.default_rng(1)
    actual = random.random(500) < 0.3
    scores = special.expit(random.normal(actual * 2.5)).round(1)
    found = judged("items", {"actual": actual, "predicted": scores > 0.6, "score": scores})
    assert found["auroc"] == pytest.approx(reference.roc_auc_score(actual, scores))
    assert found["f1"] == pytest.approx(reference.f1_score(actual, scores > 0.6))
    assert found["specificity"] == pytest.approx(reference.recall_score(~actual, scores <= 0.6))
    assert found["warnings"] == []
    roc = roc_of_scores(scores, actual)
    false_rate, true_rate, _ = reference.roc_curve(actual, scores, drop_intermediate=False)
    np.testing.assert_allclose([roc.false_rate, roc.true_rate], [false_rate, true_rate])


def test_many_classes_agree_with_scikit_learn(judged):
    random = np.random.default_rng(2)
    actual = random.integers(0, 14, 600)
    predicted = np.where(random.random(600) < 0.7, actual, random.integers(0, 14, 600))
    columns = {"actual": actual, "predicted": predicted}
    found = judged("items", columns)
    expected = reference.precision_recall_fscore_support(actual, predicted, average="macro")[:3]
    assert (found["precision"], found["recall"], found["f1"]) == pytest.approx(expected)
    assert found["matrix"] == reference.confusion_matrix(actual, predicted).tolist()
    one = judged("items", columns, "--positive", "3")
    assert one["recall"] == pytest.approx(reference.recall_score(actual == 3, predicted == 3))


def test_one_answer_is_warned_of_and_has_no_precision(judged):
    found = judged("items", decisions(0, 5, 0, 95))
    assert (found["accuracy"], found["majority_accuracy"], found["precision"]) == (0.95, 0.95, None)
    assert "always gives one answer" in found["warnings"][0]


def test_one_actual_class_has_no_specificity_or_auroc(judged):
    found = judged("items", decisions(2, 1, 0, 0) | {"score": [0.9, 0.8, 0.1]})
    assert (found["specificity"], found["auroc"]) == (None, None)


def test_spellings_of_one_class_are_one(judged):
    assert judged("items", {"actual": [1, 0, 1], "predicted": [1.0, 0.0, 0.0]})["matrix"] == [[1, 0], [1, 1]]
    found = judged("items", {"actual": ["Cat", "dog"], "predicted": [" cat.", "ＤＯＧ"]}, "--positive", "CAT")
    assert (found["accuracy"], found["positive"]) == (1, "Cat")


@pytest.mark.parametrize(
    ("scores", "warning"),
    [([0.9, 0.8, 0.95, 0.85], "confidence in whichever"), ([0.9, None, 0.1, 0.2], "missing")],
)
def test_doubtful_scores_are_warned_of(judged, scores, warning):
    assert warning in " ".join(judged("items", decisions(2, 0, 0, 2) | {"score": scores})["warnings"])


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        (decisions(1, 1, 1, 1, "cat", "dog"), [], "Say which is positive"),
        (decisions(1, 1, 1, 1, "cat", "dog"), ["--positive", "cow"], "The classes are 'cat', 'dog'"),
        (decisions(3, 0, 0, 0), [], "Add items of another class"),
        ({"actual": ["yes", "no"], "predicted": [1, 0]}, [], "no class in common"),
        ({"actual": range(1001), "predicted": range(1001)}, [], "the limit is 1,000"),
        ({"actual": [], "predicted": []}, [], "no rows"),
    ],
)
def test_refusals(judged, columns, options, cause):
    assert cause in judged("items", columns, *options, refused=True)


def test_intervals_for_shares_cover():
    random, covered = np.random.default_rng(3), []
    truth = {"accuracy": 0.87, "precision": 0.24 / 0.31, "recall": 0.8, "specificity": 0.9, "f1": 0.48 / 0.61}
    for sizes in random.multinomial(60, [0.24, 0.06, 0.07, 0.63], 300):
        items = judge_items(pd.DataFrame(decisions(*sizes)).assign(score=np.nan))
        found = items.figures() | {"accuracy_interval": items.accuracy.interval}
        covered.append(
            [found[f"{k}_interval"][0] <= v <= found[f"{k}_interval"][1] for k, v in truth.items()]
        )
    assert np.mean(covered, axis=0).min() >= 0.9


@pytest.mark.parametrize(
    ("positives", "others", "shift", "spread"), [(20, 20, 3, 1), (15, 200, 1.5, 1), (40, 200, 3, 3)]
)
def test_the_interval_for_auroc_covers(positives, others, shift, spread):
    random, positive = np.random.default_rng(4), np.arange(positives + others) < positives
    truth = special.ndtr(shift / np.hypot(1, spread))
    draws = random.normal(positive * shift, np.where(positive, spread, 1), (300, len(positive)))
    low, high = np.transpose([roc_of_scores(each, positive).interval for each in draws])
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
