"""The tables of cameras, recordings and cameras' clock checks."""

lazy from sqlite_utils import Database

lazy from labelling.study.edits import history_table

RECORDS: tuple[str, ...] = ("cameras", "recordings", "camera_clock_checks")

CLOCK_CHECK = {"id": int, "camera": int, "at": int, "showed": int, "reset": bool, "note": str}


def create_tables(db: Database) -> None:
    history_table(db, "cameras", {"id": int, "name": str, "has_clock": bool, "triggered": bool})
    history_table(
        db,
        "recordings",
        {
            "id": int,
            "camera": int,
            "path": str,
            "fingerprint": str,
            "start": int,  # After the camera's clock checks.
            "length": int,  # After stretching.
            "fps": float,
            "pixels": int,
            "overlay": bool,
            "stated_start": int,
            "zone": str,  # In which the stated start was read. NULL if it gave its own offset.
            "own_length": int,
            "named_length": int,
            "length_settled": bool,
        },
        indexed=["camera"],
    )
    history_table(db, "camera_clock_checks", CLOCK_CHECK)
