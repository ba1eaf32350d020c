"""A study: one SQLite file, in which every edit is one transaction and one entry in a chained log."""

from labelling.study import without_pandas  # noqa: F401

# isort: split
from sqlite_utils import Database, Migrations

from labelling.study.edits import Edit, Row, history_table, new_id
from labelling.study.file import SUFFIX, Study
from labelling.study.kept import kept

__all__ = ["SUFFIX", "Database", "Edit", "Migrations", "Row", "Study", "history_table", "kept", "new_id"]
