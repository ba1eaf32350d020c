"""A pack's file that has come back: checked, and with its work put in the study's own terms."""

import json
import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sqlite_utils import Database

from labelling.errors import Refusal
from labelling.footage.catalogue import recording_from
from labelling.footage.reel import Recording
from labelling.footage.revision import same_frame
from labelling.names import name_key
from labelling.packs.chain import chain_fault, record_kinds
from labelling.packs.opening import altered, identity
from labelling.packs.register import Pack, Source
from labelling.packs.work import PROGRESS, Work, substance, work_kinds
from labelling.reviews.tasks import Kind
from labelling.reviews.watched import Means
from labelling.study import Row, Study, schema

_ANCHORS = {"recording": ("start", "end", "time"), "start_recording": ("start",), "end_recording": ("end",)}
"""Each column that names a recording, and the columns that count from its first frame."""
_NEVER_EMPTY = frozenset({"id", "review", "task", "person", "camera", "type", "start", "time", "attributes"})
_LATEST_TIME = 10**16


class Returned:
    def __init__(self, study: Study, file: Path, db: Database) -> None:
        self._study, self._file, self._db = study, file, db
        found = study.rows("SELECT * FROM packs WHERE id = ?", identity(file, db)[0])
        if not found:
            raise Refusal(
                f"{file} is a pack of another study. Merge it into the study that it was made from."
            )
        self.pack = Pack.from_row(found[0])
        if fault := chain_fault(db):
            raise altered(file, fault)
        log = list(db.query("SELECT person, action, hash FROM log ORDER BY id"))
        self.chain: list[str] = [entry["hash"] for entry in log]
        self.actions: list[str] = [entry["action"] for entry in log]
        self._require(self.chain[0] == self.pack.root, "it does not begin as the pack that was sent")
        for person in {entry["person"] for entry in log}:
            self._require_reviewer(person)
        schema.MIGRATIONS.apply(db)
        self._kinds = work_kinds(db)
        for kind in set(record_kinds(db)) - set(self._kinds):
            changed = db.execute(f"SELECT 1 FROM {kind}_history WHERE added > 1 OR superseded").fetchone()
            self._require(not changed, f"its {kind} have been changed")
        self._tasks = {row["id"]: row for row in db.query("SELECT * FROM tasks")}
        self._clips = {row["id"]: row for row in db.query("SELECT * FROM recordings")}
        (self.standard,) = db.execute("SELECT id FROM standards").fetchone()
        self._types = {kind: db[kind].columns_dict for kind in PROGRESS}
        self._types |= {kind: db[f"{kind}_history"].columns_dict for kind in self._kinds}
        self._sources: dict[int, Recording] = {}

    def work(self, entries: int) -> dict[int, Work]:
        """By the study's task, the work as it stood after that many entries of the pack's log."""
        reviews: dict[str, Row] = {}
        works: dict[int, Work] = defaultdict(Work)
        for kind in self._kinds:
            in_force = "added <= ?1 AND coalesce(superseded > ?1, 1) ORDER BY rowid"
            for row in self._db.query(f"SELECT * FROM {kind}_history WHERE {in_force}", [entries]):
                del row["added"], row["superseded"]
                self._check_values(kind, row)
                if kind == "reviews":
                    reviews[row["id"]] = row
                task, row = self._translate(kind, row, reviews)
                works[task].records[kind, row["id"]] = row
        for work in works.values():
            work.records = substance(work.records)
        for table in PROGRESS if entries == len(self.chain) else ():
            for row in self._db.query(f"SELECT * FROM {table}"):
                self._check_values(table, row)
                task, row = self._translate(table, row, reviews)
                # Where the pack has a gap the study may have footage, which was not watched.
                if ("reviews", row["review"]) in works[task].records and row.get("recording", 0) is not None:
                    works[task].progress.setdefault(table, []).append(row)
        return works

    def _require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise altered(self._file, otherwise)

    def _require_reviewer(self, person: object) -> None:
        same = isinstance(person, str) and name_key(person) == name_key(self.pack.reviewer)
        self._require(same, f"it was made for {self.pack.reviewer}, and holds work under another name")

    def _check_values(self, kind: str, row: Row) -> None:
        """SQLite lets any column hold anything, and one bad value would stop the study from being scored."""
        sound = all(
            key not in _NEVER_EMPTY if value is None else isinstance(value, self._types[kind][key])
            for key, value in row.items()
        )
        numbers = (value for value in row.values() if isinstance(value, int | float))
        sound = sound and all(math.isfinite(each) and 0 <= each < _LATEST_TIME for each in numbers)
        if "attributes" in row:
            sound = sound and _are_attributes(row["attributes"]) and None not in (row["zone"], row["note"])
        if "means" in row:
            sound = sound and row["means"] in tuple(Means) and row["speed"] is not None
        if "recording" in row and "end" in row:
            sound = sound and row["end"] is not None and row["start"] <= row["end"]
        self._require(sound, f"its {kind} hold values that Truthreel never writes")

    def _translate(self, kind: str, row: Row, reviews: dict[str, Row]) -> tuple[int, Row]:
        outside = f"it holds {kind} outside its own tasks"
        review = row if kind == "reviews" else reviews.get(row["review"], {})
        self._require(review.get("task") in self._tasks, outside)
        unused = review["standard"] is None and review["signed_at"] is None
        self._require(unused or review["standard"] == self.standard, "it names another standard")
        task, translated = self._tasks[review["task"]], dict(row)
        if "person" in row:
            self._require_reviewer(row["person"])
        if "task" in row:
            translated["task"] = self.pack.tasks[task["id"] - 1]
        if "camera" in row:
            self._require(row["camera"] == task["camera"], outside)
            translated["camera"] = self.pack.cameras[task["camera"] - 1]
        for column, times in _ANCHORS.items():
            if row.get(column) is not None:
                clip = self._clips.get(row[column], {})
                self._require(clip.get("camera") == task["camera"], outside)
                source = self.pack.clips[clip["id"] - 1]
                recording = self._source(source, self.pack.cameras[task["camera"] - 1])
                as_cut = replace(recording, length=source.length, stretch=source.stretch)
                translated[column] = recording.id
                if row.get("speed") and recording.stretch != source.stretch:
                    translated["speed"] *= recording.stretch / source.stretch
                for name in (name for name in times if row.get(name) is not None):
                    self._require(row[name] <= clip["length"], outside)
                    translated[name] = same_frame(source.origin + row[name], as_cut, recording)
        if kind == "reviewed":
            self._require(review["signed_at"] is not None and row["recording"] is not None, outside)
            start, end = (self._clips[row["recording"]]["start"] + row[edge] for edge in ("start", "end"))
            self._require(task["kind"] == Kind.FREE or task["start"] <= start <= end <= task["end"], outside)
        return self.pack.tasks[task["id"] - 1], translated

    def _source(self, source: Source, camera: int) -> Recording:
        """The recording as it is now. It may have been removed and added again."""
        if source.recording not in self._sources:
            study = self._study
            rows = study.rows(
                "SELECT * FROM recordings WHERE camera = ? AND fingerprint = ? ORDER BY id != ?",
                camera,
                source.fingerprint,
                source.recording,
            )
            if not rows:
                (was, *_) = study.rows("SELECT path FROM recordings_history WHERE id = ?", source.recording)
                raise Refusal(
                    f"{self._file} holds work on {was['path']}, which has since been removed or moved to "
                    "another camera. Put that footage back, and then merge."
                )
            self._sources[source.recording] = recording_from(study, rows[0])
        return self._sources[source.recording]


def _are_attributes(text: str) -> bool:
    with suppress(ValueError, AttributeError, RecursionError):
        return all(isinstance(value, str) for value in json.loads(text).values())
    return False
