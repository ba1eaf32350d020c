"""A result cut by time, place, condition or a property of the events.

Conventions
-----------
- An event belongs to the slice in which it starts, and a false alarm to that in which it was raised.
- A zone or an attribute is known only of events, so such slices give recall and nothing else.
- Conditions may overlap. The slices of every other breakdown add up to the whole, less footage without dates.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from labelling.clocks import MINUTE, WALL_CLOCK_FROM, show_duration
from labelling.errors import Refusal
from labelling.names import counted, listed, name_key, natural_order
from labelling.reviews.reference import ATTRIBUTE
from labelling.spans import Spans
from metrics.analysis.breakdown import Breakdown, Slice
from metrics.analysis.conditions import Condition
from metrics.analysis.daylight import daylight
from metrics.analysis.selection import Selection, ledger_rows
from metrics.analysis.settings import Settings
from metrics.scoring import EventOutcome, Scorecard
from metrics.scoring.arrays import spread
from metrics.scoring.evidence import Names
from metrics.scoring.ledger import Ledger

_MOST_VALUES = 200
"""A column with more different values is a note or an id, and no attribute."""
_NOT_ATTRIBUTES = ("camera", "type", "start", "end", "certain", "row", "note", "zone", "label", "cut_off")
_NOT_STATED = "not stated"
_QUARTER = 15 * MINUTE


class Slicer:
    """The breakdowns of one type. Each is worked out when it is asked for."""

    def __init__(
        self, scorecard: Scorecard, type: str, settings: Settings, conditions: Sequence[Condition] = ()
    ) -> None:
        self._scorecard, self._type, self._trial = scorecard, type, scorecard.trials[type]
        self._settings, self._conditions, self._whole = settings, conditions, scorecard.ledger(type)
        self._ways: dict[str, Callable[[str], Breakdown]] = {
            "camera": self._by_camera,
            "hour": self._by_hour,
            "daylight": self._by_daylight,
            "condition": self._by_condition,
            "week": self._by_week,
        }
        events = scorecard.evidence.events.iloc[self._trial.counted.row].fillna("")
        self._ways["zone"] = partial(self._by_values, events.get("zone", pd.Series("", events.index)))
        attributes = {
            column.removeprefix(ATTRIBUTE): values.astype(str)
            for column in events.columns.difference(list(_NOT_ATTRIBUTES))
            if (values := events[column]).ne("").any() and values.nunique() <= _MOST_VALUES
        }
        if len(attributes) > 1:
            stated = (each.str.strip().replace("", _NOT_STATED) for each in attributes.values())
            together = pd.Series([", ".join(each) for each in zip(*stated, strict=True)])
            self._ways["subgroup"] = partial(self._by_values, together)
        for name, values in attributes.items():
            taken = name_key(name) in self._ways
            self._ways[f"{name} (attribute)" if taken else name] = partial(self._by_values, values)

    @property
    def ways(self) -> list[str]:
        return list(self._ways)

    def by(self, way: str) -> Breakdown:
        for name, cut in self._ways.items():
            if name_key(name) == name_key(way):
                return cut(name)
        raise Refusal(f"'{self._type}' cannot be sliced by '{way}'. Choose from {listed(self._ways, 30)}.")

    def _by_camera(self, by: str) -> Breakdown:
        names, cameras = self._scorecard.evidence.camera_names.shown, self._whole.camera
        order = sorted(range(len(names)), key=lambda number: natural_order(names[number]))
        # The other cameras are known here only if they have alerts, which naming them would give away.
        reviewed = set(np.unique(cameras).tolist())
        return self._over_time(by, ((names[n], self._whole[cameras == n]) for n in order if n in reviewed))

    def _by_week(self, by: str) -> Breakdown:
        dated = self._whole[self._whole.day > 0]
        if not dated.day.size:
            return self._with_dates(by, ())
        mondays = np.busday_offset(self._scorecard.calendar.dates[dated.day], 0, "backward", weekmask="Mon")
        week = np.timedelta64(7, "D")
        weeks = np.arange(mondays.min(), mondays.max() + week, week).tolist()
        return self._with_dates(
            by, ((f"{day.day} {day:%b %Y}", dated[mondays == np.datetime64(day)]) for day in weeks)
        )

    def _by_hour(self, by: str) -> Breakdown:
        # Every zone's hours, and its changes of clock, begin on a quarter of an hour of UTC.
        during = self._dated_time()
        starts = np.unique(spread(during.starts // _QUARTER, -(-during.ends // _QUARTER))[1]) * _QUARTER
        hour = pd.to_datetime(starts, unit="us", utc=True).tz_convert(self._scorecard.evidence.zone).hour
        hours = ((f"{each:02}:00", starts[hour == each]) for each in range(24))
        return self._with_dates(
            by, ((name, self._during(Spans.from_arrays(at, at + _QUARTER))) for name, at in hours)
        )

    def _by_daylight(self, by: str) -> Breakdown:
        during, position = self._dated_time(), self._settings.position
        if position is None and during:
            return Breakdown(by, note="Daylight needs the site's position. Give it in the settings.")
        phases = daylight(position, during) if position else {}
        return self._with_dates(by, ((name, self._during(spans)) for name, spans in phases.items()))

    def _by_condition(self, by: str) -> Breakdown:
        spans: dict[str, list[Condition]] = defaultdict(list)
        names = {name_key(name): name for name in self._settings.expected_conditions}
        for each in self._conditions:
            spans[name_key(each.name)].append(each)
            names.setdefault(name_key(each.name), each.name)
        if not names:
            return Breakdown(by, note="No condition is recorded yet. Mark spans of rain, fog or the like.")
        parts = [(name, self._places(spans[key])) for key, name in sorted(names.items())]
        if unmarked := self._trial.reviewed - Spans.union(places for _, places in parts):
            parts.append(("none marked", unmarked))
        return self._over_time(by, ((name, self._scorecard.ledger(self._type, at)) for name, at in parts))

    def _places(self, conditions: list[Condition]) -> Spans:
        everywhere = Spans((each.start, each.end) for each in conditions if not each.camera.strip())
        numbers = self._scorecard.evidence.camera_names.numbers
        own = [(numbers[key], c.start, c.end) for c in conditions if (key := name_key(c.camera)) in numbers]
        camera, start, end = np.array(own, dtype=np.int64).reshape(-1, 3).T
        return self._on_every_camera(everywhere) | self._scorecard.axis.lay(camera, start, end)

    def _on_every_camera(self, times: Spans) -> Spans:
        whole, axis = self._whole, self._scorecard.axis
        opens = axis.locate(whole.starts)[1]
        closes = opens + whole.ends - whole.starts
        piece, span = spread(
            np.searchsorted(times.ends, opens, "right"), np.searchsorted(times.starts, closes)
        )
        return axis.lay(whole.camera[piece], times.starts[span], times.ends[span])

    def _during(self, times: Spans) -> Ledger:
        return self._scorecard.ledger(self._type, self._on_every_camera(times))

    def _dated_time(self) -> Spans:
        reviewed = self._scorecard.reviewed(self._type)
        return Spans.from_arrays(reviewed["start"], reviewed["end"]) - Spans([(0, WALL_CLOCK_FROM)])

    def _with_dates(self, by: str, parts: Iterable[tuple[str, Ledger]]) -> Breakdown:
        if not self._whole.day.any():
            return Breakdown(by, note=f"None of the reviewed footage has a clock, so its {by} is unknown.")
        undated = int(self._whole.totals["reviewed"][self._whole.day == 0].sum())
        note = f"Left out: {show_duration(undated)} of footage without a clock." if undated else ""
        return self._over_time(by, parts, note)

    def _over_time(self, by: str, parts: Iterable[tuple[str, Ledger]], note: str = "") -> Breakdown:
        events = self._trial.counted
        slices, never = [], []
        for name, ledger in parts:
            if not ledger.day.size:
                never.append(name)
                continue
            totals = ledger.totals
            rows = ledger_rows(self._scorecard, self._type, ledger, f"{by.capitalize()}: {name}")
            slices.append(
                Slice(
                    name,
                    rows,
                    len(rows.events) / len(events) if len(events) else None,
                    ledger.share(totals["detected"], totals["events"]),
                    ledger.share(totals["detected"], totals["detected"] + totals["false_alarms"]),
                    ledger.rate(totals["false_alarms"], totals["up"]),
                    int(totals["reviewed"].sum()),
                )
            )
        return Breakdown(by, tuple(slices), tuple(never), note)

    def _by_values(self, values: pd.Series[str], by: str) -> Breakdown:
        if not values.ne("").any():
            return Breakdown(by, note=f"No counted event has a {by}.")
        names = Names({by: values.str.strip().replace("", _NOT_STATED)})
        note = f"Recall only, of {counted(len(values), 'event')}: false alarms have no {by}."
        slices = sorted(self._recalls(by, names), key=lambda each: natural_order(each.name))
        return Breakdown(by, tuple(slices), note=note)

    def _recalls(self, by: str, names: Names) -> Iterator[Slice]:
        for number, name in enumerate(names.shown):
            events = self._trial.counted[names.of[by] == number]
            found = self._scorecard.outcomes.of_event[events.row] == EventOutcome.DETECTED.code
            recall = self._whole.share(*map(self._whole.count, (events.start[found], events.start)))
            rows, share = Selection(f"{by.capitalize()}: {name}", events.row), len(events) / len(names.of[by])
            yield Slice(name, rows, share, recall)
