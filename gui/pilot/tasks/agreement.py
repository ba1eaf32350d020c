"""Second reviews: sending tasks for one, how well they agree, and the way in to settling the rest."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from gui.pilot.forms import NumberBox
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, bring_forward, button, column, named, row, say, text
from gui.work import Job, after_a_breath
from labelling.errors import Progress
from labelling.names import counted
from labelling.reviews.reference import compare_reviews
from labelling.study import Study
from metrics.agreement.figures import Agreement, Figures, Timing, measure_agreement
from metrics.agreement.seconds import send_for_second_review, usual_share
lazy from gui.review.adjudication import AdjudicationWindow

_ADVICE = (
    "Labels are only as good as two people's agreement on them. Send a random share of the tasks to a second "
    "reviewer, who is not told. Where the two differ, someone settles it on the footage, blind to the alerts."
)
_HOW_TO_READ = (
    "Each share is of all the labels of both reviews, with the number of agreed events in brackets. "
    "Two labels agree when they have the same type and their starts are that close."
)


def _median(timing: Timing | None) -> str:
    return f"{timing.median:.1f} s" if timing else ""


def _cell_at(place: int) -> Callable[[Figures], str]:
    return lambda each: each.by_tolerance[place].cell


class AgreementPanel(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._loaded_at: int | None = None
        self._job: Job | None = None
        self.adjudication: QMainWindow | None = None
        self.share = named(NumberBox(0, 100, "%", step=5), "Share for a second review")
        self.summary, self._key = text(wrap=True), text(_HOW_TO_READ, "muted", wrap=True)
        self.figures = Rows("Agreement")
        self._settle = button("", self._adjudicate, "primary")
        send = button("Send them", self._send)
        send.setToolTip("They join the queue and the packs of anyone but their first reviewer.")
        sending = row(
            text("Second review for", "muted"),
            self.share,
            text("of the tasks", "muted"),
            send,
            STRETCH,
            self._settle,
        )
        self.setLayout(layout := column(sending, self.summary, self.figures, self._key, STRETCH, spacing=14))
        layout.setContentsMargins(0, 12, 0, 0)
        for each in (self.figures, self._key, self._settle):
            each.hide()
        pilot.edited.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible() or self._pilot.study.last_change() == self._loaded_at:
            return
        if self._loaded_at is None:
            self.share.show_number(100 * usual_share(self._pilot.study))
        self._loaded_at = self._pilot.study.last_change()
        if self._job:
            self._job.abandon()

        def load(_: Progress) -> Agreement:
            with self._pilot.study.again() as study:
                return measure_agreement(study)

        self._job = Job(self, load, self._show, lambda refusal: say(self.summary, str(refusal)))

    def _show(self, agreement: Agreement) -> None:
        self._job = None
        self.summary.setText("\n".join(agreement.sentences()) if agreement.sent else _ADVICE)
        levels = enumerate(agreement.figures[0].by_tolerance)
        self.figures.show_rows(
            agreement.figures,
            Column("Type", lambda each: each.type or "All types"),
            Column("First", lambda each: f"{each.first:,}", numeric=True),
            Column("Second", lambda each: f"{each.second:,}", numeric=True),
            *(Column(level.title, _cell_at(place), numeric=True) for place, level in levels),
            Column("Starts differ", lambda each: _median(each.starts), numeric=True),
            Column("Ends differ", lambda each: _median(each.ends), numeric=True),
        )
        self.figures.fit_height()
        for each in (self.figures, self._key):
            each.setVisible(len(agreement.figures) > 1)
        self._settle.setVisible(bool(agreement.disagreements))
        left = agreement.unsettled
        self._settle.setText(f"Settle {counted(left, 'disagreement')}" if left else "Go over the decisions")

    def _send(self) -> None:
        share = self.share.value() / 100
        self._pilot.work(
            "Choosing tasks…",
            lambda study, _: send_for_second_review(study, share),
            lambda sent: self._pilot.announced.emit(
                f"Sent {counted(sent, 'more task')} for a second review."
            ),
        )

    def _adjudicate(self) -> None:
        self.shutdown()

        def prepare(study: Study, _: Progress) -> Callable[[], AdjudicationWindow] | None:
            comparison = compare_reviews(study)
            make = partial(AdjudicationWindow, study.path, study.person, comparison)
            return make if comparison.disagreements else None

        self._pilot.work("Finding the disagreements…", prepare, self._open)

    def _open(self, make: Callable[[], AdjudicationWindow] | None) -> None:
        if make:
            self.adjudication = window = make()
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            window.closed.connect(self._closed)
            after_a_breath(self, lambda: bring_forward(window))

    def _closed(self) -> None:
        self.adjudication = None
        self._pilot.edited.emit()

    def shutdown(self) -> None:
        if self.adjudication:
            self.adjudication.close()
