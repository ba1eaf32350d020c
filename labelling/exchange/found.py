"""What a labelling tool's file says, before it is tied to a study's cameras."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from labelling.errors import Refusal
from labelling.spans import Spans
from labelling.tables import ReadOptions

MOST_BYTES = 200_000_000
DEEPEST = 200


@dataclass(frozen=True)
class Choices:
    """The user's answers to what a file leaves open."""

    format: str | None = None
    fps: float | None = None
    type_from: Literal["tier", "text"] | None = None
    only: tuple[str, ...] = ()
    """The observations, annotators or files to take, by name. `*` stands for any text."""
    table: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        if self.fps is not None and not 0.001 <= self.fps <= 10_000:
            raise Refusal(f"{self.fps:g} is not a frame rate. Give the frames in a second, such as 25.")


@dataclass(frozen=True, slots=True)
class Media:
    path: str
    """As the other computer wrote it."""
    length: int | None = None
    may_be_several: bool = False
    """The length is that of a whole observation, which may have had other files too."""


@dataclass(frozen=True, eq=False)
class Viewing:
    """One person's pass over some media files, played end to end. With none, it was made live."""

    name: str
    media: tuple[Media, ...]
    part: Spans | None = None
    """Where it was limited to a part of them."""


@dataclass(frozen=True, slots=True)
class Mark:
    place: str
    viewing: Viewing
    type: str
    start: int
    end: int
    """Both count from the start of the viewing's first file."""
    details: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Found:
    """Each record of a file is in `marks` or in `faults`, or is counted in a note."""

    viewings: list[Viewing] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """A place and a cause."""
    types: list[str] = field(default_factory=list)
    """Those that the file says were looked for, whether or not any was seen."""
    notes: list[str] = field(default_factory=list)

    def add(self, viewing: Viewing) -> Viewing:
        self.viewings.append(viewing)
        return viewing

    @contextmanager
    def record(self, place: str) -> Iterator[None]:
        """A fault within spoils this record alone."""
        try:
            yield
        except ValidationError as error:
            self.faults.append((place, first_fault(error)))
        except BadRecord as error:
            self.faults.append((place, str(error)))


class BadRecord(Exception):
    """Why one record cannot be read."""


def first_fault(error: ValidationError) -> str:
    fault = error.errors(include_url=False)[0]
    steps = " ".join(f"#{step + 1}" if isinstance(step, int) else step for step in fault["loc"])
    words = "should be an object" if fault["type"] == "model_type" else fault["msg"].lower()
    return f"{steps or 'it'}: {words.removeprefix('input ')}."


def check_size(path: Path) -> None:
    if path.stat().st_size > MOST_BYTES:
        raise Refusal(f"it is larger than {MOST_BYTES // 10**6} MB. Export it in several parts.")
