"""The Report page."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QComboBox, QLineEdit

from gui.pilot.forms import choose_folder, fields
from gui.pilot.page import Page, Pilot
from gui.widgets import STRETCH, button, column, frame, named, refill, row, text
from labelling.errors import Progress
from labelling.study import Study
from metrics.measures.store import list_measures
from metrics.systems import System, list_systems

_ALL_SYSTEMS = "All systems"
_CONTENTS = (
    ("report.html", "The figures with their intervals, the matching rule, and each miss and false alarm."),
    ("events.csv", "A row for each event: detected or missed, and why."),
    ("alerts.csv", "A row for each alert, and what became of it."),
    ("reviewed.csv", "The time that was scored."),
    ("items-1.csv, …", "The rows behind each table on the Measures page."),
)


class ReportPage(Page[list[System] | None]):
    title, icon = "Report", "mdi6.file-document-outline"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self.written: Path | None = None
        self._systems = QComboBox()
        study = pilot.study.path
        self.folder = named(QLineEdit(str(study.with_name(f"{study.stem} report"))), "Folder")
        browse = button(
            "Browse…", lambda: choose_folder(self, "Folder", lambda path: self.folder.setText(str(path)))
        )
        self.write_button = button("Write the report", self._write, "primary")
        self._open_buttons = [
            button("Open the report", lambda: self._open(self.written)),
            button("Show the folder", lambda: self._open(self.written and self.written.parent)),
        ]
        form = fields(("Report on", self._systems), ("Folder", row(self.folder, browse)))
        contents = fields(*((name, text(what)) for name, what in _CONTENTS))
        contents.setVerticalSpacing(0)
        cards = frame(
            column(
                frame(
                    column(form, row(self.write_button, *self._open_buttons, STRETCH), spacing=14, margin=18),
                    "card",
                ),
                frame(
                    column(
                        text("What is in it", "heading"),
                        contents,
                        text(
                            "It holds no pictures and no reviewer's name or note, and needs no network.",
                            "muted",
                        ),
                        margin=18,
                    ),
                    "card",
                ),
                STRETCH,
                spacing=12,
            )
        )
        cards.setMaximumWidth(820)
        for each in self._open_buttons:
            each.hide()
        body = row(cards, grow=cards)
        body.addStretch()
        self.set_body(body)

    def load(self, study: Study) -> list[System] | None:
        """None if there is nothing to report."""
        systems = list_systems(study)
        return systems if systems or list_measures(study) else None

    def show_data(self, data: list[System] | None) -> None:
        refill(self._systems, [_ALL_SYSTEMS, *(each.name for each in data or ())])
        self._systems.setEnabled(bool(data))
        if data is None:
            advice = "A report needs reviewed footage and a system's alerts, or a table on the Measures page."
            go = button("Import alerts", lambda: self.pilot.page_wanted.emit("Alerts"), "primary")
            self.show_empty("There is nothing to report yet", advice, go)

    def _write(self) -> None:
        name = self._systems.currentText() if self._systems.currentIndex() else None
        folder = self.pilot.study.path.parent / Path(self.folder.text().strip()).expanduser()

        def work(study: Study, progress: Progress) -> Path:
            from metrics.report.folder import write_report
            from metrics.report.model import evaluations_to_report

            evaluations = evaluations_to_report(study, name)
            progress(1, 2)
            return write_report(study, evaluations, folder)

        self.pilot.work("Writing the report…", work, self._done)

    def _done(self, page: Path) -> None:
        self.written = page
        for each in self._open_buttons:
            each.show()
        self.pilot.announced.emit(f"The report is in {page.parent}.")

    def _open(self, path: Path | None) -> None:
        if path:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))
