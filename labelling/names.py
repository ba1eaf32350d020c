"""Names of cameras, event types, systems and people, and how lists and counts of them are worded."""

import re
import unicodedata
from collections.abc import Iterable


def name_key(name: str) -> str:
    """What is equal for two spellings of one name: case, width and outer spaces do not matter."""
    # macOS file names are decomposed, and the same name typed into a table is not.
    # A Japanese or Chinese keyboard may type Latin letters and digits at full width.
    return unicodedata.normalize("NFKC", name).strip().casefold()


def natural_order(name: str) -> str:
    """A sort key that puts `cam 2` before `cam 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name_key(name))


def listed(names: Iterable[str], most: int = 8) -> str:
    """Names for a message: `'gate', 'yard' and 3 more`."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest or "none"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """`1 camera`, `1,200 cameras`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
