"""Records are superseded, never erased, and the log says who did it.

Each kind of record has a table `NAME_history` that holds every version, with the log entries that `added` and
`superseded` it, and a view `NAME` of the versions in force.
"""

import hashlib
import json
import uuid
from collections.abc import Iterable, Mapping, Sequence
from itertools import batched
from typing import Any

from sqlite_utils import Database

from labelling import clocks

Row = dict[str, Any]

_BATCH = 1_000
_ENCODER = json.JSONEncoder(sort_keys=True, default=lambda blob: hashlib.sha256(blob).hexdigest())


def new_id() -> str:
    """An id that is unique across computers, so that work done elsewhere can merge."""
    return uuid.uuid4().hex


def history_table(db: Database, name: str, columns: Mapping[str, type], indexed: Sequence[str] = ()) -> None:
    """For migrations: make the table and the view for one kind of record. `columns` includes `id`."""
    table = f"{name}_history"
    db.create_table(table, {**columns, "added": int, "superseded": int}, not_null=["id", "added"])
    db.execute(f"CREATE UNIQUE INDEX {name}_in_force ON {table} (id) WHERE superseded IS NULL")
    db.execute(f"CREATE INDEX {name}_added ON {table} (added)")
    db.execute(f"CREATE INDEX {name}_superseded ON {table} (superseded) WHERE superseded IS NOT NULL")
    for column in indexed:
        db.execute(f"CREATE INDEX {name}_{column} ON {table} ({column}) WHERE superseded IS NULL")
    shown = ", ".join(f'"{column}"' for column in columns)
    db.create_view(name, f"SELECT {shown} FROM {table} WHERE superseded IS NULL")


class Edit:
    """The changes of one log entry. `Study.edit` gives one."""

    def __init__(self, db: Database) -> None:
        self._db = db
        last = db.execute("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1").fetchone()
        self.entry: int = last[0] + 1 if last else 1
        self._previous_hash: str = last[1] if last else ""
        self._touched: set[str] = set()

    def next_id(self, name: str) -> int:
        """The lowest whole-number id above all that this kind of record has ever had."""
        return int(self._db.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {name}_history").fetchone()[0])

    def put(self, name: str, *rows: Row) -> None:
        """Add records, each superseding any that has its id. All have the same keys."""
        if not rows:
            return
        self.remove(name, (row["id"] for row in rows))
        keys = list(rows[0])
        columns = ", ".join(f'"{key}"' for key in keys)
        self._db.conn.executemany(
            f"INSERT INTO {name}_history ({columns}, added) VALUES ({'?, ' * len(keys)}{self.entry})",
            ([row[key] for key in keys] for row in rows),
        )

    def change(self, name: str, record: int | str, /, **values: object) -> None:
        """Supersede one record by a copy with some other values."""
        (row,) = self._db.query(f"SELECT * FROM {name} WHERE id = ?", [record])
        self.put(name, row | values)

    def remove(self, name: str, records: Iterable[int | str]) -> None:
        self._touched.add(name)
        self._db.conn.executemany(
            f"UPDATE {name}_history SET superseded = {self.entry} WHERE id = ? AND superseded IS NULL",
            ((record,) for record in records),
        )

    def revert(self, entry: int, names: Iterable[str]) -> list[Row]:
        """Apply the inverse of an earlier entry to these kinds of record. Gives the versions involved."""
        involved = []
        for name in names:
            added = list(self._db.query(f"SELECT * FROM {name}_history WHERE added = ?", [entry]))
            superseded = list(
                self._db.query(f"SELECT * FROM {name}_history WHERE superseded = ?1 AND added < ?1", [entry])
            )
            self.remove(name, (row["id"] for row in added))
            for row in superseded:
                del row["added"], row["superseded"]
            self.put(name, *superseded)
            involved += superseded + added
        return involved

    def write_log(self, person: str, action: str, detail: Mapping[str, object]) -> None:
        records = {name: records_digest(self._db, name, self.entry) for name in sorted(self._touched)}
        entry = [self.entry, clocks.now(), person, action, json.dumps(detail), json.dumps(records)]
        chained = digest_of([self._previous_hash, *entry])
        self._db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", [*entry, chained])


def records_digest(db: Database, name: str, entry: int) -> str:
    """A hash of what one log entry added to and superseded in one kind of record.

    It is `digest_of([versions, superseded ids])`, worked out in batches, since an entry may add a million.
    """
    added = db.conn.execute(f"SELECT * FROM {name}_history WHERE added = ? ORDER BY rowid", [entry])
    keys = [column[0] for column in added.description]
    # Empty values are left out, so that a migration can add a column and leave old hashes true.
    versions = (
        {
            key: value
            for key, value in zip(keys, row, strict=True)
            if value is not None and key != "superseded"
        }
        for row in added
    )
    superseded = db.conn.execute(
        f"SELECT id FROM {name}_history WHERE superseded = ? ORDER BY rowid", [entry]
    )
    digest = hashlib.sha256()
    for opening, items in ((b"[[", versions), (b"], [", superseded)):
        digest.update(opening)
        for number, batch in enumerate(batched(items, _BATCH, strict=False)):
            digest.update(b", " * bool(number) + _as_json(batch)[1:-1])
    digest.update(b"]]")
    return digest.hexdigest()


def digest_of(value: object) -> str:
    return hashlib.sha256(_as_json(value)).hexdigest()


def _as_json(value: object) -> bytes:
    return _ENCODER.encode(value).encode("ascii")
