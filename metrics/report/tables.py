"""The tables of claims, cost and issued reports. docs/study-file.md describes each column."""

from sqlite_utils import Database

from labelling.study import history_table


def create_tables(db: Database) -> None:
    history_table(db, "claims", {"id": int, "body": str})
    history_table(db, "review_cost", {"id": int, "hourly": float, "currency": str})
    history_table(db, "reports", {"id": int, "fingerprint": str, "folder": str, "copy_for": str})
