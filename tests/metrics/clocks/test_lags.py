import numpy as np
import pandas as pd
import pytest

from labelling.clocks import DAY, SECOND
from metrics.clocks.lags import lag_warnings
from metrics.scoring import Evidence, Rules, score
from tests.studies import NOON


def warnings(delays, *, events=30, noise=100, seed=0):
    """Three cameras for a day. `delays` gives, from the generator and the cameras, each event's alert."""
    random = np.random.default_rng(seed)

    def table(cameras, starts, length):
        return pd.DataFrame({"camera": cameras, "type": "fall", "start": starts, "end": starts + length})

    def scattered(count):
        return random.choice(["gate", "yard", "dock"], count), NOON + random.integers(0, DAY, count)

    cameras, starts = scattered(events)
    alerts = [table(*scattered(noise), 0)]
    if delays:
        alerts.append(table(cameras, starts + (delays(random, cameras) * SECOND).astype(np.int64), 0))
    evidence = Evidence(
        table(cameras, starts, 3 * SECOND).assign(certain=True),
        pd.concat(alerts, ignore_index=True).assign(score=np.nan),
        table(["gate", "yard", "dock"], NOON, DAY),
    )
    return lag_warnings(score(evidence, Rules()))


@pytest.mark.parametrize(
    ("lag", "words"),
    [(3600, "1 h after"), (-19800, "5.5 h before"), (-40, "s before"), (30, "s after"), (240, "4 min after")],
)
def test_a_steady_lag_is_pointed_out(lag, words):
    [warning] = warnings(lambda random, cameras: lag + random.uniform(0, 3, len(cameras)))
    assert words in warning


def test_one_camera_among_right_ones_is_named():
    [warning] = warnings(lambda _, cameras: np.where(cameras == "yard", -90, 1), events=60)
    assert "'yard'" in warning


@pytest.mark.parametrize("noise", [10, 1000, 20_000])
def test_random_alerts_give_no_warning(noise):
    assert [each for seed in range(5) for each in warnings(None, events=200, noise=noise, seed=seed)] == []


@pytest.mark.parametrize("delay", [(8, 16), (12, 25), (5, 60), (20, 300)])
def test_a_slow_detector_gives_no_warning(delay):
    assert warnings(lambda random, cameras: random.uniform(*delay, len(cameras)), events=200) == []
