"""What the manager tells the trend: changes on site, and how often to evaluate. It is light to import."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

from labelling.clocks import has_clock, show_date
from labelling.errors import Refusal
from labelling.names import listed, name_key
lazy from labelling.study import Study
lazy from labelling.tables import parse_time

KINDS = ("model", "threshold", "camera", "lighting", "process")
USUAL_DAYS, MOST_DAYS = 180, 3660

_LONGEST_NOTE = 500
_NO_DATE = "Give the date of the change, such as 2026-06-14."
_ONLY = 1


@dataclass(frozen=True)
class Change:
    at: int
    kind: str
    system: str
    """Blank for a change that bears on every system."""
    note: str
    id: int | None = None
    """None for one that the study found by itself."""
    dated: bool = True
    """If not, all that is known is that it had happened by then."""

    def when(self, zone: ZoneInfo) -> str:
        return ("" if self.dated else "By ") + show_date(self.at, zone)

    @property
    def words(self) -> str:
        return f"{self.kind.capitalize()}: {self.note}" if self.note else self.kind.capitalize()


def note_change(study: Study, at: int, kind: str, note: str, system: str = "") -> None:
    note = " ".join(note.split())
    if kind not in KINDS:
        raise Refusal(f"A change is one of {listed(KINDS)}.")
    if not has_clock(at):
        raise Refusal(_NO_DATE)
    if not 0 < len(note) <= _LONGEST_NOTE:
        raise Refusal(f"Say what changed, in up to {_LONGEST_NOTE} characters.")
    names = study.rows("SELECT name FROM systems UNION SELECT body ->> 'system' FROM evaluations")
    known = {name_key(row["name"]): row["name"] for row in names}
    if system and name_key(system) not in known:
        raise Refusal(f"The study has no system called '{system}'. It has {listed(known.values())}.")
    change = {"at": at, "kind": kind, "system": known.get(name_key(system), ""), "note": note}
    with study.edit("note change", kind=kind, system=change["system"], note=note, since=at) as edit:
        edit.put("changes", {"id": edit.next_id("changes"), **change})


def noted_changes(study: Study) -> list[Change]:
    return [Change(**row) for row in study.rows("SELECT * FROM changes ORDER BY id")]


def withdraw_change(study: Study, number: int) -> None:
    found = next((each for each in noted_changes(study) if each.id == number), None)
    if found is None:
        raise Refusal(f"No change with the number {number} has been noted.")
    with study.edit("withdraw change", kind=found.kind, note=found.note) as edit:
        edit.remove("changes", [number])


def chosen_interval(study: Study) -> int | None:
    """Days from the end of one evaluation's footage until the next is due, if the manager has said."""
    return next((int(row["days"]) for row in study.rows("SELECT days FROM schedule")), None)


def set_interval(study: Study, days: int) -> None:
    if not 1 <= days <= MOST_DAYS:
        raise Refusal(f"Give a number of days from 1 to {MOST_DAYS:,}.")
    if days != chosen_interval(study):
        with study.edit("set evaluation interval", days=days) as edit:
            edit.put("schedule", {"id": _ONLY, "days": days})


def typed_moment(words: str, zone: str) -> int:
    """A day alone stands for its start."""
    if not words.strip():
        raise Refusal(_NO_DATE)
    return parse_time(words if ":" in words else f"{words.strip()} 00:00", zone)
