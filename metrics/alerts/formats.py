"""Mappings: how a system's export becomes alerts. They are TOML, whether presets or a user's own."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pyarrow as pa
import pyarrow.compute as pc
import tomli_w
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

import resources
from labelling.documents import Document
from labelling.errors import Refusal
from labelling.folders import data_folder
from labelling.names import listed, name_key

FieldName = Literal[
    "camera", "type", "start", "end", "score", "duration", "start_date", "end_date", "time_zone",
    "clip_start", "fps", "id", "state", "channel", "order",
]  # fmt: skip
Unit = Literal["s", "ms", "us", "min", "frames", "%"]
Rule = Literal["each", "latest", "repeats", "states"]

PLAIN = ("plain", "csv", "tsv", "xlsx", "json", "jsonl", "xml", "sqlite")
"""Names for reading a file by its own field names."""


def _check_pattern(pattern: str) -> str:
    # Arrow's patterns are RE2's, whose time is linear in the text, whoever wrote them.
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid as error:
        raise ValueError(str(error)) from None
    return pattern


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Pattern = Annotated[str, AfterValidator(_check_pattern)]
Words = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Seconds = Annotated[float, Field(ge=0, le=1e7)]


class _Model(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Lookup(_Model):
    file: Annotated[str, Field(pattern=r"^[^/\\:]+$")]
    """A JSON file beside the export, with an object under each key."""
    take: str


class Source(_Model):
    """Where a field's value is. A bare string stands for the path."""

    path: str | None = None
    value: str | None = None
    pattern: Pattern | None = None
    into: str = r"\1"
    lower: bool = False
    blank: Words = ()
    """Values that mean there is none."""
    lookup: Lookup | None = None
    unit: Unit | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, given: object) -> object:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.path is None) == (self.value is None):
            raise ValueError("give either a path or a value")
        if self.pattern:
            try:
                pc.replace_substring_regex(pa.array([""]), self.pattern, self.into)
            except pa.ArrowInvalid:
                raise ValueError("put brackets round the part of the pattern to keep") from None
        return self


class Condition(_Model):
    path: str
    among: Words = ()
    not_among: Words = ()
    matches: Pattern | None = None

    def describe(self) -> str:
        """Of the records that fail it."""
        faults = [
            *([f"not {listed(self.among)}"] if self.among else []),
            *([listed(self.not_among)] if self.not_among else []),
            *([f"without '{self.matches}'"] if self.matches else []),
        ]
        return f"{self.path.rpartition('.')[2]} {' or '.join(faults)}"


class Sign(Condition):
    """Something in the export that shows that the system was not watching."""

    say: str
    name: str
    """The path of what to list after `say`."""


class Layout(_Model):
    """One shape of file."""

    has: Words = ()
    """Paths by which the shape is recognised."""
    records: str = ""
    fields: dict[FieldName, Annotated[tuple[Source, ...], BeforeValidator(_as_list)]] = Field(default={})
    """Each is the first of its sources that is not blank."""
    keep: Words = ()
    only: tuple[Condition, ...] = ()
    signs: tuple[Sign, ...] = ()
    rule: Rule = "each"
    gap: Seconds | None = None
    gap_without_id: Seconds | None = None
    first_frame: int = 0
    zone: str | None = None
    day_first: bool | None = None
    decimal: Literal["point", "comma"] | None = None

    def paths(self) -> list[str]:
        """All that it reads."""
        sources = [each.path for sources in self.fields.values() for each in sources if each.path]
        tested = [each.path for each in (*self.only, *self.signs)]
        return [*sources, *self.keep, *tested, *(each.name for each in self.signs)]

    def changed(self, **changes: object) -> Layout:
        return self.model_copy(update=changes)

    def to_data(self) -> dict[str, Any]:
        data = self.model_dump(mode="json", exclude_defaults=True)
        for name, sources in data.get("fields", {}).items():
            short = [each["path"] if list(each) == ["path"] else each for each in sources]
            data["fields"][name] = short[0] if len(short) == 1 else short
        return data


class Format(_Model):
    title: str = ""
    layout: Annotated[tuple[Layout, ...], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _share_settings(cls, given: dict[str, Any]) -> object:
        """What stands at the top of the file holds for each `[[layout]]`, or is the only layout."""
        common = {key: value for key, value in given.items() if key not in cls.model_fields}
        own = given.get("layout", [{}])
        if isinstance(own, list):
            own = [common | each if isinstance(each, dict) else each for each in own]
        return {"title": given.get("title", ""), "layout": own}


@cache
def presets() -> dict[str, Format]:
    files = sorted((resources.FOLDER / "presets").glob("*.toml"), key=lambda path: path.stem)
    return {path.stem: Format.read(path) for path in files}


def saved_mappings() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder() / "mappings").glob("*.toml"))}


def find_format(name: str) -> Format:
    """A preset, a saved mapping or a mapping file."""
    saved = {name_key(each): path for each, path in saved_mappings().items()}
    if name_key(name) in presets():
        return presets()[name_key(name)]
    path = saved.get(name_key(name), Path(name))
    if not path.is_file():
        raise Refusal(
            f"'{name}' is not a preset, a saved mapping or a mapping file. "
            f"Choose one of {listed(['plain', *presets(), *saved_mappings()], 40)}."
        )
    return Format.read(path)


def save_mapping(name: str, layout: Layout) -> Path:
    """Keep it on this computer, for any study. It replaces a saved mapping of that name."""
    name = name.strip()
    if not re.fullmatch(r"\w[\w .-]{0,60}", name):
        raise Refusal("Name the mapping with letters, digits, spaces and hyphens.")
    if name_key(name) in (*PLAIN, *presets()):
        raise Refusal(f"'{name}' is the name of a preset. Choose another.")
    folder = data_folder() / "mappings"
    folder.mkdir(exist_ok=True)
    same = (path for each, path in saved_mappings().items() if name_key(each) == name_key(name))
    path = next(same, folder / f"{name}.toml")
    # These are true of one file, and would silently misplace the next one's alerts.
    fields = {
        field: sources
        for field, sources in layout.fields.items()
        if field not in ("camera", "clip_start") or any(each.path for each in sources)
    }
    path.write_text(tomli_w.dumps(layout.changed(has=(), fields=fields).to_data()), encoding="utf-8")
    return path
