"""Importing labels that were made elsewhere."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QRadioButton, QStackedWidget, QTabWidget, QWidget

from gui.pilot.exchange.previews import PlainPreview, ToolPreview
from gui.pilot.forms import Form, choose_paths, fields
from gui.pilot.page import Pilot
from gui.pilot.table_preview import Preview, TablePreview
from gui.widgets import STRETCH, ask, button, column, frame, row, say, text
from gui.work import Job
from labelling.errors import Progress, Refusal
from labelling.exchange.reading import label_files, recognise
from labelling.reviews.imports import Earlier, EarlierLabels, Imported, import_labels
from labelling.study import Study
from labelling.tables import REVIEWED

_LABEL_FILES = "Labels (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.boris *.eaf *.json);;All files (*)"


class LabelsForm(Form):
    def __init__(self, pilot: Pilot, *paths: Path) -> None:
        super().__init__(pilot.window, "Import labels", "Import")
        self._pilot, zone = pilot, pilot.study.zone.key
        self.reviewer = QLineEdit(placeholderText="The person or team who made them")
        self.plain = PlainPreview(zone, lambda chosen: self.set_files([chosen]))
        self.tool = ToolPreview(pilot.study, self._choose)
        self._faces = QStackedWidget()
        for face in (self._invitation(), self.plain, self.tool):
            self._faces.addWidget(face)

        # None is chosen at first: what was watched decides every false alarm, so the user must say.
        self.whole = QRadioButton("All of each media file, for the types that these labels name")
        self.whole_for_all = QRadioButton("All of each media file, for every type")
        self.in_table = QRadioButton("The times in a table")
        self._ways = frame(column(self.whole, self.whole_for_all, self.in_table))
        self.reviewed = TablePreview(REVIEWED, zone)
        below = frame(column(self.reviewed))
        advice = text("What was watched for these labels? Only that time is scored.", "muted")

        self._tabs = QTabWidget()
        for title, body in (
            ("1  Labels", column(self._faces)),
            ("2  Reviewed time", column(advice, self._ways, below, grow=below, spacing=10)),
        ):
            body.setContentsMargins(0, 10, 0, 0)
            self._tabs.addTab(frame(body), title)
        for preview in (self.plain, self.tool, self.reviewed):
            preview.changed.connect(self._show_next_step)
        for way in (self.whole, self.whole_for_all, self.in_table):
            way.toggled.connect(self._show_next_step)
        self.set_body(column(fields(("Labelled by", self.reviewer)), self._tabs, grow=self._tabs))
        self.resize(960, 660)
        self._show_next_step()
        if paths:
            self.set_files(list(paths))

    def _invitation(self) -> QWidget:
        lines = (
            text("Choose the labels", "heading"),
            text(
                "A table with a row for each event, or files from BORIS, ELAN, ActEV or Label Studio.",
                "muted",
            ),
        )
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        pick = row(STRETCH, button("Choose files…", self._choose, "primary"), STRETCH, margin=8)
        return frame(column(STRETCH, *lines, pick, STRETCH))

    def _choose(self) -> None:
        choose_paths(
            self, "Choose the labels", self.set_files, _LABEL_FILES, QFileDialog.FileMode.ExistingFiles
        )

    def set_files(self, paths: list[Path]) -> None:
        def look(_: Progress) -> tuple[list[Path], str]:
            files = label_files(paths)
            kind = recognise(files[0])
            if kind == "csv" and len(files) > 1:
                raise Refusal("Choose one table here. Its reviewed time comes in the next step.")
            return files, kind

        Job(self, look, lambda seen: self._show_files(*seen), self.refuse)

    def _show_files(self, files: list[Path], kind: str) -> None:
        say(self.problem, "")
        self._faces.setCurrentWidget(self.plain if kind == "csv" else self.tool)
        if kind == "csv":
            self.plain.show_file(files[0])
        else:
            self.tool.set_files(files, kind)

    @property
    def _labels(self) -> Preview:
        return self.tool if self._faces.currentWidget() is self.tool else self.plain

    @property
    def _watched_whole(self) -> bool:
        return self._labels is self.tool and (self.whole.isChecked() or self.whole_for_all.isChecked())

    @property
    def _needs_table(self) -> bool:
        return self._labels is self.plain or self.in_table.isChecked()

    @property
    def _time_is_known(self) -> bool:
        return self._watched_whole or (self._needs_table and self.reviewed.ready)

    def _show_next_step(self) -> None:
        self._ways.setVisible(self._labels is self.tool)
        self.reviewed.setVisible(self._needs_table)
        self.confirm.setText("Import" if self._time_is_known else "Next")
        self.confirm.setEnabled(self._labels.ready)

    def submit(self, earlier: Earlier | None = None) -> None:
        events, reviewer = self._labels.table, self.reviewer.text()
        if events is None or not self._time_is_known:
            if self._tabs.currentIndex() == 1:
                raise Refusal("Say what was watched for these labels.")
            self._tabs.setCurrentIndex(1)
            return
        found = self.tool.found if self._labels is self.tool else None
        table, every_type = self.reviewed.table if self._needs_table else None, self.whole_for_all.isChecked()

        def work(study: Study, _: Progress) -> Imported:
            time = table
            if found:
                time = found.on_cameras(table) if table else found.watched_whole(every_type=every_type)
            assert time is not None
            return import_labels(study, events, time, reviewer, earlier)

        self._pilot.work("Importing labels…", work, self._done, self.refuse)

    def _done(self, imported: Imported) -> None:
        self.accept()
        self._pilot.announced.emit(imported.summary())

    def refuse(self, refusal: Exception) -> None:
        if isinstance(refusal, EarlierLabels):
            answers = {
                "Replace them": lambda: self.submit("replace"),
                "Keep them": lambda: self.submit("keep"),
            }
            ask(self, str(refusal), answers)
        else:
            super().refuse(refusal)
