"""The Qt application, and what happens when something goes wrong in it."""

import os
import signal
import sys
import traceback
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

import resources
from gui.launch import INSTALL_HINT
from gui.widgets import tell
from labelling.errors import Refusal


def run(make_window: Callable[[], QWidget]) -> None:
    qInstallMessageHandler(_explain_failed_start)
    application = QApplication(["truthreel"])
    qInstallMessageHandler(None)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "truthreel.svg")))
    sys.excepthook = report_error
    # Every edit is already on the disk, so Ctrl+C may end the program at once.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = make_window()
    window.show()
    application.exec()


def _explain_failed_start(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts when it cannot reach the display, so this is the last chance to say why."""
    if kind == QtMsgType.QtFatalMsg:
        cause = "the display cannot be reached, or Qt lacks a system library"
        print(f"Error: The window cannot open: {cause}.\n{INSTALL_HINT}", file=sys.stderr, flush=True)
        os._exit(1)


def report_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    window = QApplication.activeWindow() or next(
        filter(QWidget.isVisible, QApplication.topLevelWidgets()), None
    )
    if isinstance(error, Refusal):
        tell(window, str(error))
        return
    detail = "".join(traceback.format_exception(error))
    print(detail, file=sys.stderr)
    # A fault in a timer would otherwise open ten boxes a second.
    if not any(isinstance(each, QMessageBox) and each.isVisible() for each in QApplication.topLevelWidgets()):
        tell(
            window,
            "Truthreel has hit a fault of its own. Your work is saved. Please send us the details.",
            detail,
        )
