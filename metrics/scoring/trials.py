"""The evidence for one event type at a time, and the links that its rules make."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelling.clocks import from_seconds
from labelling.errors import Refusal
from labelling.names import name_key
from labelling.spans import Spans, Times
from metrics.scoring.arrays import NONE, Indices, Mask, Scores, with_neighbours
from metrics.scoring.axis import Axis, Rows
from metrics.scoring.evidence import Evidence
from metrics.scoring.overlaps import Overlaps
from metrics.scoring.rules import Rules
from metrics.scoring.weights import Weights, weigh
from metrics.scoring.windows import Windows

MOST_TYPES = 5_000
MOST_PAIRS = 250_000_000


@dataclass(frozen=True)
class Trial:
    """One type's events, alerts and reviewed time, on every camera."""

    rules: Rules
    reviewed: Spans
    counted: Rows
    """Events that are certain and start in reviewed time."""
    uncertain: Rows
    unreviewed: Rows
    alerts: Rows
    weights: Weights | None = None

    def weight_at(self, places: Times) -> Scores:
        """For places in reviewed time."""
        return self.weights.at(places) if self.weights else np.ones(len(places))

    def weighted_length(self, spans: Spans) -> float:
        """Of spans that lie in reviewed time."""
        starts, ends = self.cut_by_weight(spans)
        return float((ends - starts) @ self.weight_at(starts))

    def cut_by_weight(self, spans: Spans) -> tuple[Times, Times]:
        return self.weights.cut(spans) if self.weights else (spans.starts, spans.ends)

    def can_detect(self, events: Rows, alerts: Rows) -> Windows | Overlaps:
        whole = events is self.counted and alerts is self.alerts
        return self._all_links if whole else self._links(events, alerts)

    @cached_property
    def _all_links(self) -> Windows | Overlaps:
        return self._links(self.counted, self.alerts)

    def _links(self, events: Rows, alerts: Rows) -> Windows | Overlaps:
        if self.rules.iou is None and self.rules.deadline is not None:
            return self._windows(events, events.start + from_seconds(self.rules.deadline), alerts)
        return self.belong(events, alerts)

    def belong(self, events: Rows, alerts: Rows) -> Windows | Overlaps:
        if self.rules.iou is not None:
            return Overlaps.between(events, alerts, self.rules.iou)
        closes = events.end + from_seconds(self.rules.after)
        # An alert that can detect always belongs, even if the deadline lies further out.
        closes = np.maximum(closes, events.start + from_seconds(self.rules.deadline or 0))
        return self._windows(events, closes, alerts)

    def _windows(self, events: Rows, closes: Times, alerts: Rows) -> Windows:
        return Windows.over(events.start - from_seconds(self.rules.before), closes, alerts.start)

    def let_through(self, strong: Indices) -> Indices:
        """Of the alerts that reach a threshold, those that pass the hold-off."""
        holdoff = from_seconds(self.rules.holdoff)
        return strong[_pass_holdoff(self.alerts.start[strong], holdoff)] if holdoff else strong


def rules_by_type(evidence: Evidence, rules: Rules | Mapping[str, Rules]) -> list[Rules]:
    """The rules of each type, in the order of `evidence.type_names`."""
    keys = evidence.type_names.numbers
    if len(keys) > MOST_TYPES:
        raise Refusal(
            f"The tables name {len(keys):,} event types, and {MOST_TYPES:,} can be scored. "
            "Check that the type column holds types, and not descriptions or ids."
        )
    if isinstance(rules, Rules):
        return [rules] * len(keys)
    given = {name_key(name): each for name, each in rules.items()}
    return [given.get(key, Rules()) for key in keys]


def reach(rules: list[Rules]) -> int:
    """The furthest that any of the rules looks from an event or an alert."""
    seconds = (max(each.before, each.after, each.deadline or 0, each.holdoff) for each in rules)
    return from_seconds(max(seconds, default=0))


def split_by_type(evidence: Evidence, axis: Axis, alerts: Rows, rules: list[Rules]) -> dict[str, Trial]:
    types, count = evidence.type_names, len(rules)
    events = axis.rows("events")
    certain = evidence.events["certain"].to_numpy(bool)
    starts, ends = axis.places("reviewed")
    for_all = types.of["reviewed"] == NONE
    reviewed_for_all = Spans.from_arrays(starts[for_all], ends[for_all])
    trials = {}
    for name, its_rules, its_events, its_alerts, its_reviews in zip(
        types.shown,
        rules,
        _groups(types.of["events"][events.row], count),
        [alerts] if count == 1 else [alerts[rows] for rows in _groups(types.of["alerts"][alerts.row], count)],
        _groups(types.of["reviewed"], count),
        strict=True,
    ):
        reviewed = reviewed_for_all
        if its_reviews.size:
            reviewed |= Spans.from_arrays(starts[its_reviews], ends[its_reviews])
        weights = None
        if "weight" in evidence.reviewed:
            rows = np.append(np.flatnonzero(for_all), its_reviews)
            weights = weigh(starts[rows], ends[rows], evidence.reviewed["weight"].to_numpy(float)[rows])
        own = events[its_events]
        inside, sure = reviewed.covers(own.start), certain[own.row]
        trials[name] = Trial(
            its_rules,
            reviewed,
            own[inside & sure],
            own[inside & ~sure],
            own[~inside],
            its_alerts,
            weights,
        )
        _refuse_absurd_windows(name, trials[name])
    return trials


def _groups(numbers: Indices, count: int) -> list[Indices]:
    """For each number below `count`, the positions that hold it, in order."""
    order = np.argsort(numbers.astype(np.int16), kind="stable")  # Sixteen bits are sorted in linear time.
    return np.split(order, np.searchsorted(numbers[order], np.arange(count)))[1:]


def _refuse_absurd_windows(name: str, trial: Trial) -> None:
    if trial.rules.iou is not None or len(trial.counted) * len(trial.alerts) <= MOST_PAIRS:
        return
    links = trial.can_detect(trial.counted, trial.alerts)
    if isinstance(links, Windows) and links.pairs > MOST_PAIRS:
        raise Refusal(
            f"The windows for '{name}' are so wide that events and alerts could pair in {links.pairs:,} "
            f"ways, and the limit is {MOST_PAIRS:,}. Shorten 'before', 'after' or 'deadline', "
            "or check the events' end times."
        )


def _pass_holdoff(times: Times, holdoff: int) -> Mask:
    """Which of these sorted times come at least `holdoff` after the last that passed."""
    passed = np.ones(len(times), dtype=bool)
    # Only an alert with a close neighbour can hold off, or be held off.
    crowded = with_neighbours(np.diff(times) < holdoff)
    following = np.searchsorted(times[crowded], times[crowded] + holdoff).data
    chain, alert, count = bytearray(len(crowded)), 0, len(crowded)
    while alert < count:
        chain[alert] = True
        alert = following[alert]
    passed[crowded] = np.frombuffer(chain, dtype=bool)
    return passed
