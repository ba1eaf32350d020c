"""A sheet of trails on screen."""

import time
from collections.abc import Callable, Sequence
from zoneinfo import ZoneInfo

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from gui.theme import DARK
from labelling.clocks import show_duration, show_time
from labelling.scan.trails import TRAILS_ON_A_SHEET, Trail

_HIGHLIGHT = (255, 214, 10)
_GAMMAS = (1.0, 1.6, 2.4)
_CAPTION_HEIGHT = 22
_SPACING = 6


class Sheet(QWidget):
    clicked = Signal(object)
    """The moment that the figure under the pointer came from."""

    def __init__(self, zone: ZoneInfo, key_of: Callable[[int], str]) -> None:
        """`key_of` names the key that plays the trail with that number."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Trail sheet")
        self.setMouseTracking(True)
        self._zone, self._key_of = zone, key_of
        self._highlighted, self._gamma = True, 1.0
        self.show_trails([], "")

    def show_trails(self, trails: Sequence[Trail], message: str = "") -> None:
        """The message stands in when there are none."""
        self.trails, self._message = trails, message
        self.seen_since: float | None = None
        """When all of it was first painted where a person could see it."""
        self._redraw()

    def toggle_highlight(self) -> None:
        self._highlighted = not self._highlighted
        self._redraw()

    def cycle_brightness(self) -> None:
        self._gamma = _GAMMAS[(_GAMMAS.index(self._gamma) + 1) % len(_GAMMAS)]
        self._redraw()

    def in_sight(self) -> bool:
        window = self.window()
        handle = window.windowHandle()
        return handle is not None and handle.isExposed() and not window.isMinimized() and self.isVisible()

    def boxes(self) -> list[QRectF]:
        """Where each trail's picture is: in reading order, and as large as the window allows."""
        if not self.trails:
            return []
        height, width = self.trails[0].sources.shape

        def scale(columns: int) -> float:
            across = (self.width() - _SPACING) / columns - _SPACING
            down = (self.height() - _SPACING) / (TRAILS_ON_A_SHEET // columns) - _SPACING - _CAPTION_HEIGHT
            return float(min(across / width, down / height))

        columns = max(
            (each for each in range(1, TRAILS_ON_A_SHEET + 1) if TRAILS_ON_A_SHEET % each == 0), key=scale
        )
        across, down = int(width * scale(columns)), int(height * scale(columns))
        step_x, step_y = across + _SPACING, down + _SPACING + _CAPTION_HEIGHT
        left = (self.width() - columns * step_x + _SPACING) // 2
        top = (self.height() - TRAILS_ON_A_SHEET // columns * step_y + _SPACING) // 2
        return [
            QRectF(left + place % columns * step_x, top + place // columns * step_y, across, down)
            for place in range(len(self.trails))
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(DARK.window).darker(170))
            painter.setPen(QColor(DARK.muted))
            if not self.trails:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._message)
                return
            for place, (trail, box) in enumerate(zip(self.trails, self.boxes(), strict=True)):
                painter.drawImage(box, self._image(place, (box.size() * self.devicePixelRatioF()).toSize()))
                self._paint_caption(painter, trail, box, self._key_of(place + 1))
        whole = QRegion(self.rect()).subtracted(event.region()).isEmpty()
        if self.seen_since is None and whole and self.in_sight():
            self.seen_since = time.monotonic()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = any(box.contains(event.position()) for box in self.boxes())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for trail, box in zip(self.trails, self.boxes(), strict=True):
            if event.button() == Qt.MouseButton.LeftButton and box.contains(event.position()):
                at: QPointF = event.position() - box.topLeft()
                self.clicked.emit(trail.moment_at(at.x() / box.width(), at.y() / box.height()))
                return

    def _paint_caption(self, painter: QPainter, trail: Trail, box: QRectF, key: str) -> None:
        line = QRectF(box.left() + 2, box.bottom(), box.width() - 4, _CAPTION_HEIGHT)
        strip, middle = trail.strip, Qt.AlignmentFlag.AlignVCenter
        painter.setPen(QColor(DARK.muted))
        start = show_time(strip.start, self._zone).split()[-1]
        painter.drawText(line, middle, f"{key}    {start} · {show_duration(strip.end - strip.start)}")
        if trail.crowded:
            painter.setPen(QColor(DARK.warn))
            painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, "Too busy to clear: play it")

    def _redraw(self) -> None:
        self._images: dict[int, QImage] = {}
        self.update()

    def _image(self, place: int, size: QSize) -> QImage:
        if place not in self._images or self._images[place].size() != size:
            trail = self.trails[place]
            pixels = trail.pixels.copy()
            if self._gamma != 1:
                pixels = (255 * np.linspace(0, 1, 256) ** (1 / self._gamma)).astype(np.uint8).take(pixels)
            if self._highlighted:
                pixels.reshape(-1, 3)[np.flatnonzero(trail.outline)] = _HIGHLIGHT
            height, width = trail.sources.shape
            image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
            # Smooth scaling averages, so no pixel of a small figure is dropped.
            self._images[place] = image.convertToFormat(QImage.Format.Format_RGB32).scaled(
                size, mode=Qt.TransformationMode.SmoothTransformation
            )
        return self._images[place]
