"""Writing a report's files."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from labelling.errors import Refusal
from labelling.exchange.csv_files import write_csv
from labelling.study import Study
from metrics.evaluation import Evaluation
from metrics.report.html import SIGNATURE, render_html
from metrics.report.model import build_report
from metrics.report.rows import alert_rows, event_rows, reviewed_rows

_PAGE = "report.html"
_TABLES = {"events.csv": event_rows, "alerts.csv": alert_rows, "reviewed.csv": reviewed_rows}


def write_report(study: Study, evaluations: Sequence[Evaluation], folder: Path) -> Path:
    """Gives the page to open. It replaces an earlier report whole, but no other file."""
    report = build_report(study, evaluations)
    tables = _TABLES if evaluations else {}
    measured = {each.rows_file: each.section.rows for each in report.measures if each.rows_file}
    names, earlier = [*tables, *measured, _PAGE], _earlier_files(folder)
    for name in names:
        if name not in earlier and (folder / name).exists():
            raise Refusal(f"{folder / name} is not a report's, and would be lost. Choose another folder.")
    html = render_html(report)
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing is replaced until all is written, so that a full disk cannot leave a mix of two reports.
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        Path(draft, _PAGE).write_text(html, encoding="utf-8")
        for name, make_rows in tables.items():
            write_csv(make_rows(evaluations), Path(draft, name), study.zone)
        for name, rows in measured.items():
            write_csv(rows, Path(draft, name), study.zone, times=["time"] if "time" in rows else [])
        for name in names:
            Path(draft, name).replace(folder / name)
    for name in earlier.difference(names):
        (folder / name).unlink(missing_ok=True)
    with study.edit("write report", systems=[each.system.name for each in evaluations]):
        return folder / _PAGE


def _earlier_files(folder: Path) -> set[str]:
    """A report's page links to each of its other files."""
    page = (folder / _PAGE).read_bytes() if (folder / _PAGE).is_file() else b""
    if SIGNATURE.encode() not in page:
        return set()
    return {_PAGE, *(name.decode() for name in re.findall(rb'<a href="([\w-]+\.csv)">', page))}
