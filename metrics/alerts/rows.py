"""The study's alert rows, written and read by the million."""

import hashlib
import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from sqlite_utils import Database

from labelling.study import Study
from labelling.study.edits import digest_of
from labelling.tables import Table
from labelling.tables.column import matches

STORED = np.dtype([("names", "i8"), ("row", "i8"), ("start", "i8"), ("end", "i8"), ("score", "f8")])

_ROWS_IN_A_STATEMENT = 500


def put_rows(study: Study, import_id: int, table: Table) -> dict[str, object]:
    """Gives what the import's record must hold to find them again."""
    rows = table.rows
    (free,) = study.rows(
        """SELECT (SELECT coalesce(max(id), 0) + 1 FROM alerts) AS alert,
        (SELECT coalesce(max(id), 0) + 1 FROM alert_names) AS names"""
    )
    cameras, types = rows["camera"].cat, rows["type"].cat
    width, camera_names, type_names = len(types.categories), list(cameras.categories), list(types.categories)
    which, pairs = pd.factorize(cameras.codes.to_numpy(np.int64) * width + types.codes.to_numpy(), sort=True)
    sizes = (
        (camera_names[pair // width], type_names[pair % width], size)
        for pair, size in zip(pairs.tolist(), np.bincount(which).tolist(), strict=True)
    )
    study.db.conn.executemany(
        "INSERT INTO alert_names VALUES (?, ?, ?, ?, ?)",
        ((number, import_id, *names_and_size) for number, names_and_size in enumerate(sizes, free["names"])),
    )
    stored = np.empty(len(rows), STORED)
    stored["names"] = which + free["names"]
    for column in ("row", "start", "end"):
        stored[column] = rows[column]
    # There are many kinds of NaN, and the digest must be the same when the rows are read back.
    stored["score"] = np.where(rows["score"].isna(), np.nan, rows["score"] + 0.0)
    columns = {name: stored[name] for name in STORED.names or ()}
    if table.extra_columns:
        columns["extra"] = _as_json(rows[table.extra_columns])
    with ThreadPoolExecutor(1) as beside:
        packed = beside.submit(pa.compress, stored.view(np.uint8), "zstd")
        _insert(study, columns)
    # It holds only copies, so it needs no migration, which a read-only archive could not have.
    study.db.execute("CREATE TABLE IF NOT EXISTS packed_alerts (import INTEGER PRIMARY KEY, rows BLOB)")
    study.db.execute("INSERT INTO packed_alerts VALUES (?, ?)", [import_id, memoryview(packed.result())])
    digest = hashlib.sha256(stored.data).hexdigest()
    words = words_digest(study.db, import_id, columns.get("extra", ()))
    return {"first_alert": free["alert"], "rows_digest": digest, "words_digest": words}


def words_digest(db: Database, import_id: int, extras: Iterable[str]) -> str:
    """A hash of what the rows' own digest leaves out: their cameras, types and other columns."""
    names = db.execute("SELECT * FROM alert_names WHERE import = ? ORDER BY id", [import_id]).fetchall()
    return digest_of([names, "\n".join(extras).encode()])


def _insert(study: Study, columns: dict[str, np.ndarray]) -> None:
    """Many rows to a statement take half the time of one each."""
    names = ", ".join(f'"{name}"' for name in columns)
    slots = f"({', '.join('?' * len(columns))})"
    for at in range(0, len(columns["start"]), _ROWS_IN_A_STATEMENT):
        count = min(_ROWS_IN_A_STATEMENT, len(columns["start"]) - at)
        flat = [None] * (count * len(columns))
        for place, values in enumerate(columns.values()):
            flat[place :: len(columns)] = values[at : at + count].tolist()
        study.db.conn.execute(f"INSERT INTO alerts ({names}) VALUES {', '.join([slots] * count)}", flat)


def _as_json(extras: pd.DataFrame) -> np.ndarray:
    """Each row as a list of strings. Only the few that need escapes go through Python."""
    columns = [pa.array(extras[name]).cast(pa.string()) for name in extras]
    inner = pc.binary_join_element_wise(*columns, '", "')
    written = pc.binary_join_element_wise('["', inner, '"]', "").to_numpy(zero_copy_only=False).copy()
    awkward = np.logical_or.reduce([matches(texts, r'["\\\x00-\x1f]') for texts in columns])
    written[awkward] = [json.dumps(row) for row in extras[awkward].to_numpy().tolist()]
    return np.asarray(written)


def read_rows(study: Study, import_id: int, first: int, count: int, digest: str) -> np.ndarray:
    """SQLite gives Python a million rows a second, so they come from their packed copy if it is sound."""
    any_packed = study.tuples("SELECT 1 FROM sqlite_master WHERE name = 'packed_alerts'")
    query = "SELECT CAST(rows AS BLOB) FROM packed_alerts WHERE import = ?"
    for (packed,) in study.tuples(query, import_id) if any_packed else ():
        with suppress(OSError):
            data = pa.decompress(packed or b"", count * STORED.itemsize, "zstd")
            if hashlib.sha256(data).hexdigest() == digest:
                return np.frombuffer(data, STORED)
    return query_rows(study.db, first, count)


def query_rows(db: Database, first: int, count: int) -> np.ndarray:
    # Infinity stands in for no score, as numpy cannot take NULL.
    cursor = db.execute(
        "SELECT names, row, start, end, coalesce(score, 9e999) FROM alerts WHERE id >= ? ORDER BY id LIMIT ?",
        [first, count],
    )
    stored = np.fromiter(cursor, STORED, count)
    stored["score"][np.isinf(stored["score"])] = np.nan
    return stored


def read_extras(study: Study, first: int, count: int, names: list[str]) -> pd.DataFrame:
    if not names:
        return pd.DataFrame(index=range(count))
    cursor = study.db.execute("SELECT extra FROM alerts WHERE id >= ? ORDER BY id LIMIT ?", [first, count])
    return pd.DataFrame(json.loads(f"[{','.join(text for (text,) in cursor)}]"), columns=names)
