"""The labelling standard: what counts as an event, in words that two reviewers would read alike."""

import json
from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

import resources
from labelling.clocks import from_seconds
from labelling.documents import Document, Name
from labelling.errors import Refusal
from labelling.names import listed, name_key
from labelling.scan.previews import PREVIEW_GAP
from labelling.study import Edit, Study

TOP_CREDITED_SPEED = 30
"""With a picture for each half second of footage, a 60 Hz screen can show no more."""

_STARTERS = resources.FOLDER / "standards"

_Seconds = Annotated[float, Field(ge=0, le=86_400)]


class Change(StrEnum):
    """What an amendment does to the meaning of one type."""

    REWORDS = "rewords"
    NARROWS = "narrows"
    WIDENS = "widens"


class Unexplained(Refusal):
    """The words have changed for types that people have already reviewed for."""

    def __init__(self, types: list[str]) -> None:
        super().__init__(
            f"Review has begun under the old words for {listed(types)}. "
            "Say for each whether the change rewords, narrows or widens it."
        )
        self.types = types


class Attribute(Document):
    """Something that the reviewer records about each event. With no choices, it is free text."""

    name: Name
    choices: tuple[Name, ...] = ()


class Tolerance(Document):
    """How near to an event an alert must be, until the manager sets a rule for the study."""

    before: _Seconds = 5.0
    after: _Seconds = 10.0
    deadline: _Seconds | None = None


class EventType(Document):
    name: Name
    definition: str = ""
    starts: str = ""
    ends: str = ""
    same_event: str = ""
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    shortest: Annotated[_Seconds, Field(gt=0)] = 1.0
    top_speed: Annotated[float, Field(ge=1, le=TOP_CREDITED_SPEED)] = 8.0
    previews: bool = False
    """Whether it is plain enough to be looked for in the scan's small previews."""
    trails: bool = False
    """Whether a cleared trail sheet counts as watched. That suits "someone is there", and not an action."""
    attributes: tuple[Attribute, ...] = ()
    tolerance: Tolerance = Tolerance()
    former_names: tuple[Name, ...] = ()
    """Labels keep the name that they were made under, so a renamed type answers to its old ones."""

    @property
    def longest_gap(self) -> int:
        """How far apart the pictures on screen may be for the shortest event to be in two of them."""
        return from_seconds(self.shortest / 2)

    @property
    def counts_in_trails(self) -> bool:
        """Trails are made of previews, between whose pictures a very short event could fall."""
        return self.trails and self.longest_gap >= PREVIEW_GAP

    def rules_in_words(self) -> list[tuple[str, str]]:
        """A caption and its text, for each part below the definition that has been written."""
        parts = (
            ("Starts", self.starts),
            ("Ends", self.ends),
            ("One event or two", self.same_event),
            ("Counts", "\n".join(self.examples)),
            ("Does not count", "\n".join(self.counterexamples)),
        )
        return [(caption, words) for caption, words in parts if words]

    @property
    def meaning(self) -> object:
        """All that decides whether something is an event of this type."""
        return self.definition, self.rules_in_words(), self.shortest

    @property
    def keys(self) -> set[str]:
        return {name_key(name) for name in (self.name, *self.former_names)}


class Standard(Document):
    guidance: str = ""
    types: tuple[EventType, ...] = ()

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        taken: set[str] = set()
        for each in self.types:
            if each.keys & taken:
                raise ValueError(f"two event types are, or were once, called '{each.name}'")
            taken |= each.keys
        return self

    def find(self, name: str) -> EventType | None:
        key = name_key(name)
        return next((each for each in self.types if key in each.keys), None)

    def require(self, name: str) -> EventType:
        if found := self.find(name):
            return found
        raise Refusal(
            f"The standard has no type called '{name}'. It has {listed(each.name for each in self.types)}."
        )

    def current_names(self, names: Iterable[str]) -> dict[str, str]:
        """What each of these types is called now. Those that the standard lacks are left out."""
        return {name: found.name for name in set(names) if (found := self.find(name))}

    def with_types(self, more: Iterable[EventType]) -> Standard:
        """With those of the given types that it lacks."""
        new = tuple(each for each in more if self.find(each.name) is None)
        return Standard(guidance=self.guidance, types=self.types + new)


def revised_standard(guidance: str, drafts: Iterable[tuple[EventType | None, dict[str, Any]]]) -> Standard:
    """From a form: each type as it was, if it existed, and its values now."""
    types = []
    for was, values in drafts:
        if not values["name"].strip():
            raise Refusal("Each event type needs a name.")
        names = (*was.former_names, was.name) if was else ()
        types.append(
            values | {"former_names": [name for name in names if name_key(name) != name_key(values["name"])]}
        )
    return Standard.checked({"guidance": guidance, "types": types}, "The standard")


def read_standard(path: Path) -> Standard:
    standard = Standard.read(path)
    if not standard.types:
        raise Refusal(f"{path} defines no event type. Each begins with a line [[types]].")
    return standard


def starter_names() -> list[str]:
    return sorted(path.stem for path in _STARTERS.glob("*.toml"))


def starter_standard(name: str) -> Standard:
    stem = name_key(name).replace(" ", "-")
    if stem not in starter_names():
        raise Refusal(f"There is no starter called '{name}'. The starters are {listed(starter_names())}.")
    return read_standard(_STARTERS / f"{stem}.toml")


def standard_version(study: Study) -> int:
    """Versions count from 1. A study with no standard yet is at 0."""
    return int(study.rows("SELECT coalesce(max(id), 0) AS version FROM standards")[0]["version"])


def current_standard(study: Study) -> Standard:
    latest = study.rows("SELECT body FROM standards ORDER BY id DESC LIMIT 1")
    return Standard.model_validate_json(latest[0]["body"]) if latest else Standard()


def standard_at(study: Study, version: int | None) -> Standard:
    """None is the latest."""
    if version is None:
        return current_standard(study)
    for row in study.rows("SELECT body FROM standards WHERE id = ?", version):
        return Standard.model_validate_json(row["body"])
    raise Refusal(f"The standard has no version {version}. The latest is {standard_version(study)}.")


def standard_history(study: Study) -> dict[int, str]:
    """Each version, and what it was said to change."""
    return {
        row["id"]: ", ".join(
            f"{change} {name}" for name, change in json.loads(row["changes"] or "{}").items()
        )
        for row in study.rows("SELECT id, changes FROM standards ORDER BY id")
    }


def save_standard(study: Study, standard: Standard, changes: Mapping[str, Change] | None = None) -> None:
    """Make this the standard's next version, unless nothing has changed. `changes` is by type."""
    said = {standard.require(name).name: change for name, change in (changes or {}).items()}
    if standard == current_standard(study):
        return
    with study.edit("save standard", changes=said) as edit:
        labelled = (row["type"] for row in study.rows("SELECT DISTINCT type FROM labels"))
        if dropped := [name for name in labelled if standard.find(name) is None]:
            raise Refusal(f"The study has labels of {listed(dropped)}, so the standard must keep that type.")
        if unexplained := [name for name in _amended_after_review(study, standard) if name not in said]:
            raise Unexplained(unexplained)
        put_standard(edit, standard, said)


def _amended_after_review(study: Study, standard: Standard) -> list[str]:
    before = current_standard(study)
    signed = standard.current_names(row["type"] for row in study.rows("SELECT DISTINCT type FROM reviewed"))
    # Work in a pack may be signed off already, for all that the study knows.
    out = bool(study.rows("SELECT id FROM tasks_out LIMIT 1"))
    amended = []
    for each in standard.types:
        was = next(filter(None, map(before.find, (each.name, *each.former_names))), None)
        same = was and was.meaning == each.meaning and before.guidance == standard.guidance
        if not same and (each.name in signed.values() or (was and out)):
            amended.append(each.name)
    return amended


def put_standard(edit: Edit, standard: Standard, changes: Mapping[str, Change] | None = None) -> None:
    row = {"id": edit.next_id("standards"), "body": standard.model_dump_json()}
    edit.put("standards", row | {"changes": json.dumps(changes) if changes else None})
