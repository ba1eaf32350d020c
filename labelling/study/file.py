"""Making, opening and writing to a study's file."""

import getpass
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

from sqlite_utils import Database, Migrations

from labelling.clocks import find_zone
from labelling.errors import Refusal
from labelling.study import schema
from labelling.study.backups import back_up
from labelling.study.edits import Edit, Row, new_id
from labelling.study.storage import Lost, connect, storage_faults

SUFFIX = ".truthreel"

_APPLICATION_ID = int.from_bytes(b"Reel")
MANAGER_MIGRATIONS = frozenset({("metrics", "first_tables")})
"""Named here too, as the reviewer's side cannot import them and must still recognise a newer study."""


class Study:
    """An open study. It belongs to the thread that opened it; `again` gives another thread its own."""

    def __init__(self, path: Path, person: str | None = None, migrations: Sequence[Migrations] = ()) -> None:
        """Open an existing study, bringing up to date the reviewer's tables and those of `migrations`."""
        if not path.is_file():
            problem = "is a folder, not a study" if path.is_dir() else "does not exist"
            raise Lost(path, f"{problem}. Choose a {SUFFIX} file, or make a new study")
        self.path = path.resolve()
        self.person = person or getpass.getuser()
        self._on_rollback: list[Callable[[], object]] = []
        with storage_faults(path):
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
            with storage_faults(path), closing(_connect(draft)) as db, db.atomic():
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
            raise Lost(self.path, "is not a Truthreel study")
        applied = set(self.db.execute("SELECT migration_set, name FROM _sqlite_migrations"))
        with closing(Database(memory=True, execute_plugins=False)) as blank:
            wanted = {(each.name, migration.name) for each in sets for migration in each.pending(blank)}
        if applied - wanted - MANAGER_MIGRATIONS:
            raise Refusal(f"{self.path} was made by a newer Truthreel. Update Truthreel to open it.")
        if due := wanted - applied:
            # Adding the manager's tables to a new study changes nothing that it holds.
            if dict(due).keys() & dict(applied).keys():
                back_up(self.path)
            with self.transaction():
                for each in sets:
                    each.apply(self.db)

    def again(self) -> Study:
        return Study(self.path, self.person)

    def blindfold(self) -> Self:
        """From now on this connection cannot touch the manager's tables, or read what the log says."""
        self.db.conn.set_authorizer(_reviewer_only)
        return self

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        with storage_faults(self.path):
            cursor = self.db.execute(sql, parameters)
            keys = [column[0] for column in cursor.description]
            return [dict(zip(keys, values, strict=True)) for values in cursor]

    def tuples(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """As `rows`, at a third of the cost, for tables that may have a million."""
        with storage_faults(self.path):
            return self.db.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on the disk when the block ends. Inside another, it is part of that one."""
        if self.db.conn.in_transaction:
            yield
            return
        with storage_faults(self.path):
            # Taking the write lock first keeps two programs from both extending the same end of the log.
            self.db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.db.commit()
            except BaseException:
                for take_back in reversed(self._on_rollback):
                    take_back()
                self.db.rollback()
                raise
            finally:
                self._on_rollback.clear()

    def on_rollback(self, take_back: Callable[[], object]) -> None:
        """For state in memory that has run ahead of the open transaction, whose commit may yet fail."""
        self._on_rollback.append(take_back)

    @contextmanager
    def edit(self, action: str, *, by: str | None = None, **detail: object) -> Iterator[Edit]:
        """`by` is whose work it is, where this person only enters it."""
        with self.transaction():
            edit = Edit(self.db)
            yield edit
            edit.write_log(by or self.person, action, detail | ({"entered_by": self.person} if by else {}))

    def last_entry(self) -> int:
        # A blindfolded connection may read the log only as an edit does.
        return int(self.rows("SELECT id, hash FROM log ORDER BY id DESC LIMIT 1")[0]["id"])

    def last_change(self) -> int:
        """The latest entry that is more than a look, which tells a view whether it is out of date."""
        return int(self.rows("SELECT id FROM log WHERE action != 'look' ORDER BY id DESC LIMIT 1")[0]["id"])

    def others_version(self) -> int:
        """A number that changes whenever another connection has written to the study."""
        return int(self.tuples("PRAGMA data_version")[0][0])

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _connect(path: Path) -> Database:
    return Database(connect(path), execute_plugins=False)


def _reviewer_only(action: int, table: str | None, column: str | None, *context: str | None) -> int:
    if action in (sqlite3.SQLITE_READ, sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE):
        extends_log = action == sqlite3.SQLITE_INSERT or (
            action == sqlite3.SQLITE_READ and column in ("id", "hash")
        )
        allowed = table in schema.REVIEWER_TABLES or (table == "log" and extends_log)
    elif action == sqlite3.SQLITE_PRAGMA:
        allowed = table == "data_version"
    else:
        allowed = action in (
            sqlite3.SQLITE_SELECT,
            sqlite3.SQLITE_FUNCTION,
            sqlite3.SQLITE_TRANSACTION,
            sqlite3.SQLITE_SAVEPOINT,
        )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
