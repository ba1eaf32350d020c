"""Keeping a system's alerts in the study, under its own names and with the file that they came from."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa

from labelling.clocks import show_time
from labelling.errors import Refusal
from labelling.names import counted, name_key
from labelling.study import Study
from labelling.tables import Table, parse_time
from metrics.alerts.overlaps import Edges, once_each
from metrics.alerts.rows import STORED, put_rows, read_extras, read_rows
from metrics.systems import System, ensure_system
lazy from metrics.alerts.export import Export


@dataclass(frozen=True)
class Coverage:
    """What an export speaks for. Outside it, the lack of an alert says nothing about the system."""

    start: int | None = None
    end: int | None = None
    cameras: tuple[str, ...] = ()
    """None named means all of them."""

    def __post_init__(self) -> None:
        if self.start is not None and self.end is not None and self.end <= self.start:
            raise Refusal("The period that the export covers must end after it starts.")

    @classmethod
    def from_text(cls, start: str | None, end: str | None, cameras: str, zone: str | None) -> Coverage:
        """As a user typed it, with commas between the cameras."""
        since, until = (parse_time(text, zone) if text and text.strip() else None for text in (start, end))
        return cls(since, until, tuple(filter(None, map(str.strip, cameras.split(",")))))

    @property
    def camera(self) -> str:
        """The one camera, which an export that names none must be of. Blank unless there is just one."""
        return self.cameras[0] if len(self.cameras) == 1 else ""

    def of(self, export: Export) -> Coverage:
        """One camera's own log says nothing of the others."""
        sources = export.layout.fields.get("camera", ())
        if self.cameras or not sources or sources[0].value is None:
            return self
        return replace(self, cameras=tuple(export.table.rows["camera"].unique()) or (sources[0].value,))

    def unanswered(self, signs_of_a_cut: list[str]) -> list[str]:
        """To say what period an export covers is to answer the signs that it stops short."""
        return list(signs_of_a_cut) if self.start is None and self.end is None else []

    def describe(self, zone: ZoneInfo) -> str:
        edges = (("from", self.start), ("until", self.end))
        period = " ".join(f"{word} {show_time(time, zone)}" for word, time in edges if time is not None)
        return f"{', '.join(self.cameras) or 'all cameras'}, {period or 'all the time'}"


@dataclass(frozen=True)
class Import:
    id: int
    file: str
    digest: str
    coverage: Coverage
    rows: int
    rejected: int
    first_alert: int
    extra_columns: list[str]
    rows_digest: str = ""
    reading: dict[str, Any] = field(default_factory=dict)
    """The options, format, mapping, rule, account, doubts and edges."""

    @property
    def rule(self) -> str:
        """How its records became alerts."""
        return str(self.reading.get("rule", "Each record is one alert."))

    @property
    def doubts(self) -> list[str]:
        """Signs that it was cut off, which nobody has answered."""
        return list(self.reading.get("doubts", []))

    @property
    def edges(self) -> Edges:
        return replace(
            Edges(**self.reading.get("edges", {})), since=self.coverage.start, until=self.coverage.end
        )


@dataclass(frozen=True)
class Stored:
    system: System
    rows: int
    new: int
    replaces: bool = False

    def summary(self) -> str:
        known = f" {self.rows - self.new:,} were already in the study." if self.new < self.rows else ""
        again = " This replaces an earlier import of the same file." if self.replaces else ""
        return f"Imported {counted(self.new, 'alert')} for the system '{self.system.name}'.{known}{again}"


def list_imports(study: Study, system: System) -> list[Import]:
    rows = study.rows(
        """SELECT id, file, digest, covers_from, covers_to, covers_cameras, rows, rejected,
            first_alert, extra_columns, rows_digest, options
        FROM imports WHERE system = ? ORDER BY id""",
        system.id,
    )
    return [
        Import(
            row["id"],
            row["file"],
            row["digest"],
            Coverage(row["covers_from"], row["covers_to"], tuple(json.loads(row["covers_cameras"]))),
            row["rows"],
            row["rejected"],
            row["first_alert"],
            json.loads(row["extra_columns"]),
            row["rows_digest"],
            json.loads(row["options"]),
        )
        for row in rows
    ]


def import_export(
    study: Study, system_name: str, export: Export, coverage: Coverage, *, complete: bool = False
) -> Stored:
    """Store its good rows, and how it was read. `complete` vouches that it is whole.

    The same file again replaces itself, so its options can be mended.
    """
    table, reading, coverage = export.table, _how_read(export, coverage, complete), coverage.of(export)
    source = table.path.read_bytes() if export.source is None else export.source
    with (
        ThreadPoolExecutor(1) as beside,
        study.edit("import alerts", system=system_name, file=table.path.name) as edit,
    ):
        # Even at its quickest, gzip takes as long as writing the rows.
        compressed = beside.submit(pa.compress, source, "zstd", asbytes=True)
        digest = hashlib.sha256(source).hexdigest()
        system = ensure_system(study, edit, system_name)
        earlier = list_imports(study, system)
        before = len(load_alerts(study, system)) if earlier else 0
        # Two quiet weeks give the same empty file, and each still says which period it covers.
        same = [
            each for each in earlier if each.digest == digest and (each.rows or each.coverage == coverage)
        ]
        replaced = [each for each in same if not _is_another_list(study, each, reading, table)]
        edit.remove("imports", (each.id for each in replaced))
        record = {
            "id": edit.next_id("imports"),
            "system": system.id,
            "file": table.path.name,
            "digest": digest,
            "options": json.dumps(reading),
            "covers_from": coverage.start,
            "covers_to": coverage.end,
            "covers_cameras": json.dumps(coverage.cameras),
            "rows": len(table.rows),
            "rejected": len(table.rejects),
            "extra_columns": json.dumps(table.extra_columns),
            **put_rows(study, edit.next_id("imports"), table),
            "source": compressed.result(),
        }
        edit.put("imports", record)
        after = len(load_alerts(study, system)) if earlier else len(table.rows)
    return Stored(system, len(table.rows), max(after - before, 0), bool(replaced))


def _how_read(export: Export, coverage: Coverage, complete: bool) -> dict[str, Any]:
    has_ends = export.edges.has_stops or not {"end", "duration"}.isdisjoint(export.table.columns)
    return asdict(export.options) | {
        "format": export.format,
        "mapping": export.layout.to_data(),
        "rule": export.rule,
        "account": asdict(export.account),
        "doubts": [] if complete else coverage.unanswered(export.cut_off),
        "edges": asdict(replace(export.edges, has_ends=has_ends)),
    }


def _is_another_list(study: Study, earlier: Import, reading: dict[str, Any], table: Table) -> bool:
    """One file may have a list for each type or site. Lists that share a camera and type are rivals."""
    before, now = (each.get("mapping", {}).get("records") for each in (earlier.reading, reading))
    if before == now or earlier.reading.get("format") != reading.get("format"):
        return False
    names = study.tuples("SELECT camera, type FROM alert_names WHERE import = ?", earlier.id)
    return set(names).isdisjoint(table.rows[["camera", "type"]].drop_duplicates().itertuples(index=False))


def withdraw_import(study: Study, system: System, withdrawn: Import) -> None:
    with study.edit("withdraw import", system=system.name, file=withdrawn.file) as edit:
        edit.remove("imports", [withdrawn.id])
        if not list_imports(study, system):
            edit.remove("systems", [system.id])


def their_names(study: Study, system: System) -> pd.DataFrame:
    """id, camera, type and number of alerts, for each pair of names in each import."""
    rows = study.rows(
        """SELECT n.id, n.camera, n.type, n.alerts FROM alert_names n JOIN imports i ON i.id = n.import
        WHERE i.system = ? ORDER BY n.id""",
        system.id,
    )
    return pd.DataFrame(rows, columns=["id", "camera", "type", "alerts"])


def load_alerts(study: Study, system: System, *, extras: bool = False) -> pd.DataFrame:
    """camera, type, start, end, score, file and row. An alert that is in several exports is given once."""
    imports = list_imports(study, system)
    parts = [read_rows(study, each.id, each.first_alert, each.rows, each.rows_digest) for each in imports]
    stored = parts[0] if len(parts) == 1 else np.concatenate([np.empty(0, STORED), *parts])
    names = their_names(study, system)
    position = pd.Index(names["id"].to_numpy(np.int64)).get_indexer(pd.Index(stored["names"], copy=False))
    sizes = [len(part) for part in parts]
    alerts = pd.DataFrame(
        {
            "camera": _first_spellings(names["camera"])[position],
            "type": _first_spellings(names["type"])[position],
            **{name: stored[name].copy() for name in ("start", "end", "score")},
            "file": pd.Categorical([each.file for each in imports]).repeat(sizes),
            "row": stored["row"].copy(),
        },
        copy=False,
    )
    if extras and imports:
        tables = [read_extras(study, each.first_alert, each.rows, each.extra_columns) for each in imports]
        kept = pd.concat(tables, ignore_index=True).fillna("")
        alerts = alerts.join(kept.rename(columns={name: f"{name} (imported)" for name in alerts}))
    if len(imports) < 2 or alerts.empty:
        return alerts
    return once_each(alerts, np.repeat(np.arange(len(imports)), sizes), [each.edges for each in imports])


def _first_spellings(names: pd.Series[str]) -> pd.Categorical[str]:
    first: dict[str, str] = {}
    spelled = [first.setdefault(name_key(name), name) for name in names]
    return pd.Categorical(spelled, categories=list(first.values()))
