"""Long work, off the UI thread."""

import threading
from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from gui.widgets import tell
from labelling.errors import Cancelled, Progress, Refusal, as_refusal

_BREATH_MILLISECONDS = 10
_LONGEST_BREATH_SECONDS = 0.15
_running: set[Job] = set()
"""Or a job's own thread could be the one to destroy it, and the widgets that it refers to."""
_imported: dict[str, Any] = {}


class Job(QObject):
    """Runs `work` on a thread, and then `done` or `refused` on the UI thread, unless it was stopped."""

    progressed = Signal(int, int)
    finished = Signal()
    _ended = Signal()
    _outcome: tuple[Any, Exception | None]

    def __init__[Result](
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
        self.worker = threading.Thread(target=self._run, name="job")
        _running.add(self)
        self.worker.start()

    def stop(self) -> None:
        """Ask the work to stop at its next step. If it has none left, it is reported as done."""
        self._stop_asked = True

    def abandon(self) -> None:
        """Stop, and report nothing, as nobody wants the result any more."""
        self._stop_asked = self._abandoned = True

    def wait(self) -> None:
        self.worker.join()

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

    def let_go(self) -> None:
        """To its parent and its listeners it has now finished, though its thread may run on for a while."""
        if self.parent():
            self.finished.emit()
            self.setParent(None)

    def _deliver(self) -> None:
        self.wait()
        _running.discard(self)
        self.let_go()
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


def with_progress[Result](
    parent: QWidget,
    title: str,
    work: Callable[[Progress], Result],
    done: Callable[[Result], object],
    refused: Callable[[Exception], object] | None = None,
) -> Job:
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
    return job


def once_imported(parent: QWidget, name: str, then: Callable[[Any], object]) -> None:
    """Call back with what "module:name" names. The first time, its libraries load on another thread."""
    if name in _imported:
        then(_imported[name])
    else:
        Job(parent, lambda _: _imported.setdefault(name, resolve_name(name)), then)


def after_a_breath(parent: QWidget, then: Callable[[], object]) -> None:
    """Break up work that only the UI thread can do, such as building widgets. Input is handled between."""
    # A timer fires only after the painting that is due. If the window has gone, it never does.
    breathed = threading.Event()
    QTimer.singleShot(_BREATH_MILLISECONDS, parent, lambda: breathed.set())
    Job(parent, lambda _: breathed.wait(_LONGEST_BREATH_SECONDS), lambda _: then())


def paint_after_a_breath(widget: QWidget) -> None:
    """Before filling it. Painting a page takes as long as filling it, and input is then handled between."""
    widget.setUpdatesEnabled(False)
    QTimer.singleShot(_BREATH_MILLISECONDS, widget, lambda: widget.setUpdatesEnabled(True))


def discard_in_turn(widgets: Sequence[QWidget]) -> None:
    """Destroy hidden widgets one at a time, with input handled between. The last holds the others."""

    def discard() -> None:
        widgets[0].deleteLater()
        if widgets[1:]:
            discard_in_turn(widgets[1:])

    QTimer.singleShot(_BREATH_MILLISECONDS, widgets[-1], discard)


def abandon_jobs(window: QWidget) -> None:
    """Before a window closes. It does not wait: a job has its own connection, and reports nothing more."""
    for job in window.findChildren(Job):
        job.abandon()
        job.let_go()


def finish_jobs() -> None:
    """Before the program ends."""
    for job in _running:
        job.abandon()
    for job in _running:
        job.wait()
