"""The small picture that follows the pointer along a timeline."""

from zoneinfo import ZoneInfo

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame, QLabel, QVBoxLayout, QWidget

from gui.player.view import View
from gui.theme import DARK
from labelling.clocks import show_time
from labelling.footage.reel import Reel
from labelling.video.followers import Followers

_STYLE = f"""
Thumbnail {{ background: {DARK.panel}; border: 1px solid {DARK.line}; }}
QLabel {{ background: transparent; color: {DARK.text}; padding: 3px; }}
"""
_LINGER_MS = 3000


class Thumbnail(QFrame):
    """A window of its own, so that it can lie over the player without making it paint again."""

    _decoded = Signal()

    def __init__(self, timeline: QWidget) -> None:
        super().__init__(timeline, Qt.WindowType.ToolTip | Qt.WindowType.WindowTransparentForInput)
        self.setStyleSheet(_STYLE)
        self._timeline = timeline
        self.view, self.caption = View(), QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.view.setFixedSize(256, 144)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.view)
        column.addWidget(self.caption)
        self._reel: Reel | None = None
        self._time = 0
        self._followers = followers = Followers(self._decoded.emit)
        self._decoded.connect(self._draw, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: followers.release())
        self._rest = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._rest.timeout.connect(followers.release)

    def set_reel(self, reel: Reel | None) -> None:
        if reel is not self._reel:
            self.hide()
            self._reel = reel
            self._followers.follow([reel] if reel else [])

    def show_at(self, time: int, zone: ZoneInfo, x: int) -> None:
        """Stand above that point of the timeline."""
        if self._reel is None or self._reel.at(time) is None:
            self.hide()
            return
        self._time = time
        self._rest.stop()
        self.caption.setText(show_time(time, zone))
        self.adjustSize()
        left = max(min(x - self.width() // 2, self._timeline.width() - self.width()), 0)
        self.move(self._timeline.mapToGlobal(QPoint(left, -self.height() - 4)))
        self.show()
        self._draw()

    def release(self) -> None:
        self.hide()
        self._followers.release()

    def hideEvent(self, event: QHideEvent) -> None:
        self.view.draw_later("")
        self._followers.forget()
        self._rest.start()

    def _draw(self) -> None:
        if self.isVisible() and (content := self._followers.pictures(self._time, self.view.box)[0]):
            self.view.draw_later(content)
