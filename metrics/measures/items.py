"""One decision for each inspected item, among two classes or more.

Conventions
-----------
- The matrix has a row for each actual class and a column for each predicted one, in the order of `labels`.
- With a positive class, precision, recall, specificity and F1 are its own, against all the rest. Without one
  they are plain means over the classes for which they are measurable.
- A higher score speaks for the positive class.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.names import listed, name_key, natural_order
from metrics.intervals import Estimate, proportion
from metrics.measures.roc import Roc, roc_of_scores

MOST_CLASSES = 1_000

_POSITIVE = {"1", "+1", "true", "yes", "y", "positive", "pos", "defect", "defective", "faulty", "anomaly"}
_NEGATIVE = {"0", "-1", "false", "no", "n", "negative", "neg", "ok", "good", "normal"}


@dataclass(frozen=True)
class ClassTally:
    """One class against all the rest."""

    label: str
    precision: Estimate
    recall: Estimate
    specificity: Estimate
    overlap: Estimate
    """Of the items that are or were called this class, those that both are and were. F1 follows from it."""

    @property
    def f1(self) -> float | None:
        return None if self.overlap.value is None else _to_f1(self.overlap.value)

    def figures(self) -> dict[str, Any]:
        ratios = {"precision": self.precision, "recall": self.recall, "specificity": self.specificity}
        return {
            **{name: each.value for name, each in ratios.items()},
            "f1": self.f1,
            **{f"{name}_interval": each.interval for name, each in ratios.items()},
            "f1_interval": self.overlap.interval and [_to_f1(each) for each in self.overlap.interval],
        }


@dataclass(frozen=True, eq=False)
class Items:
    labels: list[str]
    matrix: NDArray[np.intp]
    correct: NDArray[np.bool_]
    accuracy: Estimate
    classes: list[ClassTally]
    positive: ClassTally | None
    unscored: int
    roc: Roc | None
    scores_follow_decisions: bool

    @property
    def majority(self) -> ClassTally:
        return max(self.classes, key=lambda each: each.recall.denominator)

    @property
    def majority_accuracy(self) -> float:
        return self.majority.recall.denominator / self.accuracy.denominator

    def figures(self) -> dict[str, Any]:
        """Precision, recall, specificity and F1, with their intervals. A mean over classes has none."""
        if self.positive:
            return self.positive.figures()
        every = pd.DataFrame([each.figures() for each in self.classes])
        means = every[["precision", "recall", "specificity", "f1"]].astype(float).mean()
        return dict.fromkeys(every.columns) | {str(name): mean for name, mean in means.dropna().items()}


def judge_items(rows: pd.DataFrame, positive: str | None = None) -> Items:
    """`rows` has the columns actual, predicted and score (NaN for none)."""
    labels, actual, predicted = _number_classes(rows)
    count = len(labels)
    matrix = np.bincount(actual * count + predicted, minlength=count**2).reshape(count, count)
    classes = [_tally(label, number, matrix, len(rows)) for number, label in enumerate(labels)]
    chosen = _choose_positive(labels, positive)
    scores = rows["score"].to_numpy(float)
    unscored = int(np.isnan(scores).sum())
    roc, follow = None, True
    if chosen is not None and not unscored and 0 < matrix[chosen].sum() < len(rows):
        roc = roc_of_scores(scores, actual == chosen)
        if 0 < matrix[:, chosen].sum() < len(rows):
            follow = roc_of_scores(scores, predicted == chosen).area >= 0.75
    return Items(
        labels,
        matrix,
        actual == predicted,
        proportion(matrix.trace(), len(rows)),
        classes,
        None if chosen is None else classes[chosen],
        unscored,
        roc,
        follow,
    )


def _class_key(label: str) -> str:
    """A slip of typing must not make a class, and programs write 1 as 1.0 once a column has held a blank."""
    key = name_key(label).removesuffix(".")
    return re.sub(r"^([-+]?\d+)[.,]0+$", r"\1", key)


def _number_classes(rows: pd.DataFrame) -> tuple[list[str], NDArray[np.intp], NDArray[np.intp]]:
    spellings: dict[str, str] = {}
    columns = []
    for name in ("actual", "predicted"):
        codes, names = pd.factorize(rows[name])
        keys = [_class_key(each) for each in names]
        spellings = dict(reversed(list(zip(keys, names, strict=True)))) | spellings
        columns.append((codes, keys, names))
    if len(spellings) > MOST_CLASSES:
        raise Refusal(
            f"There are {len(spellings):,} classes, and the limit is {MOST_CLASSES:,}. "
            "Check that actual and predicted hold classes, and not scores or ids."
        )
    (_, actual_keys, actual_names), (_, predicted_keys, predicted_names) = columns
    if len(spellings) > 2 and set(actual_keys).isdisjoint(predicted_keys):
        raise Refusal(
            f"The columns have no class in common: actual has {listed(actual_names)}, and predicted "
            f"{listed(predicted_names)}. Spell each class the same way in both."
        )
    numbers = {key: number for number, key in enumerate(sorted(spellings, key=natural_order))}
    actual, predicted = (np.array([numbers[key] for key in keys])[codes] for codes, keys, _ in columns)
    return [spellings[key] for key in numbers], actual, predicted


def _choose_positive(labels: list[str], wanted: str | None) -> int | None:
    keys = [_class_key(label) for label in labels]
    if wanted is not None:
        if _class_key(wanted) not in keys:
            raise Refusal(f"No item is, or was called, '{wanted}'. The classes are {listed(labels, 20)}.")
        return keys.index(_class_key(wanted))
    if len(keys) == 1:
        raise Refusal(
            f"Every item is '{labels[0]}' and was called so, which cannot show whether the system tells "
            "classes apart. Add items of another class."
        )
    if len(keys) > 2:
        return None
    for number, key in enumerate(keys):
        if key in _POSITIVE and keys[1 - number] in _NEGATIVE:
            return number
    raise Refusal(
        f"Either '{labels[0]}' or '{labels[1]}' could be the class that the system looks for. "
        "Say which is positive (--positive)."
    )


def _tally(label: str, number: int, matrix: NDArray[np.intp], total: int) -> ClassTally:
    right, actual, called = matrix[number, number], matrix[number].sum(), matrix[:, number].sum()
    either = actual + called - right
    return ClassTally(
        label,
        proportion(right, called),
        proportion(right, actual),
        proportion(total - either, total - actual),
        proportion(right, either),
    )


def _to_f1(overlap: float) -> float:
    return 2 * overlap / (1 + overlap)
