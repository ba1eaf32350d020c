"""The study's log in plain words."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from labelling.clocks import from_datetime, json_time, show_date, show_time, to_datetime
from labelling.errors import Refusal
from labelling.names import name_key
from labelling.study import Study

_IRREGULAR = {
    "draw": "drew",
    "freeze": "froze",
    "make": "made",
    "map": "mapped",
    "redo": "redid",
    "send": "sent",
    "set": "set",
    "split": "split",
    "undo": "undid",
    "withdraw": "withdrew",
    "write": "wrote",
}
_PHRASES = {
    "look": "Looked at results",
    "undo": "Undid a step",
    "redo": "Redid a step",
    "reopen": "Reopened review",
}
_CAPTIONS = {"what": "view", "test": "in the test period", "head": "its fingerprint"}
_FINGERPRINTS = ("head", "report")
_MOST_LISTED = 6


class Entry(NamedTuple):
    number: int
    at: int
    person: str
    action: str
    """In the past tense."""
    about: str

    def when(self, zone: ZoneInfo) -> str:
        return f"{to_datetime(self.at, zone):%Y-%m-%d %H:%M:%S}"

    def to_json(self, zone: ZoneInfo) -> dict[str, Any]:
        return self._asdict() | {"at": json_time(self.at, zone)}


@dataclass(frozen=True)
class Sieve:
    """Which entries are wanted. What is left blank lets all through."""

    person: str = ""
    action: str = ""
    first_day: date | None = None
    last_day: date | None = None
    text: str = ""

    def __post_init__(self) -> None:
        if self.first_day and self.last_day and self.last_day < self.first_day:
            raise Refusal("The last day is before the first.")

    def apply(self, entries: Sequence[Entry], zone: ZoneInfo) -> Sequence[Entry]:
        def midnight(day: date) -> int:
            return from_datetime(datetime.combine(day, time(), zone))

        # Few of the words differ, however long the log.
        key = cache(name_key)
        if person := key(self.person):
            entries = [each for each in entries if key(each.person) == person]
        if self.action:
            actions = (key(self.action), key(_in_the_past(key(self.action))))
            entries = [each for each in entries if key(each.action) in actions]
        if self.first_day:
            start = midnight(self.first_day)
            entries = [each for each in entries if each.at >= start]
        if self.last_day and self.last_day < date.max:
            end = midnight(self.last_day + timedelta(days=1))
            entries = [each for each in entries if each.at < end]
        for word in key(self.text).split():
            entries = [
                e for e in entries if word in key(e.about) or word in key(e.action) or word in key(e.person)
            ]
        return entries


def parse_day(words: str) -> date | None:
    try:
        return date.fromisoformat(words.strip()) if words.strip() else None
    except ValueError:
        raise Refusal(f"'{words.strip()}' is not a day. Write it like 2026-06-14.") from None


def read_log(study: Study) -> list[Entry]:
    """The newest first. It holds no alert and no figure, so the seal has nothing to hide in it."""
    places = {
        row["id"]: f"{row['name']}, {show_time(row['start'], study.zone)}"
        for row in study.rows(
            """SELECT DISTINCT r.id, c.name, t.start FROM reviews_history r
            JOIN tasks t ON t.id = r.task JOIN cameras c ON c.id = t.camera"""
        )
    }

    @cache
    def about(detail: str) -> str:
        # A log that has been tampered with must still be readable.
        with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            return "; ".join(_details(json.loads(detail), places, study.zone))
        return detail

    past = cache(_in_the_past)
    rows = study.db.execute(
        """SELECT id, cast(coalesce(at, 0) AS integer), coalesce(person, ''), coalesce(action, ''),
        coalesce(detail, '') FROM log ORDER BY id DESC"""
    ).fetchall()
    return [
        Entry(number, at, person, past(action), about(detail)) for number, at, person, action, detail in rows
    ]


def _in_the_past(action: str) -> str:
    """Actions are logged as a verb and what it acts on."""
    verb, _, rest = action.partition(" ")
    past = _IRREGULAR.get(verb, verb.removesuffix("e") + "ed")
    return _PHRASES.get(action, f"{past} {rest}".strip().capitalize())


def _details(detail: Mapping[str, Any], places: Mapping[str, str], zone: ZoneInfo) -> Iterator[str]:
    for name, value in detail.items():
        caption = _CAPTIONS.get(name, name.replace("_", " "))
        if value is None or value in ("", [], {}) or (name == "test" and not value) or name == "digests":
            continue
        if name == "review":
            yield places.get(value, "a task since withdrawn")
        elif isinstance(value, bool):
            yield caption if value else f"{caption}: no"
        elif name == "since":
            yield f"from {show_date(value, zone)}"
        elif name in _FINGERPRINTS:
            yield f"{caption}: {str(value)[:12]}"
        elif isinstance(value, dict):
            yield from _details(value, places, zone)
        elif isinstance(value, list):
            more = f" and {len(value) - _MOST_LISTED:,} more" * (len(value) > _MOST_LISTED)
            yield f"{caption}: {', '.join(map(str, value[:_MOST_LISTED]))}{more}"
        else:
            yield f"{caption}: {value}"
