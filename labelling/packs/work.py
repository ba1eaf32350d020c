"""One person's work on one task, in a form that can be compared, kept and put into a study."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlite_utils import Database

from labelling.errors import Refusal
from labelling.names import name_key
from labelling.packs.chain import record_kinds
from labelling.study import Edit, Row, Study

PROGRESS = ("watched", "bookmarks")
"""Unlogged, but needed if a task is reopened in the study."""

Key = tuple[str, str]
"""A kind of record, and an id."""
Records = dict[Key, Row]


@dataclass
class Work:
    records: Records = field(default_factory=dict)
    progress: dict[str, list[Row]] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps([[[kind, row] for (kind, _), row in self.records.items()], self.progress])

    @classmethod
    def from_json(cls, text: str) -> Work:
        records, progress = json.loads(text)
        return cls({(kind, row["id"]): row for kind, row in records}, progress)


def work_kinds(db: Database) -> list[str]:
    """Reviews, and every kind of record that belongs to one."""
    return ["reviews", *(kind for kind in record_kinds(db) if "review" in db[kind].columns_dict)]


def of_kind(records: Records, kind: str) -> dict[str, Row]:
    return {key[1]: row for key, row in records.items() if key[0] == kind}


def is_signed(records: Records) -> bool:
    return any(review["signed_at"] is not None for review in of_kind(records, "reviews").values())


def substance(records: Records) -> Records:
    """Without reviews that were only opened."""
    used = {row["review"] for (kind, _), row in records.items() if kind != "reviews"}
    return {
        key: row
        for key, row in records.items()
        if key[0] != "reviews" or row["signed_at"] is not None or row["id"] in used
    }


def records_in_study(study: Study, person: str, tasks: Iterable[int]) -> dict[int, Records]:
    """By task."""
    reviews = study.rows(f"SELECT * FROM reviews WHERE task IN {_LISTED}", json.dumps(list(tasks)))
    found: dict[int, Records] = defaultdict(dict)
    task_of = {}
    for review in reviews:
        if name_key(review["person"]) == name_key(person):
            found[review["task"]]["reviews", review["id"]] = review
            task_of[review["id"]] = review["task"]
    for kind in work_kinds(study.db)[1:]:
        for row in study.rows(f"SELECT * FROM {kind} WHERE review IN {_LISTED}", json.dumps(list(task_of))):
            found[task_of[row["review"]]][kind, row["id"]] = row
    return found


_LISTED = "(SELECT value FROM json_each(?))"


def replace_work(study: Study, edit: Edit, present: Records, work: Work) -> None:
    """Make `work` stand in place of `present`, which stays in the study's history."""
    for kind, record in present.keys() - work.records.keys():
        edit.remove(kind, [record])
    for (kind, record), row in work.records.items():
        if (kind, record) not in present and study.rows(f"SELECT 1 FROM {kind} WHERE id = ?", record):
            raise Refusal(
                "The pack claims a record that belongs to other work in the study. Nothing was merged."
            )
        if row != present.get((kind, record)):
            edit.put(kind, row)
    reviews = json.dumps([*of_kind(present, "reviews"), *of_kind(work.records, "reviews")])
    # Undoing an earlier step here would now bring back a version that the pack has replaced.
    for table in (*PROGRESS, "undo_steps"):
        study.db.execute(f"DELETE FROM {table} WHERE review IN {_LISTED}", [reviews])
    for table, rows in work.progress.items():
        for row in rows:
            columns = ", ".join(f'"{key}"' for key in row)
            study.db.execute(
                f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
            )
