"""One line of time that holds every camera, so that thousands of cameras are scored as one.

    gate              yard       clip 17
    [------------]    [-----]    [--]       laid end to end, further apart than any rule reaches

A time on the line is a place. Rows are put in order of place, which is how row order ceases to matter.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from labelling.clocks import WALL_CLOCK_FROM, show_time
from labelling.errors import Refusal
from labelling.spans import Spans, Times
from metrics.scoring.arrays import NONE, Indices, Mask, Scores, with_neighbours
from metrics.scoring.evidence import Evidence

_LONGEST_LINE = 2**61
_YEAR_2200 = 7_258_118_400_000_000
_NOT_ATTRIBUTES = ["camera", "type", "start", "end", "certain", "score", "row", "note", "label", "cut_off"]


@dataclass(frozen=True)
class Rows:
    """Events or alerts in order of place."""

    row: Indices
    """Where each stands in its table."""
    start: Times
    end: Times
    score: Scores
    """Infinite where there is none, since such an alert passes every threshold."""

    def __getitem__(self, which: Indices | Mask | slice) -> Rows:
        if isinstance(which, np.ndarray) and which.dtype == bool:
            which = np.flatnonzero(which)  # Once, where numpy would scan the mask for each column.
        start = self.start[which]
        return Rows(
            self.row[which], start, start if self.end is self.start else self.end[which], self.score[which]
        )

    def __len__(self) -> int:
        return len(self.row)


class Axis:
    def __init__(self, evidence: Evidence, reach: int) -> None:
        self._evidence = evidence
        cameras = evidence.camera_names
        self._times: dict[str, tuple[Times, Times]] = {
            table: (frame["start"].to_numpy(np.int64), frame["end"].to_numpy(np.int64))
            for table, frame in evidence.tables.items()
        }
        earliest = np.full(len(cameras.shown), np.iinfo(np.int64).max)
        latest = np.full(len(cameras.shown), np.iinfo(np.int64).min)
        for table, camera in cameras.of.items():
            start, end = self._times[table]
            unnamed = camera == NONE
            if table in ("events", "alerts"):
                unnamed |= evidence.type_names.of[table] == NONE
            for faulty, fault in (
                (unnamed, "lacks its camera or type"),
                (end < start, "ends before it starts"),
            ):
                if faulty.any():
                    raise Refusal(f"Row {faulty.argmax() + 1:,} of the {table} table {fault}. Correct it.")
            np.minimum.at(earliest, camera, start)
            np.maximum.at(latest, camera, end)
        if (mixed := np.flatnonzero((earliest < WALL_CLOCK_FROM) & (latest >= WALL_CLOCK_FROM))).size:
            raise self._mixed_clocks(int(mixed[0]))
        if (distant := np.flatnonzero(latest >= _YEAR_2200)).size:
            raise Refusal(
                f"Camera '{cameras.shown[distant[0]]}' has a time past the year 2199. Check its dates."
            )
        widths = latest - earliest + reach + 1
        if widths.sum(dtype=float) > _LONGEST_LINE:
            raise Refusal(
                "Together these cameras span over 70,000 years. Check the dates, or score fewer at a time."
            )
        self._origins = np.cumsum(widths) - widths
        self._shifts = self._origins - earliest
        self._earliest, self._latest = earliest, latest

    def lay(self, camera: Indices, start: Times, end: Times) -> Spans:
        """Any stretches of time as places, less what lies beyond all that their cameras' tables hold."""
        first, last, shift = self._earliest[camera], self._latest[camera], self._shifts[camera]
        return Spans.from_arrays(np.clip(start, first, last) + shift, np.clip(end, first, last) + shift)

    def locate(self, places: Times) -> tuple[Indices, Times]:
        """The camera and the time of each place."""
        camera = np.searchsorted(self._origins, places, "right") - 1
        return camera, places - self._shifts[camera]

    def places(self, table: str) -> tuple[Times, Times]:
        """Where each row of a table starts and ends."""
        shift = self._shifts[self._evidence.camera_names.of[table]]
        start, end = self._times[table]
        return start + shift, end + shift

    def rows(self, table: str) -> Rows:
        """The events or alerts. Of those that start together the highest score leads, then the shortest."""
        frame = self._evidence.tables[table]
        first, last = self._times[table]
        given = frame["score"].to_numpy(float) if table == "alerts" else np.full(len(frame), np.inf)
        # Fresh memory is most of the cost of a million rows, so no column is made twice.
        start = self._shifts[self._evidence.camera_names.of[table]]
        start += first
        order = self._order(table, start)
        start = start[order]

        def lengths(rows: Indices) -> Times:
            return last[rows] - first[rows]

        def scores(rows: Indices) -> Scores:
            found: Scores = given[rows]
            found[np.isnan(found)] = np.inf
            return found

        # One quick sort settles nearly all. Only the rows that it leaves tied pay for the slower ones.
        if (tied := with_neighbours(start[1:] == start[:-1])).size:
            rows = order[tied]
            order[tied] = rows = rows[np.lexsort((lengths(rows), -scores(rows), start[tied]))]
            keys = start[tied], lengths(rows), scores(rows)
            alike = np.logical_and.reduce([key[1:] == key[:-1] for key in keys])
            twins = with_neighbours(alike)
            family, rows = np.cumulative_sum(~alike, include_initial=True)[twins], rows[twins]
            order[tied[twins]] = rows[np.lexsort((rows, _fingerprints(frame, rows), family))]
        end = start if np.array_equal(first, last) else start + lengths(order)
        return Rows(order, start, end, scores(order))

    def outages(self, alerts: Rows) -> Spans:
        """When the system was down. It cannot have raised an alert then."""
        down = Spans.from_arrays(*self.places("outages"))
        if len(down) and (inside := alerts.start[down.covers(alerts.start)]).size:
            camera, time = self.locate(inside[:1])
            raise Refusal(
                f"The system raised {inside.size:,} of its alerts during its outages, such as on camera "
                f"'{self._evidence.camera_names.shown[camera[0]]}' at "
                f"{show_time(time[0], self._evidence.zone, exact=True)}. "
                "It was not down then. Correct the outages, or check their time zone."
            )
        return down

    def _order(self, table: str, places: Times) -> Indices:
        """Most exports are in order of time. Those need only be dealt out by camera, in linear time."""
        times = self._times[table][0]
        if len(self._origins) <= 2**16 and (times[1:] >= times[:-1]).all():
            return np.argsort(self._evidence.camera_names.of[table].astype(np.uint16), kind="stable")
        return np.argsort(places)

    def _mixed_clocks(self, camera: int) -> Refusal:
        cameras = self._evidence.camera_names
        dated, undated = [], []
        for table, numbers in cameras.of.items():
            start, end = self._times[table]
            if (end[numbers == camera] >= WALL_CLOCK_FROM).any():
                dated.append(table)
            if (start[numbers == camera] < WALL_CLOCK_FROM).any():
                undated.append(table)
        return Refusal(
            f"Camera '{cameras.shown[camera]}' has dates and times (in {' and '.join(dated)}) and also "
            f"seconds from the start of a clip (in {' and '.join(undated)}). Give all its times in one way."
        )


def _fingerprints(frame: pd.DataFrame, rows: Indices) -> Indices:
    """Settles the order of rows that differ only in their attributes, of which the row number is not one."""
    others = frame.drop(columns=_NOT_ATTRIBUTES, errors="ignore")
    if others.columns.empty:
        return np.zeros_like(rows)
    return pd.util.hash_pandas_object(others.iloc[rows].astype(str), index=False).to_numpy().view(np.int64)
