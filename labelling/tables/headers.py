"""Finding the header row, and which header is which field."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from labelling.clocks import HOUR, MINUTE, SECOND
from labelling.errors import Refusal
from labelling.names import counted, listed, name_key
from labelling.tables.shapes import Field, Shape
from labelling.tables.table import ReadOptions, Reject

HEADER_WITHIN = 100
"""How many rows from the top the header may be."""

TIME_UNITS = {
    **dict.fromkeys(("us", "μs", "micros", "microseconds"), 1),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), SECOND // 1000),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), SECOND),
    **dict.fromkeys(("min", "mins", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hours"), HOUR),
}
PERCENT = {"%", "pct", "percent", "percentage"}
_REMARKS = {*TIME_UNITS, *PERCENT, "utc", "gmt", "local", "iso", "epoch", "unix"}
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


@dataclass(frozen=True, slots=True)
class Title:
    """A header taken apart: `Start time (UTC)` has the key `starttime` and the remark `utc`."""

    key: str
    remarks: frozenset[str]

    @property
    def counts_frames(self) -> bool:
        return any("frame" in remark for remark in self.remarks)

    @property
    def time_unit(self) -> int | None:
        return next((unit for name, unit in TIME_UNITS.items() if name in self.remarks), None)


@lru_cache(maxsize=4096)
def read_title(header: str) -> Title:
    text = "".join(
        each for each in unicodedata.normalize("NFKD", header[:100]) if not unicodedata.combining(each)
    )
    remarks = {each.strip().casefold().removeprefix("in ") for each in _BRACKETS.findall(text)}
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _BRACKETS.sub(" ", text))
    words = re.findall(r"[^\W_]+|%", spaced.casefold())
    kept = [word for word in words if word not in _REMARKS]
    return Title("".join(kept or words), frozenset(remarks | _REMARKS.intersection(words)))


@dataclass(frozen=True, slots=True)
class HeaderRow:
    index: int
    cells: Sequence[str]
    merit: tuple[int, int]
    """How many fields it names, and how many of its cells are words."""


def find_header(top: Sequence[Sequence[str]], shape: Shape, options: ReadOptions) -> HeaderRow:
    """The first of the rows that look most like a header. Titles may stand above it."""
    known = {key: field.name for field in (*shape.stand_ins, *shape.fields) for key in _keys(field)}
    known |= {read_title(header).key: name for name, header in options.columns.items() if header}
    best = HeaderRow(0, [], (-1, 0))
    for index, cells in enumerate(top):
        given = [text for cell in cells if (text := cell.strip())]
        # One cell alone is a title, or a row split at the wrong separator.
        words = [text for text in given if len(cells) > 1 and not text.lstrip("+-.")[:1].isdigit()]
        named = {known.get(read_title(word).key) for word in words} - {None}
        merit = (len(named), len(words)) if len(given) > 1 else (0, 0)
        if given and merit > best.merit:
            best = HeaderRow(index, cells, merit)
    return best


def account_for_top(top: Sequence[Sequence[str]], header: HeaderRow) -> tuple[list[Reject], list[str]]:
    """Rejects for the rows above the header that look like data, and a note on the rest."""
    width = max(3, sum(bool(cell.strip()) for cell in header.cells))
    rejects, titles = [], 0
    for number, cells in enumerate(top[: header.index], 1):
        given = [text for cell in cells if (text := cell.strip())]
        if len(given) >= width and any(text[0].isdigit() for text in given):
            rejects.append(Reject(number, f"it stands above the header, which is row {header.index + 1}."))
        else:
            titles += bool(given)
    return rejects, [f"Took {counted(titles, 'row')} above the header for a title."] if titles else []


def unique_headers(cells: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Headers that differ from each other and from `taken`, and are never blank."""
    uses = dict.fromkeys(taken, 1)
    headers = []
    for number, cell in enumerate(cells, 1):
        header = wanted = " ".join(cell.split()) or f"column {number}"
        while header in uses:
            uses[wanted] += 1
            header = f"{wanted} ({uses[wanted]})"
        uses[header] = 1
        headers.append(header)
    return headers


def match_columns(headers: Sequence[str], shape: Shape, options: ReadOptions) -> dict[str, str]:
    """The header for each field and stand-in that has one: the user's choice, or else the likeliest."""
    fields = (*shape.fields, *shape.stand_ins)
    names = [field.name for field in fields]
    for name in (*options.columns, *options.fixed):
        if name not in names:
            raise Refusal(f"'{name}' is not a field of {shape.name}. Choose from {listed(names, 12)}.")
    columns = {
        name: _find(header, headers)
        for name, header in options.columns.items()
        if header and name not in options.fixed
    }
    for field in fields:
        if field.name not in options.columns and field.name not in options.fixed:
            free = _by_key((each for each in headers if each not in columns.values()), field)
            if header := next((free[key] for key in _keys(field) if key in free), None):
                columns[field.name] = header
    for name in ("start", "end"):
        # With no column for the time of day, a "date" holds both.
        date = f"{name}_date"
        if date in columns and not any(name in each for each in (columns, options.columns, options.fixed)):
            columns[name] = columns.pop(date)
    return {name: columns[name] for name in names if name in columns}


def _by_key(headers: Iterable[str], field: Field) -> dict[str, str]:
    """The plainest header of each key: `start` before `start (UTC)` before `start (local)`."""
    titles = [(read_title(header), header) for header in headers]
    titles.sort(key=lambda each: (each[0].counts_frames, "local" in each[0].remarks, len(each[0].remarks)))
    # In "min score", "min" is no unit.
    timed = field.kind in ("time", "number")
    return {title.key: header for title, header in reversed(titles) if timed or not title.time_unit}


def _find(wanted: str, headers: Sequence[str]) -> str:
    for header in (wanted, *headers):
        if header in headers and name_key(header) == name_key(" ".join(wanted.split())):
            return header
    raise Refusal(f"it has no column '{wanted}'. Choose one of {listed(headers, 20)} (--column).")


def _keys(field: Field) -> list[str]:
    return [read_title(name).key for name in (field.name, *field.synonyms)]
