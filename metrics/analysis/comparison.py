"""Systems side by side on the same events.

Conventions
-----------
- Each pair is compared on the time that was scored for both. An event in an outage is still a miss, but false
  alarms are compared only while both were up.
- With several pairs, the 5% risk of seeing a difference that is not there is shared among them (Bonferroni).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product
from math import comb
from typing import Any

import numpy as np

from labelling.clocks import HOUR, show_duration
from labelling.errors import Refusal
from labelling.names import counted, name_key
from labelling.spans import Spans, Times
from metrics.analysis.baselines import SIGNIFICANT
from metrics.analysis.selection import Selection
from metrics.scoring import AlertOutcome, EventOutcome, Scorecard
from metrics.scoring.arrays import NONE
from metrics.wording import p_value

_ALL_FLIPS_UP_TO = 14
_RANDOM_FLIPS = 19_999
_GROUPS = ("both", "only_first", "only_second", "neither")


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    common_time: int
    caught: tuple[Selection, ...]
    """By both, only the first, only the second, and neither."""
    recall_p: float
    false_alarms: tuple[Selection, Selection]
    """Each in its own system's scorecard."""
    false_alarms_p: float
    units: int
    """The days, and the clips without dates, whose differences were tested."""
    level: float

    def sentences(self) -> list[str]:
        if not self.common_time:
            return [f"{self.first} and {self.second} have no scored time in common, so cannot be compared."]
        first, second = (len(each.events) for each in self.caught[1:3])
        ahead = self.first if first > second else self.second
        recall = (
            f"{ahead} catches more" if self.recall_p <= self.level else "No clear difference in events caught"
        )
        mine, theirs = (len(each.alerts) for each in self.false_alarms)
        if self.false_alarms_p <= self.level:
            false = f"{self.first if mine < theirs else self.second} raises fewer false alarms"
        elif self.units < 1 - np.log2(self.level):
            false = "Too few days to compare false alarms"
        else:
            false = "No clear difference in false alarms"
        return [
            f"{recall}: only {self.first} caught {first:,}, and only {self.second} caught {second:,} "
            f"(exact McNemar, {p_value(self.recall_p)}).",
            f"{false}: {mine:,} from {self.first} and {theirs:,} from {self.second} "
            f"(sign-flip test on {counted(self.units, 'day or clip', 'days or clips')}, "
            f"{p_value(self.false_alarms_p)}).",
        ]

    @property
    def title(self) -> str:
        return f"{self.first} and {self.second}, on {show_duration(self.common_time)} in common"

    def to_json(self) -> dict[str, Any]:
        return {
            "first": self.first,
            "second": self.second,
            "common_hours": self.common_time / HOUR,
            **{key: len(each.events) for key, each in zip(_GROUPS, self.caught, strict=True)},
            "recall_p": self.recall_p if self.common_time else None,
            "false_alarms": [len(each.alerts) for each in self.false_alarms],
            "false_alarms_p": self.false_alarms_p if self.common_time else None,
            "level": self.level,
        }


def group_cells(rows: Selection) -> dict[str, str]:
    return {"Who": rows.title, "Count": f"{rows.size:,}"}


def compare(scorecards: Mapping[str, Scorecard], type: str) -> list[Pair]:
    """Every pair of those systems that have the type. All must have been scored on one table of events."""
    if len(scorecards) < 2:
        raise Refusal("A comparison takes two systems or versions. Add the alerts of another.")
    sides = [
        _Side(name, card, spelled)
        for name, card in scorecards.items()
        for spelled in card.by_type
        if name_key(spelled) == name_key(type)
    ]
    return [_pair(*each, SIGNIFICANT / comb(len(sides), 2)) for each in combinations(sides, 2)]


@dataclass(frozen=True)
class _Side:
    name: str
    card: Scorecard
    type: str

    @property
    def reviewed(self) -> Spans:
        return self.card.trials[self.type].reviewed

    def adopt(self, other: "_Side", places: Spans) -> Spans:
        """Places of the other's axis, on this one."""
        ours = self.card.evidence.camera_names.numbers
        numbers = np.array([ours.get(key, NONE) for key in other.card.evidence.camera_names.numbers], np.intp)
        camera, start = other.card.axis.locate(places.starts)
        known, end = numbers[camera] != NONE, start + places.ends - places.starts
        return self.card.axis.lay(numbers[camera][known], start[known], end[known])

    def false_alarms(self, other: "_Side") -> tuple[Selection, Times]:
        """Those raised while both were up, and their number on each day and each clip."""
        both_up = self.adopt(other, other.reviewed - other.card.down) - self.card.down
        ledger, alerts = self.card.ledger(self.type, both_up), self.card.trials[self.type].alerts
        rows = alerts.row[ledger.holding(alerts.start)]
        false = rows[self.card.outcomes.of_alert[rows] == AlertOutcome.FALSE_ALARM.code]
        unit = np.unique(np.where(ledger.day > 0, ledger.day, -1 - ledger.camera), return_inverse=True)[1]
        counts = np.bincount(unit, ledger.totals["false_alarms"]).astype(np.int64)
        return Selection(f"False alarms of {self.name}", alerts=false), counts


def _pair(first: _Side, second: _Side, level: float) -> Pair:
    common = first.reviewed & first.adopt(second, second.reviewed)
    counted_events = first.card.trials[first.type].counted
    events = counted_events.row[common.covers(counted_events.start)]
    a, b = (each.card.outcomes.of_event[events] == EventOutcome.DETECTED.code for each in (first, second))
    groups = (
        ("Both caught", a & b),
        (f"Only {first.name} caught", a & ~b),
        (f"Only {second.name} caught", ~a & b),
        ("Neither caught", ~a & ~b),
    )
    (mine, my_days), (theirs, their_days) = first.false_alarms(second), second.false_alarms(first)
    return Pair(
        first.name,
        second.name,
        common.length,
        tuple(Selection(title, events[which]) for title, which in groups),
        mcnemar(int((a & ~b).sum()), int((~a & b).sum())),
        (mine, theirs),
        sign_flip(my_days - their_days),
        len(my_days),
        level,
    )


def mcnemar(only_first: int, only_second: int) -> float:
    """Exact and two-sided."""
    from scipy import special

    return min(1.0, 2 * float(special.bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def sign_flip(differences: Times) -> float:
    """How often the differences add up to as much, either way, if each sign were a toss of a coin."""
    sizes, times = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    observed = abs(differences.sum())
    if times.sum() <= _ALL_FLIPS_UP_TO:
        signs = np.array(list(product((1, -1), repeat=times.sum())))
        return float(np.mean(np.abs(signs @ np.repeat(sizes, times)) >= observed))
    random, totals = np.random.default_rng(0), np.zeros(_RANDOM_FLIPS, dtype=np.int64)
    for size, count in zip(sizes, times, strict=True):
        totals += size * (2 * random.binomial(count, 0.5, _RANDOM_FLIPS) - count)
    return (1 + int(np.count_nonzero(np.abs(totals) >= observed))) / (1 + _RANDOM_FLIPS)
