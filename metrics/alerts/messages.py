"""The rules by which updates, heartbeats, detections and start and stop messages become alerts."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.clocks import from_seconds, show_duration
from metrics.alerts.formats import Layout

ON = ("1", "true", "on", "yes", "active", "start", "started", "begin", "open")
OFF = ("0", "false", "off", "no", "inactive", "stop", "stopped", "end", "ended", "closed")

_NO_LIMIT = 1 << 60


@dataclass(frozen=True, eq=False)
class Joined:
    alerts: pd.DataFrame
    """Each is its first record, with the end and the top score of them all."""
    lone_stops: int = 0
    """Stop messages that end nothing."""
    opening_stops: list[tuple[str, str, int]] = field(default_factory=list)
    """The camera, type and time of those that come before any start, and so may end an earlier export's."""


def joining_gap(layout: Layout) -> int:
    """How far across an export's edge an alert may go on."""
    return from_seconds(layout.gap or 0) if layout.rule in ("repeats", "states") else 0


def ids_at_the_edges(alerts: pd.DataFrame, layout: Layout) -> list[tuple[int, str]]:
    gap, starts, ends = joining_gap(layout), alerts["start"], alerts["end"]
    if not gap:
        return []
    near = np.flatnonzero((starts - gap <= starts.min()) | (ends + gap >= ends.max()))
    return [(int(at), name) for at, name in zip(near, alerts["id"].iloc[near], strict=True)]


def state_rule(layout: Layout) -> str:
    """The rule in words."""
    alike = "camera, type and id" if "id" in layout.fields else "camera and type"
    gap = None if layout.gap is None else show_duration(from_seconds(layout.gap))
    if layout.rule == "each":
        return "Each record is one alert."
    if layout.rule == "latest":
        return "Of the records with one id, the last is the alert."
    if layout.rule == "states":
        again = f", unless it comes over {gap} after the one before" if gap else ""
        return (
            f"An alert runs from a start message to the next stop of the same {alike}. "
            f"A repeated start adds nothing{again}. A message with no state is an alert with no end."
        )
    when = " at the same moment" if layout.gap == 0 else f" up to {gap} apart" if gap else ""
    if layout.gap_without_id is not None:
        when += f" ({show_duration(from_seconds(layout.gap_without_id))} with no id)"
    return f"Records of the same {alike}{when} are one alert, from the first to the last, with the top score."


def join_messages(rows: pd.DataFrame, layout: Layout) -> Joined:
    """`rows` has an alert's columns, and `record`, `id` and `state`."""
    if layout.rule == "each" or rows.empty:
        return Joined(rows)
    if layout.rule == "latest":
        # A record with several types is several rows, which stand or fall together.
        last = rows.groupby(["camera", "id"], observed=True)["record"].transform("last")
        return Joined(rows[(rows["id"] == "") | (rows["record"] == last)])
    groups = rows.groupby(["camera", "type", "id"], observed=True, sort=False).ngroup().to_numpy()
    gap = _NO_LIMIT if layout.gap is None else from_seconds(layout.gap)
    if layout.rule == "states":
        # A message with no state is a group of its own.
        groups = np.where(rows["state"] == "", -1 - np.arange(len(rows)), groups)
    starts = rows["start"].to_numpy()
    # In an export with the newest first, the later of two messages at one moment is the higher.
    newest_first = starts[0] > starts[-1] and (np.diff(starts) <= 0).all()
    order = np.lexsort((np.arange(len(rows)) * (-1 if newest_first else 1), starts, groups))
    rows, groups, starts = rows.iloc[order], groups[order], starts[order]
    first = np.r_[True, groups[1:] != groups[:-1]]
    if layout.rule == "states":
        return _join_states(rows, first, gap)
    reach = rows["end"].groupby(groups).cummax().to_numpy()
    loose = gap if layout.gap_without_id is None else from_seconds(layout.gap_without_id)
    begins = first | (starts - np.roll(reach, 1) > np.where(rows["id"] == "", loose, gap))
    return Joined(_gathered(rows, begins, rows["end"].to_numpy()))


def _join_states(rows: pd.DataFrame, first: NDArray[np.bool_], gap: int) -> Joined:
    stop, starts = rows["state"].isin(OFF).to_numpy(), rows["start"].to_numpy()
    after_start = ~first & ~np.roll(stop, 1)
    begins = ~stop & (~after_start | (starts - np.roll(starts, 1) > gap))
    used = ~stop | after_start
    opening = rows.loc[stop & first, ["camera", "type", "start"]].itertuples(index=False)
    # A repeated start is no end: with no stop, the alert has none.
    ends = np.where(stop | begins, rows["end"], 0)
    return Joined(
        _gathered(rows[used], begins[used], ends[used]),
        int((~used).sum()),
        [(camera, type_name, int(time)) for camera, type_name, time in opening],
    )


def _gathered(rows: pd.DataFrame, begins: NDArray[np.bool_], ends: NDArray[np.int64]) -> pd.DataFrame:
    if rows.empty:
        return rows
    at = np.flatnonzero(begins)
    top = np.fmax.reduceat(rows["score"].to_numpy(), at)
    return rows.iloc[at].assign(end=np.maximum.reduceat(ends, at), score=top).sort_index()
