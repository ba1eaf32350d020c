"""Each interval that is shown must hold the truth in nine simulated pilots of ten, or more."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy import special

from labelling.clocks import DAY, SECOND
from metrics.analysis.conditions import Condition
from metrics.analysis.figures import all_figures
from metrics.analysis.projection import from_measured
from metrics.analysis.settings import Settings
from metrics.analysis.slices import Slicer
from metrics.scoring import Evidence, Rules, score
from tests.metrics.scoring.made_up import MARCH_2

PILOTS, CAMERAS = 250, 10
EVENTS, FALSE, REPEATS, ALERT_SECONDS, DELAY = 1.0, 2.0, 1.5, 4, 2
START, SLOT = MARCH_2 * SECOND, 120 * SECOND
NAMES = pd.Index([f"camera {each}" for each in range(CAMERAS)])


def chance_of_detection(weather):
    return special.expit(1.5 - weather)


def pilot(random, days, spread, cameras_differ=0.0, down=0.0):
    """Each day's weather, shared by all cameras, raises the false alarms and the delay and lowers recall."""
    weather = random.normal(0, spread, days)
    noisy = random.lognormal(-(cameras_differ**2) / 2, cameras_differ, (CAMERAS, 1))

    def scatter(rates):
        counts = random.poisson(np.broadcast_to(rates, (CAMERAS, days))).ravel()
        camera, day = np.divmod(np.repeat(np.arange(len(counts)), counts), days)
        return camera, day, START + day * DAY + random.integers(DAY // SLOT, size=len(day)) * SLOT

    def table(camera, start, end, **more):
        return pd.DataFrame({"camera": NAMES[camera], "type": "fall", "start": start, "end": end, **more})

    camera, day, start = scatter(EVENTS)
    events = table(camera, start, start + 30 * SECOND, certain=True)
    found = np.flatnonzero(random.random(len(day)) < chance_of_detection(weather[day]))
    first = start[found] + (DELAY * random.lognormal(weather[day[found]] / 4, 0.3) * SECOND).astype(np.int64)
    burst = 1 + np.minimum(random.poisson(REPEATS, len(found)), 6)
    again = np.arange(burst.sum()) - np.repeat(np.cumsum(burst) - burst, burst)
    false_camera, _, false = scatter(FALSE * noisy * np.exp(weather - spread**2 / 2))
    false += random.integers(50 * SECOND, 110 * SECOND, len(false))
    raised = np.append(np.repeat(first, burst) + again * 5 * SECOND, false)
    ends = raised + random.integers(3 * SECOND, 5 * SECOND, len(raised))
    alerts = table(np.append(np.repeat(camera[found], burst), false_camera), raised, ends, score=np.nan)
    outages = None
    if down:
        # The whole site fails on one day in ten, for part of the day.
        lengths = (random.random(days) < 0.1) * random.uniform(0, 20 * down * DAY, days)
        camera, day = np.divmod(np.arange(CAMERAS * days), days)
        outages = table(camera, START + day * DAY, START + day * DAY + lengths[day].astype(np.int64))
        alerts = alerts[(raised - START) % DAY >= lengths[(raised - START) // DAY]]
    reviewed = table(np.arange(CAMERAS), START, START + days * DAY)
    events["clothing"] = random.choice(["dark", "light"], len(events))
    return score(Evidence(events, alerts, reviewed, outages), Rules())


def truths(spread):
    recall = chance_of_detection(np.random.default_rng(0).normal(0, spread, 200_000)).mean()
    detections, missed = EVENTS * recall, EVENTS * (1 - recall)
    alerts = FALSE + detections * (1 + REPEATS)
    weather = np.random.default_rng(1).normal(0, spread, 200_000)
    delays = DELAY * np.random.default_rng(2).lognormal(weather / 4, 0.3)
    return {
        "recall": recall,
        "recall_while_up": recall,
        "precision": detections / (detections + FALSE),
        "f1": 2 * detections / (2 * detections + missed + FALSE),
        "f_beta": 5 * detections / (5 * detections + 4 * missed + FALSE),
        "events_per_camera_day": EVENTS,
        "detections_per_camera_day": detections,
        "missed_per_camera_period": 30 * missed,
        "median_delay": np.quantile(delays, 0.5, weights=chance_of_detection(weather), method="inverted_cdf"),
        "false_alarms_per_camera_day": FALSE,
        "false_alarms_per_camera_day_elsewhere": FALSE,
        "false_alarms_per_detection": FALSE / detections,
        "alerts_per_camera_day": alerts,
        "operator_minutes_per_camera_day": alerts / 2,
        "time_in_alarm": alerts * ALERT_SECONDS / 86_400,
        "false_alarms_per_day": 100 * FALSE,
        "detections_per_day": 100 * detections,
        "missed_per_day": 100 * missed,
        "missed_per_period": 3000 * missed,
        "operator_minutes_per_day": 50 * alerts,
    }


def holds(reading, truth):
    return reading.low <= truth <= reading.high


@pytest.mark.parametrize(
    ("days", "spread"), [(42, 0.8), (3, 0)], ids=["six weeks of weather", "three calm days"]
)
def test_every_figure_slice_and_projection_is_covered(days, spread):
    random, truth, held = np.random.default_rng(days), truths(spread), defaultdict(list)
    # Every other day: a slice of time that is half of the pilot.
    marked = [Condition("odd", START + day * DAY, START + (day + 1) * DAY) for day in range(0, days, 2)]
    for _ in range(PILOTS if spread else PILOTS // 2):
        card = pilot(random, days, spread)
        measured = all_figures(card, "fall", Settings())
        for each in (*measured.rows, *from_measured(measured, 100, Settings()).figures.rows):
            if each.reading.interval:
                held[each.key].append(holds(each.reading, truth[each.key]))
        slicer = Slicer(card, "fall", Settings(), marked)
        held["clothing"].append(holds(slicer.by("clothing").slices[0].recall, truth["recall"]))
        for part in slicer.by("condition").slices:
            held["slice's recall"].append(holds(part.recall, truth["recall"]))
            held["slice's precision"].append(holds(part.precision, truth["precision"]))
            held["slice's false alarms"].append(holds(part.false_alarms, FALSE))
    coverage = {key: np.mean(each) for key, each in held.items()}
    assert coverage.keys() >= truth.keys()
    assert {key: share for key, share in coverage.items() if share < 0.9} == {}


def test_other_cameras_and_availability_are_covered():
    random, held = np.random.default_rng(0), defaultdict(list)
    for _ in range(PILOTS):
        found = all_figures(pilot(random, 42, 0.8, cameras_differ=0.6, down=0.03), "fall", Settings())
        held["these"].append(holds(found["false_alarms_per_camera_day"], FALSE))
        held["others"].append(holds(found["false_alarms_per_camera_day_elsewhere"], FALSE))
        if found["availability"].interval:
            held["availability"].append(holds(found["availability"], 0.97))
    assert np.mean(held["others"]) >= 0.9 > np.mean(held["these"])
    assert np.mean(held["availability"]) >= 0.9
