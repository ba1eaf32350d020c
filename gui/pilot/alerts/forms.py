"""The dialog that imports a system's alerts."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gui.pilot.alerts.preview import AlertsPreview
from gui.pilot.forms import Form
from gui.pilot.page import Pilot
from gui.pilot.table_preview import Hide, narrow
from gui.widgets import STRETCH, button, column, frame, named, row, say, text
from gui.work import Job
from labelling.clocks import SECOND, json_time
from labelling.errors import Refusal
from metrics.alerts.doubts import Doubts, describe_extent, find_doubts
from metrics.alerts.store import Coverage, Stored, import_export
from metrics.plan.state import plan_state, sealed_days
from metrics.systems import list_systems

_IF_CUT = "If it stops short, say what it covers, or events beyond it will count as missed."
_IF_DOWN = "Import any export that is missing. If the system was down, import its outages."


class AlertsForm(Form):
    imported = Signal(object)

    def __init__(self, pilot: Pilot, path: Path, hide: Hide | None = None) -> None:
        super().__init__(pilot.window, "Import alerts", "Import")
        self._pilot = pilot
        self._checking: Job | None = None
        self._doubts: Doubts | None = None
        self.system = narrow(QComboBox(editable=True))
        self.system.setToolTip("The product that raised these alerts, as the report should name it.")
        self.system.addItems([each.name for each in list_systems(pilot.study)])
        # Never an existing system by default: two vendors' alerts under one name would be scored as one.
        self.system.setEditText("" if self.system.count() else path.name.partition(".")[0])
        if typing := self.system.lineEdit():
            typing.setPlaceholderText("Choose one, or type a new name")
            typing.editingFinished.connect(self._check)
        self.system.activated.connect(self._check)

        self.since = named(QLineEdit(placeholderText="the beginning"), "Covers from")
        self.until = named(QLineEdit(placeholderText="the end"), "Covers until")
        self.cameras = named(QLineEdit(placeholderText="all cameras"), "Covers cameras")
        self.cameras.setToolTip("Separate the names with commas.")
        for box in (self.since, self.until, self.cameras):
            box.editingFinished.connect(self._check)
        covers = row(text("It covers from"), self.since, text("until"), self.until, text("on"), self.cameras)
        self._extent, self._signs = text("", "muted", wrap=True), text("", "warn", wrap=True)
        self._advice = text("", wrap=True)
        self.complete = QCheckBox("Nothing is missing from it")
        self.complete.toggled.connect(self._allow)
        self._narrow = button("Cover first to last alert", self._cover_the_alerts)
        answers = row(self.complete, STRETCH, self._narrow)
        self._question = frame(column(self._signs, self._advice, answers, margin=12, spacing=6), "card")
        self._question.hide()

        below = column(self._extent, self._question, covers, spacing=10)
        self.preview = AlertsPreview(path, pilot.study.zone.key, ("System", self.system), below, hide)
        self.preview.changed.connect(self._check)
        self.confirm.setEnabled(False)
        self.set_body(column(self.preview))
        self.resize(1240, 690)
        self.system.setFocus()

    def _coverage(self) -> Coverage:
        zone = self.preview.options.zone
        return Coverage.from_text(self.since.text(), self.until.text(), self.cameras.text(), zone)

    def _check(self) -> None:
        """Look for signs that the export is incomplete, given what it is said to cover."""
        if self.result() == self.DialogCode.Accepted:
            return  # Its boxes lose the focus as it closes.
        if self._checking:
            self._checking.abandon()
        export, study, name = self.preview.export, self._pilot.study, self.system.currentText()
        say(self.problem, "")
        if export is None or self.preview.table is None:
            say(self._extent, "")
            self._show_doubts(None)
            return
        say(self._extent, describe_extent(export.table.rows, study.zone, sealed_days(plan_state(study))))
        self._allow()
        try:
            coverage = self._coverage()
        except Refusal as refusal:
            self.refuse(refusal)
            return

        def look() -> Doubts:
            with study.again() as own:
                return find_doubts(own, name, export, coverage)

        self._checking = Job(self, lambda _: look(), self._show_doubts, self.refuse)

    def _show_doubts(self, doubts: Doubts | None) -> None:
        self._doubts = doubts
        cut_short, down = (doubts.cut_short, doubts.down) if doubts else ([], [])
        self._question.setVisible(bool(cut_short or down))
        say(self._signs, " ".join([*cut_short, *down]))
        say(self._advice, " ".join([_IF_CUT] * bool(cut_short) + [_IF_DOWN] * bool(down)))
        for answer in (self.complete, self._narrow):
            answer.setVisible(bool(cut_short))
        self._allow()

    def _allow(self) -> None:
        answered = self._doubts is not None and (not self._doubts.cut_short or self.complete.isChecked())
        self.confirm.setEnabled(self.preview.ready and answered)

    def _cover_the_alerts(self) -> None:
        if (table := self.preview.table) is not None and len(table.rows):
            first, last = int(table.rows["start"].min()), int(table.rows["end"].max())
            for box, seconds in ((self.since, first // SECOND), (self.until, last // SECOND + 1)):
                box.setText(str(json_time(seconds * SECOND, self._pilot.study.zone)).replace("T", " "))
                box.setCursorPosition(0)
            self.cameras.setText(", ".join(table.rows["camera"].unique()))
            self._check()

    def submit(self) -> None:
        name, export, coverage = self.system.currentText(), self.preview.export, self._coverage()
        complete = self.complete.isChecked()
        if export is not None and self.preview.ready:
            self._pilot.work(
                "Importing alerts…",
                lambda study, _: import_export(study, name, export, coverage, complete=complete),
                self._done,
                self.refuse,
            )

    def _done(self, stored: Stored) -> None:
        self.imported.emit(stored)
        self.accept()
