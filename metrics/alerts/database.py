"""Rows of another program's SQLite database, which is never written to."""

import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from labelling.errors import Refusal
from labelling.tables.cells import check_size
from metrics.alerts.parsing import json_or_text

SIGNATURE = b"SQLite format 3\0"
_SAMPLED = 50

Tables = dict[str, list[dict[str, Any]]]


def sample_tables(path: Path) -> Tables:
    with _opened(path) as db:
        return {name: _rows(db, name, "*", _SAMPLED) for name in _table_names(db)}


def read_columns(path: Path, table: str, wanted: Collection[str]) -> Tables:
    """Only what a mapping asks for: the rest may be gigabytes of pictures, or passwords."""
    with _opened(path) as db:
        if table not in _table_names(db):
            return {}
        names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
        columns = [_quoted(name) for name in names if name in wanted or "*" in wanted] or ["NULL"]
        check_size(db.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0], len(columns))
        return {table: _rows(db, table, ", ".join(columns), -1)}


def _table_names(db: sqlite3.Connection) -> list[str]:
    # Views and virtual tables run code that the file chooses, perhaps without end.
    stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in db.execute(stored)]


def _rows(db: sqlite3.Connection, table: str, columns: str, most: int) -> list[dict[str, Any]]:
    cursor = db.execute(f"SELECT {columns} FROM {_quoted(table)} LIMIT ?", [most])
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, map(json_or_text, row), strict=True)) for row in cursor]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    path = path.resolve()
    journals = [each for end in ("-wal", "-journal") if (each := Path(f"{path}{end}")).is_file()]
    with ExitStack() as stack:
        address = f"{path.as_uri()}?immutable=1"
        # The newest rows may be in the journal. To read it SQLite must write, so it is given a copy.
        if any(each.stat().st_size for each in journals):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            for each in (path, *journals):
                shutil.copyfile(each, folder / each.name)
            address = (folder / path.name).as_uri()
        try:
            db = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            db.text_factory = lambda text: text.decode(errors="replace")
            yield db
        except (sqlite3.DatabaseError, UnicodeError) as error:
            raise Refusal(
                f"the database cannot be read ({error}). Copy it again while its program is stopped."
            ) from None
