"""What a system must beat: one that never alerts, and its own alerts at other times.

Chance keeps the alerts' number and bursts. Each camera's reviewed time is joined into a ring, and its alerts
are turned round it by a random amount. Clips and other scraps share one ring, since within a few seconds of
footage an alert could not be moved away from its event. Under unequal sampling each weight has its own rings,
and every share is weighted.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from labelling.clocks import MINUTE, WALL_CLOCK_FROM, from_seconds
from labelling.names import counted
from labelling.spans import Spans
from metrics.analysis.figures import alarm_time
from metrics.analysis.settings import Settings
from metrics.scoring import Scorecard
from metrics.scoring.arrays import NONE
from metrics.scoring.axis import Rows
from metrics.wording import NOT_MEASURABLE, p_value, percent

SIGNIFICANT = 0.05
TIE = 1e-9
"""Sums of the same weights in another order differ by less than this share of them."""
_SCRAP = 10 * MINUTE
_MOST_SHIFTS, _FEWEST_SHIFTS = 199, 39
_ALERTS_SHIFTED = 20_000_000
"""Over all shifts. Very many alerts get fewer shifts, to keep the time down."""
_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class Baselines:
    events: int
    alerts: int
    recall: float | None
    chance_recall: float | None
    shifts: int
    p: float | None
    """How often shifted alerts detect as many events."""
    always_in_alarm: bool
    bin_seconds: float
    bins: int
    accuracy: float | None
    silent_accuracy: float | None

    @property
    def beats_chance(self) -> bool | None:
        return None if self.p is None else self.p <= SIGNIFICANT and not self.always_in_alarm

    @property
    def failing(self) -> str:
        """In short, after "the system". Blank for one that is better than chance."""
        if self.always_in_alarm:
            return "always says the same: it is in alarm nearly all the time"
        if not (self.alerts or self.recall):
            return "always says the same: it raised no alert"
        return "is no better than chance, as far as this shows" * (self.beats_chance is False)

    @property
    def verdict(self) -> str:
        if self.always_in_alarm:
            return f"It {self.failing}, so its recall means nothing."
        if not (self.alerts or self.recall):
            return f"It {self.failing}, so it is no better than a silent system."
        if self.p is None or self.recall is None or self.chance_recall is None:
            return "With no event in the reviewed time, it cannot be held against chance."
        finding = "Better than chance" if self.beats_chance else "No better than chance, as far as this shows"
        return (
            f"{finding}: it caught {percent(self.recall)} of events, and the same alerts at random times "
            f"catch {percent(self.chance_recall)} ({p_value(self.p)})."
        )

    def sentences(self) -> list[str]:
        if self.accuracy is None or self.silent_accuracy is None:
            return [self.verdict]
        places = 4 if max(self.accuracy, self.silent_accuracy) > 0.99 else 1
        return [
            self.verdict,
            f"Accuracy misleads. Over {counted(self.bins, 'bin')} of {self.bin_seconds:g} s this system is "
            f"right in {self.accuracy:.{places}%}, and one that never alerts is right in "
            f"{self.silent_accuracy:.{places}%} while catching nothing.",
        ]

    def table(self) -> list[dict[str, str]]:
        silent = 0 if self.events else None
        return [
            {
                "System": name,
                "Recall": NOT_MEASURABLE if recall is None else percent(recall),
                "Alerts": f"{alerts:,}",
            }
            for name, recall, alerts in (
                ("This system", self.recall, self.alerts),
                ("Its alerts at random times", self.chance_recall, self.alerts),
                ("A silent system", silent, 0),
            )
        ]

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"beats_chance": self.beats_chance, "verdict": self.verdict}


def baselines(scorecard: Scorecard, type: str, settings: Settings) -> Baselines:
    tally, trial, raised = scorecard.by_type[type], scorecard.trials[type], scorecard.raised(type)
    alerts = raised[trial.reviewed.covers(raised.start)]
    chance = p = None
    shifts = 0
    if tally.events:
        shifts = int(np.clip(_ALERTS_SHIFTED // (len(alerts) + tally.events), _FEWEST_SHIFTS, _MOST_SHIFTS))
        weight = trial.weight_at(trial.counted.start)
        unshifted, *shifted = (
            float(weight[trial.can_detect(trial.counted, each).match() != NONE].sum() / weight.sum())
            for each in _turned(scorecard, type, alerts, shifts)
        )
        chance = float(np.mean(shifted))
        p = (1 + int(np.count_nonzero(np.array(shifted) >= unshifted - TIE))) / (1 + shifts)
    bins, accuracy, silent_accuracy = _accuracy(scorecard, type, raised, from_seconds(settings.bin_seconds))
    return Baselines(
        events=tally.events,
        alerts=len(alerts),
        recall=tally.recall.value,
        chance_recall=chance,
        shifts=shifts,
        p=p,
        always_in_alarm=_always_in_alarm(scorecard, type),
        bin_seconds=settings.bin_seconds,
        bins=bins,
        accuracy=accuracy,
        silent_accuracy=silent_accuracy,
    )


def _always_in_alarm(scorecard: Scorecard, type: str) -> bool:
    trial = scorecard.trials[type]
    up = trial.weighted_length(trial.reviewed - scorecard.down)
    return trial.weighted_length(alarm_time(scorecard, type)) > _NEARLY_ALL * up


def _turned(scorecard: Scorecard, type: str, alerts: Rows, shifts: int) -> Iterator[Rows]:
    """The alerts as they are, and then under each shift."""
    yield alerts
    trial = scorecard.trials[type]
    starts, ends = trial.cut_by_weight(trial.reviewed - scorecard.down)
    (camera, opens), lengths = scorecard.axis.locate(starts), ends - starts
    weights, stratum = np.unique(trial.weight_at(starts), return_inverse=True)
    scrap = (opens < WALL_CLOCK_FROM) | (np.bincount(camera, lengths)[camera] < _SCRAP)
    ring = np.unique(np.where(scrap, NONE, camera) * len(weights) + stratum, return_inverse=True)[1]
    # The spans end to end, ring by ring. `along` is where each begins on that line.
    order = np.argsort(ring, kind="stable")
    edges = np.append(0, np.cumsum(lengths[order]))
    along = np.empty_like(order)
    along[order] = edges[:-1]
    ring_edges = edges[np.searchsorted(ring[order], np.arange(ring.max(initial=NONE) + 2))]
    ring_lengths = np.diff(ring_edges)

    span = np.searchsorted(starts, alerts.start, "right") - 1
    its_ring, durations = ring[span], alerts.end - alerts.start
    origin, length = ring_edges[its_ring], ring_lengths[its_ring]
    offset, back = alerts.start - starts[span] + along[span] - origin, starts[order] - edges[:-1]
    random = np.random.default_rng(0)
    for _ in range(shifts):
        at = origin + (offset + random.integers(ring_lengths)[its_ring]) % length
        start = at + back[np.searchsorted(edges, at, "right") - 1]
        yield Rows(alerts.row, start, start + durations, alerts.score)[np.argsort(start, kind="stable")]


def _accuracy(
    scorecard: Scorecard, type: str, raised: Rows, width: int
) -> tuple[int, float | None, float | None]:
    """How many bins were reviewed, the share that the system has right, and the share with no event."""
    trial = scorecard.trials[type]

    def bins(rows: Rows | Spans) -> Spans:
        starts, ends = (rows.starts, rows.ends) if isinstance(rows, Spans) else (rows.start, rows.end)
        camera, time = scorecard.axis.locate(starts)
        last = time + np.maximum(ends - starts - 1, 0)
        # No camera has 2**34 seconds, so no two share a number.
        return Spans.from_arrays((camera << 34) + time // width, (camera << 34) + last // width + 1)

    happened, said = bins(trial.counted), bins(raised)
    known = bins(trial.reviewed) - ((bins(trial.uncertain) | bins(trial.unreviewed)) - happened)
    if not known:
        return 0, None, None
    starts, ends = trial.cut_by_weight(trial.reviewed)
    weight = trial.weight_at(starts)
    strata = {
        each: bins(Spans.from_arrays(starts[weight == each], ends[weight == each]))
        for each in np.unique(weight)
    }

    def share(some: Spans) -> float:
        part, whole = (
            sum(w * (time & each).length for w, time in strata.items()) for each in (some & known, known)
        )
        return float(part / whole)

    return known.length, 1 - share((happened - said) | (said - happened)), 1 - share(happened)
