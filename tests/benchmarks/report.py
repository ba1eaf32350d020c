"""A report on a million alerts, beside its limit."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from labelling.reviews.imports import import_labels
from labelling.standard import save_standard
from labelling.study import Study
from metrics.plan.draws import draw
from metrics.plan.model import Sampling
from metrics.plan.sources import Source
from metrics.plan.state import close_test, freeze_plan
from metrics.schema import open_as_manager
from tests.benchmarks.harness import Measured, inputs_folder, seconds, worst_of
from tests.metrics.plan import simulation

_ALERTS, _LIMIT = 1_000_000, 30


def noisy_site():
    """Ninety days of forty cameras, and one system that is nearly always wrong."""
    site, chance = simulation.make_site(0), np.random.default_rng(0)
    real = site.alerts["Repeater"]
    count = _ALERTS - len(real)
    starts = chance.integers(*site.period.span(simulation.ZONE), count) // 1000 * 1000
    names = {"camera": site.cameras, "type": list(simulation.LENGTHS)}
    noise = pd.DataFrame({key: chance.choice(each, count) for key, each in names.items()})
    alerts = pd.concat([real, noise.assign(start=starts, end=starts, score=chance.random(count).round(3))])
    return simulation.Site(site.cameras, site.period, site.events, {"Noisy": alerts})


def all_reviewed(folder):
    site, path = noisy_site(), folder / "free.truthreel"
    Study.create(path, simulation.ZONE.key).close()
    start, end = site.period.span(simulation.ZONE)
    reviewed = pd.DataFrame({"camera": site.cameras, "type": "", "start": start, "end": end})
    with open_as_manager(path) as study:
        save_standard(study, simulation.STANDARD)
        import_labels(study, simulation.as_table(site.events), simulation.as_table(reviewed), "first")
        simulation.add_alerts(study, "Noisy", site.alerts["Noisy"])
    return path


def planned(folder):
    site = noisy_site()
    with simulation.planned_study(folder, site, sampling=Sampling(alert_clip_share=0.002)) as study:
        freeze_plan(study)
        for source in (Source.SWEEP, Source.CLIPS):
            draw(study, source, site.period.first_day, site.period.last_day)
        simulation.review(study, site)
        close_test(study)
        return study.path


def input_study(make):
    path = inputs_folder() / f"report-{make.__name__}.truthreel"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=inputs_folder()) as folder:
            make(Path(folder)).rename(path)
    return path


def whole_command(make):
    with tempfile.TemporaryDirectory() as folder:
        study = shutil.copy(input_study(make), folder)
        command = [
            sys.executable,
            "-c",
            "import main; main.main()",
            "report",
            study,
            "--out",
            f"{folder}/out",
        ]
        taken = seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats=1)
    return Measured(taken, _LIMIT, "the limit", "s")


def report(quick):
    cases = {"a sweep and alert clips": planned} | ({} if quick else {"all reviewed": all_reviewed})
    return worst_of({name: whole_command(make) for name, make in cases.items()})


BENCHMARKS = {"report": report}
