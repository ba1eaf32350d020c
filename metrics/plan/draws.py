"""Drawing some days' footage for review, and listing what the recorder's operator must export for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from labelling.cameras import Camera
from labelling.clocks import MINUTE, show_duration
from labelling.errors import Refusal
from labelling.footage.catalogue import recorded_time
from labelling.names import counted, name_key
from labelling.reviews.tasks import Kind, put_tasks
from labelling.spans import Spans, Times
from labelling.study import Edit, Row, Study
from metrics.agreement.seconds import send_for_second_review
from metrics.alerts.ours import read_through_seal
from metrics.analysis.conditions import Condition, list_conditions
from metrics.plan import sampling
from metrics.plan.model import Period, Sampling
from metrics.plan.sources import DECOY, Source, list_selections
from metrics.plan.state import PlanState, plan_state, require_plan
from metrics.study_rules import leads, study_rules
from metrics.systems import choose_systems

MOST_TASKS = 200_000

_Held = dict[int, dict[int, list[Row]]]
"""Selections, by camera id and tile."""


@dataclass(frozen=True, slots=True)
class Pick:
    camera: Camera
    source: str
    tile: int
    start: int
    end: int
    chance: float = 1.0
    type: str | None = None


@dataclass(frozen=True)
class Drawn:
    tasks: int
    length: int

    def summary(self) -> str:
        if not self.tasks:
            return (
                "Drew 0 new tasks. Either those days were drawn before, or the plan's share of them is too "
                "small to give one. Draw more days, or raise the share."
            )
        return f"Drew {counted(self.tasks, 'new task')}, {show_duration(self.length)} in all."


def draw(study: Study, source: Source, first_day: date, last_day: date) -> Drawn:
    """Sample those days by the plan. Drawing again adds only what a raised share or new alerts call for."""
    state = require_plan(study)
    days = Period.checked({"first_day": first_day, "last_day": last_day}, "The range of days")
    windows, how = _windows(state, days), state.plan.sampling
    share = how.sweep_share if source is Source.SWEEP else how.alert_clip_share
    if not share:
        raise Refusal(f"The plan takes no {source.words.lower()}. Give it a share first.")
    held = _drawn_before(study, source)
    if source is Source.SWEEP:
        picks = list(_sweep(study, state, windows))
    else:
        picks = list(_alert_clips(study, state, windows, held))
    if len(picks) > MOST_TASKS:
        raise Refusal(
            f"That would make {len(picks):,} tasks, and the limit is {MOST_TASKS:,}. Lower the plan's share."
        )

    new, raised = [], []
    for pick in picks:
        rows = held[pick.camera.id].get(pick.tile, [])
        raised += [
            {"id": row["id"], **_why(pick)}
            for row in rows
            if row["source"] == DECOY or pick.chance > row["chance"]
        ]
        # An earlier draw may have taken only part of the tile, up to a midnight or the end of armed hours.
        rest = Spans([(pick.start, pick.end)]) - Spans((row["start"], row["end"]) for row in rows)
        chance = max([pick.chance, *(row["chance"] for row in rows)])
        new += [replace(pick, start=start, end=end, chance=chance) for start, end in rest]
    with study.edit("draw footage", source=source, first_day=str(first_day), last_day=str(last_day)) as edit:
        # Span by span, so that hours which are armed only later do not pass for drawn.
        spans = ((camera.id, *span) for camera, window in windows.items() for span in window)
        draws = (
            {"id": number, "source": source, "camera": camera, "start": start, "end": end, "share": share}
            for number, (camera, start, end) in enumerate(spans, edit.next_id("draws"))
        )
        edit.put("draws", *draws)
        edit.put("selections", *raised)
        put_picks(study, edit, _shuffled(state.key, new), state)
    send_for_second_review(study)
    return Drawn(len(new), sum(pick.end - pick.start for pick in new))


def _drawn_before(study: Study, source: Source) -> _Held:
    """Withdrawn tasks too, so that no tile is drawn twice. Decoys count as clips."""
    held: _Held = defaultdict(dict)
    for row in study.rows(
        """SELECT DISTINCT s.*, t.camera, t.start, t.end FROM selections s JOIN tasks_history t ON t.id = s.id
        WHERE s.source IN (?, ?)""",
        source,
        source if source is Source.SWEEP else DECOY,
    ):
        held[row["camera"]].setdefault(row["tile"], []).append(row)
    return held


def _windows(state: PlanState, days: Period) -> dict[Camera, Spans]:
    """Each camera's armed time in those days."""
    windows: dict[Camera, Spans] = defaultdict(Spans)
    # Where the periods are split by camera, the shakedown's days are also the test's.
    tuning = Spans([state.plan.shakedown.span(state.zone)] if state.plan.shakedown else [])
    for name, armed in state.armed.items():
        for camera, spans in armed.items():
            within = spans.crop(*days.span(state.zone))
            if name == "test" and not state.frozen:
                if within - tuning:
                    raise Refusal(
                        "Those days reach into the test period, which can be drawn once the plan is frozen."
                    )
            elif within:
                windows[camera] |= within
    if not windows:
        raise Refusal("None of the plan's armed time lies in those days.")
    return windows


def _extent(spans: Spans) -> tuple[int, int]:
    return int(spans.starts[0]), int(spans.ends[-1])


def _picks(
    camera: Camera, source: str, tiles: Times, chances: Iterable[float], length: int, window: Spans
) -> Iterator[Pick]:
    for tile, chance in zip(tiles.tolist(), chances, strict=False):
        yield Pick(camera, source, tile, *_extent(window.crop(tile, tile + length)), float(chance))


def _sweep(study: Study, state: PlanState, windows: Mapping[Camera, Spans]) -> Iterator[Pick]:
    how, conditions = state.plan.sampling, list_conditions(study)
    length = how.tile_minutes * MINUTE
    for camera, window in windows.items():
        name, tiles = state.names[camera], sampling.tiles_touching(window, length)
        boosts = []
        for boost in (each for each in how.boosts if each.applies_to(name)):
            spans = boost.spans(int(tiles[0]), int(tiles[-1]) + 1, state.zone)
            if boost.condition:
                spans &= _while(conditions, boost.condition, camera)
            boosts.append((spans, boost.times))
        chances = sampling.sweep_chances(tiles, how.sweep_share, boosts)
        taken = sampling.lots(state.key, Source.SWEEP, name, tiles) < chances
        yield from _picks(camera, Source.SWEEP, tiles[taken], chances[taken], length, window)


def _while(conditions: list[Condition], name: str, camera: Camera) -> Spans:
    of_name = (each for each in conditions if name_key(each.name) == name_key(name))
    return Spans((each.start, each.end) for each in of_name if each.camera in ("", camera.name))


def _alert_clips(
    study: Study, state: PlanState, windows: Mapping[Camera, Spans], held: _Held
) -> Iterator[Pick]:
    how, raised = state.plan.sampling, _raised_alerts(study, state)
    for camera, window in windows.items():
        name, earlier = state.names[camera], np.fromiter(held[camera.id], np.int64)
        times = raised.get(camera.name, np.empty(0, np.int64))
        with_alerts = sampling.alert_tiles(times[window.covers(times)])
        # Days keep the highest share that they were drawn at, also for alerts that are imported later.
        chances = np.full(len(with_alerts), how.alert_clip_share)
        for row in study.rows("SELECT * FROM draws WHERE source = ? AND camera = ?", Source.CLIPS, camera.id):
            then = (row["start"] < with_alerts + sampling.CLIP) & (with_alerts < row["end"])
            chances[then] = np.maximum(chances[then], row["share"])
        taken = sampling.lots(state.key, Source.CLIPS, name, with_alerts) < chances
        tiles = with_alerts[taken]
        yield from _picks(camera, Source.CLIPS, tiles, chances[taken], sampling.CLIP, window)
        fresh, busy = tiles[~np.isin(tiles, earlier)], np.concatenate([with_alerts, earlier])
        free = window - Spans.from_arrays(busy, busy + sampling.CLIP)
        decoys = np.fromiter(sampling.decoy_tiles(state.key, name, fresh, how.decoys, free), np.int64)
        yield from _picks(camera, DECOY, decoys, np.zeros(len(decoys)), sampling.CLIP, window)


def _raised_alerts(study: Study, state: PlanState) -> dict[str, Times]:
    """By camera, when any system alerted. This reads through the seal, and shows nobody what it finds."""
    types = list(study_rules(study))
    parts = []
    for system in choose_systems(study, None):
        whole = read_through_seal(study, system)
        for each in whole.maps.values():
            each.check(system)
        alerts, aside = whole.rows, whole.aside
        threshold = state.plan.threshold(system.name, system.threshold)
        weak = alerts["score"] < (-np.inf if threshold is None else threshold)
        parts.append(alerts.loc[~aside & ~weak & alerts["type"].isin(types), ["camera", "start"]])
    by_camera = pd.concat(parts).groupby("camera", observed=True)["start"]
    return {str(camera): starts.to_numpy(np.int64) for camera, starts in by_camera}


def _shuffled(key: str, picks: list[Pick]) -> list[Pick]:
    """So that a task's number gives nothing away, and whatever is reviewed first is a fair sample too."""
    return sorted(
        picks, key=lambda pick: sampling.lots(key, "order", pick.camera.name, np.array([pick.tile]))[0]
    )


def _why(pick: Pick) -> dict[str, object]:
    return {"source": pick.source, "tile": pick.tile, "chance": pick.chance, "type": pick.type}


def put_picks(study: Study, edit: Edit, picks: list[Pick], state: PlanState | None) -> None:
    rules = study_rules(study) | (state.plan.rules if state else {})
    spans = ((pick.camera, pick.start, pick.end) for pick in picks)
    tasks = put_tasks(edit, Kind.ASSIGNED, spans, *leads(rules.values()))
    edit.put("selections", *({"id": task.id, **_why(pick)} for task, pick in zip(tasks, picks, strict=True)))


def export_list(study: Study) -> pd.DataFrame:
    """camera, start and end of what open tasks need and the study lacks, in whole minutes, with a margin."""
    wanted: dict[Camera, list[tuple[int, int]]] = defaultdict(list)
    state, recorded = plan_state(study), recorded_time(study)
    margin = (state.plan.sampling if state else Sampling()).margin
    for task in (each.task for each in list_selections(study) if not each.task.signed_by):
        first, last = task.with_leads
        there = recorded[task.camera.id].crop(first, last)
        # Recorders drop a few frames between files, which is no reason to export a task again.
        if there.length < 0.98 * (last - first) or not there.covers([first, last - 1]).all():
            start, end = max(min(task.start - margin, first), 0), max(task.end + margin, last)
            wanted[task.camera].append((start // MINUTE * MINUTE, -(-end // MINUTE) * MINUTE))
    rows = sorted((camera.name, *span) for camera, pairs in wanted.items() for span in Spans(pairs))
    return pd.DataFrame(rows, columns=["camera", "start", "end"]).astype({"start": "int64", "end": "int64"})
