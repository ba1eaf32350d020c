"""The form for a new pack. It shows the size of the very tasks that it will take."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QSpinBox

from gui import settings
from gui.pilot.edit_form import EditForm
from gui.pilot.forms import NumberBox, choose_folder, fields
from gui.pilot.page import Pilot
from gui.widgets import STRETCH, button, column, named, row, say, text
from gui.work import Job
from labelling.clocks import MINUTE
from labelling.errors import Progress, Refusal
from labelling.packs.building import new_folder_name, start_pack
from labelling.packs.choosing import Order, order_pack
from labelling.packs.register import Pack

_PAUSE_IN_TYPING = 250
_ASK_FOR_A_NAME = "Name the reviewer to see how large the pack will be."


class PackForm(EditForm):
    def __init__(self, pilot: Pilot, margin: int, started: Callable[[Pack], object]) -> None:
        super().__init__(pilot, "Make a pack", "Make the pack")
        self._started = started
        self._order: Order | None = None
        self._job: Job | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_IN_TYPING)
        self._pause.timeout.connect(self._measure)
        self.reviewer = QLineEdit(placeholderText="Who will review it")
        self.count = named(QSpinBox(maximum=999_999), "Tasks")
        self.count.setSpecialValueText("All")
        self.count.setFixedWidth(88)
        self.margin = named(NumberBox(0, 24 * 60, " min"), "Margin")
        self.margin.show_number(margin / MINUTE)
        self.place = named(QLineEdit(settings.recall("packs", str(pilot.study.path.parent))), "Put it in")
        browse = button("Browse…", lambda: choose_folder(self, "Put it in", self._set_place))
        self.size_words = text(_ASK_FOR_A_NAME, "notice", wrap=True)
        for changed in (self.reviewer.textChanged, self.count.valueChanged, self.margin.valueChanged):
            changed.connect(self._change)
        advice = "A pack holds clips, the standard and nothing that could tell the reviewer what to expect."
        entries = fields(
            ("Reviewer", self.reviewer),
            ("Tasks", row(self.count, text("drawn at random from those that are open", "muted"), STRETCH)),
            ("Margin", row(self.margin, text("on each side, for following an event", "muted"), STRETCH)),
            ("Put it in", row(self.place, browse)),
        )
        self.set_body(column(text(advice, "muted"), entries, self.size_words, spacing=14))
        self.confirm.setEnabled(False)
        self.reviewer.setFocus()

    def _set_place(self, folder: Path) -> None:
        self.place.setText(str(folder))

    def _change(self) -> None:
        self._order = None
        self.confirm.setEnabled(False)
        self.problem.hide()
        if self._job:
            self._job.abandon()
        if self.reviewer.text().strip():
            say(self.size_words, "Working out its size…")
            self._pause.start()
        else:
            say(self.size_words, _ASK_FOR_A_NAME)
            self._pause.stop()

    def _measure(self) -> None:
        reviewer, count = self.reviewer.text(), self.count.value() or None
        margin = round(self.margin.value() * MINUTE)

        def work(_: Progress) -> Order:
            with self._pilot.study.again() as study:
                return order_pack(study, reviewer, count=count, margin=margin)

        self._job = Job(self, work, self._show_order, self._show_refusal)

    def _show_order(self, order: Order) -> None:
        self._order, self._job = order, None
        say(self.size_words, order.describe())
        self.confirm.setEnabled(True)

    def _show_refusal(self, refusal: Exception) -> None:
        self._job = None
        self.size_words.hide()
        self.refuse(refusal)

    def submit(self) -> None:
        place = Path(self.place.text().strip()).expanduser()
        if not place.is_absolute():
            raise Refusal("Choose a folder or a drive to put the pack in.")

        def started(pack: Pack) -> None:
            settings.remember("packs", str(place))
            self.accept()
            self._started(pack)

        if order := self._order:
            self._apply(
                lambda study: start_pack(study, order, place / new_folder_name(study, order.reviewer)),
                started,
            )
