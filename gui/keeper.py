"""Automatic backups, for as long as a window has a study open."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.work import Job
from labelling.errors import Progress, ignore_progress
from labelling.study.backups import back_up

_MINUTES_BETWEEN_BACKUPS = 15
_one_at_a_time = Lock()
"""Or a window that opens as another closes would make the same copy again."""


class Keeper(QTimer):
    """Backs up at once, at intervals and at `finish`. An unchanged study is not copied again."""

    def __init__(self, window: QWidget, study: Path, refused: Callable[[Exception], object]) -> None:
        super().__init__(window, interval=_MINUTES_BETWEEN_BACKUPS * 60_000)
        self._window, self._study, self._refused = window, study, refused
        self.timeout.connect(self._back_up)
        self.start()
        self._back_up()

    def finish(self) -> None:
        """The window does not wait for the last copy, but the program does before it ends."""
        self.stop()
        job = Job(self._window, lambda _: self._copy(ignore_progress), lambda _: None)
        job.abandon()
        job.let_go()

    def _back_up(self) -> None:
        Job(self._window, self._copy, lambda _: None, self._refused)

    def _copy(self, progress: Progress) -> None:
        with _one_at_a_time:
            back_up(self._study, progress)
