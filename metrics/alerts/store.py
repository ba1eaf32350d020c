"""Keeping a system's alerts in the study, under its own names and with the file that they came from."""

import gzip
import hashlib
import json
from dataclasses import asdict, dataclass
from itertools import repeat
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.clocks import show_time
from labelling.errors import Refusal
from labelling.names import counted, name_key
from labelling.study import Study
from labelling.tables import ReadOptions, Table, parse_time
from metrics.systems import System, ensure_system

_STORED = np.dtype([("names", "i8"), ("row", "i8"), ("start", "i8"), ("end", "i8"), ("score", "f8")])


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
    def from_text(cls, start: str | None, end: str | None, cameras: str, zone: str | None) -> "Coverage":
        """As a user typed it, with commas between the cameras."""
        since, until = (parse_time(text, zone) if text and text.strip() else None for text in (start, end))
        return cls(since, until, tuple(filter(None, map(str.strip, cameras.split(",")))))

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


@dataclass(frozen=True)
class Stored:
    system: System
    rows: int
    new: int

    def summary(self) -> str:
        known = f" {self.rows - self.new:,} were already in the study." if self.new < self.rows else ""
        return f"Imported {counted(self.new, 'alert')} for {self.system.name}.{known}"


def list_imports(study: Study, system: System) -> list[Import]:
    rows = study.rows(
        """SELECT id, file, digest, covers_from, covers_to, covers_cameras, rows, rejected,
            first_alert, extra_columns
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
        )
        for row in rows
    ]


def import_alerts(
    study: Study, system_name: str, table: Table, options: ReadOptions, coverage: Coverage
) -> Stored:
    """Store the table's good rows. The same file again replaces itself, so its options can be mended."""
    source = table.path.read_bytes()
    digest = hashlib.sha256(source).hexdigest()
    with study.edit("import alerts", system=system_name, file=table.path.name) as edit:
        system = ensure_system(study, edit, system_name)
        earlier = list_imports(study, system)
        before = len(load_alerts(study, system)) if earlier else 0
        # Two quiet weeks give the same empty file, and each still says which period it covers.
        replaced = [
            each for each in earlier if each.digest == digest and (each.rows or each.coverage == coverage)
        ]
        edit.remove("imports", (each.id for each in replaced))
        record = {
            "id": edit.next_id("imports"),
            "system": system.id,
            "file": table.path.name,
            "digest": digest,
            "options": json.dumps(asdict(options)),
            "covers_from": coverage.start,
            "covers_to": coverage.end,
            "covers_cameras": json.dumps(coverage.cameras),
            "rows": len(table.rows),
            "rejected": len(table.rejects),
            "extra_columns": json.dumps(table.extra_columns),
            "source": gzip.compress(source, compresslevel=1, mtime=0),
        }
        edit.put("imports", record | _put_rows(study, edit.next_id("imports"), table))
        after = len(load_alerts(study, system)) if earlier else len(table.rows)
    return Stored(system, len(table.rows), max(after - before, 0))


def _put_rows(study: Study, import_id: int, table: Table) -> dict[str, object]:
    rows = table.rows
    (free,) = study.rows(
        """SELECT (SELECT coalesce(max(id), 0) + 1 FROM alerts) AS alert,
        (SELECT coalesce(max(id), 0) + 1 FROM alert_names) AS names"""
    )
    by_names = rows.groupby(["camera", "type"], observed=True)
    sizes = by_names.size().reset_index().itertuples(index=False)
    study.db.conn.executemany(
        "INSERT INTO alert_names VALUES (?, ?, ?, ?, ?)",
        ((number, import_id, *names_and_size) for number, names_and_size in enumerate(sizes, free["names"])),
    )
    stored = np.empty(len(rows), _STORED)
    stored["names"] = by_names.ngroup() + free["names"]
    for column in ("row", "start", "end", "score"):
        stored[column] = rows[column]
    extras = (
        map(json.dumps, rows[table.extra_columns].to_numpy().tolist())
        if table.extra_columns
        else repeat(None)
    )
    study.db.conn.executemany(
        "INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        zip(*(stored[column].tolist() for column in _STORED.names or ()), extras, strict=False),
    )
    return {"first_alert": free["alert"], "rows_digest": hashlib.sha256(stored.tobytes()).hexdigest()}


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
    parts = [_read_rows(study, each) for each in imports]
    stored = np.concatenate([np.empty(0, _STORED), *parts])
    names = their_names(study, system)
    position = np.searchsorted(names["id"].to_numpy(np.int64), stored["names"])
    source = np.repeat(np.arange(len(imports)), [len(part) for part in parts])
    alerts = pd.DataFrame(
        {
            "camera": _first_spellings(names["camera"])[position],
            "type": _first_spellings(names["type"])[position],
            "start": stored["start"],
            "end": stored["end"],
            "score": np.where(np.isinf(stored["score"]), np.nan, stored["score"]),
            "file": pd.Categorical([each.file for each in imports])[source],
            "row": stored["row"],
        }
    )
    if extras and imports:
        kept = pd.concat([_read_extras(study, each) for each in imports], ignore_index=True).fillna("")
        alerts = alerts.join(kept.rename(columns={name: f"{name} (imported)" for name in alerts}))
    return _once_each(alerts, source) if len(imports) > 1 else alerts


def _read_rows(study: Study, each: Import) -> np.ndarray:
    # Infinity stands in for no score, as numpy cannot take NULL.
    cursor = study.db.execute(
        "SELECT names, row, start, end, coalesce(score, 9e999) FROM alerts WHERE id >= ? ORDER BY id LIMIT ?",
        [each.first_alert, each.rows],
    )
    return np.fromiter(cursor, _STORED, each.rows)


def _read_extras(study: Study, each: Import) -> pd.DataFrame:
    if not each.extra_columns:
        return pd.DataFrame(index=range(each.rows))
    cursor = study.db.execute(
        "SELECT extra FROM alerts WHERE id >= ? ORDER BY id LIMIT ?", [each.first_alert, each.rows]
    )
    return pd.DataFrame(json.loads(f"[{','.join(text for (text,) in cursor)}]"), columns=each.extra_columns)


def _first_spellings(names: "pd.Series[str]") -> "pd.Categorical[str]":
    first: dict[str, str] = {}
    spelled = [first.setdefault(name_key(name), name) for name in names]
    return pd.Categorical(spelled, categories=list(first.values()))


def _once_each(alerts: pd.DataFrame, source: np.ndarray) -> pd.DataFrame:
    """The later export wins, as an alert that was still open has since got its end and its top score."""
    identity = ["camera", "type", "start"]
    # Two alerts that one file gives at the same moment are two alerts.
    twin = alerts.assign(source=source).groupby([*identity, "source"], observed=True, sort=False).cumcount()
    repeated = alerts[identity].assign(twin=twin).duplicated(keep="last")
    return alerts[~repeated].reset_index(drop=True)
