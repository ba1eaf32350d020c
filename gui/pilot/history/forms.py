"""Noting a change, and setting how often to evaluate."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import fields
from gui.pilot.page import Pilot
from gui.widgets import column, text
from labelling.clocks import now, to_datetime
from metrics.trend.notes import KINDS, MOST_DAYS, note_change, set_interval, typed_moment


class ChangeForm(EditForm):
    def __init__(self, pilot: Pilot, systems: Sequence[str]) -> None:
        super().__init__(pilot, "Note a change", "Note it")
        self.kind, self.system = QComboBox(), QComboBox()
        self.kind.addItems([each.capitalize() for each in KINDS])
        self.system.addItems(["All systems", *systems])
        self.note = QLineEdit(placeholderText="New floodlights in the yard")
        self.day = QLineEdit(to_datetime(now(), pilot.study.zone).date().isoformat())
        rows = fields(
            ("What changed", self.note), ("Kind", self.kind), ("Since", self.day), ("Bears on", self.system)
        )
        advice = text("It is marked on the chart, and outdates the evaluations from before it.", "muted")
        self.set_body(column(advice, rows, spacing=12))

    def submit(self) -> None:
        system = self.system.currentText() if self.system.currentIndex() else ""
        at = typed_moment(self.day.text(), self._pilot.study.zone.key)
        kind, note = KINDS[self.kind.currentIndex()], self.note.text()
        self._apply(lambda study: note_change(study, at, kind, note, system))


class IntervalForm(EditForm):
    def __init__(self, pilot: Pilot, days: int) -> None:
        super().__init__(pilot, "How often to evaluate", "Set")
        self.days = QSpinBox(minimum=1, maximum=MOST_DAYS, suffix=" days")
        self.days.setValue(days)
        advice = text("Counted from the end of the latest evaluation's footage.", "muted")
        self.set_body(column(advice, fields(("Every", self.days)), spacing=12))

    def submit(self) -> None:
        days = self.days.value()
        self._apply(lambda study: set_interval(study, days))
