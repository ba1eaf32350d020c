"""An export's format and mapping, beside the alerts that they give."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QLineEdit, QWidget

from gui.pilot.alerts.mapping_form import MappingForm
from gui.pilot.alerts.wheel import pass_wheel_on
from gui.pilot.forms import Form, choose_paths, fields
from gui.pilot.table_preview import Hide, Preview, narrow
from gui.widgets import STRETCH, button, column, row, scrolling, text
from labelling.errors import Refusal
from labelling.tables import ALERTS
from metrics.alerts.choosing import Choice, choose_layout, with_answers
from metrics.alerts.documents import ExportFile, open_export
from metrics.alerts.export import Export
from metrics.alerts.formats import Layout, presets, save_mapping, saved_mappings
from metrics.alerts.reading import PATHS_FOUND, read_export

_OWN, _FROM_FILE = "own mapping", ""


class AlertsPreview(Preview):
    """`first` is a line for the top of the form, and `below` goes under the alerts."""

    def __init__(
        self, path: Path, zone: str, first: tuple[str, QWidget], below: QLayout, hide: Hide | None = None
    ) -> None:
        super().__init__(ALERTS, zone, hide)
        self._path, self._usual_zone = path, zone
        self._file: ExportFile | None = None
        self._choice = Choice("plain", Layout())
        self.export: Export | None = None
        self.format = narrow(QComboBox(maxVisibleItems=20))
        self.format.activated.connect(self._choose_format)
        self.mapping = MappingForm()
        self.mapping.edited.connect(self._use_own)
        self._save = button("Save this mapping…", lambda: _SaveForm(self).open())
        self._save.setEnabled(False)
        self.changed.connect(lambda: self._save.setEnabled(self.table is not None))

        forms = (
            fields(first, ("Format", self.format), ("Time zone", self._zone)),
            fields(("Dates", self._dates), ("Decimals", self._decimal)),
        )
        form = column(forms[0], self.mapping, forms[1], STRETCH, spacing=18)
        form.setContentsMargins(0, 0, 10, 0)
        for each in forms:
            each.setVerticalSpacing(6)
        side = scrolling(form)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(360)
        # With labels of one width, the three forms read as one.
        for label in side.findChildren(QLabel):
            label.setFixedWidth(label.fontMetrics().horizontalAdvance("Frame rate") + 6)
        for box in side.findChildren(QComboBox):
            pass_wheel_on(box)
        heading = row(text(path.name, "heading"), STRETCH, self._save)
        result = column(heading, self._outcome, below, spacing=10, grow=self._outcome)
        self.setLayout(row(side, result, spacing=14, grow=result))
        self._list_formats()
        self._open(None)

    def _list_formats(self) -> None:
        self.format.clear()
        self.format.addItem("By its own field names", "plain")
        for name, preset in presets().items():
            self.format.addItem(preset.title, name)
        for name in saved_mappings():
            self.format.addItem(name, name)
        self.format.addItem("A mapping file…", _FROM_FILE)

    def _select(self, name: str, title: str) -> None:
        if self.format.findData(name) < 0:
            self.format.insertItem(self.format.count() - 1, title, name)
        self.format.setCurrentIndex(self.format.findData(name))

    def _choose_format(self) -> None:
        name = self.format.currentData()
        if name == _FROM_FILE:
            self._select(self._choice.name, self._choice.name)
            choose_paths(
                self, "Choose a mapping", lambda paths: self._open(str(paths[0])), "Mappings (*.toml)"
            )
        elif name != _OWN:
            self._open(name)

    def _open(self, name: str | None) -> None:
        opened, path = self._file, self._path

        def choose() -> tuple[ExportFile, Choice]:
            file = opened or open_export(path)
            return file, choose_layout(file, name)

        self._start(lambda _: choose(), self._offer)

    def _offer(self, chosen: tuple[ExportFile, Choice]) -> None:
        self._file, self._choice = chosen
        layout = self._choice.layout
        if (own := self.format.findData(_OWN)) >= 0:
            self.format.removeItem(own)
        self._select(self._choice.name, Path(self._choice.name).name)
        self.mapping.show_layout(self._file, layout)
        if layout.zone:
            self._zone.blockSignals(True)
            self._zone.setCurrentIndex(self._zone.findText(layout.zone, Qt.MatchFlag.MatchFixedString))
            self._zone.blockSignals(False)
        self._read()

    def _use_own(self, layout: Layout) -> None:
        self._choice = Choice(_OWN, layout)
        self._select(_OWN, "Your own, not saved")
        self._read()

    def _read(self) -> None:
        if file := self._file:
            choice, options = self._choice, self._answers()
            self.options = options
            self._start(lambda _: read_export(file, choice, options), self._show_export)

    def _refuse(self, refusal: Exception) -> None:
        """The boxes already offer the file's paths."""
        super()._refuse(Refusal(str(refusal).partition(PATHS_FOUND)[0]))

    def _show_export(self, export: Export) -> None:
        self.export = export
        self._show(export.table, " ".join(export.describe()), place=export.place)

    def save_as(self, name: str) -> None:
        """A zone is kept only if it is not the study's, so that the mapping serves other studies too."""
        answers = self._answers()
        if answers.zone == self._usual_zone and not self._choice.layout.zone:
            answers = replace(answers, zone=None)
        name = save_mapping(name, with_answers(self._choice.layout, answers)).stem
        self._choice = Choice(name, self._choice.layout)
        self.export = self.export and replace(self.export, format=name)
        self._list_formats()
        self._select(name, name)


class _SaveForm(Form):
    def __init__(self, preview: AlertsPreview) -> None:
        super().__init__(preview, "Save this mapping", "Save")
        self._preview, self.name = preview, QLineEdit()
        advice = text(
            "It will be among the formats for every study on this computer.\n"
            "A camera or a clip's beginning that you typed belongs to this file, and is not saved.",
            "muted",
        )
        self.set_body(column(advice, fields(("Name", self.name))))

    def submit(self) -> None:
        self._preview.save_as(self.name.text())
        self.accept()
