"""How far the sample has got, and how it is spread."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from labelling.clocks import to_datetime
from labelling.footage.catalogue import recorded_time
from labelling.spans import Spans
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
        key = state.period_of(task.camera, task.start, task.end) or "outside the plan", source
        row = rows.setdefault(key, Progress(*key))
        row.tasks += 1
        row.length += task.end - task.start
        row.signed += bool(task.signed_by)
        has_footage = recorded[task.camera.id].meets(task.start, task.end)
        row.awaiting_footage += not (has_footage or task.signed_by)
    return [rows[key] for key in sorted(rows)]


def sweep_spread(study: Study, state: PlanState) -> tuple[dict[str, int], list[int]]:
    """The sweep's tasks for each camera, and for each local hour."""
    tasks = [each.task for each in list_selections(study) if each.source == Source.SWEEP]
    cameras = Counter(task.camera for task in tasks)
    hours = Counter(to_datetime(task.start, state.zone).hour for task in tasks)
    by_camera = {camera.name: cameras[camera] for camera in state.cameras.values()}
    return by_camera, [hours[hour] for hour in range(24)]


def next_week(study: Study, state: PlanState, source: Source) -> tuple[date, date]:
    """Seven days of one period, from the first armed time that lies after its camera's latest draw."""
    rows = study.rows("SELECT camera, max(end) AS until FROM draws WHERE source = ? GROUP BY camera", source)
    drawn = {row["camera"]: row["until"] for row in rows}
    waiting = [
        (name == "test" and not state.frozen, int(left.starts[0]), period.last_day)
        for name, period in state.plan.periods()
        for camera, armed in state.armed[name].items()
        if (left := armed & Spans.between(drawn.get(camera.id), None))
    ]
    if not waiting:
        return state.plan.test.last_day, state.plan.test.last_day
    _, start, last = min(waiting)
    first = to_datetime(start, state.zone).date()
    return first, min(first + timedelta(days=6), last)
