"""The table of systems' clock checks. One with no camera speaks for all that have none of their own."""

from sqlite_utils import Database

from labelling.footage.tables import CLOCK_CHECK
from labelling.study import history_table


def create_tables(db: Database) -> None:
    history_table(db, "system_clock_checks", {**CLOCK_CHECK, "system": int})
