"""The form for adding a task."""

from PySide6.QtWidgets import QComboBox, QLineEdit

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import fields
from gui.pilot.page import Pilot
from gui.widgets import column, text
from labelling.cameras import find_camera, list_cameras
from labelling.reviews.tasks import assign_task
from labelling.tables import parse_time
from metrics.study_rules import leads, study_rules


class TaskForm(EditForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Add a task", "Add")
        self.camera = QComboBox()
        self.camera.addItems([camera.name for camera in list_cameras(pilot.study)])
        self.start = QLineEdit(placeholderText="2026-06-14 14:00, or 0:30 in a clip")
        self.end = QLineEdit(placeholderText="2026-06-14 14:15")
        advice = text("The reviewer must watch all of it, and a few seconds on either side.", "muted")
        self.set_body(column(fields(("Camera", self.camera), ("From", self.start), ("To", self.end)), advice))

    def submit(self) -> None:
        start, end = (parse_time(each.text(), self._pilot.study.zone.key) for each in (self.start, self.end))
        name = self.camera.currentText()
        self._apply(
            lambda study: assign_task(
                study, find_camera(study, name), start, end, leads(study_rules(study).values())
            )
        )
