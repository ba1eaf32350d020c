"""Day, twilight and night at a position, from the height of the sun. It holds near the poles too."""

from zoneinfo import ZoneInfo

import numpy as np
lazy from astral import Observer
lazy from astral.sun import elevation

from labelling.clocks import MINUTE, to_datetime
from labelling.spans import Spans
from metrics.scoring.arrays import spread

_STEP = 15 * MINUTE
_SUNSET, _CIVIL_DUSK = -0.833, -6
"""Degrees of the sun's centre above the horizon."""


def daylight(position: tuple[float, float], during: Spans) -> dict[str, Spans]:
    observer, utc = Observer(*position), ZoneInfo("UTC")
    starts = np.unique(spread(during.starts // _STEP, -(-during.ends // _STEP))[1]) * _STEP
    heights = {
        time: elevation(observer, to_datetime(time, utc), with_refraction=False)
        for time in np.union1d(starts, starts + _STEP).tolist()
    }
    first, last = (np.array([heights[time] for time in each.tolist()]) for each in (starts, starts + _STEP))

    def above(height: float) -> Spans:
        # Within one step the sun moves in a straight line, to well under a minute.
        share = np.clip((height - first) / np.where(first == last, 1e-9, last - first), 0, 1)
        crossing, rising = starts + (share * _STEP).astype(np.int64), last >= first
        lit = Spans.from_arrays(
            np.where(rising, crossing, starts), np.where(rising, starts + _STEP, crossing)
        )
        return lit & during

    day, light = above(_SUNSET), above(_CIVIL_DUSK)
    return {"Day": day, "Twilight": light - day, "Night": during - light}
