"""How well repeated feature vectors tell subjects apart.

Conventions
-----------
- A subject's template is the mean of its samples. Every sample of a subject that has several is a probe.
- Distance is Mahalanobis, by the pooled within-subject covariance Σi.
- A probe is left out of its own template, and out of the Σi that measures it.
- A template as near as the probe's own ranks ahead of it.
- Σp is the covariance of all samples. Expected confusion (Johnson and Bobick) is sqrt(det Σi / det Σp).
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.names import counted, listed
from metrics.distributions import special
from metrics.intervals import Estimate, proportion
from metrics.measures.roc import Floats, Roc, roc_of_subjects

MOST_FEATURES = 1_024
MOST_COMPARISONS = 200_000_000
MOST_OVERSHOOT = 1.2
"""The transformed measure holds while it is at most this many times the exact value of its own model."""

_BLOCK = 2_000_000
_NEGLIGIBLE = 1e-10

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Confusion:
    """Kept as logarithms, since a determinant of many features underflows."""

    dimensions: int
    mutual_information: float
    """−ln of the expected confusion."""
    variance_ratio: float
    """ρ²: within-subject over total variance, as a mean over the principal directions."""

    @property
    def expected(self) -> float:
        return math.exp(-self.mutual_information)

    @property
    def transformed(self) -> float:
        """The predicted 1 − AUROC."""
        return math.exp(self._log_constant - self.mutual_information)

    @property
    def holds(self) -> bool:
        """Whether it would be near the exact F(d, d) value, were the ratio the same in every direction."""
        half, x = self.dimensions / 2, self.variance_ratio / 2
        # The distribution function is its leading term times this series, which cannot underflow to 0 / 0.
        return bool(special.hyp2f1(2 * half, half, half + 1, -x) * MOST_OVERSHOOT >= 1) and x < 0.25

    @property
    def _log_constant(self) -> float:
        half = self.dimensions / 2
        return math.lgamma(2 * half) - half * math.log(2) - math.lgamma(half) - math.lgamma(half + 1)


@dataclass(frozen=True, eq=False)
class Identity:
    """All that the figures rest on. No feature vector can be had from it."""

    subject: Indices
    """For each sample, from 0."""
    distance: Floats
    """From each probe to its own template."""
    rank: Indices
    """The place of that template among all, from 1."""
    nearer: Indices
    """Of all pairs of a probe and another's template, how many are nearer than that distance, and how many
    are no further. A row for each probe."""
    ratios: Floats
    """The eigenvalues of Σp⁻¹Σi."""

    @cached_property
    def _sizes(self) -> Indices:
        return np.bincount(self.subject)

    @property
    def subjects(self) -> int:
        return len(self._sizes)

    @cached_property
    def probes(self) -> Indices:
        """The positions of the samples that are probes."""
        return np.flatnonzero(self._sizes[self.subject] > 1)

    @property
    def confusion(self) -> Confusion:
        return Confusion(len(self.ratios), float(-np.log(self.ratios).sum() / 2), float(self.ratios.mean()))

    @property
    def rank_one(self) -> Estimate:
        sizes, probed = self._sizes, self._sizes > 1
        first = np.bincount(self.subject[self.probes][self.rank == 1], minlength=len(sizes))
        # One subject's probes succeed or fail together, so they weigh as one trial.
        return proportion(first[probed], sizes[probed], heaviest=float(sizes.max()))

    @cached_property
    def roc(self) -> Roc:
        steps, genuine = np.unique(self.nearer, axis=0, return_counts=True)
        false_rate = np.concatenate([[0], steps.ravel() / (len(self.rank) * (self.subjects - 1)), [1]])
        true_rate = np.append(0, genuine.cumsum()).repeat(2) / len(self.rank)
        return roc_of_subjects(false_rate, true_rate, int((self._sizes > 1).sum()))

    @property
    def cumulative_match(self) -> Floats:
        """The share of probes whose own template is among the nearest 1, 2, … of all."""
        matched: Floats = np.bincount(self.rank, minlength=self.subjects + 1)[1:].cumsum(dtype=float)
        return matched / len(self.rank)


def judge_identity(subjects: pd.Series[str], features: pd.DataFrame) -> Identity:
    subject, names = pd.factorize(subjects)
    sizes = np.bincount(subject)
    probes = np.flatnonzero(sizes[subject] > 1)
    _check_sizes(len(features), len(names), len(probes), features.shape[1])
    _check_variation(features, subject)
    # Units must not matter, to the result or to what counts as singular.
    scaled = (features - features.mean()) / (features.max() - features.min())
    samples, templates = scaled.to_numpy(float), scaled.groupby(subject).mean().to_numpy(float)
    whitening = _whitening(samples - templates[subject], features.columns)
    samples, templates = samples @ whitening, templates @ whitening

    # The within-subject scatter is now the identity matrix, so these are the eigenvalues of Σp⁻¹Σi.
    freedom = len(samples) - len(names)
    ratios = (len(samples) - 1) / freedom / np.linalg.svd(samples, compute_uv=False) ** 2
    owner = subject[probes]
    squared, rank, nearer = _compare(samples[probes], owner, sizes[owner], templates)
    return Identity(subject, np.sqrt(squared * (freedom - 1)), rank, nearer, ratios)


def _check_sizes(samples: int, subjects: int, probes: int, features: int) -> None:
    if not 0 < features <= MOST_FEATURES:
        raise Refusal(
            f"There are {features:,} features. Beside the subject, give a column of numbers for each of "
            f"1 to {MOST_FEATURES:,} features."
        )
    if subjects < 2:
        raise Refusal("There is only one subject, and so nobody to confuse it with. Add other subjects.")
    if samples - subjects <= features:
        raise Refusal(
            f"There are too few repeated samples to tell how a subject varies. With "
            f"{counted(features, 'feature')}, at least {features + 1:,} rows must repeat a subject, and "
            f"{samples - subjects:,} do. Add samples of the same subjects, or use fewer features."
        )
    if probes * subjects > MOST_COMPARISONS:
        raise Refusal(
            f"{probes:,} probes against {subjects:,} subjects make more than {MOST_COMPARISONS:,} "
            "comparisons, which is the limit. Use a random share of the subjects."
        )


def _check_variation(features: pd.DataFrame, subject: Indices) -> None:
    if len(huge := features.columns[features.abs().max() > 1e100]):
        raise Refusal(f"{listed(huge)} holds numbers beyond 1e100. Correct or remove those rows.")
    if len(fixed := features.columns[(features == features.groupby(subject).transform("first")).all()]):
        raise Refusal(
            f"No subject ever varies in {listed(fixed)}, so the within-subject covariance is singular. "
            "Remove any such column, and check that repeated rows are not copies."
        )


def _whitening(residuals: Floats, names: pd.Index) -> Floats:
    """The matrix that turns the within-subject scatter into the identity."""
    spread = np.linalg.norm(residuals, axis=0)
    values, directions = np.linalg.eigh(residuals.T @ residuals / np.outer(spread, spread))
    if values[0] < _NEGLIGIBLE * values[-1]:
        raise Refusal(
            f"The features {listed(names[np.abs(directions[:, 0]) > 1e-3])} follow from one another, so the "
            "within-subject covariance is singular. Remove one of them."
        )
    return np.asarray(directions / spread[:, None] / np.sqrt(values))


def _compare(
    probes: Floats, owner: Indices, sizes: Indices, templates: Floats
) -> tuple[Floats, Indices, Indices]:
    """Each probe's squared distance to its own template, that template's rank, and `Identity.nearer`."""
    residuals, growth = probes - templates[owner], sizes / (sizes - 1)
    lengths = np.square(residuals).sum(axis=1)
    # Taking a probe out of the scatter stretches distances along its residual (Sherman and Morrison).
    stretch = growth / np.maximum(1 - growth * lengths, _NEGLIGIBLE)
    own = growth**2 * (lengths + stretch * lengths**2)
    thresholds, place = np.unique(own, return_inverse=True)
    nearer = np.zeros((len(thresholds), 2), dtype=np.intp)
    rank = np.empty(len(probes), dtype=np.intp)
    template_lengths = np.square(templates).sum(axis=1)
    step = max(1, _BLOCK // len(templates))
    for block in (slice(start, start + step) for start in range(0, len(probes), step)):
        some, along = probes[block], residuals[block]
        others = np.square((some * along).sum(axis=1)[:, None] - along @ templates.T)
        others *= stretch[block, None]
        others += np.square(some).sum(axis=1)[:, None] - 2 * some @ templates.T + template_lengths
        others[np.arange(len(some)), owner[block]] = np.inf
        rank[block] = 1 + (others <= own[block, None]).sum(axis=1)
        near = np.sort(others[others <= thresholds[-1]])
        nearer[:, 0] += np.searchsorted(near, thresholds, "left")
        nearer[:, 1] += np.searchsorted(near, thresholds, "right")
    return own, rank, nearer[place]
