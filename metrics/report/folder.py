"""Issuing a report: its folder appears whole or not at all, and is never written to again."""

import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from labelling.errors import Progress, Refusal, ignore_progress
from labelling.exchange.csv_files import write_csv
from labelling.study import Study, new_id
from metrics.ground import Ground
from metrics.report.fonts import about_unprintable
from metrics.report.gather import Choices, Gathered, evaluate_for_report, gather
from metrics.report.issued import record_issue
from metrics.report.manifest import (
    HTML,
    MANIFEST,
    PDF,
    WORKBOOK,
    digest,
    fresh_folder,
    names_in,
    write_manifest,
)
from metrics.report.model import build_report
from metrics.report.pages import lay_out, render_html, render_pdf
from metrics.report.reading import read_dossier
from metrics.report.record import FIGURES
from metrics.report.rows import all_rows
from metrics.report.workbook import write_workbook
from metrics.trend.records import EVALUATIONS_FILE, evaluations_json, record_evaluations

_STEPS = 5


class Outcome(NamedTuple):
    fingerprint: str
    cautions: list[str]
    """About the evidence. The report has them too."""
    unprinted: str
    """What the PDF had no font for, in words. Blank if it had one for everything."""


def issue_report(
    study: Study,
    folder: Path,
    choices: Choices | None = None,
    progress: Progress = ignore_progress,
    *,
    is_a_look: bool = True,
) -> Outcome:
    folder, choices = folder.resolve(), choices or Choices()
    _check_free(folder)
    ground = Ground(study, extras=True)
    evaluations = evaluate_for_report(ground, choices)
    if is_a_look:
        one_each = {each.system.id: each for each in evaluations}.values()
        ground.record_look("report", one_each, every_alert=True)
    progress(1, _STEPS)
    gathered = gather(ground, evaluations, choices)
    existed = folder.exists()
    draft = (folder if existed else folder.parent) / f".{new_id()}.draft"
    draft.mkdir(parents=True)
    try:
        cautions = _write(gathered, draft, progress)
        fingerprint = write_manifest(draft)
        with study.transaction():
            # An archived study can still be reported on.
            if os.access(study.path, os.W_OK):
                record_evaluations(study, gathered.for_the_trend, fingerprint)
                record_issue(study, fingerprint, folder.name, gathered.record.copy_for)
            if existed:
                for name in names_in(draft):
                    (draft / name).rename(folder / name)
            else:
                draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Outcome(fingerprint, *cautions)


def _check_free(folder: Path) -> None:
    if (free := fresh_folder(folder)) == folder:
        return
    if (folder / MANIFEST).exists():
        raise Refusal(
            f"{folder} holds a report, and one that was issued never changes. "
            f"Choose another folder, such as {free}."
        )
    raise Refusal(
        f"{folder} is not an empty folder. A report needs one of its own, where no file would be lost or "
        "taken for part of it. Choose another."
    )


def _write(gathered: Gathered, folder: Path, progress: Progress) -> tuple[list[str], str]:
    progress(2, _STEPS)
    for name, rows in (all_rows(gathered.evaluations) | gathered.tables).items():
        times = ["time"] if name.startswith("count-series") else [n for n in ("start", "end") if n in rows]
        write_csv(rows, folder / name, ZoneInfo(gathered.record.zone), times)
    for name, text in gathered.texts.items():
        (folder / name).write_bytes(text.encode())
    # From here on it is made from the folder, just as `verify` will make it.
    dossier = read_dossier(folder, names_in(folder), gathered.evaluations)
    dossier.record.stills = gathered.record.stills
    if dossier.evaluations:
        text = evaluations_json(dossier.for_the_trend, dossier.record.synthetic)
        (folder / EVALUATIONS_FILE).write_bytes(text.encode())
    progress(3, _STEPS)
    report = build_report(dossier, {name: digest(folder / name) for name in names_in(folder)})
    progress(4, _STEPS)
    # Twelve figures drop the last bits, in which one computer's arithmetic differs from another's.
    figures = json.loads(json.dumps(report.figures), parse_float=lambda each: float(f"{float(each):.12g}"))
    (folder / FIGURES).write_bytes(json.dumps(figures, indent=1, ensure_ascii=False).encode())
    layout = lay_out(report)
    (folder / HTML).write_bytes(render_html(layout).encode())
    pdf, unprintable = render_pdf(layout)
    (folder / PDF).write_bytes(pdf)
    write_workbook(report, folder / WORKBOOK)
    cautions = (
        f"{each.system.title}: {caution}" for each in dossier.evaluations for caution in each.cautions
    )
    return list(dict.fromkeys(cautions)), about_unprintable(unprintable)
