"""Connecting to a study's file, and telling a full disk or a wrong file from a bug."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from labelling.errors import Refusal

_SECONDS_TO_WAIT_FOR_LOCK = 30
_PAGES_HELD_UNTIL_COMMIT = 65_535
"""256 MB. Once a writer spills pages into the file, nobody can read until it commits."""

_FAULTS = {
    sqlite3.SQLITE_NOTADB: "is not a Truthreel study",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup",
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full. Free some space and try again",
    sqlite3.SQLITE_READONLY: "cannot be written, as it or its folder is read-only",
    sqlite3.SQLITE_READONLY_DBMOVED: "has been moved or deleted. Open it again, or restore it from a backup",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder is there and may be written to",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check that its drive is connected and not full",
    sqlite3.SQLITE_BUSY: "is in use by an import or other long work. Try again when that has finished",
}
_LOSSES = {sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_READONLY_DBMOVED}

_this_thread = threading.local()


class Lost(Refusal):
    """No sound study is at `path`. If one ever was, a backup is the remedy."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path} {problem}.")
        self.path = path


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Studies that this thread opens meanwhile give up this soon when another connection holds the file."""
    _this_thread.patience = seconds
    try:
        yield
    finally:
        del _this_thread.patience


def connect(path: Path) -> sqlite3.Connection:
    # SQLite's default journal, not WAL: a study must be whole in its one file when someone copies it.
    connection = sqlite3.connect(path, timeout=getattr(_this_thread, "patience", _SECONDS_TO_WAIT_FOR_LOCK))
    try:
        connection.execute(f"PRAGMA cache_spill = {_PAGES_HELD_UNTIL_COMMIT}")
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def storage_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        extended = getattr(error, "sqlite_errorcode", 0)
        code = extended if extended in _FAULTS else extended & 0xFF
        if code not in _FAULTS:
            raise
        if code in _LOSSES:
            raise Lost(path, _FAULTS[code]) from error
        raise Refusal(f"{path} {_FAULTS[code]}.") from error


def user_version(path: Path) -> int | None:
    """From the header, with no lock taken and no journal touched. None if the file is not a database.

    Reading it with `open` would not do: on POSIX, closing a file drops all of this process's locks on it.
    """
    address = f"file:{quote(os.fsencode(path), safe='')}?immutable=1"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(address, uri=True)) as db:
        db.execute("PRAGMA writable_schema = ON")  # Or a file that was cut short would not be read at all.
        return int(db.execute("PRAGMA user_version").fetchone()[0])
    return None
