"""Proportions and rates with their 95% intervals.

Conventions
-----------
- Intervals are two-sided and describe the period tested.
- Counts come as one entry for each calendar day that was reviewed. Weather and light make the results of one
  day alike, so the spread between days widens an interval. It never narrows one.
- Footage without dates is a single entry. Too few days give the exact interval, and `method` says so.
- A ratio with nothing under it is not measurable: None, never 0 or 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

FEWEST_DAYS = 7
"""Fewer days say too little about how days differ."""

_LOW, _HIGH = 0.025, 0.975
_NOT_MEASURABLE = "not measurable"


@dataclass(frozen=True)
class Estimate:
    """A ratio, with the counts that it rests on and the method of its interval."""

    numerator: int
    denominator: float
    low: float | None
    high: float | None
    method: str

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None

    @property
    def interval(self) -> list[float] | None:
        return None if self.low is None or self.high is None else [self.low, self.high]


def proportion(successes: ArrayLike, trials: ArrayLike) -> Estimate:
    """Successes over trials: Clopper–Pearson, on Korn and Graubard's effective number of trials."""
    daily_successes, daily_trials = np.atleast_1d(successes, trials)
    count, total = int(daily_successes.sum()), int(daily_trials.sum())
    if not total:
        return Estimate(count, total, None, None, _NOT_MEASURABLE)
    share, effective = count / total, float(total)
    if len(daily_trials) < FEWEST_DAYS:
        method = "exact Clopper–Pearson (no dates, or under seven days)"
    else:
        method = f"Clopper–Pearson, allowing for variation between {len(daily_trials):,} days (Korn–Graubard)"
        # A day without trials shows nothing of the spread, and earns no degree of freedom.
        days = max(int(np.count_nonzero(daily_trials)), FEWEST_DAYS)
        if variance := _sandwich(daily_successes - share * daily_trials, days) / total**2:
            few_days = (special.stdtrit(total - 1, _HIGH) / special.stdtrit(days - 1, _HIGH)) ** 2
            effective = min(effective, share * (1 - share) / variance * few_days)
    hits, misses = effective * share, effective * (1 - share)
    low = special.betaincinv(hits, misses + 1, _LOW) if count else 0
    high = special.betaincinv(hits + 1, misses, _HIGH) if count < total else 1
    return Estimate(count, total, float(low), float(high), method)


def rate(counts: ArrayLike, exposures: ArrayLike) -> Estimate:
    """Counts over exposure: exact Poisson on count / φ, scaled by φ, where φ ≥ 1 is the days' dispersion."""
    daily_counts, daily_exposures = np.atleast_1d(counts, exposures)
    count, exposure = int(daily_counts.sum()), float(daily_exposures.sum())
    if not exposure:
        return Estimate(count, exposure, None, None, _NOT_MEASURABLE)
    days, dispersion = int(np.count_nonzero(daily_exposures)), 1.0
    if days < FEWEST_DAYS:
        method = "exact Poisson (no dates, or under seven days)"
    else:
        method = f"Poisson, allowing for variation between {days:,} days (quasi-Poisson)"
        if count:
            variance = _sandwich(daily_counts - count / exposure * daily_exposures, days)
            few_days = (special.stdtrit(days - 1, _HIGH) / special.ndtri(_HIGH)) ** 2
            dispersion = max(dispersion, few_days * variance / count)
    low = special.gammaincinv(count / dispersion, _LOW) if count else 0
    high = special.gammaincinv(count / dispersion + 1, _HIGH)
    scale = dispersion / exposure
    return Estimate(count, exposure, float(low * scale), float(high * scale), method)


def _sandwich(residuals: ArrayLike, days: int) -> float:
    """The variance of a total, from how far each day lies from what was expected of it."""
    return days / (days - 1) * float(np.square(residuals).sum())
