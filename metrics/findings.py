"""The events and alerts behind a figure, as rows that can be listed and watched."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.clocks import SECOND, show_duration
from metrics import wording
from metrics.analysis.selection import Selection
from metrics.plan.scope import by_camera, inside
from metrics.scoring import AlertOutcome, EventOutcome, Scorecard

_RUN_UP = 2 * SECOND
_RUN_OUT = 5 * SECOND

LISTS: dict[str, tuple[str, str | None]] = {
    "Missed": ("events", EventOutcome.MISSED),
    "False alarms": ("alerts", AlertOutcome.FALSE_ALARM),
    "Detected": ("events", EventOutcome.DETECTED),
    "Uncertain": ("events", EventOutcome.UNCERTAIN),
    "All events": ("events", None),
    "All alerts": ("alerts", None),
}


@dataclass(frozen=True)
class Finding:
    table: str
    position: int
    camera: str
    type: str
    start: int
    end: int
    what: str
    label: str = ""
    """For an event in a study, the id of its label."""
    certain: bool = True

    @property
    def to_watch(self) -> tuple[int, int]:
        """An alert comes after its cause, so it gets a longer run-up."""
        if self.table == "alerts":
            return max(self.start - 2 * _RUN_UP, 0), self.start + _RUN_OUT
        return max(self.start - _RUN_UP, 0), self.end + _RUN_OUT


class Findings(Sequence[Finding]):
    """One of `LISTS` for one type, or within a selection, in order of time. Rows are worded on demand."""

    def __init__(
        self,
        scorecard: Scorecard,
        type_name: str,
        listing: str,
        camera: str | None = None,
        within: Selection | None = None,
    ) -> None:
        self._table, outcome = LISTS[listing]
        self._rows = rows = getattr(scorecard, self._table)
        if within is None:
            wanted = np.array(rows["type"] == type_name)
            if listing == "All alerts":
                wanted &= in_scored_time(scorecard, rows)
        else:
            wanted = np.zeros(len(rows), dtype=bool)
            wanted[getattr(within, self._table)] = True
        for column, value in (("outcome", outcome), ("camera", camera)):
            if value is not None:
                wanted &= (rows[column] == value).to_numpy()
        positions = np.flatnonzero(wanted)
        self.beyond_scored_time = (
            within is not None
            and self._table == "alerts"
            and not in_scored_time(scorecard, rows.iloc[positions]).all()
        )
        self._positions = positions[np.argsort(rows["start"].to_numpy()[positions], kind="stable")]

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, place: int) -> Finding: ...
    @overload
    def __getitem__(self, place: slice) -> list[Finding]: ...
    def __getitem__(self, place: int | slice) -> Finding | list[Finding]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        return finding(self._rows, self._table, int(self._positions[place]))


def finding(rows: pd.DataFrame, table: str, position: int) -> Finding:
    row = rows.iloc[position]
    if table == "alerts":
        what = ", score ".join(filter(None, [row["outcome"], wording.score(row["score"])]))
    elif row["outcome"] == EventOutcome.MISSED:
        what = f"missed: {row['reason']}"
    elif row["outcome"] == EventOutcome.DETECTED:
        delay = show_duration(abs(row["delay"]))
        what = f"detected after {delay}" if row["delay"] >= 0 else f"detected {delay} early"
    else:
        what = row["outcome"]
    of_label = (row.get("label", ""), bool(row["certain"])) if table == "events" else ()
    return Finding(
        table, position, row["camera"], row["type"], int(row["start"]), int(row["end"]), what, *of_label
    )


def on_camera(scorecard: Scorecard, table: str, camera: str) -> pd.DataFrame:
    """One camera's events or alerts, indexed by their position."""
    rows: pd.DataFrame = getattr(scorecard, table).reset_index(drop=True)
    rows = rows[rows["camera"] == camera]
    return rows[in_scored_time(scorecard, rows)] if table == "alerts" else rows


def in_scored_time(scorecard: Scorecard, alerts: pd.DataFrame) -> NDArray[np.bool_]:
    """Other alerts are shown only on request: whoever sees them can no longer review their time blind."""
    of_events = alerts["outcome"].isin([AlertOutcome.DETECTION, AlertOutcome.REPEAT, AlertOutcome.LATE])
    return np.asarray(of_events.to_numpy() | inside(by_camera(scorecard.evidence.reviewed), alerts))
