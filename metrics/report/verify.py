"""Checking a report's folder by working it all out again. Nothing outside the folder is read."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from labelling.errors import Refusal
from metrics.report import rows as files
from metrics.report.dossier import Dossier
from metrics.report.manifest import HTML, MANIFEST, PDF, WORKBOOK, digest, names_in, read_manifest
from metrics.report.measures import recomputed_figures
from metrics.report.model import build_report
from metrics.report.reading import read_dossier, read_rows
from metrics.report.record import FIGURES, PLAN, RECORD, Record
from metrics.report.shown import html_fault, pdf_fault, same, workbook_fault
from metrics.trend.model import EvaluationsFile
from metrics.trend.records import EVALUATIONS_FILE

_RENDERINGS = {HTML: html_fault, PDF: pdf_fault, WORKBOOK: workbook_fault}
_ALWAYS = (RECORD, FIGURES, *_RENDERINGS)
_MOST_FIGURES_NAMED = 5
_MEANING = (
    "That shows that the folder agrees with itself. It is the report that was issued only if its fingerprint "
    "is the one that you were given."
)


@dataclass(frozen=True)
class Verification:
    fingerprint: str | None
    faults: list[str]

    @property
    def sound(self) -> bool:
        return not self.faults

    def sentences(self) -> list[str]:
        if self.faults:
            return ["The report does not verify.", *self.faults]
        return [
            "The report verifies: no file was altered, and its rows give the results that it shows.",
            f"Fingerprint: {self.fingerprint}",
            _MEANING,
        ]

    def to_json(self) -> dict[str, Any]:
        return {"sound": self.sound, **asdict(self)}


def verify_folder(folder: Path, fingerprint: str = "") -> Verification:
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Choose the folder that holds a report.")
    present = names_in(folder)
    if not {MANIFEST, *_ALWAYS} & set(present):
        raise Refusal(f"{folder} holds no report. Choose the folder that has {HTML} in it.")
    # A link could lead out of the folder, and a name in the manifest is only ever compared.
    plain = (name for name in present if (folder / name).is_file() and not (folder / name).is_symlink())
    digests = {name: digest(folder / name) for name in plain}
    own = digests.pop(MANIFEST, None)
    listed = read_manifest(folder) if own else dict(digests)
    problems = [] if own else [f"{MANIFEST} is missing."]
    if own and fingerprint and fingerprint.strip().lower() != own:
        problems.append(f"The fingerprint of {MANIFEST} is not the one that was given.")
    missing = [name for name in dict.fromkeys([*listed, *_ALWAYS]) if name not in digests]
    problems += [f"{name} is missing." for name in missing]
    problems += [f"{name} was added." for name in present if name not in (*listed, MANIFEST, *missing)]
    problems += [f"{name} was altered." for name, each in digests.items() if listed.get(name, each) != each]
    return Verification(own, problems or list(_recompute(folder, digests)))


def _recompute(folder: Path, digests: dict[str, str]) -> Iterator[str]:
    """The hashes agree, but whoever alters a file can make them again."""
    name = RECORD
    try:
        record = Record.model_validate_json((folder / RECORD).read_bytes())
        name = FIGURES
        issued = json.loads((folder / FIGURES).read_bytes())
        needed = [*issued["rows"], *filter(None, (each.rows_file for each in record.measures))]
        if missing := [each for each in dict.fromkeys(needed) if each not in digests]:
            yield from (f"{each} is missing." for each in missing)
            return
        problems = [f"{each} was altered." for each, was in issued["rows"].items() if digests[each] != was]
        tables = {}
        for name in filter(digests.__contains__, files.CONTENTS):
            tables[name] = read_rows(folder / name)
        for measure in record.measures:
            name = measure.rows_file or RECORD
            measure.figures = recomputed_figures(measure, folder)
        name = f"{RECORD}, with the rows,"
        dossier = read_dossier(record, tables)
        rests_on = {each: value for each, value in digests.items() if each not in (FIGURES, *_RENDERINGS)}
        report = build_report(dossier, rests_on)
        problems += [*_plan_faults(record, folder, digests), *_outcome_faults(dossier, tables)]
        name = EVALUATIONS_FILE
        problems += _trend_faults(dossier, folder) if name in digests else ()
        worked_out = json.loads(json.dumps(report.figures))
        differing = list(_differences(issued | {"rows": None}, worked_out | {"rows": None}, ""))
        problems += [f"{FIGURES} {each}" for each in differing[:_MOST_FIGURES_NAMED]]
        for name, find_fault in {} if problems else _RENDERINGS.items():
            if fault := find_fault(report, folder / name):
                problems.append(f"{name} differs from what the folder's other files give. {fault}")
    except Exception as error:  # An altered file can be wrong in any way at all.
        yield f"{name} cannot be read as part of a report ({str(error).strip().partition(chr(10))[0][:200]})."
        return
    yield from problems
    if problems and record.software != version("truthreel"):
        yield f"Truthreel {record.software} wrote it, and may word things otherwise. Try that version."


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


def _outcome_faults(dossier: Dossier, tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    if not dossier.evaluations:
        return
    for name, rows in ((files.EVENTS, files.event_rows), (files.ALERTS, files.alert_rows)):
        due, listed = rows(dossier.evaluations), tables[name]
        if len(due) != len(listed):
            yield f"{name} has {len(listed):,} rows, of which {len(due):,} belong to a result."
            continue
        for column in (each for each in due if str(each).startswith(("outcome", "reason"))):
            found, given = listed[column].astype(str), due[column].astype(str).fillna("")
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


def _trend_faults(dossier: Dossier, folder: Path) -> Iterator[str]:
    tallies = {
        (each.system.name, each.system.version.name, each.scope.source, name): each.scorecard.by_type[name]
        for each, name in dossier.results()
    }
    for each in EvaluationsFile.model_validate_json((folder / EVALUATIONS_FILE).read_bytes()).evaluations:
        tally = tallies[each.system, each.version, each.source, each.type]
        for key in ("events", "detected", "false_alarms", "recall", "false_alarms_per_camera_day"):
            stated, found = getattr(each, key), getattr(tally, key)
            if not same(getattr(stated, "value", stated), getattr(found, "value", found)):
                yield f"{EVALUATIONS_FILE} differs from the rows on {each.system}'s {key}, {each.type}."


def _differences(issued: Any, found: Any, where: str) -> Iterator[str]:
    if isinstance(issued, dict) and isinstance(found, dict):
        for key in issued | found:
            yield from _differences(issued.get(key), found.get(key), f"{where}/{key}")
    elif isinstance(issued, list) and isinstance(found, list) and len(issued) == len(found):
        for number, pair in enumerate(zip(issued, found, strict=True)):
            yield from _differences(pair[0], pair[1], f"{where}/{number}")
    elif not same(issued, found):
        yield f"has {str(issued)[:60]} at {where}, but the rows give {str(found)[:60]}."
