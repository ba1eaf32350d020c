"""Writing a report's files."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from labelling.errors import Refusal
from labelling.study import Study
from metrics.evaluation import Evaluation
from metrics.export import write_csv
from metrics.report.html import SIGNATURE, render_html
from metrics.report.model import build_report
from metrics.report.rows import alert_rows, event_rows, reviewed_rows

_PAGE = "report.html"
_TABLES = {"events.csv": event_rows, "alerts.csv": alert_rows, "reviewed.csv": reviewed_rows}


def write_report(study: Study, evaluations: Sequence[Evaluation], folder: Path) -> Path:
    """Gives the page to open. It may replace an earlier report, but no other file."""
    page = folder / _PAGE
    if not (page.is_file() and SIGNATURE.encode() in page.read_bytes()):
        for name in (_PAGE, *_TABLES):
            if (folder / name).exists():
                raise Refusal(f"{folder / name} is not a report's, and would be lost. Choose another folder.")
    html = render_html(build_report(study, evaluations))
    folder.mkdir(parents=True, exist_ok=True)
    # Nothing is replaced until all is written, so that a full disk cannot leave a mix of two reports.
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        Path(draft, _PAGE).write_text(html, encoding="utf-8")
        for name, rows in _TABLES.items():
            write_csv(rows(evaluations), Path(draft, name), study.zone)
        for name in (_PAGE, *_TABLES):
            Path(draft, name).replace(folder / name)
    with study.edit("write report", systems=[each.system.name for each in evaluations]):
        return page
