"""Small tables for tests, with times in seconds."""

import numpy as np
import pandas as pd

from labelling.clocks import SECOND
from metrics.scoring import Evidence, Rules

MARCH_2 = 1_772_409_600
"""Midnight UTC, in 2026."""


def table(rows, *columns):
    frame = pd.DataFrame(list(rows), columns=list(columns))
    for edge in ("start", "end"):
        frame[edge] = (frame[edge].to_numpy(float) * SECOND).round().astype(np.int64)
    kinds = {"camera": str, "type": str, "certain": bool, "score": float}
    return frame.astype({column: kinds[column] for column in columns if column in kinds})


def evidence(events=(), alerts=(), reviewed=(("gate", "", 0, 1000),), outages=(), **rest):
    """Events are (camera, type, start, end[, certain]), and alerts (camera, type, start, end[, score])."""
    return Evidence(
        table([(*row, True)[:5] for row in events], "camera", "type", "start", "end", "certain"),
        table([(*row, np.nan)[:5] for row in alerts], "camera", "type", "start", "end", "score"),
        table(reviewed, "camera", "type", "start", "end"),
        table(outages, "camera", "start", "end"),
        **rest,
    )


def crowded_pilot(seed):
    """Evidence and rules on a coarse grid of time, so that ties, edges and rivalries are common."""
    random = np.random.default_rng(seed)
    origin = MARCH_2 - 40 if seed % 2 else 0

    def pick(*choices):
        return choices[random.integers(len(choices))]

    def span(longest):
        start = origin + int(random.integers(80))
        return start, start + int(random.integers(longest + 1))

    def names():
        return pick("gate", "gate", "yard"), pick("fight", "fight", "fall")

    events = [(*names(), *span(pick(0, 5, 40)), random.random() < 0.85) for _ in range(random.integers(30))]
    alerts = [
        (*names(), *span(pick(0, 5, 40)), pick(np.nan, 0.1, 0.3, 0.5, 0.7, 0.9))
        for _ in range(random.integers(45))
    ]
    reviewed = [(names()[0], pick("", "", "fight", "fall"), *span(60)) for _ in range(random.integers(9))]
    outages = [
        (camera, start, end)
        for camera, (start, end) in [(names()[0], span(8)) for _ in range(4)]
        if not any(alert[0] == camera and start <= alert[2] < end for alert in alerts)
    ]
    rules = {
        name: Rules(
            before=pick(0, 1, 5),
            after=pick(0, 2, 10),
            deadline=pick(None, None, 0, 3, 20),
            iou=pick(None, None, None, None, 0, 0.2, 0.5),
            threshold=pick(None, 0.3, 0.6),
            holdoff=pick(0, 0, 0, 1, 6),
        )
        for name in ("fight", "fall")
    }
    return evidence(events, alerts, reviewed, outages, types=["fight", "fall"]), rules
