"""Proportions and rates with their 95% intervals.

Conventions
-----------
- Intervals are two-sided and describe the period tested.
- Counts come as one entry for each calendar day that was reviewed. Weather and light make the results of one
  day alike, so the spread between days widens an interval. It never narrows one.
- Footage without dates is a single entry. Too few days give the exact interval, and `method` says so.
- A ratio with nothing under it is not measurable: None, never 0 or 1.
- scipy is imported at first use, as the window imports this module when it starts.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

lazy from metrics.distributions import special

FEWEST_DAYS = 7
"""Fewer days say too little about how days differ."""

_LOW, _HIGH = 0.025, 0.975
NOT_MEASURABLE = "not measurable"
WEIGHTED = ", weighted by the chance of selection"


@dataclass(frozen=True, eq=False)
class Daily:
    """All that `proportion` or `rate` was given, so that a trend can work the interval out again."""

    counts: NDArray[Any]
    out_of: NDArray[Any]
    heaviest: float
    squares: float | None = None


class Bounded:
    """For whatever may have the two ends of an interval."""

    low: float | None
    high: float | None

    @property
    def interval(self) -> list[float] | None:
        return None if self.low is None or self.high is None else [self.low, self.high]


@dataclass(frozen=True)
class Estimate(Bounded):
    """A ratio, with the counts that it rests on and the method of its interval."""

    numerator: float
    denominator: float
    low: float | None
    high: float | None
    method: str
    weighted: float | None = None
    """Under unequal sampling, the ratio itself. The counts above are then those that were seen."""
    daily: Daily | None = field(default=None, compare=False, repr=False)

    @property
    def value(self) -> float | None:
        if self.weighted is not None:
            return self.weighted
        return self.numerator / self.denominator if self.denominator else None


def proportion(successes: ArrayLike, trials: ArrayLike, heaviest: float = 1.0) -> Estimate:
    """Successes over trials: Clopper–Pearson, on Korn and Graubard's effective number of trials.

    Trials may be weighted. They then count for no more than their total over the `heaviest` weight.
    """
    daily_successes, daily_trials = np.atleast_1d(successes, trials)
    count, total = daily_successes.sum().item(), daily_trials.sum().item()
    if not total:
        return Estimate(count, total, None, None, NOT_MEASURABLE)
    share, effective = count / total, total / heaviest
    if len(daily_trials) < FEWEST_DAYS:
        method = "exact Clopper–Pearson (under seven dated days)"
    else:
        method = f"Clopper–Pearson, allowing for variation between {len(daily_trials):,} days (Korn–Graubard)"
        # A day without trials shows nothing of the spread, and earns no degree of freedom.
        days = max(int(np.count_nonzero(daily_trials)), FEWEST_DAYS)
        if variance := _sandwich(daily_successes - share * daily_trials, days) / total**2:
            few_days = (special.stdtrit(max(effective, 2) - 1, _HIGH) / special.stdtrit(days - 1, _HIGH)) ** 2
            effective = min(effective, share * (1 - share) / variance * few_days)
    hits, misses = effective * share, effective * (1 - share)
    low = special.betaincinv(hits, misses + 1, _LOW) if count else 0
    high = special.betaincinv(hits + 1, misses, _HIGH) if count < total else 1
    daily = Daily(daily_successes, daily_trials, heaviest)
    return Estimate(count, total, float(low), float(high), _weighted(method, heaviest), daily=daily)


def rate(
    counts: ArrayLike, exposures: ArrayLike, squares: float | None = None, heaviest: float = 1.0
) -> Estimate:
    """Counts over exposure: exact Poisson on count / φ, scaled by φ, where φ ≥ 1 is the days' dispersion.

    For weighted counts it is Fay and Feuer's interval, given the sum of squared weights and the heaviest.
    """
    daily_counts, daily_exposures = np.atleast_1d(counts, exposures)
    count, days = daily_counts.sum().item(), int(np.count_nonzero(daily_exposures))
    if days < FEWEST_DAYS:
        method = "exact Poisson (under seven dated days)"
    else:
        method = f"Poisson, allowing for variation between {days:,} days (quasi-Poisson)"
    squares = count if squares is None else squares
    dispersion = _dispersion(daily_counts, daily_exposures, squares)
    method = _weighted(method, heaviest)
    found = _gamma(count, float(daily_exposures.sum()), squares * dispersion, heaviest * dispersion, method)
    return replace(found, daily=Daily(daily_counts, daily_exposures, heaviest, squares))


def rate_elsewhere(
    by_camera: tuple[ArrayLike, ArrayLike],
    by_day: tuple[ArrayLike, ArrayLike],
    squares: float,
    heaviest: float,
) -> Estimate:
    """As `rate`, for other such cameras, from (counts, exposures) totalled each way."""
    (counts, exposures), (daily_counts, daily_exposures) = np.atleast_1d(*by_camera), np.atleast_1d(*by_day)
    count, cameras = counts.sum().item(), int(np.count_nonzero(exposures))
    if cameras < FEWEST_DAYS:
        return Estimate(count, float(exposures.sum()), None, None, "no interval from under seven cameras")
    # Weather is shared by all cameras, so their differences do not show it, and the two spreads add.
    spread = _dispersion(counts, exposures, squares) + _dispersion(daily_counts, daily_exposures, squares) - 1
    method = f"Poisson, allowing for variation between {cameras:,} cameras and between days"
    method = _weighted(method, heaviest)
    return _gamma(count, float(exposures.sum()), squares * spread, heaviest * spread, method)


def ratio_of_totals(first: ArrayLike, second: ArrayLike, day: ArrayLike) -> Estimate:
    """Two systems' weighted detections of the same events, each on its `day`. The interval is on the log."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if not (a.sum() and b.sum()):
        return Estimate(float(a.sum()), 0, None, None, NOT_MEASURABLE)
    residuals = a / a.sum() - b / b.sum()
    daily = np.bincount(np.unique(day, return_inverse=True)[1], residuals)
    variance = max(np.square(residuals).sum(), _sandwich(daily, len(daily)) if len(daily) > 1 else 0)
    # Systems that have agreed so far might differ on the next event.
    variance += max(a.max(), b.max()) ** 2 * (a.sum() ** -2 + b.sum() ** -2)
    ratio, reach = a.sum() / b.sum(), np.exp(special.ndtri(_HIGH) * np.sqrt(variance))
    method = f"log ratio, allowing for variation between {len(daily):,} days"
    return Estimate(float(a.sum()), float(b.sum()), float(ratio / reach), float(ratio * reach), method)


def _weighted(method: str, heaviest: float) -> str:
    return method if heaviest == 1 else method + WEIGHTED


def _dispersion(counts: NDArray[Any], exposures: NDArray[Any], least_variance: float) -> float:
    clusters, count = int(np.count_nonzero(exposures)), counts.sum()
    if clusters < FEWEST_DAYS or not least_variance:
        return 1
    variance = _sandwich(counts - count / exposures.sum() * exposures, clusters)
    few_clusters = (special.stdtrit(clusters - 1, _HIGH) / special.ndtri(_HIGH)) ** 2
    return max(1, float(few_clusters * variance / least_variance))


def _gamma(count: float, exposure: float, variance: float, one_more: float, method: str) -> Estimate:
    """Gamma quantiles with the count's mean and variance. The upper one allows for `one_more`."""

    def quantile(mean: float, variance: float, share: float) -> float:
        return float(special.gammaincinv(mean**2 / variance, share) * variance / mean / exposure)

    if not exposure:
        return Estimate(count, exposure, None, None, NOT_MEASURABLE)
    low = quantile(count, variance, _LOW) if count else 0.0
    return Estimate(count, exposure, low, quantile(count + one_more, variance + one_more**2, _HIGH), method)


def _sandwich(residuals: ArrayLike, days: int) -> float:
    """The variance of a total, from how far each day lies from what was expected of it."""
    return days / (days - 1) * float(np.square(np.asarray(residuals)).sum())
