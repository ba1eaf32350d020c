"""What the Results page hands to each of its tabs."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from gui.work import Job
from metrics.analysis.conditions import Condition
from metrics.analysis.settings import Settings
from metrics.evaluation import Evaluation
from metrics.scoring import Scorecard, Tally


@dataclass(frozen=True, eq=False)
class Result:
    """One system on one event type, under the rule in view."""

    evaluation: Evaluation
    type: str
    settings: Settings
    conditions: Sequence[Condition]

    @property
    def scorecard(self) -> Scorecard:
        return self.evaluation.scorecard

    @property
    def tally(self) -> Tally:
        return self.scorecard.by_type[self.type]


class Tab[Data](QWidget):
    """It works on a result only once it is in view, and off the UI thread."""

    title: str
    rows_wanted = Signal(str, object)
    """One of `metrics.findings.LISTS`, and a `Selection` or None."""

    def __init__(self) -> None:
        super().__init__()
        self.result: Result | None = None
        """The one on show."""
        self._waiting: Result | None = None
        self._latest: Result | None = None
        self._job: Job | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def work_out(self, result: Result) -> Data:
        """Runs on another thread, so it touches no widget."""
        raise NotImplementedError

    def show_data(self, data: Data) -> None:
        raise NotImplementedError

    def set_result(self, result: Result) -> None:
        self._latest = result
        self.work_again()

    def work_again(self) -> None:
        self._waiting = self._latest
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._waiting and self.isVisible() and not self.busy:
            result, self._waiting = self._waiting, None
            self._work_on(result)

    def _work_on(self, result: Result) -> None:
        def finished() -> None:
            self._job = None
            self.unsetCursor()

        def arrived(data: Data) -> None:
            if self._waiting is None:
                self.result = result
                self.show_data(data)
            self._catch_up()

        self.setCursor(Qt.CursorShape.BusyCursor)
        self._job = Job(self, lambda _: self.work_out(result), arrived)
        self._job.finished.connect(finished)
