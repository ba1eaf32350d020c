"""Between a table with a start and an end in each row, and the `Spans` of each camera or type in it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from labelling.spans import Spans


def spans_by(table: pd.DataFrame, columns: str | list[str]) -> dict[Any, Spans]:
    """The time of each value of a column, or of each tuple of values of several, in order."""
    starts, ends = table["start"].to_numpy(), table["end"].to_numpy()
    groups = table.groupby(columns, observed=True).indices
    return {key: Spans.from_arrays(starts[groups[key]], ends[groups[key]]) for key in sorted(groups, key=str)}


def spans_table(spans: Mapping[Any, Spans], columns: Sequence[str] = ("camera", "type")) -> pd.DataFrame:
    """A row for each span. The keys are tuples, of which `columns` names the parts."""
    owners = np.repeat(np.arange(len(spans)), np.array([len(each) for each in spans.values()], dtype=int))
    rows = pd.DataFrame(list(spans), columns=list(columns)).take(owners).reset_index(drop=True)
    every = [Spans(), *spans.values()]
    return rows.assign(
        start=np.concatenate([each.starts for each in every]),
        end=np.concatenate([each.ends for each in every]),
    )
