"""Writing a table that a spreadsheet opens safely, and that reads back the same."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from labelling.clocks import HOUR, MINUTE, SECOND, WALL_CLOCK_FROM

_MOST_FOR_PANDAS = 100_000
"""Arrow is many times quicker, but quotes all text, which is harder to read."""
_STARTS_A_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r']")


def written_times(times: pd.Series[int], zone: ZoneInfo) -> np.ndarray:
    """ISO 8601 with an offset, or seconds into a clip, exact to the microsecond."""
    values = times.to_numpy(np.int64)
    local = pd.to_datetime(values, unit="us", utc=True).tz_convert(zone).tz_localize(None).to_numpy("M8[us]")
    offsets, which = np.unique((local.view(np.int64) - values) // (60 * SECOND), return_inverse=True)
    suffixes = np.array(
        [f"{'-' if each < 0 else '+'}{abs(each) // 60:02}:{abs(each) % 60:02}" for each in offsets], str
    )
    unit = "ms" if not (values % 1000).any() else "us"
    written = np.strings.add(np.datetime_as_string(local, unit=unit), suffixes[which]).astype(object)  # type: ignore[call-overload]
    in_clip = values < WALL_CLOCK_FROM
    written[in_clip] = values[in_clip] / SECOND
    # So many seconds could be read back as a spreadsheet's date.
    for at in np.flatnonzero(in_clip & (values >= 10 * HOUR)):
        time = values[at]
        written[at] = f"{time // HOUR}:{time % HOUR // MINUTE:02}:{time % MINUTE / SECOND:09.6f}"
    return np.asarray(written)


def write_csv(
    table: pd.DataFrame, path: Path, zone: ZoneInfo, times: Sequence[str] = ("start", "end")
) -> None:
    """With the byte-order mark that Excel needs, and an apostrophe before any text that it would run."""
    safe = table.assign(**{name: written_times(table[name], zone) for name in times})
    for name in table.select_dtypes(exclude=["number", "bool"]):
        distinct = table[name].astype("category")
        safe[name] = distinct.cat.rename_categories(_as_text(distinct.cat.categories))
    header = _as_text(safe.columns)
    if len(safe) <= _MOST_FOR_PANDAS:
        # With a bare line feed as the terminator, a carriage return in a cell would go unquoted.
        safe.to_csv(path, index=False, header=header, encoding="utf-8-sig", lineterminator="\r\n")
        return
    columns = [pa.array(safe[name].astype(str) if name in times else safe[name]) for name in safe]
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        csv.write_csv(pa.table(columns, names=header), file)


def _as_text(values: pd.Index) -> list[str]:
    return [f"'{value}" if _STARTS_A_FORMULA.match(value) else value for value in map(str, values)]


def unguarded(text: str) -> str:
    """Without the apostrophe that `write_csv` put before it."""
    return text[1:] if text.startswith("'") and _STARTS_A_FORMULA.match(text, 1) else text
