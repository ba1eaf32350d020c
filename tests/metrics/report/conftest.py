import shutil
from datetime import time

import pandas as pd
import pytest

from labelling.clocks import DAY, HOUR
from metrics.alerts.outages import set_outages
from metrics.ground import Ground
from metrics.plan.corrections import correct_label
from metrics.plan.draws import draw
from metrics.plan.model import Boost, Sampling
from metrics.plan.sources import Source
from metrics.plan.state import close_test, freeze_plan, open_test
from metrics.report.folder import issue_report
from metrics.schema import open_as_manager
from metrics.systems import find_system
from tests.metrics.plan.simulation import ZONE, as_table, make_site, planned_study, review


@pytest.fixture(scope="session")
def pilot(tmp_path_factory):
    """A closed test of two systems, with unequal sampling, an outage, deviations and a corrected label."""
    site, folder = make_site(1, cameras=3, days=8, events_a_day=12), tmp_path_factory.mktemp("pilot")
    nights = Boost(start=time(22), end=time(6), times=2)
    sampling = Sampling(sweep_share=0.1, alert_clip_share=0.1, boosts=(nights,), second_review_share=0)
    down = site.period.span(ZONE)[0] + DAY
    for name, rows in site.alerts.items():
        site.alerts[name] = rows[~((rows.camera == "cam 0") & rows.start.between(down, down + 9 * HOUR))]
    more = {"thresholds": {"Repeater": 0.5, "Sluggard": 0.25}, "least_availability": 0.9}
    with planned_study(folder, site, sampling=sampling, **more) as study:
        outage = pd.DataFrame({"camera": ["cam 0"], "type": "", "start": down, "end": down + 9 * HOUR})
        set_outages(study, find_system(study, "Sluggard"), as_table(outage))
        freeze_plan(study)
        for source in (Source.SWEEP, Source.CLIPS):
            draw(study, source, site.period.first_day, site.period.last_day)
        review(study, site, ["Ingrid Holm", "Tomás Vega"])
        open_test(study, "repeater's sales team asked Ingrid Holm")
        ground = Ground(study)
        evaluations = ground.evaluate_all()
        ground.record_look("results", evaluations)
        close_test(study)
        missed = evaluations[1].scorecard.events.query("outcome == 'missed'")
        correct_label(study, missed["label"].iloc[0], "a shadow", remove=True)
        issue_report(study, folder / "whole")
        return study.path


@pytest.fixture
def study(pilot, tmp_path):
    shutil.copy(pilot, tmp_path)
    with open_as_manager(tmp_path / pilot.name, "manager") as study:
        yield study


@pytest.fixture
def small(run, tmp_path):
    """An hour of `gate`: one fight detected, one missed, and one false alarm."""
    tables = {
        "events.csv": "camera,type,start,end\ngate,fight,100,110\ngate,fight,2000,2010\n",
        "reviewed.csv": "camera,start,end\ngate,0,3600\n",
        "alerts.csv": "camera,type,start,score\ngate,fight,101,0.9\ngate,fight,500,0.8\n",
    }
    for name, text in tables.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    run("new", "s.truthreel", "--tz", "UTC")
    run("labels", "import", "s.truthreel", "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "first")
    run("alerts", "import", "s.truthreel", "alerts.csv", "--system", "A")
    return "s.truthreel"
