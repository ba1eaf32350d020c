"""The tables that are scored, and whether their names fit together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.errors import Refusal
from labelling.names import listed, name_key
from metrics.scoring.arrays import NONE, Indices


class Names:
    """One numbering of the cameras, or the types, of several tables.

    Names are numbered alphabetically, and shown as first spelled. A blank is NONE.
    """

    def __init__(self, columns: dict[str, pd.Series[str]]) -> None:
        spellings: dict[str, str] = {}
        found = {}
        for table, column in columns.items():
            coded = pd.Categorical(column)
            met = [code for code in pd.unique(coded.codes).tolist() if code != NONE]
            names = coded.categories[met].tolist()
            keys = [name_key(name) for name in names]
            for key, name in zip(keys, names, strict=True):
                spellings.setdefault(key, name.strip())
            found[table] = coded, met, keys
        self.numbers = {key: number for number, key in enumerate(sorted(spellings.keys() - {""}))}
        self.shown = [spellings[key] for key in self.numbers]
        self.of: dict[str, Indices] = {}
        """For each table, the number of each row's name."""
        self.used: dict[str, set[int]] = {}
        for table, (coded, met, keys) in found.items():
            numbers = np.full(len(coded.categories) + 1, NONE)
            numbers[met] = [self.numbers.get(key, NONE) for key in keys]
            self.of[table] = numbers[coded.codes]
            self.used[table] = set(numbers.tolist()) - {NONE}

    def column(self, numbers: Indices) -> pd.Categorical[str]:
        return pd.Categorical.from_codes(numbers, pd.Index(self.shown, dtype=str))

    def list(self, numbers: set[int]) -> str:
        return listed(self.shown[number] for number in sorted(numbers))


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that one system is scored on. Times are microseconds, and further columns ride along.

    events    camera, type, start, end, certain
    alerts    camera, type, start, end, score (NaN for none)
    reviewed  camera, type (blank for every type), start, end, and under unequal sampling weight
    outages   camera, start, end
    """

    events: pd.DataFrame
    alerts: pd.DataFrame
    reviewed: pd.DataFrame
    outages: pd.DataFrame | None = None
    zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))
    """Where calendar days begin."""
    types: Sequence[str] = ()
    """Types to report even if no table names them."""

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """In the order in which their spellings are preferred."""
        outages = self.reviewed.iloc[:0] if self.outages is None else self.outages
        return {"events": self.events, "reviewed": self.reviewed, "alerts": self.alerts, "outages": outages}

    @cached_property
    def camera_names(self) -> Names:
        return Names({name: table["camera"] for name, table in self.tables.items()})

    @cached_property
    def type_names(self) -> Names:
        columns = {name: table["type"] for name, table in self.tables.items() if name != "outages"}
        return Names({"types": pd.Series(self.types, dtype=str), **columns})


@dataclass(frozen=True)
class _Comparison:
    """The names of one table, beside those that it should draw on."""

    kind: str
    names: Names
    table: str
    others: str
    theirs: set[int]

    @property
    def ours(self) -> set[int]:
        return self.names.used[self.table]


def _comparisons(evidence: Evidence) -> Iterator[_Comparison]:
    cameras, types = evidence.camera_names, evidence.type_names
    yield _Comparison("cameras", cameras, "events", "the reviewed time", cameras.used["reviewed"])
    if NONE not in types.of["reviewed"]:
        yield _Comparison("types", types, "events", "the reviewed time", types.used["reviewed"])
    both = "the events and reviewed time"
    known = cameras.used["events"] | cameras.used["reviewed"]
    yield _Comparison("cameras", cameras, "alerts", both, known)
    yield _Comparison("cameras", cameras, "outages", both, known)
    known = types.used["events"] | types.used["reviewed"] | types.used["types"]
    yield _Comparison("types", types, "alerts", both, known)


def check_names(evidence: Evidence) -> None:
    """Refuse tables that share no camera or no type. Scored, they would read as all missed and all false."""
    problems = [
        f"The {each.table} have no {each.kind} in common with {each.others}: the {each.table} have "
        f"{each.names.list(each.ours)}, and {each.others} {each.names.list(each.theirs)}."
        for each in _comparisons(evidence)
        if each.ours and each.theirs and not each.ours & each.theirs
    ]
    if problems:
        raise Refusal(" ".join([*problems, "Map the names to each other, or confirm that they are right."]))


def name_warnings(evidence: Evidence) -> list[str]:
    """Names that only one side has, which may be two spellings of one thing."""
    warnings = [
        f"The {each.table} name {each.kind} that are not in {each.others}: "
        f"{each.names.list(each.ours - each.theirs)}."
        for each in _comparisons(evidence)
        if each.theirs and each.ours - each.theirs
    ]
    for kind, names in (("cameras", evidence.camera_names), ("types", evidence.type_names)):
        if names.used["alerts"] and (silent := names.used["events"] - names.used["alerts"]):
            warnings.append(f"These {kind} have events and no alerts at all: {names.list(silent)}.")
    return warnings
