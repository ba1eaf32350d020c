"""Truthreel's own widgets. The file is indexed first, as it is after its first visit."""

import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from gui.player.grid import Grid
from gui.player.player import Player
from gui.player.view import View
from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from tests.benchmarks.players.trials import FPS, wait_for
from tests.footage_maker import recording_of, scan_recording

FRAME = SECOND // FPS


class Counter:
    """How many different pictures a view has painted."""

    def __init__(self, view):
        self.count, self._view, self._last = 0, view, None
        view.painted.connect(self._note)

    def _note(self):
        self.count += self._view._content is not self._last
        self._last = self._view._content


class Contender:
    def __init__(self, path, size):
        self._recording = recording_of(Path(path))
        if os.environ.get("BENCHMARK_PREVIEWS"):
            scan_recording(self._recording)
        self._reel, self._player, self._patches = Reel([self._recording]), Player(), ExitStack()
        view = self._player.findChild(View)
        self._counters = [Counter(view)]
        self._window = self._lay_out(view, size)
        self._window.show()
        wait_for(self._window.windowHandle().isExposed)
        self._player.load(self._reel, "gate", ZoneInfo("UTC"), 0)
        self._settle()

    def _lay_out(self, view, size):
        view.setFixedSize(*size)
        return self._player

    def _settle(self):
        frames = []
        self._player.when_exact(frames.append)
        wait_for(lambda: frames)

    @property
    def painted(self):
        return min(each.count for each in self._counters)

    def image(self):
        return self._player.picture()

    def hint(self, numbers):
        self._player.prefetch([(self._reel, number * FRAME) for number in numbers])

    def seek(self, number):
        self._player.seek(number * FRAME)
        self._settle()

    def scrub(self, number, gop):
        before = self.painted
        self._player.seek(number * FRAME)
        wait_for(lambda: self.painted > before)

    def step_back(self):
        self._player.step(-1)
        self._settle()

    def prepare(self, every):
        """As for the peers, there is no waiting for the clock or the screen, and no picture is left out."""
        self._patches.enter_context(patch("labelling.video.playback.hold", lambda *_: 0))
        self._patches.enter_context(patch("labelling.video.speeds.REFRESH", 0))
        self._counters[0].count = 0
        self._speed = {"frame": 1, "keyframe": 1000}[every]

    def run(self):
        self._player.play(self._speed)

    def pump(self):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def close(self):
        self._patches.close()
        self._player.shutdown()
        self._window.close()


class Nine(Contender):
    """The grid as a reviewer has it, at the top credited speed. The view that paints least is counted."""

    def _lay_out(self, view, size):
        grid = Grid(self._player)
        grid.setFixedSize(*size)
        grid.show_others([(f"yard {n}", Reel([replace(self._recording, id=n)])) for n in range(2, 10)])
        self._counters += map(Counter, grid.views)
        return grid

    def prepare(self, every):
        self._speed = self._player.credit_speed = 30
