"""A made-up site whose truth is known, and reviewers who label whatever their tasks show. No video is
needed."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.clocks import DAY, HOUR, SECOND
from labelling.reviews.imports import import_labels
from labelling.reviews.tasks import list_tasks
from labelling.spans import Spans
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from labelling.tables import Table
from metrics.plan.model import PassMark, Period, Plan, Sampling
from metrics.plan.state import save_plan
from metrics.schema import open_as_manager
from metrics.scoring import Evidence, Rules, score
from tests.studies import import_table

ZONE = ZoneInfo("Europe/Berlin")
FIRST_DAY = date(2026, 3, 2)
LENGTHS = {"intrusion": (3, 20), "loitering": (60, 600)}
STANDARD = Standard(types=tuple(EventType(name=name) for name in LENGTHS))


@dataclass(frozen=True)
class Behaviour:
    recall_by_day: float
    recall_by_night: float
    false_alarms: float
    """For each camera, day and type, in calm weather."""
    slow: bool = False
    repeats: int = 0


SYSTEMS = {
    "Repeater": Behaviour(0.97, 0.9, 0.8, repeats=2),
    "Sluggard": Behaviour(0.75, 0.35, 0.3, slow=True),
}


@dataclass(frozen=True)
class Site:
    cameras: list
    period: Period
    events: pd.DataFrame
    alerts: dict

    def truth(self, system):
        """What watching every moment would have shown."""
        start, end = self.period.span(ZONE)
        everything = pd.DataFrame({"camera": self.cameras, "type": "", "start": start, "end": end})
        return score(Evidence(self.events, self.alerts[system], everything, zone=ZONE), Rules()).by_type


def make_site(seed, cameras=40, days=90, events_a_day=1.5):
    draw = np.random.default_rng(seed)
    names = np.array([f"cam {number}" for number in range(cameras)])
    period = Period(first_day=FIRST_DAY, last_day=FIRST_DAY + timedelta(days=days - 1))
    start, end = period.span(ZONE)

    def scatter(count, name, weather=None):
        day = draw.choice(days, count, p=weather)
        times = np.minimum(start + day * DAY + draw.integers(DAY, size=count), end - 1)
        return pd.DataFrame({"camera": draw.choice(names, count), "type": name, "start": times})

    kinds = [scatter(draw.poisson(cameras * days * events_a_day), name) for name in LENGTHS]
    events = pd.concat(
        [
            each.assign(end=each.start + draw.integers(*span, len(each)) * SECOND)
            for each, span in zip(kinds, LENGTHS.values(), strict=True)
        ],
        ignore_index=True,
    ).assign(certain=True)
    night = (events.start // HOUR + 3) % 24 < 8
    weather = draw.gamma(2, size=days)
    alerts = {}
    for name, system in SYSTEMS.items():
        caught = events[
            draw.random(len(events)) < np.where(night, system.recall_by_night, system.recall_by_day)
        ]
        delay = (caught.end - caught.start) * draw.random(len(caught)) + 8 * SECOND if system.slow else SECOND
        first = caught.assign(start=caught.start + np.int64(delay))
        repeats = [
            caught.assign(start=caught.start + (caught.end - caught.start) * n // system.repeats)
            for n in range(1, system.repeats + 1)
        ]
        false = [
            scatter(draw.poisson(cameras * days * system.false_alarms), each, weather / weather.sum())
            for each in LENGTHS
        ]
        rows = pd.concat([first, *repeats, *false], ignore_index=True)[["camera", "type", "start"]]
        alerts[name] = rows.assign(end=rows.start, score=0.9)
    return Site(names.tolist(), period, events, alerts)


def as_table(rows, path=Path("made-up.csv")):
    rows = rows.astype({"camera": "category", "type": "category"})
    return Table(path, rows.assign(row=np.arange(len(rows)) + 2).reset_index(drop=True), [], [], {}, [], [])


def add_alerts(study, system, rows):
    path = study.path.with_name(f"{system} {len(rows)}.csv")
    path.write_text(path.name)
    import_table(study, system, as_table(rows, path))


def planned_study(folder, site, seed=0, sampling=None, **more):
    """With a draft plan, and the sampling key fixed by the seed."""
    path = folder / f"pilot {seed}.truthreel"
    Study.create(path, ZONE.key).close()
    study = open_as_manager(path, "manager")
    save_standard(study, STANDARD)
    marks = [PassMark(type=name, least_recall=0.75, most_false_alarms=2) for name in LENGTHS]
    plan = Plan(
        **{"cameras": site.cameras, "test": site.period, "marks": marks, "sampling": sampling or Sampling()}
        | more
    )
    with patch("secrets.token_hex", return_value=random.Random(seed).randbytes(16).hex()):
        save_plan(study, plan)
    for name, rows in site.alerts.items():
        add_alerts(study, name, rows)
    return study


def review(study, site, reviewers=("first",), share=1.0, skipping=lambda task: False):
    """Each labels every event that shows in their tasks, and follows it to its start and its end."""
    tasks = [
        task for task in list_tasks(study) if not task.signed_by and not task.second_of and not skipping(task)
    ]
    tasks = tasks[: round(len(tasks) * share)]
    for number, reviewer in enumerate(reviewers):
        own = pd.DataFrame(
            [(task.camera.name, *task.with_leads) for task in tasks[number :: len(reviewers)]],
            columns=["camera", "start", "end"],
        )
        seen = []
        for camera, spans in own.groupby("camera"):
            events, shown = (
                site.events[site.events.camera == camera],
                Spans.from_arrays(spans.start, spans.end),
            )
            seen.append(events[shown.length_before(events.end + 1) > shown.length_before(events.start)])
        import_labels(study, as_table(pd.concat(seen)), as_table(own.assign(type="")), reviewer, "keep")
