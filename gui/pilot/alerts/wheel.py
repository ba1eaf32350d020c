"""Scrolling a form must not change whichever choice passes under the pointer."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget


class _WheelFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def pass_wheel_on(widget: QWidget) -> None:
    widget.installEventFilter(_WheelFilter(widget))
