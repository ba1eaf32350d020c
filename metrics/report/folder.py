"""Issuing a report: its folder appears whole or not at all, and is never written to again."""

import json
import os
import shutil
from pathlib import Path

from labelling.errors import Progress, Refusal, ignore_progress
from labelling.exchange.csv_files import write_csv
from labelling.study import Study, new_id
from metrics.ground import Ground
from metrics.report.dossier import Dossier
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
from metrics.report.record import FIGURES, RECORD
from metrics.report.rows import all_rows
from metrics.report.workbook import write_workbook
from metrics.trend.records import record_evaluations

_STEPS = 5


def issue_report(
    study: Study,
    folder: Path,
    choices: Choices | None = None,
    progress: Progress = ignore_progress,
    *,
    is_a_look: bool = True,
) -> tuple[Dossier, str]:
    """Gives what it rests on, and its fingerprint."""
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
        _write(gathered, draft, progress)
        fingerprint = write_manifest(draft)
        with study.transaction():
            # An archived study can still be reported on.
            if os.access(study.path, os.W_OK):
                record_evaluations(study, gathered.for_the_trend, fingerprint)
                record_issue(study, fingerprint, folder.name, gathered.dossier.record.copy_for)
            if existed:
                for name in names_in(draft):
                    (draft / name).rename(folder / name)
            else:
                draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return gathered.dossier, fingerprint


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


def _write(gathered: Gathered, folder: Path, progress: Progress) -> None:
    dossier = gathered.dossier
    progress(2, _STEPS)
    for name, rows in all_rows(dossier.evaluations).items():
        write_csv(rows, folder / name, dossier.zone)
    for name, rows in gathered.tables.items():
        write_csv(rows, folder / name, dossier.zone, times=["time"] if "time" in rows else [])
    for name, text in (gathered.texts | {RECORD: dossier.record.model_dump_json(indent=1)}).items():
        (folder / name).write_bytes(text.encode())
    progress(3, _STEPS)
    report = build_report(dossier, {name: digest(folder / name) for name in names_in(folder)})
    progress(4, _STEPS)
    # Twelve figures drop the last bits, in which one computer's arithmetic differs from another's.
    figures = json.loads(json.dumps(report.figures), parse_float=lambda each: float(f"{float(each):.12g}"))
    (folder / FIGURES).write_bytes(json.dumps(figures, indent=1, ensure_ascii=False).encode())
    layout = lay_out(report)
    (folder / HTML).write_bytes(render_html(layout).encode())
    (folder / PDF).write_bytes(render_pdf(layout))
    write_workbook(report, folder / WORKBOOK)
