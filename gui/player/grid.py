"""Up to nine cameras on one clock. Only the player's own camera is under review, and only it earns credit."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from gui.player.player import Player
from gui.player.view import View
from gui.theme import DARK
from labelling.footage.reel import Reel
from labelling.video.followers import Followers

MOST_OTHERS = 8

_STYLE = f"""
Grid {{ background: {DARK.window}; }}
_Cell {{ background: {DARK.panel}; border: none; }}
_Cell[marked="true"] {{ border: 2px solid {DARK.accent}; }}
QLabel#title {{ background: {DARK.panel}; color: {DARK.muted}; padding: 2px 6px; }}
_Cell[marked="true"] QLabel#title {{ background: {DARK.accent}; color: {DARK.on_accent}; font-weight: 600; }}
"""
_SETTLE_MS = 120
"""The others go to their exact frames once the time has stood still for this long."""


class _Cell(QFrame):
    def __init__(self, name: str, content: QWidget) -> None:
        super().__init__()
        self.title = QLabel(name, textFormat=Qt.TextFormat.PlainText)
        self.title.setObjectName("title")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.title)
        column.addWidget(content, 1)

    def mark(self, marked: bool) -> None:
        if marked != self.property("marked"):
            self.setProperty("marked", marked)
            self.title.setVisible(marked)
            self.setStyleSheet(_STYLE)  # Qt reads a property only when it is given a style.


class Grid(QFrame):
    """Lays out the player, and takes its place in the window."""

    _decoded = Signal()

    def __init__(self, player: Player, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setStyleSheet(_STYLE)
        self.views: list[View] = []
        self._player, self._own = player, _Cell("Under review", player)
        self._cells: list[_Cell] = []
        self._time, self._stride = player.time, 0
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(2)
        self._followers = followers = Followers(self._decoded.emit)
        self.destroyed.connect(lambda: followers.release())
        # However many pictures come in one turn of the event loop, the views are gone through once.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._draw)
        self._settling.timeout.connect(self._draw)
        self._decoded.connect(self._soon.start, Qt.ConnectionType.QueuedConnection)
        player.moved.connect(self._follow)
        player.speed_changed.connect(self._draw)
        self.show_others([])

    def show_others(self, cameras: Sequence[tuple[str, Reel]]) -> None:
        """The first eight are shown. With none, the player has the whole space again."""
        cameras = cameras[:MOST_OTHERS]
        for cell in self._cells:
            self._layout.removeWidget(cell)
            cell.hide()
            cell.deleteLater()
        self._followers.follow([reel for _, reel in cameras])
        self.views = [View(adjustable=False) for _ in cameras]
        self._cells = [_Cell(name, view) for (name, _), view in zip(cameras, self.views, strict=True)]
        self._own.mark(bool(cameras))
        self._arrange()
        for view in self.views:
            view.adjusted.connect(self._soon.start)
        self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._soon.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._followers.release()

    def _arrange(self) -> None:
        """The player keeps most of the space. The others go down its right side, and then along beneath."""
        count = len(self._cells)
        if count <= 3:
            rows, across = max(count, 1), 2
            places = [(row, across) for row in range(rows)]
        else:
            rows = count // 2 + 1
            across = rows - 1
            places = [(row, across) for row in range(across)] + [(across, each) for each in range(rows)]
        self._layout.addWidget(self._own, 0, 0, rows if count <= 3 else across, across)
        for cell, place in zip(self._cells, places, strict=False):
            self._layout.addWidget(cell, *place)
        for each in range(MOST_OTHERS):
            self._layout.setRowStretch(each, int(each < rows))
            self._layout.setColumnStretch(each, int(each < across + bool(count)))

    def _follow(self, time: int) -> None:
        self._time, self._stride = time, time - self._time
        if self.views:
            self._settling.start()
            self._draw()

    def _draw(self) -> None:
        if not self.views or not self.isVisible():
            return
        playing = bool(self._player.speed)
        exact = not playing and not self._settling.isActive()
        box = max(view.box or (0, 0) for view in self.views)
        pictures = self._followers.pictures(self._player.time, box, exact, self._stride if playing else 0)
        for view, content in zip(self.views, pictures, strict=True):
            if content:
                view.draw_later(content)
