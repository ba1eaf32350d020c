"""Opening an export of whichever kind, ready for a mapping to pick its records."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic_core import to_json

from labelling.errors import Refusal
from labelling.tables import ALERTS, Cells, ReadOptions, Reject
from labelling.tables.files import read_cells
from metrics.alerts import database
from metrics.alerts.formats import Layout
from metrics.alerts.parsing import Parsed, as_utf8, parse_json, parse_xml
from metrics.alerts.paths import NestedRecords, Records, TableRecords, beginning, steps, survey
from metrics.alerts.suffixes import RECORD_SUFFIXES

MOST_BYTES = 500_000_000
"""For JSON and XML, which are held in memory whole."""

Kind = Literal["table", "json", "xml", "sqlite"]


@dataclass(frozen=True, eq=False)
class Picked:
    records: Records
    place: str
    """What the records' numbers count: `row`, `line` or `record`."""
    rejects: list[Reject]
    source: bytes | None = None
    """What the study keeps as evidence, if not the file as it then is."""
    cells: Cells | None = None


@dataclass(frozen=True, eq=False)
class ExportFile:
    path: Path
    kind: Kind
    parsed: Parsed = field(default_factory=Parsed)
    """Of a table or a database, only the first rows."""
    data: bytes | None = None

    @cached_property
    def sample(self) -> list[Any]:
        return list(beginning(self.parsed.documents))

    @cached_property
    def _survey(self) -> tuple[dict[str, str], list[str]]:
        if self.kind == "table":
            return dict(self.parsed.documents[0]), [""]
        return survey(self.sample)

    @property
    def examples(self) -> dict[str, str]:
        """Each path that has a value, with one of its values."""
        return self._survey[0]

    @property
    def record_paths(self) -> list[str]:
        return [path for path in self._survey[1] if path or self.kind != "sqlite"]

    def pick(self, layout: Layout) -> Picked:
        if self.kind == "table":
            named = {str(name): each[0].path or "" for name, each in layout.fields.items() if each}
            cells = read_cells(self.path, ALERTS, ReadOptions(columns=named), None)
            return Picked(TableRecords(cells), "row", cells.rejects, cells=cells)
        with _without_collection():
            if self.kind == "sqlite":
                wanted = {step for path in (layout.records, *layout.paths()) for step in steps(path)[1:2]}
                with naming(self.path):
                    tables = database.read_columns(self.path, [*steps(layout.records), ""][0], wanted)
                records = NestedRecords([tables or {"": None}], layout.records)
                return Picked(records, "record", [], to_json(tables))
            with naming(self.path):
                records = NestedRecords(self.parsed.documents, layout.records, self.parsed.lines)
        return Picked(records, "line" if self.parsed.lines else "record", self.parsed.rejects, self.data)


def open_export(path: Path) -> ExportFile:
    kind = _kind(path)
    if kind == "table":
        top = read_cells(path, ALERTS, ReadOptions(), 1).columns
        first = {header: "".join(texts.to_pylist()) for header, texts in top.items()}
        return ExportFile(path, kind, Parsed([first]))
    with naming(path), _without_collection():
        if kind == "sqlite":
            return ExportFile(path, kind, Parsed([database.sample_tables(path)]))
        if path.stat().st_size > MOST_BYTES:
            raise Refusal(f"it is larger than {MOST_BYTES // 10**6} MB. Export a shorter period at a time.")
        data = path.read_bytes()
        return ExportFile(path, kind, (parse_json if kind == "json" else parse_xml)(as_utf8(data)), data)


def _kind(path: Path) -> Kind:
    """By what is in the file. Its name counts only where a log's lines begin with something else."""
    if not path.is_file():
        return "table"  # Whose reader says what is wrong.
    with path.open("rb") as file:
        head = file.read(1 << 16)
    if head.startswith(database.SIGNATURE):
        return "sqlite"
    head = as_utf8(head).lstrip()
    if re.match(rb'\{\s*["}]|\[\s*[\[\]{]', head):
        return "json"
    if re.match(rb"<[?!]|<[\w:]+[^<]*>\s*<", head):
        return "xml"
    suffix = path.suffix.lower()
    if suffix in RECORD_SUFFIXES and (found := re.search(rb'\{"\w|<\?xml|</\w', head)):
        return "json" if found[0].startswith(b"{") else "xml"
    by_name: dict[str, Kind] = {".json": "json", ".jsonl": "json", ".ndjson": "json", ".xml": "xml"}
    return by_name.get(suffix, "table")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before a refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """Documents have no cycles, and looking for some among millions of new objects doubles the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def lookup_table(path: Path) -> dict[str, Any]:
    """A JSON file of objects by key."""
    documents = open_export(path).parsed.documents
    return documents[0] if documents and type(documents[0]) is dict else {}
