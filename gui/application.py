"""Running the Qt application."""

import builtins
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

import resources
from gui import PLAIN_IMPORT
from gui.collector import collecting_on_this_thread
from gui.faults import reporting_faults
from gui.free_memory import returning_free_memory
from gui.launch import INSTALL_HINT
from gui.work import finish_jobs
from labelling.study.storage import waiting_at_most
from labelling.threads import SECONDS_TO_WAIT_FOR_PYTHON

_SECONDS_TO_WAIT_FOR_LOCK = 2


def run(make_window: Callable[[], QWidget]) -> None:
    # PySide inspects every import for `__feature__`, which we do not use. That slows loading by a sixth.
    builtins.__import__ = PLAIN_IMPORT
    qInstallMessageHandler(_explain_failed_start)
    application = QApplication(["truthreel"])
    qInstallMessageHandler(None)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "truthreel.svg")))
    # Every edit is already on the disk, so Ctrl+C may end the program at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with as_ui_thread(), reporting_faults(), returning_free_memory():
        window = make_window()
        window.show()
        application.exec()


@contextmanager
def as_ui_thread() -> Iterator[None]:
    """It alone destroys Qt's objects, and it says that a study is in use rather than freeze behind it."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SECONDS_TO_WAIT_FOR_PYTHON)
    with collecting_on_this_thread(), waiting_at_most(_SECONDS_TO_WAIT_FOR_LOCK):
        try:
            yield
        finally:
            finish_jobs()
            sys.setswitchinterval(usual)


def _explain_failed_start(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts when it cannot reach the display, so this is the last chance to say why."""
    if kind == QtMsgType.QtFatalMsg:
        cause = "the display cannot be reached, or Qt lacks a system library"
        print(f"Error: The window cannot open: {cause}.\n{INSTALL_HINT}", file=sys.stderr, flush=True)
        os._exit(1)
