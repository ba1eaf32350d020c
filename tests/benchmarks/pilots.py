"""Planned pilots of 90 days, as large as one likes, with a file for each hour and most tasks signed off."""

import tempfile
from pathlib import Path

from labelling.cameras import list_cameras
from labelling.clocks import HOUR
from labelling.video.probe import probe
from metrics.plan.draws import draw
from metrics.plan.model import Sampling
from metrics.plan.sources import Source
from metrics.plan.state import close_test, freeze_plan
from tests.benchmarks.harness import inputs_folder
from tests.footage_maker import make_footage
from tests.metrics.plan import simulation


def large_pilot(cameras):
    """The study, in a folder with its footage and alerts. It is kept, so copy the folder before a change."""
    folder = inputs_folder() / f"pilot-of-{cameras}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=inputs_folder()) as draft:
            _make(Path(draft) / folder.name, cameras).rename(folder)
    return folder / "pilot.truthreel"


def _make(folder, cameras):
    folder.mkdir()
    site = simulation.make_site(0, cameras=cameras, events_a_day=3)
    make_footage(folder / "hour.mp4", frames=3600, fps=1)
    sampling = Sampling(sweep_share=0.013, alert_clip_share=0.01)
    with simulation.planned_study(folder, site, 0, sampling) as study:
        _add_every_hour(study, site, folder / "hour.mp4")
        freeze_plan(study)
        for source in (Source.SWEEP, Source.CLIPS):
            draw(study, source, site.period.first_day, site.period.last_day)
        simulation.review(study, site, ("first", "second", "third"), 0.9)
        close_test(study)
    study.path.rename(folder / "pilot.truthreel")
    return folder


def _add_every_hour(study, site, file):
    """One file stands for them all, since nothing but playback opens it."""
    alike = {"path": file.name, "fingerprint": probe(file).fingerprint, "length": HOUR, "own_length": HOUR}
    hours = range(*site.period.span(simulation.ZONE), HOUR)
    places = ((camera.id, start) for camera in list_cameras(study) for start in hours)
    rows = (
        {"id": number, "camera": camera, "start": start, "stated_start": start, **alike}
        for number, (camera, start) in enumerate(places, 1)
    )
    with study.edit("add footage") as edit:
        edit.put("recordings", *rows)
