"""What a user may say about footage that is being added, and what they may be asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from labelling.names import counted


@dataclass(frozen=True)
class IntakeOptions:
    camera: str | None = None
    start: str | None = None
    """When the first file starts. The others follow it with no gap, in the order of their names."""
    zone: str | None = None
    """Of the local times in names. By default the study's, unless a file's tag shows another."""
    fps: float | None = None
    pattern: str | None = None
    overlay: bool = False
    day_first: bool | None = None
    repeated: Literal["first", "second", "in-order"] | None = None
    """Which pass through the hour that a clock change repeats."""
    use_tags: bool = False
    as_clips: bool = False
    stretch: bool = False


@dataclass(frozen=True)
class Answer:
    words: str
    flag: str
    """How the command that adds footage gives it."""
    changes: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """To the `IntakeOptions`. Empty where the user has something to type."""
    later: str = ""
    """The command that does the same once the files have been added."""


@dataclass(frozen=True)
class Query:
    """Something to tell the user about some files, with what they can do about it."""

    words: str
    answers: tuple[Answer, ...] = ()

    def about(self, paths: Sequence[Path]) -> str:
        others = f" and {counted(len(paths) - 1, 'other')}" if len(paths) > 1 else ""
        return f"{paths[0].name}{others}: {self.words}"

    @property
    def flags(self) -> str:
        return "".join(f"\n  {answer.words}: {answer.flag}" for answer in self.answers)

    @property
    def later(self) -> str:
        return " ".join(f"{answer.words} with: {answer.later}" for answer in self.answers if answer.later)


GIVE_START = Answer("Give a start", "--start TIME", later="footage correct --start TIME")
GIVE_PATTERN = Answer("Give a pattern", "--pattern PATTERN")
GIVE_ZONE = Answer("Give the zone", "--tz ZONE")
USE_TAGS = Answer(
    "Use the date tags", "--use-tags", {"use_tags": True}, "footage remove, then footage add --use-tags"
)
AS_CLIPS = Answer("Add as plain clips", "--as-clips", {"as_clips": True})
STRETCH = Answer("Stretch to fit", "--stretch", {"stretch": True}, "footage stretch")
