"""Reading a camera and a start time out of a recording's path."""

import re
from dataclasses import dataclass
from pathlib import PurePath

_DATE_AND_TIME = re.compile(
    r"""(?<!\d)
    (?P<year>20\d\d)(?P<between>[-_./]?)(?P<month>0[1-9]|1[0-2])(?P=between)(?P<day>0[1-9]|[12]\d|3[01])
    (?:[-_./T ]{0,3}|\ at\ )
    (?P<hour>[01]\d|2[0-3])[-_.:h]?(?P<minute>[0-5]\d)[-_.:m]?(?P<second>[0-5]\d)(?:\.?(?P<milli>\d{3}))?(?!\d)
    (?:\ ?(?P<half>[AP]M)(?![a-z]))?
    (?P<offset>Z(?![a-z])|[-+](?:0\d|1[0-4]):?(?:00|30|45)(?!\d))?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_EPOCH = re.compile(r"(?<![0-9a-z])1[2-9]\d{8}(?:\d{3})?(?![0-9a-z])", re.IGNORECASE)
_ONLY_NUMBERS = re.compile(r"[\d\W_]*")
_PUNCTUATION = " -_.@"


@dataclass(frozen=True)
class Named:
    camera: str
    start: str | None
    """As `labelling.tables.parse_time` reads it. None for a plain clip."""


def read_name(path: PurePath) -> Named:
    """A path that spells out a date and a time is a camera's recording. Any other is a plain clip."""
    # The date may be in the folders just above, as in gate/2026-06-14/14-05-10.mp4.
    for depth in range(min(4, len(path.parts))):
        folders = path.parent.parts
        text = "/".join([*folders[len(folders) - depth :], path.stem])
        found = (depth == 0 and _EPOCH.search(text)) or _DATE_AND_TIME.search(text)
        if found and "/" not in text[found.end() :]:
            before = text[: found.start()].strip(_PUNCTUATION)
            above = (folder for folder in reversed(folders[1 : len(folders) - depth]))
            folder = next((name for name in above if not _ONLY_NUMBERS.fullmatch(name)), "camera")
            after = re.sub(r"^[\d\W_]*[-_. ]", "", text[found.end() :])
            camera = next(name for name in (before, after, folder) if not _ONLY_NUMBERS.fullmatch(name))
            return Named(camera, _as_text(found))
    return Named(path.stem.strip(), None)


def _as_text(found: re.Match[str]) -> str:
    if found.re is _EPOCH:
        return found[0]
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].upper() == "PM" else 0)
    time = f"{hour:02}:{found['minute']}:{found['second']}.{found['milli'] or '000'}"
    return f"{found['year']}-{found['month']}-{found['day']}T{time}{(found['offset'] or '').upper()}"
