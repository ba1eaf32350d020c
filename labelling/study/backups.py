"""Rotating copies of a study. They are kept on this computer, so they outlive the study's file and folder."""

import getpass
import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate, count
from pathlib import Path

from sqlite_utils import Database

from labelling import clocks
from labelling.clocks import DAY, SECOND
from labelling.errors import Progress, Refusal, as_refusal, ignore_progress
from labelling.folders import data_folder
from labelling.study.edits import Edit, new_id
from labelling.study.storage import Lost, connect, storage_faults

LATEST_KEPT = 6
EARLIER_DAYS_KEPT = 6
BYTES_FOR_ONE_STUDY = 2 * 10**9
BYTES_FOR_ALL = 10 * 10**9

_ORIGIN = "study.txt"
_PAGES_A_STEP = 2048
"""The study is free for a writer between steps, and a write starts the copy again."""
_MOST_STARTS = 8


@dataclass(frozen=True)
class Backup:
    file: Path
    study: Path
    """Where the study was."""
    made: int
    size: int

    @property
    def when(self) -> str:
        """By this computer's clock, as it is the user's own working day that they will remember."""
        return f"{datetime.fromtimestamp(self.made // SECOND, UTC).astimezone():%Y-%m-%d %H:%M:%S}"


def backups_folder() -> Path:
    return data_folder() / "backups"


def list_backups(study: Path | None = None) -> list[Backup]:
    """Of the study that is or was at this path, or of all. The newest is first."""
    found = []
    for file in backups_folder().glob("*/[0-9]*-*.backup"):
        with suppress(FileNotFoundError):  # Another window may be rotating them.
            origin = Path(os.fsdecode(file.with_name(_ORIGIN).read_bytes()))
            if study is None or origin == study.resolve():
                found.append(Backup(file, origin, int(file.name.partition("-")[0]), file.stat().st_size))
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def back_up(study: Path, progress: Progress = ignore_progress) -> Backup:
    """Copy the study, unless it is unchanged since its newest backup. Gives the newest."""
    study = study.resolve()
    if not study.is_file():
        raise Lost(study, "has been moved or deleted")
    with as_refusal(), storage_faults(study), closing(connect(study)) as source:
        # A new study in the place of an old one must not rotate the old one's backups away.
        folder = backups_folder() / _tag(study, source.execute("SELECT hash FROM log LIMIT 1").fetchone())
        status = study.stat()
        state = _tag(status.st_size, status.st_mtime_ns)
        if not any(backup.file.stem.endswith(state) for backup in _within(folder)[:1]):
            folder.mkdir(parents=True, exist_ok=True)
            if shutil.disk_usage(folder).free < 2 * status.st_size:
                raise Refusal(f"There is no room for a backup in {backups_folder()}. Free some space.")
            (folder / _ORIGIN).write_bytes(os.fsencode(study))
            with _whole_or_not_at_all(folder / f"{clocks.now()}-{state}.backup") as draft:
                _copy(study, source, draft, progress)
            _rotate(folder)
    return _within(folder)[0]


def restore(backup: Backup, folder: Path | None = None) -> Path:
    """Make a study of it, by default where the study was. It takes a new name rather than replace a file."""
    study, folder = backup.study, folder or backup.study.parent
    endings = ("" if n == 0 else " restored" if n == 1 else f" restored {n}" for n in count())
    places = (folder / f"{study.stem}{ending}{study.suffix}" for ending in endings)
    # SQLite would play a journal that was left behind into the restored file.
    place = next(each for each in places if not each.exists() and not Path(f"{each}-journal").exists())
    with as_refusal():
        folder.mkdir(parents=True, exist_ok=True)
        with _whole_or_not_at_all(place) as draft:
            shutil.copyfile(backup.file, draft)
            try:
                with storage_faults(draft), closing(connect(draft)) as copy:
                    _require_sound(draft, copy)
                    _log_restoring(copy, backup)
            except Lost as lost:
                raise Refusal("That backup is damaged. Choose an earlier one.") from lost
    return place


def _log_restoring(copy: sqlite3.Connection, backup: Backup) -> None:
    """Going back forgets looks at results. A pack has none, and its log may name only its reviewer."""
    db = Database(copy, execute_plugins=False)
    if db.execute("SELECT 1 FROM _sqlite_migrations WHERE migration_set = 'metrics'").fetchone():
        with db.atomic():
            Edit(db).write_log(getpass.getuser(), "restore backup", {"made": backup.when})


def remedy(refusal: Refusal) -> str:
    """A line for a command to add to its message, if a backup would help."""
    if isinstance(refusal, Lost) and (found := list_backups(refusal.path)):
        return f"\nIt was backed up at {found[0].when}. See: truthreel backup restore --help"
    return ""


def _tag(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode("ascii")).hexdigest()[:16]


def _within(folder: Path) -> list[Backup]:
    return [backup for backup in list_backups() if backup.file.parent == folder]


@contextmanager
def _whole_or_not_at_all(place: Path) -> Iterator[Path]:
    draft = place.with_name(f".{new_id()}.draft")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.rename(place)
    finally:
        draft.unlink(missing_ok=True)


def _copy(study: Path, source: sqlite3.Connection, draft: Path, progress: Progress) -> None:
    steps = count()

    def stepped(status: int, left: int, pages: int) -> None:
        progress(pages - left, pages)
        if next(steps) > _MOST_STARTS * (pages // _PAGES_A_STEP + 1):
            raise Refusal(f"{study} is being written too often to be backed up just now.")

    with closing(sqlite3.connect(draft)) as copy:
        # Waiting for the disk here would keep the study locked. The draft is synced afterwards.
        copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        source.backup(copy, pages=_PAGES_A_STEP, progress=stepped)
        _require_sound(study, copy)


def _require_sound(path: Path, copy: sqlite3.Connection) -> None:
    """Copies of a damaged study would soon push out the good ones."""
    tables = copy.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
    if not tables or copy.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise Lost(path, "is damaged. Restore it from a backup")


def _rotate(folder: Path) -> None:
    own = _within(folder)
    last_of_each_day = {backup.made // DAY: backup for backup in reversed(own[LATEST_KEPT:])}
    earlier = list(last_of_each_day.values())[-EARLIER_DAYS_KEPT:]
    kept = _fitting([*own[:LATEST_KEPT], *reversed(earlier)], BYTES_FOR_ONE_STUDY)
    everything = list_backups()
    kept += [backup for backup in everything if backup.file.parent != folder]
    # Where room is short, each study's newest is the last to go.
    newest = {backup.file.parent: backup for backup in reversed(everything)}.values()
    kept = _fitting(sorted(kept, key=lambda backup: (backup not in newest, -backup.made)), BYTES_FOR_ALL)
    surplus = [backup.file for backup in everything if backup not in kept and backup.made < own[0].made]
    for file in surplus:
        file.unlink(missing_ok=True)
    for draft in folder.glob(".*.draft"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime * SECOND < clocks.now() - DAY:
                draft.unlink()


def _fitting(backups: list[Backup], room: int) -> list[Backup]:
    """The first, and as many more as fit."""
    totals = accumulate(backup.size for backup in backups)
    return backups[: max(sum(total <= room for total in totals), 1)]
