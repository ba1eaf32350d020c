"""Turning a system's names for cameras and event types into the study's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.cameras import find_camera, list_cameras
from labelling.errors import Refusal
from labelling.names import counted, listed, name_key
from labelling.standard import current_standard
from labelling.study import Row, Study
from metrics.alerts.store import their_names
from metrics.plan.state import plan_state, sealed_days
from metrics.systems import System

Kind = Literal["camera", "type"]
KINDS: tuple[Kind, ...] = ("camera", "type")


class UnmappedNames(Refusal):
    """A result now would call real detections false alarms, and their events missed."""


@dataclass(frozen=True)
class TheirName:
    name: str
    alerts: int
    ours: str | None
    set_aside: bool = False
    sealed: bool = False
    """Whether the count is to be kept back. By camera or type it gives away the rate of false alarms."""

    @property
    def undecided(self) -> bool:
        return self.ours is None and not self.set_aside

    @property
    def how_many(self) -> str:
        return "sealed" if self.sealed else counted(self.alerts, "alert")


@dataclass(frozen=True)
class NameMap:
    kind: Kind
    theirs: list[TheirName]
    ours: list[str]

    @property
    def undecided(self) -> list[str]:
        return [each.name for each in self.theirs if each.undecided]

    def check(self, system: System) -> None:
        """Refuse while a name of theirs could be one of ours that has no alerts at all."""
        taken = {each.ours for each in self.theirs}
        silent = [name for name in self.ours if name not in taken]
        if self.undecided and silent:
            raise UnmappedNames(
                f"{system.name} names {self.kind}s that the study lacks: {listed(self.undecided)}. "
                f"The study's {self.kind}s with no alerts are: {listed(silent)}. "
                "Map each name or set it aside, on the Alerts page or with the command 'alerts map'."
            )


def name_map(study: Study, system: System, kind: Kind) -> NameMap:
    if kind == "camera":
        targets: dict[object, str] = {camera.id: camera.name for camera in list_cameras(study)}
        by_key = {name_key(name): name for name in targets.values()}
    else:
        by_key = {key: each.name for each in current_standard(study).types for key in each.keys}
        targets = dict(by_key.items())
    stored = study.rows("SELECT * FROM mappings WHERE system = ? AND kind = ?", system.id, kind)
    decided = {name_key(row["theirs"]): row[kind] for row in stored}

    spellings: dict[str, str] = {}
    alerts: dict[str, int] = {}
    for name, count in their_names(study, system)[[kind, "alerts"]].itertuples(index=False):
        spellings.setdefault(name_key(name), name)
        alerts[name_key(name)] = alerts.get(name_key(name), 0) + count
    sealed = bool(sealed_days(plan_state(study)))
    theirs = [
        TheirName(name, alerts[key], targets.get(decided[key]), decided[key] is None, sealed)
        if key in decided
        else TheirName(name, alerts[key], by_key.get(key), sealed=sealed)
        for key, name in spellings.items()
    ]
    return NameMap(kind, theirs, list(dict.fromkeys(targets.values())))


def map_names(study: Study, system: System, choices: Mapping[Kind, Mapping[str, str | None]]) -> None:
    """Say which of our names each of theirs means. None sets a name's alerts aside."""
    rows: list[Row] = []
    for kind, pairs in choices.items():
        known = [each.name for each in name_map(study, system, kind).theirs]
        keys = set(map(name_key, known))
        for theirs, ours in pairs.items():
            if name_key(theirs) not in keys:
                raise Refusal(f"{system.name} has no {kind} called '{theirs}'. It has {listed(known)}.")
            row = {
                "id": f"{system.id} {kind} {name_key(theirs)}",
                "system": system.id,
                "kind": kind,
                "theirs": theirs,
            }
            target = None if ours is None else _target(study, kind, ours)
            rows.append({**row, "camera": None, "type": None, kind: target})
    if rows:
        with study.edit("map names", system=system.name) as edit:
            edit.put("mappings", *rows)


def _target(study: Study, kind: Kind, name: str) -> int | str:
    if kind == "camera":
        return find_camera(study, name).id
    return name_key(current_standard(study).require(name).name)


def in_our_names(alerts: pd.DataFrame, maps: Iterable[NameMap]) -> tuple[pd.DataFrame, NDArray[np.bool_]]:
    """The alerts under our names where they have any, and which of them are set aside."""
    renamed = alerts.copy(deep=False)
    aside = np.zeros(len(alerts), dtype=bool)
    for each in maps:
        by_key = {name_key(name.name): name for name in each.theirs}
        theirs = [by_key[name_key(name)] for name in alerts[each.kind].cat.categories]
        codes = alerts[each.kind].cat.codes.to_numpy()
        aside |= np.array([name.set_aside for name in theirs], dtype=bool)[codes]
        renamed[each.kind] = pd.Categorical([name.ours or name.name for name in theirs])[codes]
    return renamed, aside
