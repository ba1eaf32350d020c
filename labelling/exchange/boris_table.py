"""BORIS's table of aggregated events, read and written."""

import math
import re
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pandas as pd

from labelling.clocks import SECOND, from_seconds
from labelling.errors import Refusal
from labelling.exchange.boris_project import details_of
from labelling.exchange.by_file import FileLabels
from labelling.exchange.csv_files import unguarded, write_csv
from labelling.exchange.found import BadRecord, Found, Mark, Media, Viewing
from labelling.tables import Field, ReadOptions, Shape, guess_columns, read_table
from labelling.tables.headers import read_title, unique_headers

# Its times are plain numbers, since an offset can make them negative.
_SHAPE = Shape(
    "aggregated events",
    (
        Field("observation", "name", synonyms=("observation id",)),
        Field("behavior", "name", synonyms=("behaviour",)),
        Field("began", "number", synonyms=("start",)),
        Field("stopped", "number", synonyms=("stop",)),
        Field("offset", "number", False, ("time offset",)),
        Field("source", "name", False),
        Field("media file", "name", False),
        Field("subject", "name", False),
    ),
)
_HEADERS = (
    "Observation id,Observation date,Description,Observation type,Source,Time offset (s),Coding duration,"
    "Media duration (s),FPS (frame/s)",
    "Subject,Observation duration by subject by observation,Behavior,Behavioral category,Behavior type,"
    "Start (s),Stop (s),Duration (s),Media file name,Image index start,Image index stop,"
    "Image file path start,Image file path stop,Comment start,Comment stop",
)
_BEFORE_VARIABLES, _AFTER_VARIABLES = (each.split(",") for each in _HEADERS)
_OWN_KEYS = {
    read_title(each).key for each in (*_BEFORE_VARIABLES, *_AFTER_VARIABLES, "Total length", "Total duration")
}


def is_boris_table(path: Path) -> bool:
    headers, columns = guess_columns(path, _SHAPE)
    keys = {read_title(header).key for header in headers}
    return "observationid" in keys and "behavior" in columns and "camera" not in keys


def read_boris_table(path: Path, options: ReadOptions) -> Found:
    if not {"began", "stopped"} <= guess_columns(path, _SHAPE)[1].keys():
        raise Refusal("it has no Start and Stop. In BORIS, export the aggregated events.")
    table = read_table(path, _SHAPE, ReadOptions(decimal=options.decimal))
    found = Found(faults=[(f"row {each.row}", each.cause) for each in table.rejects])
    found.notes.append("An observation with no events is not in this table. The project file has them all.")
    if "offset" not in table.columns:
        found.notes.append("It gives no time offset. If the observations had one, import the project file.")
    headers = {read_title(header).key: header for header in table.extra_columns}
    modifiers = [header for key, header in headers.items() if key.startswith("modifier")]
    variables = [
        header for key, header in headers.items() if key not in _OWN_KEYS and header not in modifiers
    ]
    older_files = table.rows.groupby("observation", observed=True)["media file"].nunique()

    def cell(row: dict[Any, Any], key: str) -> str:
        return unguarded(row[headers[key]]) if key in headers else ""

    viewings: dict[tuple[str, str], Viewing] = {}
    for row in table.rows.to_dict("records"):
        with found.record(place := f"row {row['row']}"):
            name = row["observation"]
            if older_files[name] > 1:
                raise BadRecord(f"'{name}' has several files, in no stated order. Import the project file.")
            if (name, row["source"]) not in viewings:
                media = _media(row, cell(row, "mediaduration"), cell(row, "totallength"))
                viewings[name, row["source"]] = found.add(Viewing(unguarded(name), media))
            viewing = viewings[name, row["source"]]
            offset = row["offset"] if viewing.media and not math.isnan(row["offset"]) else 0
            start, end = (_time(row[edge] - offset) for edge in ("began", "stopped"))
            details = details_of(
                row["subject"],
                [each for header in modifiers for each in row[header].split("|")],
                [cell(row, "commentstart"), cell(row, "commentstop")],
            )
            given = {header: row[header] for header in variables if row[header] not in ("", "NA")}
            found.marks.append(Mark(place, viewing, row["behavior"], start, end, details | given))
    return found


def _time(seconds: float) -> int:
    if abs(seconds) >= 1e10:
        raise BadRecord(f"{seconds:g} is not a time in seconds.")
    return from_seconds(seconds)


def _media(row: dict[Any, Any], lengths: str, total_length: str) -> tuple[Media, ...]:
    """Version 8 lists the files as `player #1:a;b|player #2:c`. Older ones name the event's file alone."""
    if listing := re.match(r"player #1:(.*?)(\|player #\d:|$)", row["source"], re.IGNORECASE | re.DOTALL):
        each = [_length(text) for text in lengths.partition("|")[0].split(";")]
        paths = listing[1].split(";") if len(each) > 1 or not each[0] else [listing[1]]
        return tuple(map(Media, paths, each if len(each) == len(paths) else [None] * len(paths), strict=True))
    if row["media file"].upper() not in ("", "NA", "LIVE"):
        return (Media(row["media file"], _length(total_length), may_be_several=True),)
    if row["source"].upper() not in ("", "NA"):
        raise BadRecord("it is neither live nor of a media file.")
    return ()


def _length(text: str) -> int | None:
    seconds = re.fullmatch(r"(\d{1,9})(?:[.,](\d+))?\s*", text)
    return from_seconds(float(f"{seconds[1]}.{seconds[2] or 0}")) if seconds else None


def write_boris_table(files: list[FileLabels], path: Path, zone: ZoneInfo) -> None:
    """An observation for each file. What BORIS has no column for goes where its independent variables do."""
    details = list(dict.fromkeys(name for file in files for event in file.events for name in event.details))
    details = [name for name in details if name not in ("note", "subject")]
    taken = [*_BEFORE_VARIABLES, *_AFTER_VARIABLES]
    variables = unique_headers(
        (f"attribute:{name}" if read_title(name).key in _OWN_KEYS else name for name in details), taken
    )
    rows = []
    for file in files:
        length = file.length / SECOND if file.length else "NA"
        observation = {
            "Observation id": file.name if file.media else file.camera,
            "Description": file.camera,
            "Observation type": "Media file" if file.media else "Live observation",
            "Source": f"player #1:{file.media}" if file.media else "NA",
            "Time offset (s)": 0,
            "Media duration (s)": length,
            "Media file name": file.media or "NA",
        }
        for event in file.events:
            said = (event.details.get(name, "") for name in details)
            rows.append(
                observation
                | dict(zip(variables, said, strict=True))
                | {
                    "Subject": event.details.get("subject") or "No focal subject",
                    "Behavior": event.type,
                    "Behavior type": "STATE" if event.end > event.start else "POINT",
                    "Start (s)": event.start / SECOND,
                    "Stop (s)": event.end / SECOND,
                    "Duration (s)": (event.end - event.start) / SECOND if event.end > event.start else "NA",
                    "Comment start": event.details.get("note", ""),
                    "Comment stop": "",
                }
            )
    table = pd.DataFrame(rows, columns=[*_BEFORE_VARIABLES, *variables, *_AFTER_VARIABLES], dtype=object)
    write_csv(table.fillna("NA").astype(str), path, zone, times=())
