"""The packs that a study has sent out, and how much of each has come back."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from labelling.errors import Refusal
from labelling.names import name_key
from labelling.study import Edit, Row, Study


class Source(NamedTuple):
    """Where one of a pack's clips was cut from."""

    recording: int
    fingerprint: str
    origin: int
    length: int
    stretch: float
    """The recording's, at that time."""


@dataclass(frozen=True)
class Pack:
    """In a pack, things are numbered afresh from 1, in the order of `tasks`, `cameras` and `clips`."""

    id: str
    number: int
    reviewer: str
    made_at: int
    folder: Path
    margin: int
    tasks: list[int]
    cameras: list[int]
    clips: list[Source]
    size: int
    root: str | None
    """The hash of the first entry in the pack's own log. None until it is built."""
    recalled: bool

    @classmethod
    def from_row(cls, row: Row) -> Pack:
        tasks, cameras, clips = (json.loads(row[name] or "[]") for name in ("tasks", "cameras", "clips"))
        lists: Row = {"tasks": tasks, "cameras": cameras, "clips": [Source(*each) for each in clips]}
        return cls(**{**row, **lists, "folder": Path(row["folder"]), "recalled": bool(row["recalled"])})

    @property
    def title(self) -> str:
        return f"Pack {self.number} for {self.reviewer}"


@dataclass(frozen=True)
class Standing:
    pack: Pack
    signed: int
    """How many of its tasks are back, signed off."""
    conflicts: int
    merged_at: int | None

    @property
    def state(self) -> str:
        if self.conflicts:
            return "conflicts to settle"
        if self.signed == len(self.pack.tasks):
            return "all back"
        if self.pack.recalled:
            return "recalled"
        return "unfinished" if self.pack.root is None else "partly back" if self.merged_at else "out"


def list_packs(study: Study) -> list[Pack]:
    return [Pack.from_row(row) for row in study.rows("SELECT * FROM packs ORDER BY number")]


def find_pack(study: Study, number: int) -> Pack:
    for row in study.rows("SELECT * FROM packs WHERE number = ?", number):
        return Pack.from_row(row)
    raise Refusal(f"The study has no pack {number}.")


def standings(study: Study) -> list[Standing]:
    reviews = study.rows(
        """SELECT v.task, v.person, o.pack FROM reviews v LEFT JOIN tasks_out o ON o.id = v.task
        WHERE signed_at IS NOT NULL"""
    )
    # A task that has gone out again, after an amendment, has a sign-off that is not this pack's.
    signed = {(row["task"], name_key(row["person"])): row["pack"] for row in reviews}
    waiting = [row["pack"] for row in study.rows("SELECT pack FROM pack_conflicts WHERE outcome IS NULL")]
    merges = study.rows("SELECT pack, max(merged_at) AS at FROM pack_returns GROUP BY pack")
    merged_at = {row["pack"]: row["at"] for row in merges}
    return [
        Standing(
            pack,
            sum(signed.get((task, name_key(pack.reviewer)), pack.id) != pack.id for task in pack.tasks),
            waiting.count(pack.id),
            merged_at.get(pack.id),
        )
        for pack in list_packs(study)
    ]


def note_return(study: Study, edit: Edit, pack: Pack, task: int, *, signed: bool) -> None:
    """A task that is back is out no longer, unless its reviewer has since reopened it in the pack."""
    holders = [row["pack"] for row in study.rows("SELECT pack FROM tasks_out WHERE id = ?", task)]
    if signed and holders == [pack.id]:
        edit.remove("tasks_out", [task])
    elif not (signed or holders or pack.recalled):
        edit.put("tasks_out", {"id": task, "pack": pack.id, "reviewer": pack.reviewer})


def recall_pack(study: Study, pack: Pack) -> None:
    """Give its tasks back to the study. Its folder is left alone, and work from it can still be merged."""
    if pack.recalled:
        raise Refusal(f"{pack.title} has been recalled already.")
    with study.edit("recall pack", pack=pack.number) as edit:
        held = study.rows("SELECT id FROM tasks_out WHERE pack = ?", pack.id)
        edit.remove("tasks_out", (row["id"] for row in held))
        edit.change("packs", pack.id, recalled=True)
