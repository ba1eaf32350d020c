"""What users write as TOML, such as a standard or a plan: reading it, and saying where it is wrong."""

import tomllib
from pathlib import Path
from typing import Annotated, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from labelling.errors import Refusal

_LARGEST_FILE = 1_000_000
_FAULTS_SHOWN = 8

Name = Annotated[str, StringConstraints(min_length=1)]


class Document(BaseModel):
    """A document, or a part of one. A misspelt key is refused, since ignoring it would change the meaning."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, values: object, source: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            faults = [f"  {_place(f['loc'])}{f['msg'].removeprefix('Value error, ')}" for f in error.errors()]
            raise Refusal("\n".join([f"{source} is not valid:", *faults[:_FAULTS_SHOWN]])) from error

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.stat().st_size > _LARGEST_FILE:
            raise Refusal(f"{path} is too large: the limit is {_LARGEST_FILE:,} bytes.")
        try:
            return cls.checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
        except UnicodeDecodeError as error:
            raise Refusal(f"{path} is not UTF-8 text, as TOML must be. Save it again as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise Refusal(f"{path} is not valid TOML: {error}.") from error
        except RecursionError as error:
            raise Refusal(f"{path} is nested too deeply.") from error

    def to_toml(self, *, defaults: bool = False) -> str:
        values = self.model_dump(exclude_defaults=not defaults, exclude_none=True)
        return tomli_w.dumps(values, multiline_strings=True)


def _place(path: tuple[int | str, ...]) -> str:
    steps = (f"#{step + 1}" if isinstance(step, int) else step for step in path)
    return " ".join(steps) + ": " if path else ""
