"""Clock checks: those made so far, and the next."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gui.pilot.forms import Form, fields
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, row, say, text
from labelling.cameras import Camera, list_cameras
from labelling.clock_checks import typed_check
from labelling.clocks import show_time
from labelling.errors import Refusal
from metrics.clocks.checks import add_check, list_checks, withdraw_check
from metrics.systems import list_systems

_ADVICE = (
    "Compare each clock with true time, such as a phone's, at the start and the end of the pilot. One check "
    "gives an offset, and two give the drift between them. Labels stay on their frames. A system that takes "
    "its time from a camera needs the same check as the camera."
)


class ClocksForm(Form):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot.window, "Clock checks", "Add this check", "Close")
        self._pilot, zone = pilot, pilot.study.zone.key
        self._systems = [None, *list_systems(pilot.study)]
        self._cameras = [camera for camera in list_cameras(pilot.study) if camera.has_clock]
        self.owner, self.camera = QComboBox(), QComboBox()
        self.owner.addItems(
            [f"The alerts of {each.name}" if each else "The footage" for each in self._systems]
        )
        self.camera.addItems([*(camera.name for camera in self._cameras), "Every camera"])
        self.owner.currentIndexChanged.connect(
            lambda system: self.camera.setCurrentIndex(len(self._cameras) if system else 0)
        )
        self.at = QLineEdit(placeholderText=f"Such as 2026-06-14 14:05:10, in {zone}")
        self.showed = QLineEdit(placeholderText="Such as 2026-06-14 14:05:52")
        self.note = QLineEdit(placeholderText="Optional: where the true time came from")
        self.reset = QCheckBox("The clock was set at this moment")
        self.reset.setToolTip("Give what it showed just after. Earlier checks then hold only up to here.")
        self.checks = Rows("Clock checks")
        self._withdraw = button("Withdraw", self._withdraw_current)
        self._none = text("No clock has been checked yet.", "muted")
        left = fields(("Clock of", self.owner), ("Camera", self.camera), ("Note", self.note))
        right = fields(("True time", self.at), ("The clock showed", self.showed), ("", self.reset))
        entry = row(left, right, spacing=24)
        entry.setStretch(0, 1)
        entry.setStretch(1, 1)
        listing = column(self.checks, row(self._none, STRETCH, self._withdraw), grow=self.checks)
        advice, heading = text(_ADVICE, "muted", wrap=True), text("A new check", "heading")
        self.set_body(column(advice, listing, heading, entry, spacing=10, grow=listing))
        self.resize(1000, 600)
        self._show_checks()
        self.at.setFocus()

    def _show_checks(self) -> None:
        entries, zone = list_checks(self._pilot.study), self._pilot.study.zone
        self.checks.show_rows(
            entries,
            Column("Clock", lambda each: each.owner),
            Column("True time", lambda each: show_time(each.check.at, zone)),
            Column("It was", lambda each: each.check.finding),
            Column("Since the check before", lambda each: each.remark),
            Column("Note", lambda each: each.check.note),
        )
        self._none.setVisible(not entries)
        self._withdraw.setEnabled(bool(entries))
        say(self.problem, "")

    def submit(self) -> None:
        if not (self.at.text().strip() and self.showed.text().strip()):
            raise Refusal("Give the true time, and what the clock showed at that moment.")
        zone, system = self._pilot.study.zone.key, self._systems[self.owner.currentIndex()]
        typed = self.at.text(), self.showed.text(), None, zone, self.reset.isChecked(), self.note.text()
        check, chosen = typed_check(*typed), self.camera.currentIndex()
        cameras: list[Camera] = self._cameras[chosen : chosen + 1] or ([] if system else self._cameras)

        def added(_: object) -> None:
            self.showed.clear()
            self.reset.setChecked(False)
            self._show_checks()

        self._pilot.work(
            "Saving…", lambda study, _: add_check(study, system, cameras, check), added, self.refuse
        )

    def _withdraw_current(self) -> None:
        if entry := self.checks.current:
            self._pilot.work(
                "Saving…",
                lambda study, _: withdraw_check(study, entry),
                lambda _: self._show_checks(),
                self.refuse,
            )
        else:
            say(self.problem, "Choose a check in the list first.")
