"""Systems side by side on the same events.

Conventions
-----------
- Each pair is compared on the time that was scored for both. An event in an outage is still a miss, but false
  alarms are compared only while both were up.
- With several pairs, the 5% risk of seeing a difference that is not there is shared among them (Bonferroni).
  A pair with no time in common is not tested, and takes no share.
- Under unequal sampling the counts are as seen, and who is ahead goes by their weights.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from labelling.clocks import DAY, HOUR, show_duration
from labelling.errors import Refusal
from labelling.names import counted, name_key
from labelling.spans import Spans
from metrics.analysis.baselines import SIGNIFICANT, TIE
from metrics.analysis.selection import Selection
from metrics.scoring import AlertOutcome, EventOutcome, Scorecard
from metrics.scoring.arrays import NONE, Scores
from metrics.wording import number, p_value, percent
lazy from metrics.distributions import special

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
    recalls: tuple[float, float]
    recall_p: float
    false_alarms: tuple[Selection, Selection]
    """Each in its own system's scorecard."""
    rates: tuple[float, float]
    """Of those false alarms, for each camera-day."""
    false_alarms_p: float
    units: int
    """The days, and the clips without dates, whose differences were tested."""
    weighted: bool
    level: float = SIGNIFICANT

    def sentences(self) -> list[str]:
        if not self.common_time:
            return [f"{self.first} and {self.second} have no scored time in common, so cannot be compared."]
        shared = f"With several pairs, a difference counts only at p ≤ {self.level:.2g} (Bonferroni)."
        return [self._about_events(), self._about_false_alarms(), *[shared] * (self.level < SIGNIFICANT)]

    def _about_events(self) -> str:
        ahead = self.first if self.recalls[0] > self.recalls[1] else self.second
        found = (
            f"{ahead} catches more" if self.recall_p <= self.level else "No clear difference in events caught"
        )
        first, second = (len(each.events) for each in self.caught[1:3])
        seen, test = (
            f"only {self.first} caught {first:,}, and only {self.second} caught {second:,}",
            "exact McNemar",
        )
        if self.weighted:
            seen = f"{self._side_by_side(self.recalls, percent)}, weighted. In the sample {seen}"
            test = "sign-flip test on their weights"
        return f"{found}: {seen} ({test}, {p_value(self.recall_p)})."

    def _about_false_alarms(self) -> str:
        mine, theirs = (len(each.alerts) for each in self.false_alarms)
        seen = f"{mine:,} from {self.first} and {theirs:,} from {self.second}"
        if self.weighted:
            seen = f"{self._side_by_side(self.rates, number)} a camera-day, weighted. The sample has {seen}"
        units = counted(self.units, "day or clip", "days or clips")
        if 2 * 0.5**self.units > self.level:  # The least p that so many coins can give.
            return f"Too few days to compare false alarms: {seen}, on {units}."
        found = "No clear difference in false alarms"
        if self.false_alarms_p <= self.level:
            found = (
                f"{self.first if self.rates[0] < self.rates[1] else self.second} raises fewer false alarms"
            )
        return f"{found}: {seen} (sign-flip test on {units}, {p_value(self.false_alarms_p)})."

    def _side_by_side(self, values: tuple[float, float], show: Callable[[float], str]) -> str:
        return f"{show(values[0])} for {self.first} against {show(values[1])} for {self.second}"

    @property
    def title(self) -> str:
        return f"{self.first} and {self.second}, on {show_duration(self.common_time)} in common"

    def to_json(self) -> dict[str, Any]:
        return {
            "first": self.first,
            "second": self.second,
            "common_hours": self.common_time / HOUR,
            **{key: len(each.events) for key, each in zip(_GROUPS, self.caught, strict=True)},
            "recall": [None if math.isnan(each) else each for each in self.recalls],
            "recall_p": self.recall_p if self.common_time else None,
            "false_alarms": [len(each.alerts) for each in self.false_alarms],
            "false_alarms_per_camera_day": [None if math.isnan(each) else each for each in self.rates],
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
    pairs = [_pair(*each) for each in combinations(sides, 2)]
    level = SIGNIFICANT / max(sum(bool(each.common_time) for each in pairs), 1)
    return [replace(each, level=level) for each in pairs]


@dataclass(frozen=True)
class _Side:
    name: str
    card: Scorecard
    type: str

    @property
    def reviewed(self) -> Spans:
        return self.card.trials[self.type].reviewed

    def adopt(self, other: _Side, places: Spans) -> Spans:
        """Places of the other's axis, on this one."""
        ours = self.card.evidence.camera_names.numbers
        numbers = np.array([ours.get(key, NONE) for key in other.card.evidence.camera_names.numbers], np.intp)
        camera, start = other.card.axis.locate(places.starts)
        known, end = numbers[camera] != NONE, start + places.ends - places.starts
        return self.card.axis.lay(numbers[camera][known], start[known], end[known])

    def false_alarms(self, other: _Side) -> tuple[Selection, Scores, float]:
        """Those raised while both were up, their weight on each day and each clip, and their rate."""
        both_up = self.adopt(other, other.reviewed - other.card.down) - self.card.down
        ledger, alerts = self.card.ledger(self.type, both_up), self.card.trials[self.type].alerts
        rows = alerts.row[ledger.holding(alerts.start)]
        false = rows[self.card.outcomes.of_alert[rows] == AlertOutcome.FALSE_ALARM.code]
        unit = np.unique(np.where(ledger.day > 0, ledger.day, -1 - ledger.camera), return_inverse=True)[1]
        daily = np.asarray(np.bincount(unit, ledger.totals["false_alarms"] * ledger.weight), float)
        rate = _over(daily.sum(), float(ledger.totals["up"] @ ledger.weight) / DAY)
        return Selection(f"False alarms of {self.name}", alerts=false), daily, rate


def _over(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan


def _pair(first: _Side, second: _Side) -> Pair:
    common, trial = first.reviewed & first.adopt(second, second.reviewed), first.card.trials[first.type]
    shared = trial.counted[common.covers(trial.counted.start)]
    # One that outran the footage is uncertain for a system that had not alerted by then.
    shared = shared[second.card.outcomes.of_event[shared.row] != EventOutcome.UNCERTAIN.code]
    events, weight = shared.row, trial.weight_at(shared.start)
    a, b = (each.card.outcomes.of_event[events] == EventOutcome.DETECTED.code for each in (first, second))
    groups = (
        ("Both caught", a & b),
        (f"Only {first.name} caught", a & ~b),
        (f"Only {second.name} caught", ~a & b),
        ("Neither caught", ~a & ~b),
    )
    (mine, my_days, my_rate), (theirs, their_days, their_rate) = (
        first.false_alarms(second),
        second.false_alarms(first),
    )
    return Pair(
        first.name,
        second.name,
        common.length,
        tuple(Selection(title, events[which]) for title, which in groups),
        (_over(weight @ a, weight.sum()), _over(weight @ b, weight.sum())),
        # With equal weights the two tests are the same, and McNemar's needs no random flips.
        sign_flip(weight * a - weight * b)
        if trial.weights
        else mcnemar(int((a & ~b).sum()), int((~a & b).sum())),
        (mine, theirs),
        (my_rate, their_rate),
        sign_flip(my_days - their_days),
        len(my_days),
        bool(trial.weights),
    )


def mcnemar(only_first: int, only_second: int) -> float:
    """Exact and two-sided."""
    return min(1.0, 2 * float(special.bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def sign_flip(differences: Scores) -> float:
    """How often the differences add up to as much, either way, if each sign were a toss of a coin."""
    sizes, times = np.unique(np.abs(differences[differences != 0]), return_counts=True)
    observed = abs(differences.sum()) - TIE * (sizes @ times)
    if times.sum() <= _ALL_FLIPS_UP_TO:
        signs = np.array(list(product((1, -1), repeat=int(times.sum()))))
        return float(np.mean(np.abs(signs @ np.repeat(sizes, times)) >= observed))
    random, totals = np.random.default_rng(0), np.zeros(_RANDOM_FLIPS)
    for size, count in zip(sizes, times, strict=True):
        totals += size * (2 * random.binomial(count, 0.5, _RANDOM_FLIPS) - count)
    return (1 + int(np.count_nonzero(np.abs(totals) >= observed))) / (1 + _RANDOM_FLIPS)
