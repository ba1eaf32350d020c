"""The report that a folder's rows give, held against each of its other files."""

import hashlib
import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from labelling.names import counted
from metrics.report import rows as files
from metrics.report.dossier import Dossier
from metrics.report.manifest import HTML, PDF, WORKBOOK
from metrics.report.model import build_report
from metrics.report.pages import lay_out, render_html
from metrics.report.printed import pdf_difference
from metrics.report.reading import Unreadable, blaming, read_dossier
from metrics.report.record import FIGURES, PLAN, RECORD, Record
from metrics.report.shown import Difference, figures_in, html_difference, read_page, same, workbook_difference
from metrics.trend.excerpt import TREND_FILE
from metrics.trend.model import Record as TrendRecord
from metrics.trend.records import EVALUATIONS_FILE, evaluations_json

RENDERINGS = (HTML, PDF, WORKBOOK)

_MOST_FIGURES_NAMED = 5
_SENTENCES = re.compile(r"/(reservations/\d+|method)$")


def _release(name: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d{1,9}", name)[:3]]


class Recomputed:
    """The report that a folder's rows give, to hold each of its other files against."""

    def __init__(self, folder: Path, digests: dict[str, str]) -> None:
        self.folder, self.digests = folder, digests
        with blaming(FIGURES):
            self._issued_rows = dict(json.loads((folder / FIGURES).read_bytes())["rows"])
        if missing := next((name for name in self._issued_rows if name not in digests), None):
            raise Unreadable(f"{missing} is missing.")
        with blaming(f"{RECORD}, with the rows,"):
            self.dossier = read_dossier(folder, digests)
            rests_on = {name: each for name, each in digests.items() if name not in (FIGURES, *RENDERINGS)}
            self.report = build_report(self.dossier, rests_on)
        self._writer = self.dossier.record.software
        self._is_earlier = _release(self._writer) < _release(version("truthreel"))

    def findings(self) -> tuple[list[str], list[str]]:
        """The faults, and what could not be compared."""
        faults = [
            f"{name} was altered." for name, was in self._issued_rows.items() if self.digests[name] != was
        ]
        with blaming(f"{RECORD}, with the rows,"):
            faults += [
                *_plan_faults(self.dossier.record, self.folder, self.digests),
                *_outcome_faults(self.dossier),
            ]
        faults += (f"In {TREND_FILE}, {fault}." for each in self._earlier() if (fault := each.discrepancy()))
        faults += [*self.figures_faults(), *self.evaluations_faults()]
        skipped = []
        if lacking := sum(each.lacks_days for each in self._earlier()):
            skipped.append(
                f"Taken as stated, for want of daily counts: {counted(lacking, 'earlier evaluation')}."
            )
        for name, difference in () if faults else self._differences():
            if difference.in_a_figure or not self._is_earlier:
                faults.append(f"{name} differs from what the folder's other files give. {difference.words}")
            else:
                skipped.append(
                    f"In {name}, only the figures were compared, and not the wording or any chart. It names "
                    f"Truthreel {self._writer}, and this version would write it otherwise. {difference.words}"
                )
        if faults and _release(self._writer) > _release(version("truthreel")):
            faults.append(
                f"Truthreel {self._writer} wrote it, and may say more. Try that version or a later one."
            )
        return faults, skipped

    def _differences(self) -> Iterator[tuple[str, Difference]]:
        with blaming(HTML):
            page = (self.folder / HTML).read_bytes().decode()
            if found := html_difference(page, render_html(lay_out(self.report))):
                yield HTML, found
        with blaming(PDF):
            if not (found and found.in_a_figure) and (
                words := pdf_difference(read_page(page), self.folder / PDF)
            ):
                yield PDF, Difference(words, in_a_figure=True)
        with blaming(WORKBOOK):
            if found := workbook_difference(self.report, self.folder / WORKBOOK):
                yield WORKBOOK, found

    def _earlier(self) -> list[TrendRecord]:
        return [
            each for line in (self.dossier.trend.lines if self.dossier.trend else ()) for each in line.earlier
        ]

    def evaluations_faults(self) -> list[str]:
        if not self.dossier.evaluations:
            return []
        if EVALUATIONS_FILE not in self.digests:
            return [f"{EVALUATIONS_FILE} is missing."]
        due = evaluations_json(self.dossier.for_the_trend, self.dossier.record.synthetic)
        return self._json_faults(EVALUATIONS_FILE, json.loads(due))

    def figures_faults(self) -> list[str]:
        return self._json_faults(
            FIGURES, json.loads(json.dumps(self.report.figures)) | {"rows": self._issued_rows}
        )

    def _json_faults(self, name: str, due: Any) -> list[str]:
        with blaming(name):
            found = differences(json.loads((self.folder / name).read_bytes()), due, self._is_earlier)
            return [f"{name} {each}" for each in islice(found, _MOST_FIGURES_NAMED)]


def _plan_faults(record: Record, folder: Path, digests: dict[str, str]) -> Iterator[str]:
    if PLAN not in digests:
        return
    text, kept = (folder / PLAN).read_text(encoding="utf-8"), record.plan
    if not kept or digests[PLAN] != kept.fingerprint:
        yield f"{PLAN} was altered: it does not have the plan's fingerprint."
    elif not text.endswith(kept.plan.to_toml(defaults=True)):
        yield f"{RECORD} holds another plan than {PLAN}."
    elif kept.key and hashlib.sha256(kept.key.encode()).hexdigest() not in text:
        yield f"{RECORD} holds another sampling key than the one that {PLAN} was frozen with."


def _outcome_faults(dossier: Dossier) -> Iterator[str]:
    for measure, section in dossier.measures:
        for column in {"outcome", "error"} & set(section.rows.columns):
            stated = dossier.tables[measure.rows_file or ""][column]
            if not stated.astype(str).equals(section.rows[column].astype(str)):
                yield f"{measure.rows_file} gives an {column} that its other columns do not."
    if not dossier.evaluations:
        return
    for name, rows in ((files.EVENTS, files.event_rows), (files.ALERTS, files.alert_rows)):
        due, listed = rows(dossier.evaluations), dossier.tables[name]
        if len(due) != len(listed):
            yield f"{name} has {len(listed):,} rows, of which {len(due):,} belong to a result."
            continue
        for column in (
            each for each in map(str, due) if each.startswith(("outcome", "reason", "delay_seconds"))
        ):
            found, given = listed[column].astype(str).fillna(""), due[column].astype(str).fillna("")
            wrong = found.index[found != given]
            # Of two alerts that differ only in the vendor's own columns, either may be the detection.
            places = listed.loc[wrong, ["system", "camera", "type", "start", "end"]].to_numpy().tolist()
            if sorted(zip(places, found[wrong], strict=True)) != sorted(
                zip(places, given[wrong], strict=True)
            ):
                first = wrong[0]
                yield (
                    f"{name} gives the {column} '{found[first]}' in row {first + 2}, "
                    f"but scoring the rows gives '{given[first]}'."
                )


def differences(issued: Any, due: Any, is_earlier: bool = False, where: str = "") -> Iterator[str]:
    """An earlier version may give fewer keys, and put its sentences otherwise."""
    if isinstance(issued, dict) and isinstance(due, dict):
        for key in issued if is_earlier else issued | due:
            yield from differences(issued.get(key), due.get(key), is_earlier, f"{where}/{key}")
    elif isinstance(issued, list) and isinstance(due, list) and len(issued) == len(due):
        for number, (one, other) in enumerate(zip(issued, due, strict=True)):
            yield from differences(one, other, is_earlier, f"{where}/{number}")
    elif not same(issued, due):
        reworded = is_earlier and _SENTENCES.search(where) and figures_in([issued]) == figures_in([due])
        if not reworded:
            yield f"has {str(issued)[:60]} at {where}, but the rows give {str(due)[:60]}."
