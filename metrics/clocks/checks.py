"""Systems' clock checks, and all of a study's checks side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from labelling.cameras import Camera, check_clock, list_cameras
from labelling.clock_checks import Check, Clock
from labelling.clocks import SECOND, WALL_CLOCK_FROM, has_clock
from labelling.footage.catalogue import camera_clocks
from labelling.names import name_key
from labelling.spans import Spans
from labelling.study import Study
from metrics.systems import System, list_systems
lazy from labelling.footage.corrections import check_camera_clocks, withdraw_camera_check


@dataclass(frozen=True)
class Entry:
    """One check of a camera's clock, of a system's, or of a system's on one camera."""

    system: System | None
    camera: Camera | None
    check: Check
    remark: str

    @property
    def owner(self) -> str:
        if self.system and self.camera:
            return f"System {self.system.name}, on {self.camera.name}"
        return f"System {self.system.name}" if self.system else f"Camera {self.camera and self.camera.name}"

    @property
    def name(self) -> str:
        """For commands."""
        return f"{'s' if self.system else 'c'}{self.check.id}"


def system_clocks(study: Study, system: System) -> dict[int | None, Clock]:
    """By camera id. None is for the cameras that have no check of their own."""
    checks = defaultdict(list)
    for row in study.rows("SELECT * FROM system_clock_checks WHERE system = ?", system.id):
        checks[row["camera"]].append(Check.from_row(row))
    return {camera: Clock(each) for camera, each in checks.items()}


def add_check(study: Study, system: System | None, cameras: Sequence[Camera], check: Check) -> None:
    """For these cameras' own clocks; or for a system's, on these cameras or on all."""
    if system is None:
        check_camera_clocks(study, cameras, check)
        return
    detail = {"cameras": [each.name for each in cameras], "ahead": check.ahead / SECOND, "reset": check.reset}
    with study.edit("check clock", by=None, system=system.name, **detail) as edit:
        for camera in cameras:
            check_clock(camera, True)
        for key in [camera.id for camera in cameras] or (None,):
            row = check.to_row(edit.next_id("system_clock_checks"))
            edit.put("system_clock_checks", row | {"system": system.id, "camera": key})
        for clock in system_clocks(study, system).values():
            clock.validate(study.zone)


def withdraw_check(study: Study, entry: Entry) -> None:
    if entry.system:
        with study.edit("check clock", system=entry.system.name, withdrawn=entry.check.id) as edit:
            edit.remove("system_clock_checks", [entry.check.id])
            for clock in system_clocks(study, entry.system).values():
                clock.validate(study.zone)
    elif entry.camera:
        withdraw_camera_check(study, entry.camera, entry.check)


def list_checks(study: Study) -> list[Entry]:
    cameras, own = list_cameras(study), camera_clocks(study)
    clocks: list[tuple[System | None, Camera | None, Clock]] = [
        (None, camera, own[camera.id]) for camera in cameras if camera.id in own
    ]
    for system in list_systems(study):
        theirs = system_clocks(study, system)
        if None in theirs:
            clocks.append((system, None, theirs[None]))
        clocks += [(system, camera, theirs[camera.id]) for camera in cameras if camera.id in theirs]
    return [
        Entry(system, camera, check, remark)
        for system, camera, clock in clocks
        for check, remark in zip(clock.checks, clock.remarks(), strict=True)
    ]


def clocks_by_camera(study: Study, system: System) -> dict[str, Clock]:
    """The system's clock on each camera where it has been checked, by the camera's name."""
    clocks = system_clocks(study, system)
    cameras = list_cameras(study) if clocks else []
    return {each.name: clock for each in cameras if (clock := clocks.get(each.id, clocks.get(None)))}


def true_span(clock: Clock, start: int | None, end: int | None) -> Spans:
    """From what the clock showed, with None for an open end. Times in a clip stay as they are."""
    since, until = (int(clock.true_times(at)) if at and has_clock(at) else at for at in (start, end))
    return Spans.between(since, until)


def corrected(study: Study, system: System, alerts: pd.DataFrame) -> pd.DataFrame:
    """Alerts under the study's camera names, with true starts and ends. Times in a clip stay as they are."""
    clocks = system_clocks(study, system)
    if not clocks:
        return alerts
    ids = {name_key(camera.name): camera.id for camera in list_cameras(study) if camera.id in clocks}
    codes, names = pd.factorize(alerts["camera"])
    # 0 stands for any camera that has no check of its own.
    owners = np.array([*(ids.get(name_key(name), 0) for name in names), 0])[codes]
    starts = alerts["start"].to_numpy(np.int64)
    shifts = np.zeros_like(starts)
    for camera, clock in clocks.items():
        chosen = (owners == (camera or 0)) & (starts >= WALL_CLOCK_FROM)
        shifts[chosen] = clock.true_times(starts[chosen]) - starts[chosen]
    # An end moves with its start, or a reset in between could put it first.
    return alerts.assign(start=starts + shifts, end=alerts["end"] + shifts)
