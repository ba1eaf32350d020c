"""Correcting a label from Results, on the terms that it is not blind."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import fields
from gui.pilot.page import Pilot
from gui.widgets import column, text
from labelling.clocks import json_time
from labelling.standard import current_standard
from labelling.tables import parse_time
from metrics.findings import Finding
from metrics.plan.corrections import add_label, correct_label


class CorrectionForm(EditForm):
    """For an event, changes its label. For an alert, adds the label that the reviewer left out."""

    def __init__(self, pilot: Pilot, row: Finding) -> None:
        super().__init__(pilot, "Correct this label" if row.label else "Add the missing label", "Save")
        self._row = row
        self._type = QComboBox()
        self._type.addItems([each.name for each in current_standard(pilot.study).types])
        self._type.setCurrentText(row.type)
        self.start, self.end = (
            QLineEdit(str(json_time(time, pilot.study.zone))) for time in (row.start, row.end)
        )
        self.uncertain, self.remove = (
            QCheckBox("It is uncertain"),
            QCheckBox("It is no event: remove the label"),
        )
        self.uncertain.setChecked(not row.certain)
        self.reason = QLineEdit(placeholderText="The log keeps it")
        terms = text(
            "You have seen the alerts, so this edit is not blind. "
            "The blind figures stay as they are, and the "
            "corrected ones are shown beside them.",
            "muted",
            wrap=True,
        )
        ticks = column(self.uncertain, *[self.remove] * bool(row.label))
        form = fields(
            ("Type", self._type),
            ("Start", self.start),
            ("End", self.end),
            ("", ticks),
            ("Reason", self.reason),
        )
        self.set_body(column(terms, form))
        self.setMinimumWidth(520)

    def submit(self) -> None:
        row, reason, name = self._row, self.reason.text(), self._type.currentText()
        start, end = (parse_time(each.text(), self._pilot.study.zone.key) for each in (self.start, self.end))
        certain, remove = not self.uncertain.isChecked(), self.remove.isChecked()
        if row.label:
            self._apply(
                lambda study: correct_label(
                    study, row.label, reason, remove=remove, type=name, start=start, end=end, certain=certain
                )
            )
        else:
            self._apply(lambda study: add_label(study, row.camera, name, start, end, reason, certain=certain))
