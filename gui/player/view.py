"""The picture: letterboxed, zoomed, panned and brightened."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.theme import DARK
from labelling.video.picture import Box, Picture, Region, Renderer, even

_SURROUND = QColor(DARK.window).darker(170)
Overlay = Callable[[QPainter, QRectF], None]
"""Draws over the picture. It is given where the whole picture lies, zoomed and panned."""

_ZOOMS = (2, 4)
_MOST_ZOOM = 16
_GAMMAS = (1.0, 1.6, 2.4)


class View(QWidget):
    painted = Signal(bool)
    """A picture was painted where a person could see it; and whether only part of it."""
    adjusted = Signal()
    """The size, zoom or brightness has changed."""

    def __init__(self, adjustable: bool = True) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not adjustable)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(96, 54)
        self.zoom, self.gamma = 1.0, 1.0
        self._content: Picture | str = ""
        self._centre = QPointF(0.5, 0.5)
        self._grabbed = QPointF()
        self._renderer = Renderer()
        self.overlay: Overlay | None = None

    @property
    def box(self) -> Box:
        """In the screen's own pixels."""
        ratio = self.devicePixelRatioF()
        return None if self.zoom > 1 else (round(self.width() * ratio), round(self.height() * ratio))

    def draw_later(self, content: Picture | str) -> None:
        """Paint it when the window next paints, along with whatever else has changed."""
        if content != self._content:
            self._content = content
            self.update()

    def draw(self, content: Picture | str) -> None:
        """Paint a picture or a message before returning."""
        if content is not self._content:
            self._content = content
            self.repaint()
        elif self._in_sight() and isinstance(content, Picture):
            self.painted.emit(self.zoom > 1)

    def image(self) -> QImage:
        """The picture as it is painted, without its surround. Null when there is none."""
        if isinstance(self._content, str):
            return QImage()
        return self._render(self._content)[0].copy()

    def cycle_zoom(self) -> None:
        self.set_zoom(next((each for each in _ZOOMS if each > self.zoom), 1))

    def cycle_brightness(self) -> None:
        self.gamma = _GAMMAS[(_GAMMAS.index(self.gamma) + 1) % len(_GAMMAS)]
        self._adjust()

    def set_zoom(self, zoom: float, about: QPointF | None = None) -> None:
        """`about` is a point of the widget that stays over the same part of the picture."""
        zoom = 1 if zoom < 1.02 else min(zoom, _MOST_ZOOM)
        offset = about - self.rect().toRectF().center() if about else QPointF()
        self._pan(offset * (1 - self.zoom / zoom))
        self.zoom = zoom
        self.setCursor(Qt.CursorShape.OpenHandCursor if zoom > 1 else Qt.CursorShape.ArrowCursor)
        self._pan(QPointF())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if isinstance(self._content, str):
                painter.fillRect(self.rect(), _SURROUND)
                painter.setPen(QColor(DARK.muted))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), centred, self._content)
                return
            image, corner = self._render(self._content)
            inside = QRectF(corner, image.deviceIndependentSize()).toAlignedRect().adjusted(1, 1, -1, -1)
            painter.setClipRegion(QRegion(self.rect()).subtracted(QRegion(inside)))
            painter.fillRect(self.rect(), _SURROUND)
            painter.setClipping(False)
            painter.drawImage(corner, image)
            if self.overlay:
                (width, height), region = self._full_size(self._content), self._region(self._content)
                self.overlay(
                    painter,
                    QRectF(corner.x() - region.left * width, corner.y() - region.top * height, width, height),
                )
        if self._in_sight():
            self.painted.emit(self.zoom > 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.adjusted.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.set_zoom(self.zoom * 1.25 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(self._grabbed - event.position())
        self._grabbed = event.position()

    def _in_sight(self) -> bool:
        window = self.window()
        handle = window.windowHandle()
        exposed = handle is not None and handle.isExposed() and not window.isMinimized()
        return exposed and self.isVisible() and self.visibleRegion().boundingRect() != QRect()

    def _adjust(self) -> None:
        self.update()
        self.adjusted.emit()

    def _full_size(self, picture: Picture) -> tuple[float, float]:
        """How large the whole picture is at this zoom, in the widget's units."""
        scale = self.zoom * min(self.width() / picture.width, self.height() / picture.height)
        return picture.width * scale, picture.height * scale

    def _region(self, picture: Picture) -> Region:
        if self.zoom == 1:
            return Region()
        width, height = self._full_size(picture)
        across, down = min(self.width() / width, 1), min(self.height() / height, 1)
        left = min(max(self._centre.x() - across / 2, 0), 1 - across)
        return Region(left, min(max(self._centre.y() - down / 2, 0), 1 - down), across, down)

    def _pan(self, by: QPointF) -> None:
        if isinstance(self._content, Picture):
            width, height = self._full_size(self._content)
            left, top, across, down = self._region(self._content)
            self._centre = QPointF(left + across / 2 + by.x() / width, top + down / 2 + by.y() / height)
        self._adjust()

    def _render(self, picture: Picture) -> tuple[QImage, QPointF]:
        """The image, one pixel to each of the screen's, and where its corner goes."""
        ratio, region = self.devicePixelRatioF(), self._region(picture)
        if box := self.box:
            width, height = picture.size_in(box)
        else:
            full_width, full_height = self._full_size(picture)
            width, height = even(full_width * region.width * ratio), even(full_height * region.height * ratio)
        self._pixels = self._renderer.render(picture, width, height, region, self.gamma).planes[0]
        image = QImage(
            memoryview(self._pixels), width, height, self._pixels.line_size, QImage.Format.Format_RGB32
        )
        image.setDevicePixelRatio(ratio)
        return image, QPointF(
            (self.width() * ratio - width) // 2, (self.height() * ratio - height) // 2
        ) / ratio
