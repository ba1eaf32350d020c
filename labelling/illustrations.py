"""What the standard shows rather than says: example stills, and zones on a camera's picture."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

lazy import av
lazy import cv2
lazy import numpy as np

from labelling.cameras import Camera, list_cameras
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.names import name_key
from labelling.reviews.labels import Label
from labelling.standard import current_standard, standard_at
from labelling.study import Row, Study
lazy from labelling.video.stills import as_jpeg, frame_at

_LARGEST_FILE = 50_000_000
_LONGEST_SIDE = 1280

Corner = tuple[float, float]
"""Across and down, as shares of the picture."""


@dataclass(frozen=True)
class Example:
    id: int
    type: str
    counts: bool
    caption: str
    picture: bytes
    """A JPEG."""

    @property
    def title(self) -> str:
        return ": ".join(filter(None, ("Counts" if self.counts else "Does not count", self.caption)))


@dataclass(frozen=True)
class Zone:
    id: int
    camera: Camera
    name: str
    corners: list[Corner]
    picture: bytes | None
    """The frame that it was drawn on, so that it can be printed once the footage has gone."""

    @property
    def middle(self) -> Corner:
        return fmean(x for x, _ in self.corners), fmean(y for _, y in self.corners)


def picture_from_file(path: Path) -> bytes:
    """Made anew, which keeps a study small and leaves the file's own tags behind."""
    if path.stat().st_size > _LARGEST_FILE:
        raise Refusal(f"{path} is too large: the limit is {_LARGEST_FILE // 1_000_000} MB.")
    try:
        image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise Refusal(f"{path} is not a picture that can be read. Use a PNG or a JPEG.")
    return as_jpeg(av.VideoFrame.from_ndarray(np.asarray(image, np.uint8), "bgr24"), _LONGEST_SIDE)


def picture_at(study: Study, camera: Camera, time: int | None = None) -> bytes:
    """By default, the first frame of the camera's latest file that is there."""
    reel = load_reel(study, camera)
    if time is None:
        time = next((each.start for each in reversed(reel.pieces) if each.recording.path.is_file()), None)
    if time is None:
        raise Refusal(f"Camera '{camera.name}' has no footage here to take a picture from.")
    return as_jpeg(frame_at(reel, time), _LONGEST_SIDE)


def picture_of(study: Study, label: Label) -> bytes:
    (camera,) = (each for each in list_cameras(study) if each.id == label.camera)
    return picture_at(study, camera, (label.start + (label.end or label.start)) // 2)


def _as_of(study: Study, name: str, version: int | None) -> list[Row]:
    """The records as they stood when that version of the standard was replaced."""
    return study.rows(
        f"""SELECT h.* FROM {name}_history h,
            (SELECT coalesce(min(added), 1 << 62) AS entry FROM standards_history WHERE id > ?)
        WHERE h.added < entry AND (h.superseded IS NULL OR h.superseded > entry) ORDER BY h.id""",
        version,
    )


def list_examples(study: Study, version: int | None = None) -> list[Example]:
    rows = _as_of(study, "examples", version)
    names = standard_at(study, version).current_names(row["type"] for row in rows)
    return [
        Example(row["id"], names[row["type"]], bool(row["counts"]), row["caption"], row["picture"])
        for row in rows
        if row["type"] in names
    ]


def add_example(
    study: Study, type_name: str, picture: bytes, caption: str = "", *, counts: bool = True
) -> None:
    row = {"type": current_standard(study).require(type_name).name, "counts": counts, "picture": picture}
    with study.edit("add example") as edit:
        edit.put("examples", {"id": edit.next_id("examples"), "caption": caption.strip(), **row})


def remove_example(study: Study, number: int) -> None:
    if not study.rows("SELECT id FROM examples WHERE id = ?", number):
        raise Refusal(f"The standard has no example still {number}.")
    with study.edit("remove example") as edit:
        edit.remove("examples", [number])


def list_zones(study: Study, version: int | None = None) -> list[Zone]:
    cameras = {camera.id: camera for camera in list_cameras(study)}
    return [
        Zone(
            r["id"],
            cameras[r["camera"]],
            r["name"],
            [(x, y) for x, y in json.loads(r["corners"])],
            r["picture"],
        )
        for r in _as_of(study, "zones", version)
        if r["camera"] in cameras
    ]


def _zones_called(study: Study, camera: Camera, name: str) -> list[int]:
    rows = study.rows("SELECT id, name FROM zones WHERE camera = ?", camera.id)
    return [row["id"] for row in rows if name_key(row["name"]) == name_key(name)]


def put_zone(study: Study, camera: Camera, name: str, corners: Sequence[Corner], picture: bytes) -> None:
    """In place of any of that name on that camera."""
    if not name.strip():
        raise Refusal("A zone needs a name.")
    if len(set(corners)) < 3:
        raise Refusal("A zone needs at least three corners.")
    if not all(0 <= share <= 1 for corner in corners for share in corner):
        raise Refusal("A corner is given as shares of the picture's width and height, from 0 to 1.")
    row = {"camera": camera.id, "name": name.strip(), "corners": json.dumps(corners), "picture": picture}
    with study.edit("draw zone") as edit:
        edit.remove("zones", _zones_called(study, camera, name))
        edit.put("zones", {"id": edit.next_id("zones"), **row})


def remove_zone(study: Study, camera: Camera, name: str) -> None:
    if not (found := _zones_called(study, camera, name)):
        raise Refusal(f"Camera '{camera.name}' has no zone called '{name}'.")
    with study.edit("remove zone") as edit:
        edit.remove("zones", found)
