"""Systems' clock checks, and all of a study's checks side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from labelling.cameras import Camera, check_clock, list_cameras
from labelling.clock_checks import Check, Clock
from labelling.clocks import SECOND, WALL_CLOCK_FROM, show_date, to_datetime
from labelling.footage.catalogue import camera_clocks
from labelling.names import name_key
from labelling.study import Study
from metrics.systems import System, list_systems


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
        from labelling.footage.corrections import check_camera_clocks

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
        from labelling.footage.corrections import withdraw_camera_check

        withdraw_camera_check(study, entry.camera, entry.check)


def list_checks(study: Study) -> list[Entry]:
    cameras, own = list_cameras(study), camera_clocks(study)
    clocks: list[tuple[System | None, Camera | None, Clock]] = [
        (None, camera, own[camera.id]) for camera in cameras if camera.id in own
    ]
    for system in list_systems(study):
        theirs = system_clocks(study, system)
        clocks += [(system, c, theirs[key]) for c in (None, *cameras) if (key := c and c.id) in theirs]
    return [
        Entry(system, camera, check, remark)
        for system, camera, clock in clocks
        for check, remark in zip(clock.checks, clock.remarks(), strict=True)
    ]


def describe_checks(study: Study, only: System | None = None) -> list[str]:
    """For the report: a sentence for each clock that was checked, and one for those that were not.

    With `only`, no other system is named.
    """
    systems = [each for each in list_systems(study) if only is None or each.id == only.id]
    entries = [entry for entry in list_checks(study) if entry.system in (None, *systems)]
    found = defaultdict(list)
    for entry in entries:
        at, check = entry.check.at, entry.check
        remarks = "; ".join(filter(None, (entry.remark, check.note)))
        when = f"on {show_date(at, study.zone)} at {to_datetime(at, study.zone):%H:%M}"
        found[entry.owner].append(f"{check.finding} {when}" + (f" ({remarks})" if remarks else ""))
    lines = [f"{owner}: {', then '.join(each)}." for owner, each in found.items()]
    clocked = [camera for camera in list_cameras(study) if camera.has_clock]
    if clocked and not entries:
        return ["No clock was checked. The times of the footage and the alerts are taken as they came."]
    checked_cameras = {entry.camera for entry in entries if not entry.system}
    checked_systems = {entry.system.id for entry in entries if entry.system}
    unchecked = [f"camera {each.name}" for each in clocked if each not in checked_cameras]
    unchecked += [f"system {each.name}" for each in systems if each.id not in checked_systems]
    if clocked and unchecked:
        lines.append(f"Not checked, and taken as right: {', '.join(unchecked)}.")
    return lines


def corrected(study: Study, system: System, alerts: pd.DataFrame) -> pd.DataFrame:
    """Alerts under the study's camera names, with true starts and ends. Times in a clip stay as they are."""
    clocks = system_clocks(study, system)
    if not clocks:
        return alerts
    ids = {name_key(camera.name): camera.id for camera in list_cameras(study) if camera.id in clocks}
    codes, names = pd.factorize(alerts["camera"])
    owners = np.array([*(ids.get(name_key(name), 0) for name in names), 0])[codes]
    starts = alerts["start"].to_numpy(np.int64)
    shifts = np.zeros_like(starts)
    for camera, clock in clocks.items():
        chosen = (owners == (camera or 0)) & (starts >= WALL_CLOCK_FROM)
        shifts[chosen] = clock.true_times(starts[chosen]) - starts[chosen]
    # An end moves with its start, or a reset in between could put it first.
    return alerts.assign(start=starts + shifts, end=alerts["end"] + shifts)
