"""Collecting Python's garbage on the UI thread alone.

Python collects on whichever thread happens to be allocating. A job or a decoder would then destroy Qt objects
that belong to the UI thread, and could deadlock with it over Qt's locks and Python's.

A collection stops every thread, for a time that grows with the objects in it. So libraries and large results
are frozen, which leaves them out. They are thawed when the user turns to another program.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication

_MILLISECONDS_BETWEEN_LOOKS = 500
_THRESHOLDS = (5_000, 10, 10)
"""As in `gc.set_threshold`: new objects, and then collections of the generation below."""
_MOST_OBJECTS = 25_000


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    timer = QTimer(interval=_MILLISECONDS_BETWEEN_LOOKS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()
    application = QGuiApplication.instance()
    assert isinstance(application, QGuiApplication)
    application.applicationStateChanged.connect(_thaw_if_unattended)
    gc.disable()
    gc.freeze()
    try:
        yield
    finally:
        timer.stop()
        application.applicationStateChanged.disconnect(_thaw_if_unattended)
        gc.unfreeze()
        gc.enable()


def _collect_what_is_due() -> None:
    counts = gc.get_count()
    if due := [age for age, count in enumerate(counts) if count > _THRESHOLDS[age]]:
        # Python's count is net of what was freed, so a large result that replaces another hides in it.
        if counts[0] > _MOST_OBJECTS or len(gc.get_objects(0)) > _MOST_OBJECTS:
            gc.freeze()
        else:
            _collect(max(due))


def _collect(generation: int) -> None:
    gc.collect(generation)
    if len(gc.get_objects()) > _MOST_OBJECTS:
        gc.freeze()


def _thaw_if_unattended(state: Qt.ApplicationState) -> None:
    if state != Qt.ApplicationState.ApplicationActive:
        gc.unfreeze()
        _collect(2)
