"""Tables. docs/study-file.md describes each column."""

from sqlite_utils import Database


def create_tables(db: Database) -> None:
    pass
