"""What to put to the user before an export is trusted: a cut-off export looks like a system that missed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.clocks import DAY, HOUR, WALL_CLOCK_FROM, show_date, show_duration, show_time
from labelling.names import counted, listed, name_key
from labelling.reviews.ledger import camera_times
from labelling.spans import Spans, Times
from labelling.study import Study
from metrics.alerts.export import Export
from metrics.alerts.mapping import name_map
from metrics.alerts.store import Coverage, load_alerts
from metrics.plan.state import plan_state, sealed_days
from metrics.systems import list_systems

_EXPECTED_AT_AN_END = 10
_EXPECTED_WITHIN = 20
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Doubts:
    cut_short: list[str]
    """Answered by saying what the export covers."""
    down: list[str]
    """Answered by importing outages."""


def _when(time: int, zone: ZoneInfo, sealed: Spans | None) -> str:
    """The moment of a sealed alert would tell a reviewer where to look, so it gets only its date."""
    return (show_date if sealed and time in sealed else show_time)(time, zone)


def describe_extent(alerts: pd.DataFrame, zone: ZoneInfo, sealed: Spans | None = None) -> str:
    """The period and the cameras that have alerts."""
    if alerts.empty:
        return "It has no alerts."
    first, last = int(alerts["start"].min()), int(alerts["end"].max())
    cameras = alerts["camera"].unique().tolist()
    period = f"{_when(first, zone, sealed)} to {_when(last, zone, sealed)}"
    return f"Its alerts run from {period}, on {counted(len(cameras), 'camera')}: {listed(cameras, 4)}."


def find_doubts(study: Study, system_name: str, export: Export, coverage: Coverage) -> Doubts:
    """Silences are judged with the system's other exports, which may fill them."""
    coverage = coverage.of(export)
    alerts, theirs = export.table.rows[["camera", "start", "end"]], {}
    for system in list_systems(study):
        if name_key(system.name) == name_key(system_name):
            alerts = pd.concat([alerts, load_alerts(study, system)[["camera", "start", "end"]]])
            theirs = {each.name: each.ours for each in name_map(study, system, "camera").theirs if each.ours}
    cut_short, down = coverage.unanswered(export.cut_off), list(export.downtime)
    alerts = alerts[alerts["start"] >= WALL_CLOCK_FROM]
    if alerts.empty:
        return Doubts(cut_short, down)
    by_camera, starts = _starts_by_camera(alerts), np.sort(alerts["start"].to_numpy())
    period = (coverage.start or WALL_CLOCK_FROM, coverage.end or np.iinfo(np.int64).max // 4)
    footage = {
        each.camera.name: (each.recorded | each.reviewed).crop(*period) for each in camera_times(study)
    }
    filmed = Spans.union(footage.values())
    when = partial(_when, zone=study.zone, sealed=sealed_days(plan_state(study)))
    cut_short += _silent_ends(starts, int(alerts["end"].max()), filmed, coverage, when)

    heard = {name_key(theirs.get(name, name)) for name in by_camera}
    unheard = [name for name, spans in footage.items() if spans and name_key(name) not in heard]
    all_known = heard <= set(map(name_key, footage))
    if unheard and all_known and not coverage.cameras and len(starts) >= _EXPECTED_AT_AN_END * len(heard):
        cut_short.append(f"There is no alert at all for {listed(unheard, 4)}.")

    for who, since, until in _long_silences(starts, by_camera):
        length = show_duration(until - since)
        down.append(f"{who} no alert for {length}, from {when(since)} to {when(until)}.")
    if len(down) > _MOST_SHOWN:
        down[_MOST_SHOWN:] = [f"And {len(down) - _MOST_SHOWN:,} more such."]
    return Doubts(cut_short, down)


def _starts_by_camera(alerts: pd.DataFrame) -> dict[str, Times]:
    codes, cameras = pd.factorize(alerts["camera"])
    # Small whole numbers are sorted in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(len(cameras))), kind="stable")
    each_own = np.split(alerts["start"].to_numpy()[order], np.cumsum(np.bincount(codes))[:-1])
    return {str(name): np.sort(own) for name, own in zip(cameras, each_own, strict=True)}


def _long_silences(starts: Times, by_camera: dict[str, Times]) -> Iterator[tuple[str, int, int]]:
    """Those of all cameras together and then of each, with the words for who was silent."""
    extent = starts[[0, -1]]
    everywhere = list(_silences(starts, extent))
    yield from (("There is", *each) for each in everywhere)
    for name, own in by_camera.items():
        for each in _silences(own, extent):
            # A camera is also silent while all are, which needs saying only once.
            if (Spans([each]) - Spans(everywhere)).length >= DAY:
                yield f"'{name}' has", *each


def _silent_ends(
    starts: Times, last: int, filmed: Spans, coverage: Coverage, when: Callable[[int], str]
) -> list[str]:
    first = int(starts[0])
    rate = len(starts) / max(last - first, HOUR)
    sides = (
        ("before", first, filmed.crop(0, first), coverage.start),
        ("after", last, filmed - Spans([(0, last)]), coverage.end),
    )
    return [
        f"There is no alert {side} {when(edge)}, "
        f"though the study has {show_duration(silent.length)} of footage {side} it."
        for side, edge, silent, stated in sides
        if stated is None and silent.length * rate >= _EXPECTED_AT_AN_END
    ]


def _silences(starts: Times, ends: Times) -> Iterator[tuple[int, int]]:
    """Gaps of a day or more that would usually hold many alerts, and that do not recur as weekends do."""
    times = np.r_[ends[0], starts, ends[1]]
    gaps = np.diff(times)
    longest = np.argpartition(-gaps, min(_MOST_SHOWN, len(gaps) - 1))[: _MOST_SHOWN + 1]
    for at in longest[:_MOST_SHOWN] if len(starts) >= _EXPECTED_AT_AN_END else ():
        rate = len(starts) / max(int(ends[1] - ends[0] - gaps[at]), DAY)
        if gaps[at] >= max(DAY, 1.5 * gaps[longest[-1]]) and gaps[at] * rate >= _EXPECTED_WITHIN:
            yield int(times[at]), int(times[at + 1])
