"""Whole commands on a large pilot, and on one ten times its size: cost must grow no faster than the data."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.harness import Measured, seconds, worst_of
from tests.benchmarks.pilots import large_pilot

_STUDY = "pilot.truthreel"
_MINUTE = "--camera 'cam 1' --from 2026-03-05T12:00 --to 2026-03-05T12:01"
STEPS = {
    "footage list": _STUDY,
    "footage relink": f"{_STUDY} .",
    "tasks list": _STUDY,
    "labels list": _STUDY,
    "labels export": f"{_STUDY} --out labels",
    "labels split": f"{_STUDY} --out split",
    "alerts list": f"{_STUDY} --system Repeater",
    "alerts map": f"{_STUDY} --system Repeater",
    "still": f"{_STUDY} --camera 'cam 1' --at 2026-03-05T12:00 --out still.png",
    "clip": f"{_STUDY} {_MINUTE} --out clip.mp4",
    "score": _STUDY,
    "figures": _STUDY,
    "slices": f"{_STUDY} --by hour",
    "confusion": _STUDY,
    "baselines": _STUDY,
    "compare": _STUDY,
    "project": f"{_STUDY} --cameras 100",
    "plan status": _STUDY,
    "plan wanted": _STUDY,
    "plan verdict": _STUDY,
    "report": f"{_STUDY} --out report",
    "verify report": "",
    f"verify {_STUDY}": "",
    "trend show": _STUDY,
    "log": _STUDY,
    "backup make": _STUDY,
    "agreement draw": _STUDY,
    "agreement show": _STUDY,
    "pack create": f"{_STUDY} --reviewer fourth --tasks 20 --out pack",
    "pack merge": f"{_STUDY} pack",
    "tasks add": f"{_STUDY} {_MINUTE}",
    "labels import": f"{_STUDY} labels/events.csv --reviewed labels/reviewed.csv --reviewer fifth",
    "alerts import": f"{_STUDY} labels/events.csv --system Perfect",
    "footage add": f"{_STUDY} clip.mp4 --camera new --start 2026-03-05T12:00",
    "tasks queue": _STUDY,
    "clocks check": f"{_STUDY} --all-cameras --at 2026-03-05T12:00 --ahead 3",
}
"""In an order in which each has work to do. Those that change the study most come last."""


def time_steps(cameras):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(large_pilot(cameras).parent, Path(scratch) / "pilot")
        settings = os.environ | {"TRUTHREEL_HOME": scratch}

        def run(step):
            program = [
                sys.executable,
                "-c",
                "import main; main.main()",
                *shlex.split(f"{step} {STEPS[step]}"),
            ]
            subprocess.run(program, check=True, cwd=folder, env=settings, capture_output=True)

        return {step: seconds(lambda step=step: run(step), repeats=1) for step in STEPS}


def growth(quick):
    cameras = 4 if quick else 40
    small, large = time_steps(cameras), time_steps(10 * cameras)
    return worst_of(
        {step: Measured(large[step], 10 * small[step], f"ten times {cameras} cameras", "s") for step in STEPS}
    )


BENCHMARKS = {"growth": growth}
