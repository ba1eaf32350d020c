"""The tables that a reviewer may read. docs/study-file.md describes each column."""

from sqlite_utils import Database, Migrations

from labelling.footage import tables as footage_tables
from labelling.packs import tables as pack_tables
from labelling.study.edits import history_table

MIGRATIONS = Migrations("labelling")

RECORDS = (
    "study",
    *footage_tables.RECORDS,
    *pack_tables.REVIEWER_RECORDS,
    "standards",
    "tasks",
    "reviews",
    "reviewed",
    "unviewable",
    "rechecks",
    "labels",
    "counts",
    "examples",
    "zones",
    "adjudications",
)
_WORK_IN_PROGRESS = ("watched", "bookmarks", "undo_steps")
REVIEWER_TABLES = frozenset({*RECORDS, *(f"{name}_history" for name in RECORDS), *_WORK_IN_PROGRESS})


@MIGRATIONS()
def first_tables(db: Database) -> None:
    db.create_table(
        "log",
        {"id": int, "at": int, "person": str, "action": str, "detail": str, "records": str, "hash": str},
        pk="id",
    )
    history_table(db, "study", {"id": str, "name": str, "zone": str, "synthetic": bool})
    footage_tables.create_tables(db)
    pack_tables.create_tables(db)
    history_table(db, "standards", {"id": int, "body": str, "changes": str})
    history_table(db, "examples", {"id": int, "type": str, "counts": bool, "caption": str, "picture": bytes})
    history_table(db, "zones", {"id": int, "camera": int, "name": str, "corners": str, "picture": bytes})
    history_table(
        db,
        "tasks",
        {
            "id": int,
            "camera": int,
            "start": int,
            "end": int,
            "lead_in": int,
            "lead_out": int,
            "kind": str,
            "second_of": int,
        },
    )
    history_table(
        db,
        "reviews",
        {"id": str, "task": int, "person": str, "standard": int, "signed_at": int, "active": int},
        indexed=["task"],
    )
    on_footage = {"review": str, "recording": int, "start": int, "end": int}
    how_watched = {"type": str, "speed": float, "means": str}
    history_table(db, "reviewed", {"id": str, **on_footage, **how_watched}, indexed=["review"])
    history_table(db, "rechecks", {"id": str, **on_footage, "chosen": bool}, indexed=["review"])
    history_table(db, "unviewable", {"id": str, **on_footage}, indexed=["review"])
    history_table(
        db,
        "labels",
        {
            "id": str,
            "review": str,
            "person": str,
            "camera": int,
            "type": str,
            "start_recording": int,
            "start": int,
            "end_recording": int,
            "end": int,
            "certain": bool,
            "zone": str,
            "attributes": str,
            "note": str,
            "after_draw": bool,
            "cut_off": bool,
        },
        indexed=["camera"],
    )
    history_table(
        db,
        "counts",
        {
            "id": str,
            "review": str,
            "person": str,
            "camera": int,
            "recording": int,
            "time": int,
            "what": str,
            "value": int,
        },
    )
    decision = {"choice": str, "labels": str, "person": str, "standard": int}
    history_table(db, "adjudications", {"id": str, "camera": int, "start": int, "end": int, **decision})
    # These change every few seconds, so they stay out of the log. Signing off copies what counts.
    db.create_table("watched", {**on_footage, **how_watched}).create_index(["review"])
    db.create_table(
        "bookmarks",
        {"review": str, "time": int, "active": int, "saved_at": int, "standard": int},
        pk="review",
    )
    db.create_table("undo_steps", {"id": int, "review": str, "entry": int, "undone": bool}, pk="id")
