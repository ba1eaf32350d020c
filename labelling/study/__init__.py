"""A study: one SQLite file, in which every edit is one transaction and one entry in a chained log."""

from labelling.study.edits import Edit, Row, history_table, new_id
from labelling.study.file import SUFFIX, Study

__all__ = ["SUFFIX", "Edit", "Row", "Study", "history_table", "new_id"]
