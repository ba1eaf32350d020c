"""Forms for importing a system's alerts and its outages."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit

from gui.pilot.forms import Form, fields
from gui.pilot.page import Pilot
from gui.pilot.table_preview import TablePreview
from gui.widgets import column, named, row, text
from labelling.tables import ALERTS, OUTAGES
from metrics.alerts.outages import set_outages
from metrics.alerts.store import Coverage, Stored, import_alerts
from metrics.systems import System, list_systems


class AlertsForm(Form):
    imported = Signal(object)

    def __init__(self, pilot: Pilot, path: Path) -> None:
        super().__init__(pilot.window, "Import alerts", "Import")
        self._pilot = pilot
        self.system = QComboBox(editable=True)
        self.system.addItems([each.name for each in list_systems(pilot.study)])
        # Never an existing system by default: two vendors' alerts under one name would be scored as one.
        self.system.setEditText("" if self.system.count() else path.stem)
        if typing := self.system.lineEdit():
            typing.setPlaceholderText("Choose one, or type a new name")
        self.preview = TablePreview(ALERTS, pilot.study.zone.key)
        self.preview.changed.connect(lambda: self.confirm.setEnabled(self.preview.ready))
        self._from = named(QLineEdit(placeholderText="the beginning"), "Covers from")
        self._to = named(QLineEdit(placeholderText="the end"), "Covers until")
        self._cameras = named(QLineEdit(placeholderText="all cameras"), "Covers cameras")
        self._cameras.setToolTip("Separate the names with commas.")
        covers = row(
            text("This export covers from"), self._from, text("until"), self._to, text("on"), self._cameras
        )
        advice = text(
            "If it stops short, say so here. Events outside it then do not count as missed.", "muted"
        )
        self.set_body(
            column(
                fields(("System", self.system)), self.preview, covers, advice, spacing=10, grow=self.preview
            )
        )
        self.resize(980, 680)
        self.preview.set_file(path)

    def submit(self) -> None:
        name, table, options = self.system.currentText(), self.preview.table, self.preview.options
        coverage = Coverage.from_text(self._from.text(), self._to.text(), self._cameras.text(), options.zone)
        if table is not None:
            self._pilot.work(
                "Importing alerts…",
                lambda study, _: import_alerts(study, name, table, options, coverage),
                self._done,
                self.refuse,
            )

    def _done(self, stored: Stored) -> None:
        self.imported.emit(stored)
        self.accept()


class OutagesForm(Form):
    def __init__(self, pilot: Pilot, system: System, path: Path) -> None:
        super().__init__(pilot.window, "Import outages", "Import")
        self._pilot, self._system = pilot, system
        self.preview = TablePreview(OUTAGES, pilot.study.zone.key)
        self.preview.changed.connect(lambda: self.confirm.setEnabled(self.preview.ready))
        advice = text(f"When {system.name} was down. This table replaces any earlier one.", "muted")
        self.set_body(column(advice, self.preview, grow=self.preview))
        self.resize(860, 560)
        self.preview.set_file(path)

    def submit(self) -> None:
        if (table := self.preview.table) is not None:
            self._pilot.work(
                "Importing outages…",
                lambda study, _: set_outages(study, self._system, table),
                lambda _: self.accept(),
                self.refuse,
            )
