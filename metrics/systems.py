"""The systems under test."""

import math
from dataclasses import dataclass

from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.spans import Spans
from labelling.study import Edit, Study


@dataclass(frozen=True)
class Version:
    """The stretch of time for which a system ran one version. Results are never pooled across versions."""

    name: str = ""
    since: int | None = None
    until: int | None = None

    @property
    def time(self) -> Spans:
        return Spans.between(self.since, self.until)


@dataclass(frozen=True)
class System:
    id: int
    name: str
    threshold: float | None = None
    """The score from which it raises an alert in live use. None if every exported alert was raised."""
    version: Version = Version()
    """By default, all of them."""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version.name}".strip()


def list_systems(study: Study) -> list[System]:
    return [System(**row) for row in study.rows("SELECT * FROM systems ORDER BY id")]


def choose_systems(study: Study, name: str | None) -> list[System]:
    """The one of that name, or with no name all of them."""
    systems = list_systems(study)
    if not systems:
        raise Refusal("The study has no alerts yet. Import a system's alerts first.")
    chosen = [system for system in systems if name is None or name_key(system.name) == name_key(name)]
    if not chosen:
        raise Refusal(
            f"The study has no system called '{name}'. It has {listed(each.name for each in systems)}."
        )
    return chosen


def find_system(study: Study, name: str | None) -> System:
    chosen = choose_systems(study, name)
    if len(chosen) > 1:
        raise Refusal(
            f"The study has the systems {listed(each.name for each in chosen)}. Name one (--system)."
        )
    return chosen[0]


def ensure_system(study: Study, edit: Edit, name: str) -> System:
    """One whose exports were all withdrawn comes back with its threshold, names, outages and checks."""
    if not name.strip():
        raise Refusal("Give the system a name.")
    for system in list_systems(study):
        if name_key(system.name) == name_key(name):
            return system
    history = study.rows("SELECT id, name, threshold FROM systems_history ORDER BY added DESC")
    former = (row for row in history if name_key(row["name"]) == name_key(name))
    row = next(former, {"id": edit.next_id("systems")}) | {"name": name.strip()}
    edit.put("systems", row)
    return System(**row)


def set_live_threshold(study: Study, system: System, threshold: float | None) -> None:
    if threshold is not None and not math.isfinite(threshold):
        raise Refusal("A threshold must be a number.")
    with study.edit("set live threshold", system=system.name, threshold=threshold) as edit:
        edit.change("systems", system.id, threshold=threshold)
