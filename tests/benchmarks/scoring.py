"""Matching, the whole curve and the `score` command, each beside a peer that must give the same answer.

Events are instants, and an alert may come 5 s either side of one: the rule that both peers can express.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import mir_eval
import numpy as np
import pandas as pd

from labelling.clocks import SECOND
from labelling.spans import Spans
from metrics.scoring import Evidence, Rules, match_windows
from metrics.scoring.axis import Axis
from metrics.scoring.curves import trace_curve
from metrics.scoring.trials import reach, split_by_type
from tests.benchmarks.harness import Measured, inputs_folder, seconds, worst_of

WINDOW = 5
THRESHOLD = 0.5
MOST_BYTES = 10**9
FIRST_SECOND = 1_780_272_000
PEERS = Path(__file__).parent / "peers"


@dataclass(frozen=True)
class Site:
    """A camera has an alert every 5 minutes and a tenth as many events, or if dense every 5 s and half."""

    alerts: int
    dense: bool

    def __str__(self):
        return f"{self.alerts:,} {'dense' if self.dense else 'sparse'}"

    @property
    def cameras(self):
        return 4 if self.alerts < 10_000 else 40

    @property
    def length(self):
        return self.alerts // self.cameras * (5 if self.dense else 300)

    def tables(self):
        """Events and alerts in order of time, on a grid of quarter seconds, which floats hold exactly."""
        random = np.random.default_rng(7)
        ticks = 4 * self.length
        events = 2 * random.choice(
            self.cameras * ticks // 2, self.alerts // (2 if self.dense else 10), replace=False
        )
        caught = events[random.random(len(events)) < 0.8]
        noise = random.integers(0, self.cameras * ticks, 2 * self.alerts)
        places = np.append(caught + random.integers(-8, 17, len(caught)), noise) % (self.cameras * ticks)
        # One event and one alert in a half second at most: to sed_scores_eval, two that touch are one.
        places = pd.unique(places // 2 * 2)[: self.alerts]
        scores = random.beta(np.where(np.arange(len(places)) < len(caught), 5, 2), 3).round(4).clip(0.0001)

        def table(places, **columns):
            rows = pd.DataFrame({"camera": places // ticks, "seconds": places % ticks / 4, **columns})
            return rows.sort_values("seconds", ignore_index=True)

        return table(events), table(places, score=scores)

    def evidence(self):
        def dated(rows):
            start = ((rows["seconds"] + FIRST_SECOND) * SECOND).astype(np.int64)
            camera = pd.Categorical.from_codes(rows["camera"], [f"camera {n}" for n in range(self.cameras)])
            kind = pd.Categorical.from_codes(np.zeros(len(rows), int), ["intrusion"])
            return rows.drop(columns="seconds").assign(camera=camera, type=kind, start=start, end=start)

        events, alerts = map(dated, self.tables())
        reviewed = dated(pd.DataFrame({"camera": range(self.cameras), "seconds": 0}))
        reviewed["end"] += self.length * SECOND
        return Evidence(events.assign(certain=True), alerts, reviewed)

    def files(self):
        folder = inputs_folder() / f"score-{self.alerts}-{'dense' if self.dense else 'sparse'}"
        if not (folder / "reviewed.csv").exists():
            folder.mkdir(exist_ok=True)
            evidence = self.evidence()
            for name, last in (("events", []), ("alerts", ["score"]), ("reviewed", ["end"])):
                rows = evidence.tables[name][["camera", "type", "start", *last]]
                for column in {"start", "end"} & set(rows):
                    rows[column] = np.datetime_as_string(rows[column].to_numpy().view("M8[us]"), "ms", "UTC")
                rows.to_csv(folder / f"{name}.csv", index=False)
        return folder


def sites(large=1_000_000):
    return [Site(alerts, dense) for alerts in (3_000, large) for dense in (False, True)]


def match(quick):
    return worst_of({str(site): match_on(site, quick) for site in sites()})


def match_on(site, quick):
    # The cameras are laid end to end, so each side does the whole job in one call.
    events, alerts = (
        np.sort(each["camera"] * (site.length + 60) + each["seconds"]) for each in site.tables()
    )
    starts, raised = ((each * SECOND).astype(np.int64) for each in (events, alerts))
    found = {}

    def ours():
        paired = match_windows(starts - WINDOW * SECOND, starts + WINDOW * SECOND, raised)
        found["ours"] = np.count_nonzero(paired >= 0)

    def peer():
        found["peer"] = len(mir_eval.util.match_events(events, alerts, WINDOW))

    repeats = 20 if site.alerts < 10_000 else 1 if quick else 3
    measured = Measured(seconds(ours, repeats), seconds(peer, repeats), "mir_eval", "s")
    assert found["ours"] == found["peer"], f"{site}: {found}"
    return measured


def sed_python():
    """It needs `pkg_resources`, an older pandas than ours, and numba, which has no build for Python 3.15."""
    home = inputs_folder() / "sed-scores-eval"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (home / "ready").exists():
        subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", "3.14", home], check=True)
        wanted = ["sed_scores_eval==0.0.4", "pandas<3", "setuptools<81"]
        subprocess.run(["uv", "pip", "install", "-q", "--python", python, *wanted], check=True)
        (home / "ready").touch()
    return python


def curve(quick):
    """A quick run stops at 30,000 alerts, as the peer takes minutes over a million."""
    return worst_of({str(site): curve_on(site) for site in sites(30_000 if quick else 1_000_000)})


def curve_on(site):
    """Each side starts from its own tables in memory, and works out the curve and nothing else."""
    evidence, rules = site.evidence(), [Rules(before=WINDOW, after=WINDOW)]

    def trace():
        axis = Axis(evidence, reach(rules))
        return trace_curve(split_by_type(evidence, axis, axis.rows("alerts"), rules)["intrusion"], Spans())

    ours, our_time = trace(), seconds(trace, 20 if site.alerts < 10_000 else 3)
    events, alerts = site.tables()
    given = inputs_folder() / "curve-input.npz"
    np.savez(given, events=events.to_numpy(), alerts=alerts.to_numpy(), window=WINDOW)
    peer = json.loads(subprocess.check_output([sed_python(), "-W", "ignore", PEERS / "sed_curve.py", given]))
    # It lists a threshold only where something changes.
    point = np.searchsorted(-np.array(peer["threshold"]), -ours.threshold, "right") - 1
    assert np.array_equal(np.array(peer["detected"])[point], ours.detected), site
    return Measured(our_time, peer["seconds"], "sed_scores_eval", "s")


def run(command):
    """Seconds from start to exit, the JSON printed, and the peak memory where the system tells it."""
    # Both sides run from compiled bytecode, as they do when installed.
    settings = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(inputs_folder() / "pyc"),
    }
    start = time.perf_counter()
    # A child starts with its parent's peak, so the command is started by a small process of its own.
    output = subprocess.check_output([sys.executable, "-S", PEERS / "peak_memory.py", *command], env=settings)
    elapsed = time.perf_counter() - start
    printed, peak = output.strip().rsplit(b"\n", 1)
    return elapsed, json.loads(printed), int(peak)


def score_files(quick):
    """The headline is the worse of the million-alert cases. The small ones mostly time Python's imports."""
    cases = {}
    for site in sites():
        folder = site.files()
        files = [
            word
            for name in ("events", "alerts", "reviewed")
            for word in (f"--{name}", folder / f"{name}.csv")
        ]
        rules = ["--before", str(WINDOW), "--after", str(WINDOW), "--threshold", str(THRESHOLD)]
        commands = (
            [sys.executable, "-m", "main", "score", *files, *rules, "--curve", "--json"],
            [sys.executable, PEERS / "pandas_score.py", folder, str(WINDOW), str(THRESHOLD)],
        )
        turns = [[run(command) for command in commands] for _ in range(1 if quick and cases else 7)]
        ours, peer = (min(runs, key=lambda each: each[0]) for runs in zip(*turns, strict=True))
        tally = ours[1]["by_type"]["intrusion"]
        unpaired = tally["false_alarms"] + tally["repeats"] + tally["late_alerts"]
        assert peer[1]["intrusion"] == {
            "detected": tally["detected"],
            "missed": tally["missed"],
            "unpaired": unpaired,
        }, site
        print(
            f"{site}: our peak memory {ours[2] / 1e6:,.0f} MB, the peer's {peer[2] / 1e6:,.0f}",
            file=sys.stderr,
        )
        assert ours[2] < MOST_BYTES, site
        cases[str(site)] = Measured(ours[0], peer[0], "pandas and mir_eval", "s")
    return replace(worst_of(dict(list(cases.items())[2:])), cases=cases)


BENCHMARKS = {"match": match, "curve": curve, "score-files": score_files}
