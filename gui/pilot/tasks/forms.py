"""Forms for adding a task, and for importing labels."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QTabWidget

from gui.pilot.forms import Form, fields
from gui.pilot.page import Pilot
from gui.pilot.table_preview import TablePreview
from gui.widgets import ask, column, frame, text
from labelling.cameras import find_camera, list_cameras
from labelling.reviews.imports import Earlier, EarlierLabels, Imported, import_labels
from labelling.reviews.tasks import assign_task
from labelling.tables import EVENTS, REVIEWED, parse_time


class TaskForm(Form):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot.window, "Add a task", "Add")
        self._pilot = pilot
        self.camera = QComboBox()
        self.camera.addItems([camera.name for camera in list_cameras(pilot.study)])
        self.start = QLineEdit(placeholderText="2026-06-14 14:00, or 0:30 in a clip")
        self.end = QLineEdit(placeholderText="2026-06-14 14:15")
        advice = text("The reviewer must watch all of it, and a few seconds on either side.", "muted")
        self.set_body(column(fields(("Camera", self.camera), ("From", self.start), ("To", self.end)), advice))

    def submit(self) -> None:
        study = self._pilot.study
        start, end = (parse_time(each.text(), study.zone.key) for each in (self.start, self.end))
        assign_task(study, find_camera(study, self.camera.currentText()), start, end)
        self.accept()
        self._pilot.edited.emit()


class LabelsForm(Form):
    def __init__(self, pilot: Pilot, path: Path | None = None) -> None:
        super().__init__(pilot.window, "Import labels", "Import")
        self._pilot = pilot
        self.reviewer = QLineEdit(placeholderText="The person or team who made them")
        self.events, self.reviewed = (
            TablePreview(shape, pilot.study.zone.key) for shape in (EVENTS, REVIEWED)
        )
        self._tabs = QTabWidget()
        for title, preview, advice in (
            ("1  Labels", self.events, "A row for each event."),
            (
                "2  Reviewed time",
                self.reviewed,
                "What was watched for them. Only there does no label mean no event.",
            ),
        ):
            body = column(text(advice, "muted"), preview, grow=preview)
            body.setContentsMargins(0, 10, 0, 0)
            self._tabs.addTab(frame(body), title)
            preview.changed.connect(self._show_next_step)
        self.set_body(column(fields(("Labelled by", self.reviewer)), self._tabs, grow=self._tabs))
        self.resize(960, 660)
        self._show_next_step()
        if path:
            self.events.set_file(path)

    def _show_next_step(self) -> None:
        self.confirm.setText("Import" if self.reviewed.ready else "Next")
        self.confirm.setEnabled(self.events.ready)

    def submit(self, earlier: Earlier | None = None) -> None:
        events, reviewed, reviewer = self.events.table, self.reviewed.table, self.reviewer.text()
        if events is None or reviewed is None or not self.reviewed.ready:
            self._tabs.setCurrentIndex(1)
            return
        self._pilot.work(
            "Importing labels…",
            lambda study, _: import_labels(study, events, reviewed, reviewer, earlier),
            self._done,
            self._refused,
        )

    def _done(self, imported: Imported) -> None:
        self.accept()
        self._pilot.announced.emit(imported.summary())

    def _refused(self, refusal: Exception) -> None:
        if isinstance(refusal, EarlierLabels):
            ask(
                self,
                str(refusal),
                {"Replace them": lambda: self.submit("replace"), "Keep them": lambda: self.submit("keep")},
            )
        else:
            self.refuse(refusal)
