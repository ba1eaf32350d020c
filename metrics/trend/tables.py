"""The trend's tables. docs/trend.md describes them."""

from sqlite_utils import Database

from labelling.study import history_table


def create_tables(db: Database) -> None:
    history_table(db, "evaluations", {"id": str, "body": str, "report": str, "from_folder": bool})
    history_table(db, "changes", {"id": int, "at": int, "kind": str, "system": str, "note": str})
    history_table(db, "schedule", {"id": int, "days": int})
