"""What the pages of the manager's window have in common."""

from collections.abc import Callable
from typing import Generic, TypeVar

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from gui.theme import Theme
from gui.widgets import STRETCH, column, empty_out, frame, row, say, text, without_flags
from gui.work import Job, with_progress
from labelling.errors import Progress
from labelling.study import Study

Data = TypeVar("Data")
Result = TypeVar("Result")

PAGES = {
    "Footage": ("mdi6.filmstrip", "gui.pilot.footage.page:FootagePage"),
    "Standard": ("mdi6.book-open-outline", "gui.pilot.standard.page:StandardPage"),
    "Plan": ("mdi6.clipboard-check-outline", "gui.pilot.plan.page:PlanPage"),
    "Review": ("mdi6.eye-outline", "gui.pilot.tasks.page:TasksPage"),
    "Alerts": ("mdi6.bell-outline", "gui.pilot.alerts.page:AlertsPage"),
    "Results": ("mdi6.chart-box-outline", "gui.pilot.results.page:ResultsPage"),
    "Measures": ("mdi6.counter", "gui.pilot.measures.page:MeasuresPage"),
    "Report": ("mdi6.file-document-outline", "gui.pilot.report:ReportPage"),
    "History": ("mdi6.history", "gui.pilot.history.page:HistoryPage"),
}
"""Each page's icon and class, in the order of the work."""


class Pilot(QObject):
    """The open study, and the pages' way to reach the window and each other."""

    edited = Signal()
    announced = Signal(str)
    page_wanted = Signal(str)
    review_wanted = Signal(object)
    """With a task's id, or None for wherever the reviewer left off."""

    def __init__(self, study: Study, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self.study, self.window, self.theme = study, window, theme

    def work(
        self,
        title: str,
        work: Callable[[Study, Progress], Result],
        done: Callable[[Result], object] | None = None,
        refused: Callable[[Exception], object] | None = None,
    ) -> None:
        """Do something long to the study, and then bring the page up to date."""

        def on_thread(progress: Progress) -> Result:
            with self.study.again() as study:
                return work(study, progress)

        def finish(result: Result) -> None:
            if done:
                done(result)
            self.edited.emit()

        with_progress(self.window, title, on_thread, finish, refused)


class Page(QWidget, Generic[Data]):
    """It loads its data off the UI thread, whenever it is in view and the study has changed."""

    title: str

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self.pilot = pilot
        self._loaded_at: int | None = None
        self._job: Job | None = None
        self.subtitle = text("", "muted")
        self.header = row(text(self.title, "title"), self.subtitle, STRETCH, spacing=10)
        self._notice = text("", "notice", wrap=True)
        self._notice.hide()
        self._empty = column(spacing=10)
        self._faces = QStackedWidget()
        self._faces.addWidget(frame(column(STRETCH, self._empty, STRETCH)))
        self.setLayout(
            column(self.header, self._notice, self._faces, spacing=12, margin=20, grow=self._faces)
        )
        pilot.edited.connect(self.refresh)
        pilot.announced.connect(lambda words: say(self._notice, words if self.isVisible() else ""))

    @property
    def busy(self) -> bool:
        return self._job is not None

    def set_body(self, layout: QLayout) -> None:
        self._faces.addWidget(frame(layout))

    def load(self, study: Study) -> Data:
        """Runs on another thread, with a connection of its own, so it touches no widget."""
        raise NotImplementedError

    def show_data(self, data: Data) -> None:
        raise NotImplementedError

    def show_refusal(self, refusal: Exception) -> None:
        self.show_empty("This page cannot be shown", str(refusal))

    def show_body(self) -> None:
        self._faces.setCurrentIndex(1)

    def show_empty(self, heading: str, advice: str, *buttons: QWidget) -> None:
        """Say what to do next, in place of the page's body."""
        empty_out(self._empty)
        picture = text()
        picture.setPixmap(qtawesome.icon(PAGES[self.title][0], color=self.pilot.theme.muted).pixmap(44))
        paragraph = text(without_flags(advice), "muted", wrap=True)
        paragraph.setFixedWidth(480)
        paragraph.setMinimumHeight(paragraph.heightForWidth(480))
        for label in (picture, text(heading, "title"), paragraph):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._empty.addLayout(row(STRETCH, label, STRETCH))
        self._empty.addLayout(row(STRETCH, *buttons, STRETCH, margin=8))
        self.subtitle.clear()
        self._faces.setCurrentIndex(0)

    def refresh(self, *, force: bool = False) -> None:
        if force or (self.isVisible() and self.pilot.study.last_change() != self._loaded_at):
            self.show_later(self.load)

    def show_later(self, load: Callable[[Study], Data]) -> None:
        """Show what `load` gives, in place of anything that is still loading."""
        self._loaded_at = self.pilot.study.last_change()
        if self._job:
            self._job.abandon()

        def on_thread(progress: Progress) -> Data:
            with self.pilot.study.again() as study:
                return load(study)

        def arrived(data: Data) -> None:
            self._job = None
            self.show_body()
            self.show_data(data)

        def refused(refusal: Exception) -> None:
            self._job = None
            self.show_refusal(refusal)

        self._job = Job(self, on_thread, arrived, refused)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._notice.hide()
        self.refresh()

    def shutdown(self) -> None:
        """The study is about to close."""
