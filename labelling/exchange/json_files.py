"""What the formats that are JSON share."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from labelling.clocks import from_seconds
from labelling.errors import Refusal
from labelling.exchange.found import DEEPEST, check_size

Seconds = Annotated[float, Field(gt=-1e10, lt=1e10)]
Frame = Annotated[int, Field(ge=1, lt=10**9)]


class Record(BaseModel):
    """The keys that we read. Each tool writes many more."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def load_json(path: Path) -> Any:
    check_size(path)
    data = path.read_bytes()
    try:
        return from_json(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError:
        raise Refusal("it is not Unicode text, as JSON must be. Save it again as UTF-8.") from None
    except ValueError as error:
        if "recursion" in str(error):
            raise Refusal(f"it is nested more than {DEEPEST} deep, which no file of labels is.") from None
        raise Refusal(f"it is not valid JSON ({error}). Export it again.") from None


def frame_start(frame: int, fps: float) -> int:
    """Frames count from 1."""
    return from_seconds((frame - 1) / fps)
