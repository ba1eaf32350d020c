"""Reading a camera and a start time out of a recording's path."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import PurePath

from labelling.footage.layouts import Layout, known_layouts
from labelling.footage.stamps import DATES, EPOCH_NUMBER, STAMPS, TIME, Fields, days_and_months, moments

_DEEPEST = 6
"""Folders that a date and a time may be spread over."""
_NO_NAME = re.compile(r"[\d\W_]*|(?:\d{1,4} ?(?:[AP]M|h)|\d{8}[AP]M)", re.IGNORECASE)
_PUNCTUATION = " -_.@(["
_WIDEST_OFFSET = timedelta(hours=15)


@dataclass(frozen=True, slots=True)
class Named:
    camera: str
    starts: Sequence[datetime] = ()
    """No reading, one, or the day-first and the month-first. Naive unless the path gives an offset."""
    source: str = "Name"
    ends: Sequence[datetime] = ()
    names_end: bool = False
    """Whether `starts` is in fact when the file ends."""
    dated: bool = False
    """Whether the path has a date at all."""
    day_first: bool | None = None
    """What this name shows of the order, where the year comes last."""
    may_be_counter: bool = False
    """`20260614_0002` is two minutes past midnight, or that day's second file."""
    of_folder: bool = False
    summer: bool | None = None
    recorder: str = ""
    clock: str = "local"
    advice: str = ""


def read_name(path: PurePath, pattern: Layout | None = None) -> Named | None:
    """By the pattern alone if there is one, and then None if it does not fit."""
    folders = path.parts[bool(path.anchor) : -1]
    tails = [path.stem]
    for folder in reversed(folders):
        tails.append(f"{folder}/{tails[-1]}")
    for layout in [pattern] if pattern else known_layouts():
        if layout.depth < len(tails):
            tail = tails[layout.depth]
            if sides := layout.read(tail) or (pattern and pattern.read(tail + path.suffix)):
                return _from_layout(layout, *sides, folders[: len(folders) - layout.depth])
    return None if pattern else _spelled_out(tails[: _DEEPEST + 1], folders)


def _from_layout(layout: Layout, start: Fields, end: Fields, above: Sequence[str]) -> Named:
    starts = moments(start)
    inherited = {key: value for key, value in start.items() if key not in ("s", "f", "S")}
    ends = moments({**inherited, **end}) if end else []
    if starts and ends and "d" not in end and "s" not in end and ends[0].time() < starts[0].time():
        ends = [ends[0] + timedelta(days=1)]
    return Named(
        (start.get("camera") or "").strip() or _camera_folder(above),
        starts or ends,
        layout.name,
        ends if starts else (),
        names_end=not starts,
        dated=bool(starts or ends or start.get("d")),
        summer=bool(start["summer"]) if "summer" in start else None,
        recorder=start.get("recorder") or "",
        clock=layout.clock,
        advice=layout.advice,
    )


def _spelled_out(tails: Sequence[str], folders: Sequence[str]) -> Named:
    stem = tails[0]
    # Seconds are the surest sign of a time, so a reading that has them goes before a nearer one that has not.
    best = None
    for named, has_seconds in _readings(tails, folders):
        if has_seconds and not (best and named.of_folder):
            best = named
            break
        best = best or named
    if epoch := EPOCH_NUMBER.search(stem):
        [exact] = moments(epoch.groupdict())
        if not best or best.of_folder:
            camera = _camera(stem[: epoch.start()], stem[epoch.end() :], folders)
            return Named(camera, [exact], "Epoch in name", dated=True)
        # Beside a readable time that it does not match, the number is an id.
        if any(abs(each.replace(tzinfo=exact.tzinfo) - exact) < _WIDEST_OFFSET for each in best.starts):
            return Named(best.camera, [exact], "Epoch in name", dated=True)
    if best:
        return best
    for depth, tail in enumerate(tails[:4]):
        for date in _dates(tail):
            # Further up, only a folder that is nothing but a date is taken to speak of this file.
            if depth <= 1 or (date.start() == 0 and tail[date.end() :].startswith("/")):
                before = tail[: date.start()].rpartition("/")[2]
                return Named(_camera(before, "", folders[: len(folders) - depth]), dated=True)
    return Named(stem.strip())


def _readings(tails: Sequence[str], folders: Sequence[str]) -> Iterator[tuple[Named, bool]]:
    """Each way to find a date and a time, from the file's own name outwards."""
    stem = tails[0]
    time = next((each for each in TIME.finditer(stem) if each["S"]), None)
    for depth, tail in enumerate(tails):
        above, own = folders[: len(folders) - depth], tail.find("/") if depth else len(tail)
        # A date in a folder and a whole time in the name, whatever lies between: 2026-06-14/14/gate-140510.
        date = next((each for each in _dates(tail) if each.start() < own), None) if depth and time else None
        if time and date and date.end() < len(tail) - len(stem):
            between = tail[date.end() :].split("/")[1:-1]
            camera = _camera(
                stem[: time.start()], stem[time.end() :], [*above, tail[: date.start()], *between]
            )
            if named := _named(camera, date.groupdict() | time.groupdict(), "Folder and name"):
                yield named, True
        found = [match for stamp in STAMPS if (match := stamp.search(tail)) and match.start() < own]
        for match in sorted(found, key=lambda match: (not match["S"], match.start())):
            rest = tail[match.end() :]
            if rest.count("/") > 1:
                continue
            end = match.re.match(rest.lstrip(" -_~").removeprefix("to").lstrip(" -_"))
            after = rest.partition("/")[0] if not end else end.string[end.end() :]
            source = "Folder" if "/" in rest else "Folder and name" if depth else "Name"
            if named := _named(_camera(tail[: match.start()], after, above), match.groupdict(), source):
                ends = moments(end.groupdict()) if end else []
                yield replace(named, ends=ends, of_folder="/" in rest), bool(match["S"])


def _dates(text: str) -> Iterator[re.Match[str]]:
    return (match for date in DATES if (match := date.search(text)) and days_and_months(match.groupdict()))


def _named(camera: str, fields: Fields, source: str) -> Named | None:
    if not (starts := moments(fields)):
        return None
    one, other = (int(fields.get(key) or 0) for key in ("one", "other"))
    counts = fields["H"] == "00" and not fields["mark"] and (source != "Name" or not fields["S"])
    order = one > other if max(one, other) > 12 else None
    return Named(camera, starts, source, dated=True, day_first=order, may_be_counter=counts)


def _camera(before: str, after: str, folders: Sequence[str]) -> str:
    # What a file manager adds to a copy is no part of a camera's name.
    after = re.sub(r"(?i)(?:[-_ (]+(?:copy|\d+\)))+[)\d ]*$", "", after)
    after = re.sub(r"^[\d\W_]*[-_. ]", "", after)
    names = (each.strip(_PUNCTUATION) for each in (before, after))
    return next((name for name in names if not _NO_NAME.fullmatch(name)), None) or _camera_folder(folders)


def _camera_folder(folders: Sequence[str]) -> str:
    names = (name.strip(_PUNCTUATION) for name in reversed(folders))
    return next((name for name in names if not _NO_NAME.fullmatch(name)), "camera")
