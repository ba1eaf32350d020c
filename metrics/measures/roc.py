"""The ROC curve, the area under it, and that area's interval. A tie counts as half."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics.distributions import special

Floats = NDArray[np.float64]

_STEPS_IN_JSON = 500


@dataclass(frozen=True, eq=False)
class Roc:
    false_rate: Floats
    true_rate: Floats
    interval: list[float]

    @property
    def area(self) -> float:
        return _area(self.false_rate, self.true_rate)

    def thinned(self, steps: int) -> tuple[Floats, Floats]:
        """The points on either side of each of so many even steps along the curve."""
        travelled = self.false_rate + self.true_rate
        after = np.searchsorted(travelled, np.linspace(0, 2, steps)).clip(1, len(travelled) - 1)
        kept = np.union1d(after - 1, after)
        return self.false_rate[kept], self.true_rate[kept]

    def to_json(self) -> dict[str, list[float]]:
        false_rate, true_rate = self.thinned(_STEPS_IN_JSON)
        return {"false_rate": false_rate.tolist(), "true_rate": true_rate.tolist()}


def roc_of_scores(scores: Floats, positive: NDArray[np.bool_]) -> Roc:
    """A point for each distinct score, falling. There must be both positives and negatives."""
    _, place = np.unique(-scores, return_inverse=True)
    hits, others = np.bincount(place, positive), np.bincount(place, ~positive)
    false_rate, true_rate = (np.append(0, each.cumsum()) / each.sum() for each in (others, hits))
    area = _area(false_rate, true_rate)
    # DeLong: how the share of the other class that an item beats varies from item to item.
    variance = sum(
        float(counts @ (beaten - area) ** 2 / max(counts.sum() * (counts.sum() - 1), 1))
        for counts, beaten in ((hits, 1 - _midpoints(false_rate)), (others, _midpoints(true_rate)))
    )
    return Roc(false_rate, true_rate, _interval(area, int(hits.sum()), int(others.sum()), variance))


def roc_of_subjects(false_rate: Floats, true_rate: Floats, subjects: int) -> Roc:
    """Comparisons that share a subject are alike, so the interval counts each subject once."""
    return Roc(false_rate, true_rate, _interval(_area(false_rate, true_rate), subjects, subjects))


def _area(false_rate: Floats, true_rate: Floats) -> float:
    # From the area above the curve, so that a perfect one comes to exactly 1.
    return max(0.0, 1 - float(np.diff(false_rate) @ (1 - _midpoints(true_rate))))


def _midpoints(values: Floats) -> Floats:
    return (values[:-1] + values[1:]) / 2


def _interval(area: float, positives: int, negatives: int, observed_variance: float = 0) -> list[float]:
    """Newcombe's score interval, which has a width even at 1, widened where the data varies more."""
    areas = np.append(np.linspace(0, 1, 100_001), area)
    shape = (1 - areas) / (2 - areas) + areas / (1 + areas)
    variances = areas * (1 - areas) * (1 + ((positives + negatives) / 2 - 1) * shape) / positives / negatives
    dispersion = max(1, observed_variance / variances[-1]) if variances[-1] else 1
    likely = areas[(areas - area) ** 2 <= special.ndtri(0.975) ** 2 * dispersion * variances]
    return [float(likely.min()), float(likely.max())]
