"""What a study knows of its packs. docs/packs.md describes each table."""

from sqlite_utils import Database

from labelling.study.edits import history_table

REVIEWER_RECORDS = ("tasks_out",)
"""A reviewer's queue must know which tasks are elsewhere. The other tables are closed to it."""


def create_tables(db: Database) -> None:
    history_table(
        db,
        "packs",
        {
            "id": str,
            "number": int,
            "reviewer": str,
            "made_at": int,
            "folder": str,
            "margin": int,
            "tasks": str,
            "cameras": str,
            "clips": str,
            "size": int,
            "root": str,
            "recalled": bool,
        },
    )
    history_table(db, "tasks_out", {"id": int, "pack": str, "reviewer": str})
    history_table(db, "pack_returns", {"id": str, "pack": str, "merged_at": int, "chain": str})
    history_table(
        db,
        "pack_conflicts",
        {"id": int, "pack": str, "head": str, "task": int, "cause": str, "work": str, "outcome": str},
    )
