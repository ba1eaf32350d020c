"""The background scan as the review window sees it: what is known of the task in hand, and the pace."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui import settings
from gui.player.player import Player
from gui.work import Job
from labelling.footage.reel import Reel
from labelling.reviews.review import Review
from labelling.reviews.tasks import Task
from labelling.scan.background import BackgroundScan
from labelling.scan.survey import Survey
from labelling.standard import TOP_CREDITED_SPEED
from labelling.study import Study

_SECONDS_BETWEEN_SURVEYS = 0.5


class Scanning(QObject):
    surveyed = Signal()
    said = Signal(str, str)

    def __init__(self, window: QWidget, study: Study, player: Player) -> None:
        super().__init__(window)
        self._window, self._player = window, player
        self._scan = BackgroundScan(study.path)
        self.survey = Survey(Reel([]), 0, 0)
        self._job: Job | None = None
        self._trouble = ""
        self._paced = settings.recall("pace", "on") == "on"
        player.pace = self._pace

    @property
    def busy(self) -> bool:
        """Whether more of the task in hand may yet be scanned."""
        behind = self._revision != self._scan.revision
        return self._job is not None or (bool(self.survey.unscanned) and (self._scan.busy or behind))

    @property
    def slowed(self) -> bool:
        return abs(self._player.speed) > self._pace(self._player.time)

    def open(self, review: Review, later: Sequence[Task]) -> None:
        self._review = review
        self.survey = Survey(review.reel, 0, 0)
        self._scan.want(review.task, review.reel, review.position, later)
        if self._job:
            self._job.abandon()
        self._look_again()

    def tick(self) -> None:
        # A task of many files takes long to look through, so it is looked through less often.
        pause = _SECONDS_BETWEEN_SURVEYS * (1 + len(self.survey.unscanned) / 100)
        due = time.monotonic() - self._looked_at > pause
        if due and not self._job and self.survey.unscanned and self._revision != self._scan.revision:
            self._look_again()
        if self._trouble != (trouble := self._scan.trouble):
            self._trouble = trouble
            if trouble:
                self.said.emit(f"The scan has stopped: {trouble}", "warn")

    def toggle_pace(self) -> None:
        self._paced = not self._paced
        settings.remember("pace", "on" if self._paced else "off")
        self.said.emit(
            "Playback slows when something moves." if self._paced else "Playback keeps a steady speed.", ""
        )

    def close(self) -> None:
        self._scan.close()

    def _pace(self, time: int) -> float:
        # Someone who skims is going somewhere, and is not to be held up.
        if self._paced and abs(self._player.speed) <= TOP_CREDITED_SPEED:
            return self.survey.pace(time)
        return math.inf

    def _look_again(self) -> None:
        self._revision, self._looked_at = self._scan.revision, time.monotonic()
        reel, span, earlier = self._review.reel, self._review.task.with_leads, self.survey
        self._job = Job(self._window, lambda _: Survey(reel, *span, earlier), self._take)

    def _take(self, survey: Survey) -> None:
        self._job, self.survey = None, survey
        self.surveyed.emit()
