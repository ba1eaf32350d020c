"""What the Results page hands to each of its tabs."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from labelling.footage.reel import Reel
from metrics.evaluation import Evaluation
from metrics.scoring import Scorecard, Tally


@dataclass(frozen=True)
class Result:
    """One system on one event type, under the rule in view."""

    evaluation: Evaluation
    type: str
    reels: Mapping[str, Reel]

    @property
    def scorecard(self) -> Scorecard:
        return self.evaluation.scorecard

    @property
    def tally(self) -> Tally:
        return self.scorecard.by_type[self.type]


class Tab(QWidget):
    """It draws a result only once it is in view."""

    title: str
    rows_wanted = Signal(str, object)
    """One of `metrics.findings.LISTS`, and a camera or None."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: Result | None = None

    def set_result(self, result: Result) -> None:
        self._waiting = result
        if self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        result, self._waiting = self._waiting, None
        if result:
            self.show_result(result)

    def show_result(self, result: Result) -> None:
        raise NotImplementedError
