"""Checking that a file's records are those that its log vouches for."""

import json

from sqlite_utils import Database

from labelling.study.edits import digest_of, records_digest


def record_kinds(db: Database) -> list[str]:
    return [name.removesuffix("_history") for name in db.table_names() if name.endswith("_history")]


def chain_fault(db: Database) -> str | None:
    """The first thing that does not add up, in words."""
    vouched: dict[str, set[int]] = {name: set() for name in record_kinds(db)}
    previous = ""
    entries = db.execute("SELECT id, at, person, action, detail, records, hash FROM log ORDER BY id")
    for number, (*entry, chained) in enumerate(entries.fetchall(), 1):
        if entry[0] != number or chained != digest_of([previous, *entry]):
            return f"its log breaks at entry {number}"
        previous = chained
        try:
            digests = json.loads(entry[-1]).items()
        except ValueError, TypeError, AttributeError, RecursionError:
            return f"its log breaks at entry {number}"
        for name, digest in digests:
            if name not in vouched or digest != records_digest(db, name, number):
                return f"its records differ from entry {number} of its log"
            vouched[name].add(number)
    for name, known in vouched.items():
        versions = db.execute(
            f"""SELECT added, superseded, lead(added) OVER (PARTITION BY id ORDER BY rowid)
            FROM {name}_history"""
        )
        for added, superseded, following in versions:
            logged = added in known and (superseded is None or (superseded in known and added <= superseded))
            if not logged or (following in known and (superseded is None or superseded > following)):
                return f"it holds {name} that its log does not account for"
    return None
