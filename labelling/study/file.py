"""Making, opening and writing to a study's file."""

import getpass
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from sqlite_utils import Database, Migrations

from labelling.clocks import find_zone
from labelling.errors import Refusal
from labelling.study import schema
from labelling.study.edits import Edit, Row, new_id

SUFFIX = ".truthreel"

_APPLICATION_ID = int.from_bytes(b"Reel")
_SECONDS_TO_WAIT_FOR_LOCK = 30
_STORAGE_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a Truthreel study",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a copy",
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "cannot be written, as it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder is there and may be written to",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its drive is connected and not full",
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished",
}


class Study:
    """An open study. It belongs to the thread that opened it; `again` gives another thread its own."""

    def __init__(self, path: Path, person: str | None = None, migrations: Sequence[Migrations] = ()) -> None:
        """Open an existing study, bringing up to date the reviewer's tables and those of `migrations`."""
        if not path.is_file():
            problem = "is a folder, not a study" if path.is_dir() else "does not exist"
            raise Refusal(f"{path} {problem}. Choose a {SUFFIX} file, or make a new study.")
        self.path = path.resolve()
        self.person = person or getpass.getuser()
        with _storage_faults(path):
            self.db = _connect(path)
            try:
                self._check_and_migrate([schema.MIGRATIONS, *migrations])
                (about,) = self.rows("SELECT * FROM study")
            except BaseException:
                self.close()
                raise
        self.name: str = about["name"]
        self.zone = find_zone(about["zone"])
        self.synthetic = bool(about["synthetic"])

    @classmethod
    def create(cls, path: Path, zone: str, *, name: str = "", synthetic: bool = False) -> Self:
        """Make a study. The file appears whole or not at all, and never replaces another."""
        about = {
            "id": new_id(),
            "name": name or path.stem,
            "zone": find_zone(zone).key,
            "synthetic": synthetic,
        }
        if path.exists():
            raise Refusal(f"{path} already exists. Open it, or choose another name.")
        draft = path.with_name(f".{path.name}.{new_id()}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with _storage_faults(path), closing(_connect(draft)) as db, db.atomic():
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                schema.MIGRATIONS.apply(db)
                edit = Edit(db)
                edit.put("study", about)
                edit.write_log(getpass.getuser(), "create study", {})
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
        return cls(path)

    def _check_and_migrate(self, sets: Sequence[Migrations]) -> None:
        if self.db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise Refusal(f"{self.path} is not a Truthreel study.")
        for each in sets:
            known = {migration.name for migration in each.pending(Database(memory=True))}
            if any(migration.name not in known for migration in each.applied(self.db)):
                raise Refusal(f"{self.path} was made by a newer Truthreel. Update Truthreel to open it.")
        for each in sets:
            if each.pending(self.db):
                with self.transaction():
                    each.apply(self.db)

    def again(self) -> "Study":
        return Study(self.path, self.person)

    def blindfold(self) -> Self:
        """From now on this connection cannot touch the manager's tables, or read what the log says."""
        self.db.conn.set_authorizer(_reviewer_only)
        return self

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        with _storage_faults(self.path):
            cursor = self.db.execute(sql, parameters)
            keys = [column[0] for column in cursor.description]
            return [dict(zip(keys, values, strict=True)) for values in cursor]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on the disk when the block ends. Inside another, it is part of that one."""
        if self.db.conn.in_transaction:
            yield
            return
        with _storage_faults(self.path):
            # Taking the write lock first keeps two programs from both extending the same end of the log.
            self.db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.db.commit()
            except BaseException:
                self.db.rollback()
                raise

    @contextmanager
    def edit(self, action: str, *, by: str | None = None, **detail: object) -> Iterator[Edit]:
        """`by` is whose work it is, where this person only enters it."""
        with self.transaction():
            edit = Edit(self.db)
            yield edit
            edit.write_log(by or self.person, action, detail | ({"entered_by": self.person} if by else {}))

    def last_entry(self) -> int:
        return int(self.rows("SELECT max(id) AS entry FROM log")[0]["entry"])

    def last_change(self) -> int:
        """The latest entry that is more than a look, which tells a view whether it is out of date."""
        return int(self.rows("SELECT id FROM log WHERE action != 'look' ORDER BY id DESC LIMIT 1")[0]["id"])

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _connect(path: Path) -> Database:
    # SQLite's default journal, not WAL: a study must be whole in its one file when someone copies it.
    return Database(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_LOCK), execute_plugins=False)


@contextmanager
def _storage_faults(path: Path) -> Iterator[None]:
    """Tell a full disk or a wrong file from a bug."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        fault = _STORAGE_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if fault is None:
            raise
        raise Refusal(f"{path} {fault}.") from error


def _reviewer_only(action: int, table: str | None, column: str | None, *context: str | None) -> int:
    if action in (sqlite3.SQLITE_READ, sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE):
        extends_log = action == sqlite3.SQLITE_INSERT or (
            action == sqlite3.SQLITE_READ and column in ("id", "hash")
        )
        allowed = table in schema.REVIEWER_TABLES or (table == "log" and extends_log)
    else:
        allowed = action in (
            sqlite3.SQLITE_SELECT,
            sqlite3.SQLITE_FUNCTION,
            sqlite3.SQLITE_TRANSACTION,
            sqlite3.SQLITE_SAVEPOINT,
        )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
