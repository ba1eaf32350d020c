"""Issuing a report, and checking one."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gui.pilot.forms import choose_folder, fields
from gui.pilot.page import Page, Pilot
from gui.pilot.report.claims_form import ClaimsForm
from gui.widgets import STRETCH, button, column, frame, named, refill, row, say, scrolling, set_role, text
from gui.work import with_progress
from labelling.apart import run_apart
from labelling.clocks import show_time
from labelling.errors import Progress
from labelling.study import Study
from metrics.measures.store import list_measures
from metrics.report import errands
from metrics.report.issued import Issued, list_issued
from metrics.report.manifest import HTML, MANIFEST, PDF, fresh_folder
from metrics.systems import System, list_systems

_LATEST_SHOWN = 20


@dataclass(frozen=True)
class _Data:
    systems: list[System]
    has_measures: bool
    issued: list[Issued]


class ReportPage(Page[_Data]):
    title = "Report"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self.written: Path | None = None
        self._data = _Data([], False, [])
        self.copy, self.stills = QComboBox(), QCheckBox("Show misses and false alarms. They may show people.")
        self.stills.setMinimumHeight(28)
        study = pilot.study.path
        self._wanted = study.with_name(f"{study.stem} report")
        self.folder = named(QLineEdit(str(fresh_folder(self._wanted))), "Folder")
        browse = button("Browse…", lambda: choose_folder(self, "Folder", self._offer_within))
        self._claims = button("Claims and cost…", lambda: ClaimsForm(pilot).open())
        self._open_buttons = [
            button("Open the report", lambda: self._open(HTML)),
            button("Open the PDF", lambda: self._open(PDF)),
            button("Show the folder", lambda: self._open("")),
        ]
        for each in self._open_buttons:
            each.hide()
        self._write_button = button("Write the report", self._write, "primary")
        self.caution = text("", wrap=True)
        self.caution.hide()
        write = column(
            text("Issue a report", "heading"),
            text(
                "A web page, a PDF and a workbook, with the rows behind every figure. People appear under "
                "pseudonyms. A report is recorded in the study, and never changes.",
                "muted",
                wrap=True,
            ),
            fields(("For", self.copy), ("Stills", self.stills), ("Folder", row(self.folder, browse))),
            row(self._write_button, *self._open_buttons, STRETCH, self._claims),
            self.caution,
            spacing=12,
            margin=18,
        )
        self.finding, self.issued = text("", wrap=True), text("", wrap=True)
        for label in (self.finding, self.issued):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.finding.hide()
        advice = "Works the results out again from a folder's rows, and names any file that was altered."
        check = column(
            text("Verify a report", "heading"),
            text(advice, "muted", wrap=True),
            row(button("Verify a folder…", self._choose_to_verify), STRETCH),
            self.finding,
            spacing=12,
            margin=18,
        )
        issued = row(text("Issued", "heading"), STRETCH, button("Copy the latest fingerprint", self._copy))
        self._issued_card = frame(column(issued, self.issued, spacing=12, margin=18), "card")
        cards = frame(
            column(frame(write, "card"), frame(check, "card"), self._issued_card, STRETCH, spacing=12)
        )
        cards.setMaximumWidth(860)
        body = row(cards, grow=cards)
        body.addStretch()
        self.set_body(column(scrolling(body)))

    def load(self, study: Study) -> _Data:
        return _Data(list_systems(study), bool(list_measures(study)), list_issued(study))

    def show_data(self, data: _Data) -> None:
        self._data, rivals = data, len(data.systems) > 1
        copies = (f"{each.name}: a vendor's copy, without its rivals" for each in data.systems if rivals)
        refill(self.copy, ["Everyone: all systems", *copies])
        self.copy.setEnabled(rivals)
        self._claims.setVisible(bool(data.systems))
        self._issued_card.setVisible(bool(data.issued))
        self.issued.setText("\n\n".join(map(self._in_words, data.issued[:_LATEST_SHOWN])))
        if not (data.systems or data.has_measures):
            advice = "A report needs reviewed footage and a system's alerts, or a table on the Measures page."
            go = button("Import alerts", lambda: self.pilot.page_wanted.emit("Alerts"), "primary")
            self.show_empty("There is nothing to report yet", advice, go)

    def _in_words(self, report: Issued) -> str:
        copy = f", copy for {report.copy_for}" if report.copy_for else ""
        when = show_time(report.at, self.pilot.study.zone)
        return f"{when}: {report.folder}{copy}\nFingerprint {report.fingerprint}"

    def _offer_within(self, chosen: Path) -> None:
        """A folder that has something in it gets the report in a folder of its own."""
        self._wanted = chosen if fresh_folder(chosen) == chosen else chosen / self._wanted.name
        self.folder.setText(str(fresh_folder(self._wanted)))

    def _write(self) -> None:
        chosen = self.copy.currentIndex()
        name, stills = self._data.systems[chosen - 1].name if chosen > 0 else None, self.stills.isChecked()
        folder = self.pilot.study.path.parent / Path(self.folder.text().strip()).expanduser()
        if folder != fresh_folder(self._wanted):
            self._wanted = folder
        folder = fresh_folder(folder) if (folder / MANIFEST).exists() else folder

        def work(study: Study, progress: Progress) -> tuple[Path, str]:
            issue = partial(errands.issue, study.path, study.person, folder, name, stills)
            return folder / HTML, run_apart(issue, progress)

        self.pilot.work("Writing the report…", work, self._done)

    def _done(self, written: tuple[Path, str]) -> None:
        page, unprinted = written
        self.written = page
        say(self.caution, unprinted, "bad")
        self.folder.setText(str(fresh_folder(self._wanted)))
        for each in self._open_buttons:
            each.show()
        # A second press would issue another report, for good.
        set_role(self._write_button, "")
        set_role(self._open_buttons[0], "primary")
        self.pilot.announced.emit(f"The report is in {page.parent}. Send its fingerprint separately.")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._data.issued[0].fingerprint)

    def _open(self, name: str) -> None:
        if self.written:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.written.parent / name))

    def _choose_to_verify(self) -> None:
        choose_folder(self, "The report's folder", self.verify)

    def verify(self, folder: Path) -> None:
        def done(found: errands.Checked) -> None:
            lines = found.sentences
            if found.sound and any(each.fingerprint == found.fingerprint for each in self._data.issued):
                lines[-1] = "That is the fingerprint of a report that this study issued."
            say(self.finding, "\n".join(lines), "good" if found.sound else "bad")

        with_progress(self, "Verifying the report…", partial(run_apart, partial(errands.check, folder)), done)
