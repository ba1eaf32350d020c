"""How far a system's counts lie from the true ones. An error is the system's count less the true one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from metrics.distributions import special
from metrics.intervals import FEWEST_DAYS
from metrics.measures.roc import Floats


@dataclass(frozen=True)
class CountErrors:
    """None is not measurable."""

    rss: float | None = None
    mse: float | None = None
    rmse: float | None = None
    mae: float | None = None
    rmsle: float | None = None
    r2: float | None = None
    bias: float | None = None
    bias_interval: list[float] | None = None


def count_errors(actual: Floats, predicted: Floats, days: NDArray[np.intp] | None = None) -> CountErrors:
    """`days` numbers the day of each count, since the errors of one day are alike."""
    if not len(actual):
        return CountErrors()
    errors = predicted - actual
    rss, bias = float(errors @ errors), float(errors.mean())
    rmsle = None
    if predicted.min() >= 0:
        rmsle = float(np.sqrt(np.mean(np.square(np.log1p(predicted) - np.log1p(actual)))))
    interval = None
    # Errors that are all the same say nothing of how they vary.
    if np.ptp(errors):
        margin = _margin(errors - bias, len(errors))
        if days is not None and days.max() + 1 >= FEWEST_DAYS:
            margin = max(margin, _margin(np.bincount(days, errors - bias).astype(float), len(errors)))
        interval = [bias - margin, bias + margin]
    return CountErrors(
        rss=rss,
        mse=rss / len(errors),
        rmse=(rss / len(errors)) ** 0.5,
        mae=float(np.abs(errors).mean()),
        rmsle=rmsle,
        r2=1 - rss / float(actual.var() * len(actual)) if np.ptp(actual) else None,
        bias=bias,
        bias_interval=interval,
    )


def _margin(residuals: Floats, count: int) -> float:
    """Student's t for a mean of `count` errors, from the residual total of each independent group."""
    groups = len(residuals)
    spread = np.sqrt(groups / (groups - 1) * (residuals @ residuals)) / count
    return float(special.stdtrit(groups - 1, 0.975) * spread)
