"""Checking that a study holds what its log vouches for, and nothing else."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any

from sqlite_utils import Database
lazy import pyarrow as pa

from labelling.errors import Refusal
from labelling.names import counted
from labelling.packs.chain import chain_fault, record_kinds
from labelling.study import Row, Study
lazy from metrics.alerts.rows import query_rows, words_digest

PROVES = (
    "Whoever holds a study could rewrite all of it, log included. A chain is evidence only once its "
    "fingerprint is in someone else's hands: after that, nothing up to that entry can change unnoticed."
)

_SHORTEST_FINGERPRINT = 32
"""Hex digits. A forger could search for a chain that matches far fewer."""
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Audit:
    faults: list[str]
    fingerprint: str
    """The hash of the log's last entry, which depends on all before it."""
    entries: int
    noted_at: int | None = None
    """The entry that has the fingerprint that was noted earlier."""

    @property
    def sound(self) -> bool:
        return not self.faults

    @property
    def verdict(self) -> str:
        if self.faults:
            return " ".join(["The study does not pass the check.", *self.faults])
        entries = counted(self.entries, "entry", "entries")
        noted = f" The earlier fingerprint is that of entry {self.noted_at:,}." if self.noted_at else ""
        return f"The study is intact: its log of {entries} is unbroken, and every record matches it.{noted}"

    def sentences(self) -> list[str]:
        return [self.verdict, f"Fingerprint: {self.fingerprint}", PROVES]

    def to_json(self) -> dict[str, Any]:
        return {"sound": self.sound, **asdict(self), "proves": PROVES}


def chain_fingerprint(study: Study) -> str:
    return str(study.rows("SELECT hash FROM log ORDER BY id DESC LIMIT 1")[0]["hash"])


def typed_fingerprint(words: str) -> str:
    """All of one, or its beginning. Nothing at all is none."""
    typed = "".join(words.split()).lower()
    if typed and not re.fullmatch(f"[0-9a-f]{{{_SHORTEST_FINGERPRINT},64}}", typed):
        raise Refusal(
            "That is not a fingerprint, which has 64 of the characters 0 to 9 and a to f. "
            f"Give all of it, or at least the first {_SHORTEST_FINGERPRINT}."
        )
    return typed


def verify_study(study: Study, noted: str = "") -> Audit:
    """`noted` is a fingerprint from an earlier time, which must still be in the chain."""
    noted = typed_fingerprint(noted)
    # A temporary copy stands still while it is checked, and keeps no reviewer waiting to write.
    with study.again() as source, closing(Database(sqlite3.connect(""), execute_plugins=False)) as db:
        try:
            source.db.conn.backup(db.conn)
            return _audit(db, noted)
        except sqlite3.DatabaseError as error:
            raise Refusal(f"{study.path} cannot be checked: {error}.") from error


def _audit(db: Database, noted: str) -> Audit:
    hashes = [str(each) for (each,) in db.execute("SELECT hash FROM log ORDER BY id")]
    faults = [f"{fault[0].upper()}{fault[1:]}." for fault in [chain_fault(db)] if fault]
    faults += [*_signs_of_a_cut(db), *_altered_views(db), *_alert_faults(db)]
    found = next((at for at, each in enumerate(hashes, 1) if each.startswith(noted)), None) if noted else None
    if noted and not found:
        faults.append(
            "The earlier fingerprint is not in its log. The log has been rewritten or cut short since, "
            "or the fingerprint is of another study."
        )
    return Audit(faults, hashes[-1] if hashes else "", len(hashes), found)


def _signs_of_a_cut(db: Database) -> Iterator[str]:
    latest = [
        f"SELECT max({column}) AS entry FROM [{kind}_history]"
        for kind in record_kinds(db)
        for column in ("added", "superseded")
    ]
    latest.append("SELECT max(entry) FROM undo_steps")
    (last, named) = db.execute(
        f"SELECT (SELECT coalesce(max(id), 0) FROM log), max(entry) FROM ({' UNION ALL '.join(latest)})"
    ).fetchone()
    if isinstance(named, int) and named > last:
        yield f"Its log seems cut short: it ends at entry {last:,}, but its records speak of entry {named:,}."


def _altered_views(db: Database) -> Iterator[str]:
    """Everything reads the records through their views, so a view could hide what the log vouches for."""
    views = {view.name: view.schema for view in db.views}
    for kind in record_kinds(db):
        columns = [name for name in db[f"{kind}_history"].columns_dict if name not in ("added", "superseded")]
        shown = ", ".join(f'"{name}"' for name in columns)
        query = views.get(kind, "").partition(" AS ")[2]
        if query != f"SELECT {shown} FROM {kind}_history WHERE superseded IS NULL":
            yield f"Its view of {kind} has been altered."


def _alert_faults(db: Database) -> Iterator[str]:
    """Alerts are too many for the log, so it vouches for each import's digests of them."""
    vouched = 0
    for kept in db.query("SELECT * FROM imports_history"):
        try:
            vouched += kept["rows"]
            place = [kept["first_alert"], kept["rows"]]
            extras = db.execute(
                "SELECT extra FROM alerts WHERE id >= ?1 AND id < ?1 + ?2 AND extra NOT NULL ORDER BY id",
                place,
            )
            if words_digest(db, kept["id"], (text for (text,) in extras)) != kept["words_digest"]:
                yield f"The names or other columns of the alerts from '{kept['file']}' have been changed."
            same = hashlib.sha256(query_rows(db, *place).data).hexdigest() == kept["rows_digest"]
        except ValueError, TypeError, OverflowError:
            same = False
        if not same:
            yield f"The alerts from '{kept['file']}' differ from those that were imported."
        if _source_digest(kept) != kept["digest"]:
            yield f"The stored copy of '{kept['file']}' is not the file that was imported."
    if (extra := db.table("alerts").count - vouched) > 0:
        yield f"It holds {counted(extra, 'alert')} that no import accounts for."
    strays = (
        "SELECT 1 FROM alert_names n WHERE NOT EXISTS (SELECT 1 FROM imports_history WHERE id = n.import)"
    )
    if db.execute(strays).fetchone():
        yield "It holds names of alerts that no import accounts for."


def _source_digest(kept: Row) -> str | None:
    digest = hashlib.sha256()
    try:
        stream = pa.input_stream(pa.py_buffer(kept["source"]), compression="zstd")
        while block := stream.read(_BLOCK):
            digest.update(block)
    except OSError, TypeError:
        return None
    return digest.hexdigest()
