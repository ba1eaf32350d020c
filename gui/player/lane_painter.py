"""Drawing a timeline's axis and lanes, at a cost set by the pixels and not by the data."""

from collections.abc import Hashable
from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from gui.player.axis import heading, ticks
from gui.player.lanes import Band, Lane, Levels, Marks
from gui.theme import DARK
from labelling.spans import Times

AXIS_HEIGHT = 24
_TICK_SPACING = 96
_MOST_DRAWN = 200
_NARROWEST = 3
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Scale:
    """Times from `start` to `end`, laid over `width` pixels from `left`."""

    start: int
    end: int
    left: int
    width: int

    def x(self, time: int) -> float:
        """Held to just outside the view, since Qt cannot draw to a point that is months away."""
        x = (int(time) - self.start) * self.width / (self.end - self.start)
        return self.left + min(max(x, -20), self.width + 20)

    def time(self, x: float) -> int:
        return self.start + round((x - self.left) * (self.end - self.start) / self.width)

    def edges(self, ratio: float) -> Times:
        """The time at each edge of the screen's own pixels."""
        return self.start + np.linspace(0, self.end - self.start, round(self.width * ratio) + 1).astype(
            np.int64
        )


def paint_axis(painter: QPainter, scale: Scale, height: int, zone: ZoneInfo, clock: bool) -> None:
    painter.setPen(QColor(DARK.text))
    painter.drawText(QRectF(10, 0, scale.left - 12, AXIS_HEIGHT), _LEFT, heading(scale.start, zone))
    for time, label in ticks(scale.start, scale.end, max(scale.width / _TICK_SPACING, 2), zone, clock):
        x = round(scale.x(time))
        painter.fillRect(x, 7, 1, AXIS_HEIGHT - 7, QColor(DARK.line))
        painter.fillRect(x, AXIS_HEIGHT, 1, height - AXIS_HEIGHT, QColor(DARK.raised))
        if x + 5 + painter.fontMetrics().horizontalAdvance(label) <= scale.left + scale.width:
            painter.setPen(QColor(DARK.muted))
            painter.drawText(QRectF(x + 5, 0, 2 * _TICK_SPACING, AXIS_HEIGHT), _LEFT, label)


def paint_lane(painter: QPainter, scale: Scale, lane: Lane, box: QRectF, selected: Hashable) -> None:
    painter.setPen(QColor(DARK.muted))
    title = painter.fontMetrics().elidedText(lane.title, Qt.TextElideMode.ElideRight, scale.left - 16)
    painter.drawText(QRectF(10, box.top() - 3, scale.left - 12, box.height() + 6), _LEFT, title)
    painter.save()
    painter.setClipRect(box.adjusted(0, -2, 0, 2))
    painter.fillRect(box, QColor(0, 0, 0, 60))
    ratio = painter.device().devicePixelRatioF()
    edges = scale.edges(ratio)
    for layer in lane.layers:
        if isinstance(layer, Band):
            _paint_columns(painter, layer.columns(edges), box)
            continue
        if isinstance(layer, Levels):
            _paint_columns(painter, layer.pixels(edges, round(box.height() * ratio)), box)
            continue
        places = layer.between(scale.time(box.left() - _NARROWEST), scale.end + 1)
        if len(places) > _MOST_DRAWN:
            _paint_columns(painter, layer.columns(edges), box.adjusted(0, 2, 0, -2))
        else:
            for place in places.tolist():
                paint_mark(painter, layer, place, mark_box(scale, layer, place, box))
        if (chosen := layer.place_of(selected)) is not None:
            paint_mark(painter, layer, chosen, mark_box(scale, layer, chosen, box), selected=True)
    painter.restore()


def mark_box(scale: Scale, marks: Marks, place: int, lane: QRectF) -> QRectF:
    left, right = round(scale.x(marks.starts[place])), round(scale.x(marks.ends[place]))
    if right - left < _NARROWEST:
        left, right = left - 1, left - 1 + _NARROWEST
    pitch = (lane.height() - 3) // int(marks.rows[place])
    return QRectF(left, lane.top() + 2 + pitch * int(marks.row[place]), right - left, pitch - 1)


def paint_mark(painter: QPainter, marks: Marks, place: int, box: QRectF, selected: bool = False) -> None:
    colour = QColor.fromRgba(int(marks.colours[place]))
    faint = QColor(colour)
    faint.setAlpha(50)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(faint if marks.hollow[place] else colour)
    painter.setPen(colour)
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 2, 2)
    if selected:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(DARK.text), 2))
        painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), 3, 3)


def paint_playhead(painter: QPainter, x: float, height: int) -> None:
    x, colour = round(x), QColor(DARK.text)
    painter.fillRect(x, AXIS_HEIGHT - 2, 1, height - AXIS_HEIGHT, colour)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    top = AXIS_HEIGHT - 6
    painter.drawPolygon([QPointF(x - 4.5, top), QPointF(x + 5.5, top), QPointF(x + 0.5, top + 7)])


def _paint_columns(painter: QPainter, colours: NDArray[np.uint32], box: QRectF) -> None:
    height, width = np.atleast_2d(colours).shape
    painter.drawImage(box, QImage(colours.data, width, height, QImage.Format.Format_ARGB32))
