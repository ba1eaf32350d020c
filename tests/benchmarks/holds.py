"""How soon the window opens, how long anything holds its thread, and what a long day leaves behind."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest.mock import patch

from gui import settings
from labelling.cameras import list_cameras
from labelling.clocks import MINUTE, SECOND
from labelling.errors import ignore_progress
from labelling.footage.catalogue import load_reel
from labelling.reviews.review import Review
from labelling.reviews.tasks import Kind, put_tasks
from labelling.video.shown import Stretch
from metrics.demo import ensure_demo
from metrics.schema import open_as_manager
from tests.benchmarks.harness import Measured, inputs_folder, worst_of
from tests.benchmarks.pilots import large_pilot
from tests.benchmarks.report import all_reviewed, input_study
from tests.footage_maker import make_footage
from tests.scenes import Figure, make_yard

_ROOT = Path(__file__).resolve().parents[2]
_QUICK_PARTS = ("Footage", "Plan", "Alerts", "Results", "review")
_STEPS_LISTED = 8
_MOST_GROWTH = {"memory": 1.1, "workers' memory": 1.1, "handles": 1.1, "threads": 1.1, "Qt objects": 1.01}


def _studies(quick):
    if quick:
        return {"40 cameras": large_pilot(40)}
    demo = ensure_demo(inputs_folder() / "demo", ignore_progress)
    return {"the demo": demo, "40 cameras": large_pilot(40), "400 cameras": large_pilot(400)}


def _start(module, *arguments, home):
    """In a process of its own, with no cache and no library loaded."""
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]
    environment = os.environ | {"TRUTHREEL_HOME": str(home)}
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=_ROOT, env=environment)


def _answer(module, *arguments, home):
    with _start(module, *arguments, home=home) as process:
        printed = process.stdout.read()
    if process.returncode:
        raise SystemExit(f"tests.benchmarks.{module} failed.")
    return json.loads(printed)


def _copy(study, folder):
    return shutil.copytree(study.parent, Path(folder) / "study") / study.name


def _with_disagreements(path):
    """One stretch is reviewed twice, by people who see two events at different times."""
    with open_as_manager(path) as study:
        camera = list_cameras(study)[0]
        start = load_reel(study, camera).pieces[0].start
        with study.edit("assign task") as edit:
            first, second = put_tasks(edit, Kind.ASSIGNED, [(camera, start, start + 2 * MINUTE)] * 2)
            edit.change("tasks", second.id, second_of=first.id)
        for study.person, task, at in (("Ana", first, start), ("Ben", second, start + MINUTE)):
            review = Review(study, task)
            review.end_label(review.start_label(review.standard.types[0], at), at + SECOND)
            review.watched.credit(Stretch(*task.with_leads, 0, 1, False))
            review.sign_off()
    return path


def ui_holds(quick):
    cases = {}
    for size, study in _studies(quick).items():
        with tempfile.TemporaryDirectory() as home:
            video = make_footage(Path(home) / "yard_20260614_120000.mp4")
            holds = _answer(
                "walk", _with_disagreements(_copy(study, home)), video, *_QUICK_PARTS * quick, home=home
            )
        for place, kind in enumerate(("gap", "processor")):
            longest = sorted(holds, key=lambda step: -holds[step][place])
            within = sum(each[place] < 100 for each in holds.values())
            print(f"{size}, {kind}: {within} of {len(holds)} steps are within the limit.", file=sys.stderr)
            for step in longest[:_STEPS_LISTED]:
                cases[f"{size}, {kind}, {step} "] = Measured(holds[step][place], 100, "the limit", "ms")
    return worst_of(cases)


def _launch(study, home):
    """Seconds until the window is painted, and until its first page has its data."""
    began = time.perf_counter()
    with _start("first_page", study, home=home) as process:
        return [time.perf_counter() - began for _ in process.stdout]


def launch(quick):
    cases = {}
    for size, study in _studies(quick).items():
        runs = []
        for _ in range(3 if quick else 5):
            with tempfile.TemporaryDirectory() as home:
                runs.append(_launch(_copy(study, home), home))
        for stage, times in zip(("the window", "its results"), zip(*runs, strict=True), strict=True):
            cases[f"{size}, {stage} "] = Measured(median(times), 1.5, "the limit", "s")
    return worst_of(cases)


def results_page(quick):
    """From the window's first painting to the figures for a million alerts, with the loading of libraries.

    And from choosing the page, in a window that was launched on the Alerts page.
    """
    waits = {"the first opening": [], "opened before": [], "from the Alerts page": []}
    for _ in range(1 if quick else 5):
        with tempfile.TemporaryDirectory() as home:
            study = Path(shutil.copy(input_study(all_reviewed), home)).resolve()
            for page, each in zip(("Results", "Results", "Alerts"), waits.values(), strict=True):
                with patch.dict(os.environ, TRUTHREEL_HOME=home):
                    settings.remember("page", f"{page} {study}")
                *_, asked, filled = _launch(study, home)
                each.append(filled - asked)
    return worst_of({name: Measured(median(each), 2, "the limit", "s") for name, each in waits.items()})


def long_day(quick):
    """Each count's peak in the last quarter of the day, over its peak in the second. The first warms up."""
    tasks, seconds = (8, 40) if quick else (96, 300)
    clip = inputs_folder() / f"long-day-{seconds}s.mp4"
    if not clip.exists():
        walkers = [
            Figure(start, start + 3, 100, 90, size=(8, 18), pace=12) for start in range(2, seconds, 150)
        ]
        make_yard(clip.with_stem("draft"), seconds, walkers).rename(clip)
    with tempfile.TemporaryDirectory() as home:
        censuses = _answer("long_day", home, clip, tasks, home=home)
    quarter, cases = tasks // 4, {}
    for kind, limit in _MOST_GROWTH.items():
        peaks = [max(each[kind] for each in censuses[at : at + quarter]) for at in range(0, tasks, quarter)]
        print(f"Peak {kind} by quarter:", *(f"{each:.0f}" for each in peaks), file=sys.stderr)
        cases[kind] = Measured(peaks[3] / peaks[1], limit, "the limit", "times")
    return worst_of(cases)


BENCHMARKS = {"ui-holds": ui_holds, "launch": launch, "results-page": results_page, "long-day": long_day}
