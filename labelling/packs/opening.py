"""Finding a pack's file, and opening it as something that a stranger may have made."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from labelling.errors import Refusal
from labelling.study import SUFFIX, Database, Study, schema
from labelling.study.storage import user_version

CLIPS = "clips"
PACK_MARK = int.from_bytes(b"Pack")
"""SQLite's `user_version`, which can be read without opening the database."""

_LARGEST_FILE = 500_000_000
_NAMES_ANOTHER_JOURNAL = bytes.fromhex("d9d505f920a163d7")
"""Ends a journal that names some other file, which SQLite would delete on opening the database."""


@dataclass(frozen=True)
class OpenPack:
    file: Path
    reviewer: str


def is_pack(path: Path) -> bool:
    """Whether it is a pack's file, or a folder that holds one."""
    return any(map(_is_marked, _candidates(path)))


def is_pack_of(study: Study, path: Path) -> bool:
    file = pack_files(path)[0]
    with copy_in_memory(file) as db:
        return bool(study.rows("SELECT id FROM packs WHERE id = ?", identity(file, db)[0]))


def pack_files(path: Path) -> list[Path]:
    if found := list(filter(_is_marked, _candidates(path))):
        return found
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    raise Refusal(
        f"{path} is not a Truthreel pack, or is damaged. A pack's file is named like pack-1-ana{SUFFIX}."
    )


def _candidates(path: Path) -> list[Path]:
    return sorted(path.glob(f"*{SUFFIX}")) if path.is_dir() else [path]


def _is_marked(path: Path) -> bool:
    if not path.is_file():
        return False
    return user_version(path) == PACK_MARK


def altered(file: Path, how: str) -> Refusal:
    return Refusal(f"{file} is damaged or has been altered: {how}. Ask for it to be sent again.")


@contextmanager
def copy_in_memory(file: Path) -> Iterator[Database]:
    """A returned file is only read, and nothing beside it is touched."""
    if file.stat().st_size > _LARGEST_FILE:
        raise Refusal(f"{file} is too large to be a pack's file: the limit is {_LARGEST_FILE:,} bytes.")
    with _database(file, ":memory:") as db:
        db.conn.deserialize(file.read_bytes())
        _check_structure(file, db)
        yield db


def open_pack(path: Path) -> OpenPack:
    """Check that reviewing it cannot reach outside its folder."""
    file, *others = pack_files(path)
    if others:
        raise Refusal(f"{path} holds more than one pack's file. Open the one that you have been working in.")
    # Someone may have made a link to the file itself, but a folder may not lead anywhere else.
    folder = (path if path.is_dir() else file.resolve().parent).resolve()
    if not (folder / CLIPS).is_dir():
        raise Refusal(
            f"{file} has no clips beside it. To review a pack, copy its whole folder. "
            "If this is work that has come back, merge it into its study."
        )
    file = folder / (file if path.is_dir() else file.resolve()).name
    journals = [Path(f"{file}-{ending}") for ending in ("journal", "wal", "shm")]
    for each in (file, *journals, folder / CLIPS, *(folder / CLIPS).rglob("*")):
        if each.resolve() != each or (each.exists() and not (each.is_file() or each.is_dir())):
            raise altered(file, f"{each.name} is a link to somewhere else")
    if journals[0].is_file() and journals[0].read_bytes().endswith(_NAMES_ANOTHER_JOURNAL):
        raise altered(file, "its journal names another file")
    with _database(file, file) as db:
        _check_structure(file, db)
        for row in db.query("SELECT * FROM recordings_history"):
            # All three go into the names of files.
            named = f"{row['path']} {row['fingerprint']} {row['fps']}"
            if not re.fullmatch(rf"{CLIPS}/[0-9a-f]+\.(mp4|mkv|asf) [0-9a-f]+ None", named):
                raise altered(file, "it names a file that is not one of its clips")
            if not (folder / row["path"]).is_file():
                raise Refusal(f"{folder / row['path']} is missing. Copy the pack's {CLIPS} folder again.")
        return OpenPack(file, str(identity(file, db)[1]))


def identity(file: Path, db: Database) -> tuple[str, str]:
    """The pack's id and its reviewer."""
    rows = db.execute("SELECT id, reviewer FROM packs").fetchall()
    if len(rows) != 1:
        raise altered(file, "it does not say which pack it is")
    return rows[0][0], rows[0][1]


@contextmanager
def _database(file: Path, place: Path | str) -> Iterator[Database]:
    try:
        with closing(Database(sqlite3.connect(place), execute_plugins=False)) as db:
            yield db
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise altered(file, "it cannot be read as a database") from error


def _check_structure(file: Path, db: Database) -> None:
    """With exactly our own tables and views, a query does what it seems to."""
    if _structure(db) not in _known_structures():
        raise Refusal(
            f"{file} has been altered, or comes from a newer Truthreel: its tables are not those of a pack."
        )
    if db.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise altered(file, "SQLite finds faults in it")


def _structure(db: Database) -> frozenset[tuple[object, ...]]:
    return frozenset(db.execute("SELECT type, name, tbl_name, sql FROM sqlite_master"))


@cache
def _known_structures() -> set[frozenset[tuple[object, ...]]]:
    """One for each version of the format, since Truthreel may be updated while a pack is out."""
    structures = set()
    with closing(Database(memory=True, execute_plugins=False)) as db:
        later = [migration.name for migration in schema.MIGRATIONS.pending(db)][1:]
        for name in (*later, None):
            schema.MIGRATIONS.apply(db, stop_before=name)
            structures.add(_structure(db))
    return structures
