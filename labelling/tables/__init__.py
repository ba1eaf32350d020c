"""The one reader for tables that people save.

A file becomes `Cells`, which are all text (files.py), and cells become a typed `Table` (convert.py).
"""

from labelling.tables.cells import Cells
from labelling.tables.convert import to_table
from labelling.tables.files import guess_columns, read_table
from labelling.tables.shapes import ALERTS, EVENTS, OUTAGES, REVIEWED, Field, Kind, Shape
from labelling.tables.table import ReadOptions, Reject, Table
from labelling.tables.times import parse_time

__all__ = [
    "ALERTS",
    "EVENTS",
    "OUTAGES",
    "REVIEWED",
    "Cells",
    "Field",
    "Kind",
    "ReadOptions",
    "Reject",
    "Shape",
    "Table",
    "guess_columns",
    "parse_time",
    "read_table",
    "to_table",
]
