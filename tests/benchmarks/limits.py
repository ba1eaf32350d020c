"""The window beside its own limits, where it has no peer."""

import sys
import tempfile
import time
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
from PySide6.QtWidgets import QApplication

from gui.player.timeline import Band, Lane, Levels, Marks, Timeline
from labelling.clocks import DAY, HOUR, MINUTE, SECOND
from labelling.spans import Spans
from tests.benchmarks.footage import KINDS, footage
from tests.benchmarks.harness import Measured, worst_of
from tests.benchmarks.players.contest import run_module
from tests.benchmarks.players.trials import wait_for

_ROWS = 100_000


@cache
def _in_use(quick):
    with tempfile.TemporaryDirectory() as home:
        files = [footage(kind, 600) for kind in KINDS]
        return run_module(sys.executable, "window", 18 if quick else 90, *files, TRUTHREEL_HOME=home)


def window_memory(quick):
    return Measured(_in_use(quick)[1], 1000, "the limit", "MB")


def key_answer(quick):
    return Measured(float(np.percentile(_in_use(quick)[0], 95)), 50, "the limit", "ms")


def timeline(quick):
    application = QApplication.instance() or QApplication([])
    chance, first = np.random.default_rng(1), 1_750_000_000 * SECOND
    starts = first + np.arange(_ROWS) * (90 * DAY // _ROWS)
    labels = first + chance.integers(0, 90 * DAY, _ROWS)
    widget = Timeline()
    widget.set_lanes(
        [
            Lane("Footage", [Band(Spans.from_arrays(starts, starts + MINUTE), "grey")]),
            Lane("Activity", [Levels(starts, starts + MINUTE, chance.random(_ROWS), "green")]),
            Lane("Labels", [Marks(labels, labels + chance.integers(0, 30 * SECOND, _ROWS), "orange")]),
        ]
    )
    widget.set_extent(first, first + 90 * DAY, ZoneInfo("Europe/Berlin"))
    widget.setFixedWidth(1920)
    widget.show()
    wait_for(widget.windowHandle().isExposed)
    cases = {}
    # At 4 hours, about as many labels are in view as are ever drawn one by one.
    for name, length in {"80 days": 80 * DAY, "a day": DAY, "4 hours": 4 * HOUR, "a minute": MINUTE}.items():
        times = []
        for frame in range(60 if quick else 300):
            began, start = time.perf_counter(), first + frame * length // 3000
            widget.show_range(start, start + length)
            application.processEvents()
            times.append(1000 * (time.perf_counter() - began))
        cases[name] = Measured(float(np.percentile(times, 95)), 1000 / 60, "one refresh", "ms")
    widget.close()
    return worst_of(cases)


BENCHMARKS = {"window-memory": window_memory, "key-answer": key_answer, "timeline": timeline}
