"""A study's cameras. A plain clip with no clock is a camera of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from labelling.errors import Refusal
from labelling.names import listed, name_key, natural_order
from labelling.study import Edit, Row, Study


@dataclass(frozen=True, slots=True)
class Camera:
    id: int
    name: str
    has_clock: bool
    triggered: bool | None = field(default=None, compare=False)
    """Whether it is recorded only when something sets it off. None until someone has said."""


def list_cameras(study: Study) -> list[Camera]:
    cameras = (
        Camera(row["id"], row["name"], bool(row["has_clock"]), _said(row.get("triggered")))
        for row in study.rows("SELECT * FROM cameras")
    )
    return sorted(cameras, key=lambda camera: natural_order(camera.name))


def _said(answer: int | None) -> bool | None:
    return None if answer is None else bool(answer)


def cameras_by_key(study: Study) -> dict[str, Camera]:
    return {name_key(camera.name): camera for camera in list_cameras(study)}


def find_camera(study: Study, name: str) -> Camera:
    cameras = cameras_by_key(study)
    if name_key(name) not in cameras:
        known = listed(camera.name for camera in cameras.values())
        raise Refusal(f"The study has no camera called '{name}'. Its cameras are: {known}.")
    return cameras[name_key(name)]


def ensure_cameras(study: Study, edit: Edit, wanted: Iterable[tuple[str, bool]]) -> dict[str, Camera]:
    """All cameras by key, after adding each (name, has a clock) that the study lacks."""
    cameras = cameras_by_key(study)
    next_id = edit.next_id("cameras")
    new: list[Row] = []
    for name, has_clock in wanted:
        key = name_key(name)
        if key not in cameras:
            cameras[key] = Camera(next_id + len(new), name.strip(), has_clock)
            new.append({"id": cameras[key].id, "name": name.strip(), "has_clock": has_clock})
        check_clock(cameras[key], has_clock)
    edit.put("cameras", *new)
    return cameras


def check_clock(camera: Camera, has_clock: bool) -> None:
    if camera.has_clock and not has_clock:
        raise Refusal(
            f"Camera '{camera.name}' runs on a wall clock, so its times need a date and a time of day."
        )
    if has_clock and not camera.has_clock:
        raise Refusal(
            f"Camera '{camera.name}' has no clock, so its times are seconds from its start, not dates."
        )


def rename_camera(study: Study, camera: Camera, name: str) -> None:
    if not name.strip():
        raise Refusal("A camera needs a name.")
    with study.edit("rename camera") as edit:
        if cameras_by_key(study).get(name_key(name), camera).id != camera.id:
            raise Refusal(f"Another camera is already called '{name.strip()}'.")
        edit.change("cameras", camera.id, name=name.strip())


def declare_triggered(study: Study, cameras: Sequence[Camera], triggered: bool) -> None:
    with study.edit("describe camera", cameras=[each.name for each in cameras], triggered=triggered) as edit:
        for camera in cameras:
            edit.change("cameras", camera.id, triggered=triggered)
