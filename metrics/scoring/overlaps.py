"""Matching alerts to events by how much they overlap, as research benchmarks do.

Conventions
-----------
- An event and an alert are linked when their overlap over their union exceeds `iou`. An instant overlaps
  nothing.
- As with windows, the matching is maximum and serves the earliest events with the earliest alerts.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from labelling.errors import Refusal
from metrics.scoring.arrays import NONE, Indices, Scores, spread
from metrics.scoring.axis import Rows

MOST_OVERLAPS = 10_000_000


@dataclass(frozen=True)
class Overlaps:
    """Links between events and alerts, as pairs of positions out of `events` and `alerts` in all."""

    event: Indices
    alert: Indices
    events: int
    alerts: int

    @classmethod
    def between(cls, events: Rows, alerts: Rows, iou: float) -> Self:
        # Of two spans that overlap, one starts inside the other.
        in_events = np.searchsorted(alerts.start, events.start), np.searchsorted(alerts.start, events.end)
        after = np.searchsorted(events.start, alerts.start, "right")
        in_alerts = after, np.maximum(after, np.searchsorted(events.start, alerts.end))
        pairs = sum(int((stop - first).sum()) for first, stop in (in_events, in_alerts))
        if pairs > MOST_OVERLAPS:
            raise Refusal(
                f"Events and alerts overlap in {pairs:,} pairs, and 'iou' can compare {MOST_OVERLAPS:,}. "
                "Check their end times, or match without 'iou'."
            )

        def close_enough(event: Indices, alert: Indices) -> tuple[Indices, Indices]:
            overlap = np.minimum(events.end[event], alerts.end[alert])
            overlap -= np.maximum(events.start[event], alerts.start[alert])
            union = (events.end - events.start)[event] + (alerts.end - alerts.start)[alert] - overlap
            # Dividing rounds as the typed share did, so exactly a fifth does not exceed 0.2.
            linked = overlap / union > iou
            return event[linked], alert[linked]

        event, alert = np.hstack([close_enough(*spread(*in_events)), close_enough(*spread(*in_alerts)[::-1])])
        return cls(event, alert, len(events), len(alerts))

    def earliest_alerts(self) -> Indices:
        """For each event, the earliest alert linked to it."""
        return _least(self.event, self.alert, self.events)

    def earliest_events(self) -> Indices:
        """For each alert, the earliest event linked to it."""
        return _least(self.alert, self.event, self.alerts)

    def match(self) -> Indices:
        """For each event, the alert paired with it."""
        # The best events and the best alerts can always be had together, so they are chosen in turn.
        served = np.zeros(self.events, dtype=bool)
        owners = _serve_in_order(self.event, self.alert, self.alerts)
        served[owners[owners != NONE]] = True
        kept = served[self.event]
        return _serve_in_order(self.alert[kept], self.event[kept], self.events)

    def detection_scores(self, scores: Scores) -> Scores:
        """For each event, the score of its alert in a matching that is maximum at every threshold."""
        falling = np.argsort(-scores)
        rank = np.empty_like(falling)
        rank[falling] = np.arange(len(falling))
        owners = _serve_in_order(rank[self.alert], self.event, self.events)
        by_rank: Scores = np.append(scores[falling], -np.inf)
        return by_rank[owners]


def _least(keys: Indices, values: Indices, size: int) -> Indices:
    unset = np.iinfo(np.intp).max
    least = np.full(size, unset)
    np.minimum.at(least, keys, values)
    return np.where(least == unset, NONE, least)


def _serve_in_order(seeker: Indices, place: Indices, places: int) -> Indices:
    """For each place its seeker, given the pairs allowed. The lowest seekers come first, and stay served."""
    # Where no seeker of a place has another choice, the first of them has it.
    contested = np.zeros(places, dtype=bool)
    contested[place[np.bincount(seeker)[seeker] > 1]] = True
    hard = contested[place]
    owners: list[int] = _least(place[~hard], seeker[~hard], places).tolist()

    seeker, place = np.divmod(np.sort(seeker[hard] * places + place[hard]), places)
    edges = np.append(0, np.cumsum(np.bincount(seeker)))
    bounds, untried, choices = edges.tolist(), edges.tolist(), place.data
    # The last newcomer whose search came by. Past them all, it closes the place for good.
    searched_by, closed = [NONE] * places, len(bounds)

    def free_place(seeker: int) -> int:
        """A place once taken is never free again, so each choice is tried only once."""
        at, stop = untried[seeker], bounds[seeker + 1]
        while at < stop and owners[choices[at]] != NONE:
            at += 1
        untried[seeker] = at
        return choices[at] if at < stop else NONE

    def make_room(newcomer: int) -> None:
        """Search outwards for an owner who can move to a free place, then move each on the way along."""
        wanted_by: dict[int, tuple[int, int]] = {}
        queue = [(newcomer, NONE)]
        for mover in queue:
            for choice in choices[bounds[mover[0]] : bounds[mover[0] + 1]]:
                if searched_by[choice] < newcomer:
                    searched_by[choice], wanted_by[choice] = newcomer, mover
                    if (free := free_place(owners[choice])) != NONE:
                        owners[free] = owners[choice]
                        while choice != NONE:
                            owners[choice], choice = wanted_by[choice]
                        return
                    queue.append((owners[choice], choice))
        # No later search can get through these places either.
        for choice in wanted_by:
            searched_by[choice] = closed

    for newcomer in np.flatnonzero(np.diff(edges)).tolist():
        if (free := free_place(newcomer)) != NONE:
            owners[free] = newcomer
        else:
            make_room(newcomer)
    return np.array(owners, dtype=np.intp)
