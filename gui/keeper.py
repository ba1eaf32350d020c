"""Automatic backups, for as long as a window has a study open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from gui.work import Job
from labelling.study.backups import back_up

_MINUTES_BETWEEN_BACKUPS = 15


class Keeper(QTimer):
    """Backs up at once and then at intervals, until `stop`. An unchanged study is not copied again."""

    def __init__(self, window: QWidget, study: Path, refused: Callable[[Exception], object]) -> None:
        super().__init__(window, interval=_MINUTES_BETWEEN_BACKUPS * 60_000)
        self._window, self._study, self._refused = window, study, refused
        self.timeout.connect(self._back_up)
        self.start()
        self._back_up()

    def _back_up(self) -> None:
        Job(self._window, partial(back_up, self._study), lambda _: None, self._refused)
