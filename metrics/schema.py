"""The tables that only the manager may read. docs/study-file.md describes them."""

from pathlib import Path

from labelling.errors import Refusal
from labelling.footage.tables import CLOCK_CHECK
from labelling.packs.opening import is_pack
from labelling.study import Database, Migrations, Study, history_table
from metrics.plan.tables import create_tables
from metrics.report import tables as report_tables
from metrics.trend import tables as trend_tables

MIGRATIONS = Migrations("metrics")


def open_as_manager(path: Path, person: str | None = None) -> Study:
    if is_pack(path):
        raise Refusal(f"{path} is a pack, not a study. Open it to review it, or merge it into its study.")
    return Study(path, person, [MIGRATIONS])


@MIGRATIONS()
def first_tables(db: Database) -> None:
    history_table(db, "systems", {"id": int, "name": str, "threshold": float})
    history_table(
        db,
        "imports",
        {
            "id": int,
            "system": int,
            "file": str,
            "digest": str,
            "options": str,
            "covers_from": int,
            "covers_to": int,
            "covers_cameras": str,
            "rows": int,
            "rejected": int,
            "first_alert": int,
            "rows_digest": str,
            "words_digest": str,
            "extra_columns": str,
            "source": bytes,
        },
    )
    # There may be millions of alerts, so each holds a number in place of its camera and type.
    db.create_table(
        "alert_names", {"id": int, "import": int, "camera": str, "type": str, "alerts": int}, pk="id"
    )
    db.create_table(
        "alerts",
        {"id": int, "names": int, "row": int, "start": int, "end": int, "score": float, "extra": str},
        pk="id",
    )
    history_table(
        db, "mappings", {"id": str, "system": int, "kind": str, "theirs": str, "camera": int, "type": str}
    )
    history_table(db, "outages", {"id": int, "system": int, "camera": int, "start": int, "end": int})
    history_table(
        db,
        "measures",
        {"id": int, "kind": str, "name": str, "file": str, "digest": str, "options": str, "source": bytes},
    )
    history_table(db, "rules", {"id": str, "body": str})
    history_table(db, "settings", {"id": str, "value": str})
    history_table(db, "conditions", {"id": int, "name": str, "camera": int, "start": int, "end": int})
    create_tables(db)
    # A check with no camera speaks for all that have none of their own.
    history_table(db, "system_clock_checks", {**CLOCK_CHECK, "system": int})
    trend_tables.create_tables(db)
    report_tables.create_tables(db)
