"""Running the Qt application."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

import resources
from gui.collector import collecting_on_this_thread
from gui.faults import reporting_faults
from gui.launch import INSTALL_HINT
from labelling.study.storage import waiting_at_most

_SECONDS_TO_WAIT_FOR_LOCK = 2


def run(make_window: Callable[[], QWidget]) -> None:
    qInstallMessageHandler(_explain_failed_start)
    application = QApplication(["truthreel"])
    qInstallMessageHandler(None)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "truthreel.svg")))
    # Every edit is already on the disk, so Ctrl+C may end the program at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with as_ui_thread(), reporting_faults():
        window = make_window()
        window.show()
        application.exec()


@contextmanager
def as_ui_thread() -> Iterator[None]:
    """It alone destroys Qt's objects, and it says that a study is in use rather than freeze behind it."""
    with collecting_on_this_thread(), waiting_at_most(_SECONDS_TO_WAIT_FOR_LOCK):
        yield


def _explain_failed_start(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts when it cannot reach the display, so this is the last chance to say why."""
    if kind == QtMsgType.QtFatalMsg:
        cause = "the display cannot be reached, or Qt lacks a system library"
        print(f"Error: The window cannot open: {cause}.\n{INSTALL_HINT}", file=sys.stderr, flush=True)
        os._exit(1)
