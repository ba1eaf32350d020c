"""Long work, off the UI thread."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from gui.widgets import tell
from labelling.errors import Cancelled, Progress, Refusal, as_refusal

Result = TypeVar("Result")


class Job(QObject):
    """Runs `work` on a thread, and then `done` or `refused` on the UI thread, unless it was stopped."""

    progressed = Signal(int, int)
    finished = Signal()
    _ended = Signal()
    _outcome: tuple[Any, Exception | None]

    def __init__(
        self,
        parent: QWidget,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        refused: Callable[[Exception], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self._work, self._done = work, done
        self._refused = refused or (lambda refusal: tell(parent, str(refusal)))
        self._stop_asked = self._abandoned = False
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="job")
        self._thread.start()

    def stop(self) -> None:
        """Ask the work to stop at its next step. If it has none left, it is reported as done."""
        self._stop_asked = True

    def abandon(self) -> None:
        """Stop, and report nothing, as nobody wants the result any more."""
        self._stop_asked = self._abandoned = True

    def wait(self) -> None:
        self._thread.join()

    def _progress(self, done: int, total: int) -> None:
        if self._stop_asked:
            raise Cancelled
        self.progressed.emit(done, total)

    def _run(self) -> None:
        try:
            with as_refusal():
                result = self._work(self._progress)
        except Exception as error:
            self._outcome = None, error
        else:
            self._outcome = result, None
        self._ended.emit()

    def _deliver(self) -> None:
        # The thread must let go first, or it could be the one to destroy this and the widgets it refers to.
        self.wait()
        self.finished.emit()
        self.setParent(None)
        result, error = self._outcome
        del self._outcome
        if self._abandoned or isinstance(error, Cancelled):
            return
        if error is None:
            self._done(result)
        elif isinstance(error, Refusal):
            self._refused(error)
        else:
            raise error


def with_progress(
    parent: QWidget,
    title: str,
    work: Callable[[Progress], Result],
    done: Callable[[Result], object],
    refused: Callable[[Exception], object] | None = None,
) -> None:
    """Run a job behind a progress bar with Cancel, which appears only if the job takes a noticeable time."""
    dialog = QProgressDialog(title, "Cancel", 0, 0, parent, minimumDuration=300)
    dialog.setWindowTitle("Truthreel")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setAutoReset(False)
    dialog.setMinimumWidth(360)
    job = Job(parent, work, done, refused)
    dialog.setValue(0)

    def advance(steps: int, total: int) -> None:
        dialog.setMaximum(total)
        dialog.setValue(steps)

    job.progressed.connect(advance, Qt.ConnectionType.QueuedConnection)
    job.finished.connect(dialog.reset)
    job.finished.connect(dialog.deleteLater)
    dialog.canceled.connect(job.stop)


def finish_jobs(window: QWidget) -> None:
    """Before a window closes: no thread may outlive what it reports to."""
    jobs = window.findChildren(Job)
    for job in jobs:
        job.abandon()
    for job in jobs:
        job.wait()
