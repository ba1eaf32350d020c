"""What the pages of the manager's window have in common."""

from collections.abc import Callable
from threading import Thread

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from gui.icons import icon
from gui.theme import Theme
from gui.widgets import STRETCH, column, empty_out, frame, row, say, text, without_flags
from gui.work import Job, paint_after_a_breath, with_progress
from labelling.errors import Progress
from labelling.study import Study

PAGES = {
    "Footage": ("film", "gui.pilot.footage.page:FootagePage"),
    "Standard": ("book", "gui.pilot.standard.page:StandardPage"),
    "Plan": ("clipboard", "gui.pilot.plan.page:PlanPage"),
    "Review": ("eye", "gui.pilot.tasks.page:TasksPage"),
    "Alerts": ("bell", "gui.pilot.alerts.page:AlertsPage"),
    "Results": ("chart", "gui.pilot.results.page:ResultsPage"),
    "Measures": ("tally", "gui.pilot.measures.page:MeasuresPage"),
    "Report": ("page", "gui.pilot.report:ReportPage"),
    "History": ("clock", "gui.pilot.history.page:HistoryPage"),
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
        self._latest: Thread | None = None

    def work[Result](
        self,
        title: str,
        work: Callable[[Study, Progress], Result],
        done: Callable[[Result], object] | None = None,
        refused: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Do something to the study, after whatever was asked before, and then bring the page up to date."""
        earlier = self._latest

        def on_thread(progress: Progress) -> Result:
            if earlier:
                earlier.join()
            with self.study.again() as study:
                return work(study, progress)

        def finish(result: Result) -> None:
            if done:
                done(result)
            self.edited.emit()

        job = with_progress(self.window, title, on_thread, finish, refused)
        self._latest = job.worker
        return job


class Page[Data](QWidget):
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
        self._empty = column(row(STRETCH, text("Loading…", "muted"), STRETCH), spacing=10)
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
        picture.setPixmap(icon(PAGES[self.title][0], self.pilot.theme.muted).pixmap(44))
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
            paint_after_a_breath(self)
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
