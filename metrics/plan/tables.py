"""The tables of the full pilot. docs/study-file.md describes them."""

from sqlite_utils import Database

from labelling.study import history_table


def create_tables(db: Database) -> None:
    history_table(db, "plans", {"id": int, "body": str, "frozen_text": str})
    history_table(db, "seal", {"id": int, "key": str, "opened": bool, "closed": bool})
    history_table(
        db, "draws", {"id": int, "source": str, "camera": int, "start": int, "end": int, "share": float}
    )
    # Why a task was chosen. Its id is the task's.
    history_table(db, "selections", {"id": int, "source": str, "tile": int, "chance": float, "type": str})
    history_table(db, "looks", {"id": int, "person": str, "camera": int, "spans": str})
    history_table(db, "versions", {"id": int, "system": int, "name": str, "since": int})
    history_table(
        db,
        "training",
        {"id": int, "system": int, "camera": int, "start": int, "end": int, "file": str, "fingerprint": str},
    )
