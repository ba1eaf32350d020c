"""Signs that a clock is wrong. They are only pointed out: an offset fitted to the alerts would flatter them.

Each missed event votes for the lags at which an unused alert of its camera follows it. By chance the votes
spread evenly, so a narrow peak that stands far above its neighbours is a steady lag.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from labelling.clocks import HOUR, MINUTE, SECOND, WALL_CLOCK_FROM, show_duration
from labelling.spans import Times
from metrics.scoring import Scorecard
from metrics.scoring.outcomes import AlertOutcome, EventOutcome

_USED_OR_DROPPED = (AlertOutcome.DETECTION, AlertOutcome.BELOW_THRESHOLD, AlertOutcome.HELD_OFF)
_MOST_EVENTS = 200
"""Of more misses than this, an even sample votes."""
_FEWEST_VOTES = 4
_LONGEST_LAG = 15 * MINUTE
_WIDTHS = (4 * SECOND, 12 * SECOND)
"""Of the band of lags that counts as one."""
_SHIFTS = [half * HOUR // 2 for half in range(-28, 29) if half]
_AROUND_A_SHIFT = 5 * MINUTE
_CLOSE_TO_A_SHIFT = MINUTE
_ZONES = (
    (np.array([0]), _LONGEST_LAG, _LONGEST_LAG),
    (np.array(_SHIFTS), _AROUND_A_SHIFT, _CLOSE_TO_A_SHIFT),
)
"""Lags to look around, how far from each the votes are counted, and how far a peak may be."""
_SLOW = MINUTE
"""A detector may take this long after an event has ended, and be merely slow."""
_CHANCE = 1e-4
"""Of a warning about random alerts, for each type and camera."""
_APART = 2**53
"""Between two cameras, laid on one axis."""
_MOST_CAMERAS = 2**62 // _APART - 1


@dataclass(frozen=True)
class _Peak:
    lag: int
    votes: int
    width: int


def lag_warnings(scorecard: Scorecard) -> list[str]:
    events, alerts, warnings = scorecard.events, scorecard.alerts, []
    cameras, types = scorecard.evidence.camera_names, scorecard.evidence.type_names
    was_missed, was_detected = (
        (events["outcome"] == outcome).to_numpy() for outcome in (EventOutcome.MISSED, EventOutcome.DETECTED)
    )
    unused = ~alerts["outcome"].isin(_USED_OR_DROPPED).to_numpy()
    event_starts, alert_starts = events["start"].to_numpy(), alerts["start"].to_numpy()
    lengths = events["end"].to_numpy() - event_starts
    for number, name in enumerate(types.shown):
        of_type = (types.of["events"] == number) & (event_starts >= WALL_CLOCK_FROM)
        missed = np.flatnonzero(of_type & was_missed)
        if len(missed) < _FEWEST_VOTES:
            continue
        spare = unused & (types.of["alerts"] == number)
        raised = np.sort(_on_axis(cameras.of["alerts"][spare], alert_starts[spare]))
        found: dict[int | None, tuple[_Peak, int]] = {}
        for camera, chosen in _groups(missed, cameras.of["events"][missed]):
            here = of_type & ((cameras.of["events"] == camera) if camera is not None else True)
            detected_per_miss = (here & was_detected).sum() / len(chosen)
            chosen = chosen[:: -(-len(chosen) // _MOST_EVENTS)]
            starts = np.sort(_on_axis(cameras.of["events"][chosen], event_starts[chosen]))
            against = len(chosen), detected_per_miss * len(chosen), int(np.median(lengths[chosen]))
            if peaks := [peak for peak in _steady_lags(starts, raised) if _blames_a_clock(peak, *against)]:
                found[camera] = max(peaks, key=lambda each: each.votes), len(chosen)
        if overall := found.pop(None, None):
            alone = len(found) == 1 and all(
                peak.votes >= 0.8 * overall[0].votes for peak, _ in found.values()
            )
            found = found if alone and len(cameras.shown) > 1 else {None: overall}
        for camera, (peak, count) in found.items():
            where = "" if camera is None else f" on '{cameras.shown[camera]}'"
            warnings.append(_words(peak, count, f"'{name}' events{where}"))
    return warnings


def _on_axis(cameras: Times, times: Times) -> Times:
    return np.asarray(cameras.astype(np.int64) % _MOST_CAMERAS * _APART + times)


def _groups(events: Times, cameras: Times) -> Iterator[tuple[int | None, Times]]:
    """All cameras together, as a system's clock is wrong for all. Then each, as a camera's is for itself."""
    yield None, events
    numbers, counts = np.unique(cameras, return_counts=True)
    for camera in numbers[counts >= _FEWEST_VOTES]:
        yield int(camera), events[cameras == camera]


def _steady_lags(starts: Times, raised: Times) -> Iterator[_Peak]:
    for width in _WIDTHS:
        # Events that come in a burst would all vote for the same alert.
        voters = starts[np.diff(starts, prepend=-_APART) > width]
        looks = 2 * len(_WIDTHS) * sum(2 * sought // width * len(centres) for centres, _, sought in _ZONES)
        for centres, reach, sought in _ZONES:
            offsets, votes = _votes(voters, raised, centres, reach, width)
            best = offsets[np.where(np.abs(offsets) <= sought, votes, -1).argmax(axis=1), None]
            most, apart = votes[offsets == best], np.abs(offsets - best) > 3 * width
            # Alerts on a timer, or in bursts, make many high peaks, so the best must stand alone too.
            alone = most >= np.maximum(1.5 * (votes * apart).max(axis=1), _FEWEST_VOTES)
            for zone in np.flatnonzero(alone):
                rest, lag = votes[zone, apart[zone]], centres[zone] + best[zone, 0]
                usual = max(float(rest.mean()), 1 / len(rest))
                if _surprise(int(most[zone]), len(voters), usual) > log(looks / _CHANCE):
                    first = raised[raised.searchsorted(voters + lag - width // 2).clip(0, len(raised) - 1)]
                    seen = (first - voters)[np.abs(first - voters - lag) <= width // 2]
                    yield _Peak(int(np.median(seen)), int(most[zone]), width)


def _votes(starts: Times, raised: Times, centres: Times, reach: int, width: int) -> tuple[Times, Times]:
    """Offsets half a band apart, and for each centre and offset, how many events have an alert near it."""
    step = width // 2
    edges = np.arange(-reach, reach + 1, step)
    since = centres[:, None] + starts + edges[0]
    first = raised.searchsorted(since)
    counts = raised.searchsorted(since + (edges[-1] - edges[0])) - first
    # With so many alerts, every lag fits.
    counts[counts.sum(axis=1) > len(starts) * len(edges) / 2] = 0
    since, first, counts = since.ravel(), first.ravel(), counts.ravel()
    voter = np.repeat(np.arange(len(since)), counts)
    alert = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(len(voter))
    hit = np.zeros((len(since), len(edges) - 1), bool)
    hit[voter, (raised[alert] - since[voter]) // step] = True
    in_band = (hit[:, :-1] | hit[:, 1:]).reshape(len(centres), len(starts), -1)
    return edges[1:-1], in_band.sum(axis=1, dtype=np.int16)


def _surprise(votes: int, voters: int, usual: float) -> float:
    """Chernoff's bound on the binomial tail: the chance of so many votes is at most e to the minus this."""
    share, chance = votes / voters, usual / voters
    if share <= chance:
        return 0
    rest = (1 - share) * log((1 - share) / (1 - chance)) if share < 1 else 0
    return voters * (share * log(share / chance) + rest)


def _blames_a_clock(peak: _Peak, missed: int, detected: float, usual_length: int) -> bool:
    """A wrong clock moves most alerts, and all alike. A slow detector's delays vary."""
    if 0 <= peak.lag <= usual_length:
        return False
    if 0 < peak.lag <= usual_length + _SLOW:
        return peak.width == _WIDTHS[0] and peak.votes >= max(0.6 * missed, 4 * detected)
    return peak.votes >= max(missed, detected) / 4


def _words(peak: _Peak, missed: int, events: str) -> str:
    side, shift = "after" if peak.lag > 0 else "before", abs(peak.lag) > _LONGEST_LAG
    lag = show_duration(abs(peak.lag))
    if shift:
        lag = f"{round(abs(peak.lag) / HOUR * 2) / 2:g} h"
    cause = "a wrong time zone or summer time" if shift else "a wrong clock"
    return (
        f"{peak.votes / missed:.0%} of the missed {events} have an alert about {lag} {side} them, which "
        f"looks like {cause}. Nothing has been shifted. Check the clocks against true time."
    )
