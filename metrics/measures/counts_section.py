"""Errors of counting, in words."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.names import counted
from metrics.charts.measures import draw_counts
from metrics.measures.counts import CountErrors, count_errors
from metrics.measures.roc import Floats
from metrics.measures.section import Section, amount, area
from metrics.wording import NOT_MEASURABLE, Headline

LARGEST_COUNT = 1e15

_METHOD = (
    "An error is the system's count less the true one. Bias is their mean, MAE their mean size, RSS the sum "
    "of their squares, MSE the mean square and RMSE its root.",
    "RMSLE is the RMSE of ln(1 + count), so it weighs an error against the size of the count. R² is 1 for a "
    "perfect counter, and 0 for one that always answers with the mean.",
    "The interval for bias is Student's t. It is too narrow when a few large errors make up the bias.",
)


def counts_section(rows: pd.DataFrame) -> Section:
    """`rows` has the columns row, actual and predicted."""
    check_counts(rows, "actual")
    check_counts(rows, "predicted", lowest=-LARGEST_COUNT)
    summary = f"{counted(len(rows), 'count')} by the system, each beside the true one."
    return compared_counts("Counts", summary, rows[["row", "actual", "predicted"]])


def check_counts(rows: pd.DataFrame, column: str, lowest: float = 0) -> None:
    wrong = rows[~rows[column].between(lowest, LARGEST_COUNT)]
    if len(wrong):
        row, value = wrong["row"].iloc[0], wrong[column].iloc[0]
        problem = "a count cannot be negative" if lowest == 0 > value else "that is too large for a count"
        others = f", and {counted(len(wrong) - 1, 'other')} like it" if len(wrong) > 1 else ""
        raise Refusal(
            f"In row {row}, {column} is {value:g}, and {problem}. Correct or remove that row{others}."
        )


def compared_counts(
    title: str, summary: str, rows: pd.DataFrame, days: NDArray[np.intp] | None = None
) -> Section:
    """Rows with nothing predicted are listed, but not compared. `days` is for the others."""
    actual, predicted = rows[["actual", "predicted"]].dropna().to_numpy(float).T
    errors = count_errors(actual, predicted, days)
    return Section(
        title,
        summary,
        list(_cautions(errors, actual, predicted)) if len(actual) else [],
        _headlines(errors) if len(actual) else [],
        partial(draw_counts, actual, predicted) if len(actual) else None,
        method=_METHOD,
        rows=rows.assign(error=rows["predicted"] - rows["actual"]),
        figures={"counts": len(actual), **asdict(errors)},
    )


def _headlines(errors: CountErrors) -> list[Headline]:
    def signed(value: float | None) -> str:
        return "+" * (value is not None and value > 0) + amount(value)

    lean = "counts too many" if (errors.bias or 0) > 0 else "counts too few"
    interval = errors.bias_interval
    if not errors.bias or (interval and interval[0] <= 0 <= interval[1]):
        lean = "no clear lean either way"
    bounds = f"; 95% interval {' to '.join(map(signed, interval))}" if interval else ""
    return [
        Headline(
            "RMSE",
            amount(errors.rmse),
            f"MSE {amount(errors.mse)}, RSS {amount(errors.rss)}; MAE {amount(errors.mae)}",
        ),
        Headline("Bias", signed(errors.bias), lean + bounds),
        Headline("RMSLE", amount(errors.rmsle), "error on a logarithmic scale"),
        Headline("R²", area(errors.r2), "1 is perfect; 0 is no better than the mean"),
    ]


def _cautions(errors: CountErrors, actual: Floats, predicted: Floats) -> Iterator[str]:
    if negative := int((predicted < 0).sum()):
        yield (
            f"The system gave {counted(negative, 'negative count')}, so RMSLE is {NOT_MEASURABLE}. "
            "If a negative count means no reading, remove its row."
        )
    if errors.r2 is None:
        yield f"The true count is always {amount(actual[0])}, so R² is {NOT_MEASURABLE}."
    elif not np.ptp(predicted):
        yield f"The system always gives one answer, {amount(predicted[0])}."
    elif errors.r2 <= 0:
        yield "The system does no better than always answering with the mean of the true counts."
