"""Collecting Python's garbage on the UI thread alone.

Python collects on whichever thread happens to be allocating. A job or a decoder would then destroy Qt objects
that belong to the UI thread, and could deadlock with it over Qt's locks and Python's.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

_MILLISECONDS_BETWEEN_LOOKS = 500
_THRESHOLDS = (5_000, 10, 10)
"""As in `gc.set_threshold`: new objects, and then collections of the generation below."""


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    timer = QTimer(interval=_MILLISECONDS_BETWEEN_LOOKS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        gc.enable()


def _collect_what_is_due() -> None:
    if due := [age for age, count in enumerate(gc.get_count()) if count > _THRESHOLDS[age]]:
        gc.collect(max(due))
