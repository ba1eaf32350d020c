"""Spans of rain, fog or anything else that may sway a system, on one camera or on all."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from labelling.cameras import cameras_by_key, check_clock, find_camera
from labelling.clocks import has_clock
from labelling.errors import Refusal
from labelling.names import name_key
from labelling.study import Study
from labelling.tables import Field, Shape, Table
from labelling.tables.shapes import CAMERA, END, START

_NAME = Field("condition", "name", synonyms=("conditions", "weather", "name", "type", "label"))
CONDITIONS = Shape("conditions", (_NAME, START, END, replace(CAMERA, required=False)))


@dataclass(frozen=True)
class Condition:
    name: str
    start: int
    end: int
    camera: str = ""
    """Blank for every camera."""
    id: int = field(default=0, compare=False)


def from_table(table: Table) -> list[Condition]:
    rows = table.rows[["condition", "start", "end", "camera"]]
    return [Condition(*row) for row in rows.itertuples(index=False)]


def list_conditions(study: Study) -> list[Condition]:
    rows = study.rows(
        """SELECT s.id, s.name, s.start, s.end, coalesce(c.name, '') AS camera
        FROM conditions s LEFT JOIN cameras c ON c.id = s.camera ORDER BY s.start, s.id"""
    )
    return [Condition(**row) for row in rows]


def add_conditions(study: Study, conditions: Iterable[Condition]) -> int:
    """Gives how many were new, so that importing a table twice changes nothing."""

    def identity(each: Condition) -> Condition:
        return replace(each, name=name_key(each.name), camera=name_key(each.camera))

    cameras = cameras_by_key(study)
    clocks = {each.has_clock for each in cameras.values()}
    known, new = set(map(identity, list_conditions(study))), []
    for each in conditions:
        if not each.name.strip():
            raise Refusal("Give the condition a name, such as rain.")
        if each.end <= each.start or has_clock(each.start) != has_clock(each.end):
            raise Refusal(f"A span of '{each.name}' must end after it starts, on the same kind of clock.")
        camera = None
        if each.camera.strip():
            camera = cameras.get(name_key(each.camera)) or find_camera(study, each.camera)
            check_clock(camera, has_clock(each.start))
        elif clocks and has_clock(each.start) not in clocks:
            check_clock(next(iter(cameras.values())), has_clock(each.start))
        if identity(each) not in known:
            known.add(identity(each))
            new.append(
                {
                    "name": each.name.strip(),
                    "camera": camera and camera.id,
                    "start": each.start,
                    "end": each.end,
                }
            )
    if new:
        with study.edit("add conditions", spans=len(new)) as edit:
            numbered = enumerate(new, edit.next_id("conditions"))
            edit.put("conditions", *({"id": number, **row} for number, row in numbered))
    return len(new)


def remove_conditions(study: Study, ids: Iterable[int]) -> None:
    wanted = set(ids)
    if unknown := wanted - {each.id for each in list_conditions(study)}:
        raise Refusal(f"There is no condition span {min(unknown)}. List them to see their ids.")
    with study.edit("remove conditions", spans=len(wanted)) as edit:
        edit.remove("conditions", sorted(wanted))
