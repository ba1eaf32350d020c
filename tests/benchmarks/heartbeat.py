"""Scripting the real application from a timer, and timing how long each step keeps that timer waiting."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

_PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Step:
    name: str
    act: Callable = lambda: None
    until: Callable = lambda: True
    quiet: float = 0.08
    """It is over once `until` has held, with no job running, for this many seconds."""


def press(window, key):
    return partial(QTest.keySequence, window.focusWidget() or window, QKeySequence(key))


class Heartbeat(QTimer):
    """Takes the steps that `script` yields. The script's own looking about is not timed."""

    def __init__(self, script):
        super().__init__(interval=2, timerType=Qt.TimerType.PreciseTimer)
        QApplication.setQuitOnLastWindowClosed(False)
        self.holds = {}
        """By step: the longest gap between two beats, and the most processor time in one. Both in ms."""
        self._script, self._step, self._quiet_beats = script, Step("", quiet=0), 0
        self._start_clocks()
        self._began = self._busy_at = self._wall
        self.timeout.connect(self._beat)
        self.start()

    def _start_clocks(self):
        self._wall, self._processor = time.perf_counter(), time.thread_time()

    def _beat(self):
        try:
            self._note_gap()
            if self._is_over():
                self._take_next_step()
        except BaseException:
            traceback.print_exc()
            print(f"The step '{self._step.name}' failed.", file=sys.stderr, flush=True)
            os._exit(1)

    def _note_gap(self):
        gaps = 1000 * (time.perf_counter() - self._wall), 1000 * (time.thread_time() - self._processor)
        if name := self._step.name:
            self.holds[name] = tuple(map(max, self.holds.get(name, gaps), gaps, strict=True))
        self._start_clocks()

    def _is_over(self):
        if self._wall - self._began > _PATIENCE_SECONDS:
            raise TimeoutError
        if any(each.name == "job" for each in threading.enumerate()) or not self._step.until():
            self._busy_at, self._quiet_beats = self._wall, 0
        self._quiet_beats += 1
        # One long hold is no rest: what it has queued is still to come.
        return self._wall - self._busy_at >= self._step.quiet and self._quiet_beats > self._step.quiet * 200

    def _take_next_step(self):
        if step := next(self._script, None):
            self._step, self._quiet_beats = step, 0
            self._start_clocks()
            self._began = self._busy_at = self._wall
            step.act()
        else:
            self.stop()
            QApplication.exit()
