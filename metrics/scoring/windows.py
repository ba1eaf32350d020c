"""Matching alerts to events by windows of time.

Conventions
-----------
- A window holds the alerts raised from when it opens to when it closes, both ends included.
- A matching pairs windows and alerts one to one, and has as many pairs as can be.
- Of all such matchings, ours serves the windows that open earliest, with the earliest alerts.

With the alerts in order of time, a window is a range of their positions. So no list of candidate pairs is
ever built, and memory does not grow with how much the windows overlap.
"""

from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Self

import numpy as np

from labelling.spans import Times
from metrics.scoring.arrays import NONE, Indices, Mask, Scores, look_up, spread

_SHORT = 48
"""Up to this many alerts in a window, a plain loop is quicker than calling numpy."""
_MANY = 200
"""From this many groups of windows, numpy is quicker than a plain loop."""


def match_windows(opens: Times, closes: Times, times: Times) -> Indices:
    """For each window, the position in `times` of the alert paired with it, or -1. Any order will do."""
    by_opening, by_time = np.lexsort((closes, opens)), np.argsort(times, kind="stable")
    paired = np.empty(len(opens), dtype=np.intp)
    paired[by_opening] = Windows.over(opens[by_opening], closes[by_opening], times[by_time]).match()
    return look_up(by_time, paired)


@dataclass(frozen=True)
class Windows:
    """Events in order of start, each linked to the alerts at positions [first, stop) of `alerts` in all."""

    first: Indices
    stop: Indices
    alerts: int

    @classmethod
    def over(cls, opens: Times, closes: Times, times: Times) -> Self:
        """`opens` and `times` must be sorted."""
        return cls(np.searchsorted(times, opens), np.searchsorted(times, closes, "right"), len(times))

    @property
    def pairs(self) -> int:
        return int((self.stop - self.first).sum())

    def earliest_alerts(self) -> Indices:
        """For each event, the earliest alert linked to it."""
        return np.where(self.first < self.stop, self.first, NONE)

    def earliest_events(self) -> Indices:
        """For each alert, the earliest event linked to it."""
        reach = np.maximum.accumulate(self.stop)
        events, alerts = spread(np.maximum(self.first, np.append(0, reach[:-1])), reach)
        earliest = np.full(self.alerts, NONE)
        earliest[alerts] = events
        return earliest

    def match(self) -> Indices:
        """For each event, the alert paired with it."""
        paired = np.full(len(self.first), NONE)
        events = np.flatnonzero(self.first < self.stop)
        first, stop = self.first[events], self.stop[events]
        # Stretch each window to close no sooner than those before it, and a plain queue is the best matching.
        # It is the best for the true windows too, unless it has used a stretch.
        reach = np.maximum.accumulate(stop)
        chosen = _queue(first, reach)
        if (stretched := chosen >= stop).any():
            group = np.cumsum(_group_edges(first, reach)[:-1])
            again = np.isin(group, group[stretched], kind="table")
            chosen[again] = _schedule(first[again], stop[again], self.alerts)
        paired[events] = chosen
        return paired

    def detection_scores(self, scores: Scores) -> Scores:
        """For each event, the highest threshold at which it is detected, or minus infinity.

        Taking windows in order of closing, each with its earliest free alert, gives a maximum matching. This
        does so at every threshold at once. A window carries off the best score that it meets, and leaves the
        one that it held in its place: that alert is now free only at thresholds that both scores reach.
        """
        filled = np.flatnonzero(self.first < self.stop)
        first, stop = self.first[filled], self.stop[filled]
        edges = _group_edges(first, np.maximum.accumulate(stop))
        alone = edges[:-1] & edges[1:]
        free = np.append(scores, -np.inf)
        unshared = np.maximum.reduceat(free, np.column_stack([first[alone], stop[alone]]).ravel())[::2]

        # Groups share no alert, so in order of closing each group's windows still stand together.
        closing = np.flatnonzero(~alone)[np.argsort(stop[~alone], kind="stable")]
        first, stop, held = first[closing], stop[closing], np.full(len(closing), -np.inf)
        left = _carry_abreast(free, first, stop, np.flatnonzero(edges[:-1][~alone]), held)
        held[left] = _carry_in_turn(free, first[left], stop[left])
        found = np.full(len(self.first), -np.inf)
        found[filled[alone]], found[filled[closing]] = unshared, held
        return found


def _carry_abreast(free: Scores, first: Indices, stop: Indices, heads: Indices, held: Scores) -> Mask:
    """Take the next window of every group at once, while many have a short one. Gives the windows left."""
    left = np.ones(len(first), dtype=bool)
    windows, ends = heads, np.append(heads[1:], len(first))
    while len(windows) >= _MANY:
        short = stop[windows] - first[windows] <= _SHORT
        windows, ends = windows[short], ends[short]
        left[windows] = False
        moving, alerts = windows, first[windows]
        while len(moving):
            met, carried = free[alerts], held[moving]
            free[alerts], held[moving] = np.minimum(met, carried), np.maximum(met, carried)
            inside = alerts + 1 < stop[moving]
            moving, alerts = moving[inside], alerts[inside] + 1
        more = windows + 1 < ends
        windows, ends = windows[more] + 1, ends[more]
    return left


def _carry_in_turn(free: Scores, first: Indices, stop: Indices) -> list[float]:
    carried, cells, nothing = [], free.data.cast("B").cast("d"), -np.inf
    for low, high in zip(first.tolist(), stop.tolist(), strict=True):
        if high - low <= _SHORT:
            held = nothing
            for alert in range(low, high):
                if cells[alert] > held:
                    cells[alert], held = held, cells[alert]
        else:
            best = np.maximum.accumulate(free[low:high])
            later = free[low + 1 : high]
            np.minimum(later, best[:-1], out=later)
            cells[low], held = nothing, best[-1]
        carried.append(held)
    return carried


def _group_edges(first: Indices, reach: Indices) -> Mask:
    """Before each window and after the last, whether no alert is shared across that point."""
    edges = np.ones(len(first) + 1, dtype=bool)
    edges[1:-1] = first[1:] >= reach[:-1]
    return edges


def _queue(first: Indices, stop: Indices) -> Indices:
    """Give each window in turn its earliest free alert. None is empty, and they close in order of opening.

    The next free alert after window i is min(max(that after i - 1, first) + 1, stop). Less i + 1, each step
    only clamps a number between two bounds. Two clamps in a row are one clamp, so all are found by doubling.
    """
    turn = np.arange(len(first))
    low, high = first - turn, stop - turn - 1
    high[:1] = low[:1]
    step = 1
    while (low != high).any():
        floor, ceiling = low[step:], high[step:]
        raised_low, raised_high = np.maximum(low[:-step], floor), np.maximum(high[:-step], floor)
        np.minimum(raised_low, ceiling, out=floor)
        np.minimum(raised_high, ceiling, out=ceiling)
        step *= 2
    chosen = first.copy()
    chosen[1:] = np.maximum(first[1:], low[:-1] + turn[1:])
    return np.where(chosen < stop, chosen, NONE)


def _schedule(first: Indices, stop: Indices, alerts: int) -> list[int]:
    """Match windows that lie inside one another.

    A window is admitted as it opens, if that costs no earlier one its alert. To know that, the waiting
    windows reserve the latest alerts that would serve them. Each alert goes to the one that closes soonest.
    """
    chosen = [NONE] * len(first)
    reserved = bytearray(alerts)
    waiting: list[tuple[int, int]] = []
    alert = 0
    # The empty window at the end lets those still waiting be served.
    for window, (low, high) in enumerate(zip([*first.tolist(), alerts], [*stop.tolist(), 0], strict=True)):
        while waiting and alert < low:
            chosen[heappop(waiting)[1]] = alert
            reserved[reserved.find(1, alert)] = 0
            alert += 1
        alert = low
        if (spare := reserved.rfind(0, low, high)) >= 0:
            reserved[spare] = 1
            heappush(waiting, (high, window))
    return chosen
