"""Choosing footage by a keyed hash. Anyone who has the key and the plan can do it again, and nobody else can.

A tile is a fixed stretch of one camera's time, counted from 1970 in UTC. Its lot is a number from 0 to 1, and
it is taken when its lot is below its chance. So raising a chance only adds tiles.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from labelling.clocks import DAY, MINUTE, SECOND
from labelling.names import name_key
from labelling.spans import Spans, Times

CLIP = MINUTE
"""The tile of an alert clip."""

_DECOY_DAYS, _DECOY_MINUTES, _DECOY_TRIES = 3, 90, 40
_LONGEST_GAP_IN_A_RUN = 15 * MINUTE

Shares = NDArray[np.float64]


def lots(key: str, purpose: str, camera: str, tiles: Times) -> Shares:
    """For each tile, the keyed 8-byte BLAKE2b hash of `purpose/camera/start in seconds`, over 2⁶⁴."""
    common = hashlib.blake2b(f"{purpose}/{name_key(camera)}/".encode(), key=key.encode(), digest_size=8)

    def digest(second: int) -> bytes:
        own = common.copy()
        own.update(b"%d" % second)
        return own.digest()

    return np.asarray(np.frombuffer(b"".join(map(digest, (tiles // SECOND).tolist())), ">u8") / 2.0**64)


def tiles_touching(spans: Spans, length: int) -> Times:
    whole = Spans.from_arrays(spans.starts // length * length, -(-spans.ends // length) * length)
    return np.concatenate([np.empty(0, np.int64), *(np.arange(start, end, length) for start, end in whole)])


def sweep_chances(tiles: Times, share: float, boosts: Sequence[tuple[Spans, float]]) -> Shares:
    """A boost holds for a tile that starts in it. Of several, the largest holds."""
    times = np.ones(len(tiles))
    for spans, factor in boosts:
        times[spans.covers(tiles)] = np.maximum(times[spans.covers(tiles)], factor)
    return np.minimum(share * times, 1)


def alert_tiles(raised: Times) -> Times:
    return np.unique(raised // CLIP * CLIP)


def decoy_tiles(key: str, camera: str, chosen: Times, each: float, free: Spans) -> Iterator[int]:
    """About `each` tiles of `free` time for each chosen tile, at a like hour on a near day.

    Alerts come in runs, so a run is copied whole. Otherwise two clips in a row would always hold alerts.
    """
    used: set[int] = set()
    runs = np.split(chosen, np.flatnonzero(np.diff(chosen) > _LONGEST_GAP_IN_A_RUN) + 1)
    for run in filter(len, runs):
        wanted = int(each + lots(key, "decoy", camera, run[:1])[0])
        tries = run[0] + np.arange(_DECOY_TRIES) * SECOND
        days, minutes = (
            np.round((lots(key, f"decoy {what} {run[0]}", camera, tries) * 2 - 1) * most).astype(np.int64)
            for what, most in (("day", _DECOY_DAYS), ("minute", _DECOY_MINUTES))
        )
        for places in run[:, np.newaxis] + days * DAY + minutes * CLIP:
            unused = (place for place in places[free.covers(places)].tolist() if place not in used)
            for place in islice(unused, wanted):
                used.add(place)
                yield place
