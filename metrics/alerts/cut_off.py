"""What a file itself shows of being incomplete."""

import os
import re
from pathlib import Path
from typing import Any

from labelling.names import listed
from metrics.alerts.documents import ExportFile
from metrics.alerts.export import Export
from metrics.alerts.fields import passes
from metrics.alerts.formats import Layout
from metrics.alerts.paths import NestedRecords, steps

_PAGE_SIZES = {size * 10**power for size in (100, 200, 250, 500) for power in range(4)}
_SHEET_SIZES = {65_535, 65_536, 1_048_575, 1_048_576}
_MORE = re.compile(
    r"(odata)?next(page|token|pagetoken|cursor|link|url)?|has(more|next|nextpage)|(is)?truncated"
)
_TOTAL = re.compile(r"total(count|records|results|matches)?")


def signs_of_a_cut(file: ExportFile, export: Export) -> list[str]:
    signs, count = [], export.account.records
    if count in _PAGE_SIZES | _SHEET_SIZES:
        signs.append(f"It has exactly {count:,} {export.noun}s, which is where many exports stop.")
    if not count:
        signs.append(f"It has no {export.noun}s at all.")
    if export.account.filtered and not export.account.alerts:
        signs.append(f"None of its {export.noun}s is an alert in this format.")
    if _ends_in_a_record(file, export):
        signs.append(f"It stops in the middle of its last {export.noun}.")
    wrapped = export.layout.records and file.kind != "sqlite" and file.parsed.documents
    if wrapped and (marker := _paging_marker(file.parsed.documents[-1], steps(export.layout.records), count)):
        signs.append(f"It is one page of several ({marker}).")
    return signs


def _ends_in_a_record(file: ExportFile, export: Export) -> bool:
    if file.kind != "table":
        broken, lines = file.parsed.rejects, file.parsed.lines
        return bool(broken and lines and broken[-1].row >= lines[-1])
    *earlier, last = _tail(file.path).split(b"\n")
    if not last.strip() or b"\0" in last or b"\r" in last or len(earlier) < 2:
        return False
    rows, rejects = export.table.rows["row"], export.table.rejects
    separator = max(b",;\t|", key=earlier[-1].count)
    too_short = last.count(separator) < min(line.count(separator) for line in earlier[1:][-20:])
    return too_short or bool(rejects and (rows.empty or rejects[-1].row > rows.max()))


def _tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 8192, 0))
        return file.read()


def _paging_marker(node: Any, records: list[str], count: int, depth: int = 3) -> str | None:
    """Among what wraps the records."""
    if type(node) is not dict or not depth:
        return None
    for key, value in node.items():
        word = re.sub(r"[\W_]", "", key).lower()
        if _MORE.fullmatch(word) and value and value not in ("false", "0"):
            return f"it has '{key}'"
        if _TOTAL.fullmatch(word) and re.fullmatch(r"\d{1,12}", str(value)) and int(value) > count:
            return f"'{key}' is {int(value):,}"
        if [key] != records[-1:] and (found := _paging_marker(value, records, count, depth - 1)):
            return found
    return None


def downtime_in(file: ExportFile, layout: Layout) -> list[str]:
    found = []
    for sign in layout.signs if file.kind in ("json", "xml") else ():
        records = NestedRecords(file.parsed.documents, sign.path.rpartition(".")[0])
        if names := records.texts(sign.name).filter(passes(records, sign)).unique().to_pylist():
            found.append(f"{sign.say} {listed(names, 3)}.")
    return found
