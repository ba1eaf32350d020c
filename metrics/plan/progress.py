"""How far the sample has got, and how it is spread."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from labelling.clocks import to_datetime
from labelling.footage.catalogue import recorded_time
from labelling.study import Study
from metrics.plan.sources import DECOY, Source, list_selections
from metrics.plan.state import PlanState


@dataclass
class Progress:
    """Of one source in one period. Clips are counted with their decoys, so as to give no alert away."""

    period: str
    source: Source
    tasks: int = 0
    length: int = 0
    awaiting_footage: int = 0
    signed: int = 0


def sample_progress(study: Study, state: PlanState) -> list[Progress]:
    recorded = recorded_time(study)
    rows: dict[tuple[str, Source], Progress] = {}
    for each in list_selections(study):
        task, source = each.task, Source.CLIPS if each.source == DECOY else Source(each.source)
        within = (
            name
            for name, armed in state.armed.items()
            if task.camera in armed and armed[task.camera].crop(task.start, task.end)
        )
        key = next(within, "outside the plan"), source
        row = rows.setdefault(key, Progress(*key))
        row.tasks += 1
        row.length += task.end - task.start
        row.signed += bool(task.signed_by)
        has_footage = recorded[task.camera.id].crop(task.start, task.end)
        row.awaiting_footage += not (has_footage or task.signed_by)
    return [rows[key] for key in sorted(rows)]


def sweep_spread(study: Study, state: PlanState) -> tuple[dict[str, int], list[int]]:
    """The sweep's tasks for each camera, and for each local hour."""
    tasks = [each.task for each in list_selections(study) if each.source == Source.SWEEP]
    cameras = Counter(task.camera for task in tasks)
    hours = Counter(to_datetime(task.start, state.zone).hour for task in tasks)
    return {camera.name: cameras[camera] for camera in state.cameras.values()}, [
        hours[hour] for hour in range(24)
    ]


def next_week(study: Study, state: PlanState, source: Source) -> tuple[date, date]:
    """The first seven days after those that have been drawn, within one period."""
    (latest,) = study.rows("SELECT max(end) AS until FROM draws WHERE source = ?", source)
    first = (
        to_datetime(latest["until"] - 1, state.zone).date() + timedelta(days=1)
        if latest["until"]
        else date.min
    )
    periods = sorted((period for _, period in state.plan.periods()), key=lambda period: period.first_day)
    period = next((each for each in periods if first <= each.last_day), periods[-1])
    first = min(max(first, period.first_day), period.last_day)
    return first, min(first + timedelta(days=6), period.last_day)
