"""What the user sees when an error reaches the top of any thread."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import format_tb

from PySide6.QtCore import QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QPlainTextEdit, QWidget

from gui.widgets import STRETCH, button, column, named, row, tell, text
from labelling.errors import Refusal, refusal_of
from labelling.faults import describe_fault, log_fault
from labelling.study.storage import Lost


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget | None, description: str, log: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Truthreel")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        details = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Details")
        details.setPlainText(description)
        advice = (
            "The last step may not have been done. All before it is saved. Nothing has been sent anywhere: "
            "please send us these details, and say what you were doing."
        )
        place = text(
            f"They are also in {log}" if log else "The log could not be written.", "muted", wrap=True
        )
        place.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button("Close", self.accept, "primary")
        close.setDefault(True)
        actions = [button("Copy the details", lambda: QApplication.clipboard().setText(description))]
        if log:
            folder = QUrl.fromLocalFile(log.parent)
            actions.append(button("Show the log", lambda: QDesktopServices.openUrl(folder)))
        heading = text("Truthreel has hit a fault of its own", "title")
        footer = row(*actions, STRETCH, close)
        self.setLayout(
            column(heading, text(advice, wrap=True), details, place, footer, spacing=12, margin=20)
        )
        self.resize(720, 440)
        close.setFocus()


class _Reporter(QObject):
    _raised = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[tuple[object, ...], tuple[str, Path | None]] = {}
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, error: BaseException | None) -> None:
        """From any thread."""
        if error is None or isinstance(error, SystemExit):
            return
        if isinstance(error, OSError) and error.errno:
            error = refusal_of(error)
        # A fault in a timer comes ten times a second, and would push its own cause out of the log.
        if not isinstance(error, Refusal) and _origin(error) not in self._seen:
            description = describe_fault(error)
            print(description, file=sys.stderr)
            self._seen[_origin(error)] = description, log_fault(description)
        self._raised.emit(error)

    def _show(self, error: BaseException) -> None:
        windows = list(filter(QWidget.isVisible, QApplication.topLevelWidgets()))
        window = QApplication.activeWindow() or next(iter(windows), None)
        if not isinstance(error, Refusal):
            if not any(isinstance(each, FaultDialog) for each in windows):
                self._dialog = FaultDialog(window, *self._seen[_origin(error)])
                self._dialog.open()
        elif not any(isinstance(each, QMessageBox) and each.text() == str(error) for each in windows):
            if isinstance(error, Lost) and (offer := getattr(window, "explain_refusal", None)):
                offer(error)
            else:
                tell(window, str(error))


def _origin(error: BaseException) -> tuple[object, ...]:
    return type(error), *format_tb(error.__traceback__)


@contextmanager
def reporting_faults() -> Iterator[None]:
    reporter, before = _Reporter(), (sys.excepthook, threading.excepthook)
    sys.excepthook = lambda kind, error, trace: reporter.report(error)
    threading.excepthook = lambda raised: reporter.report(raised.exc_value)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = before
