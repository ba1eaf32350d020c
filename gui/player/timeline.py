"""A zoomable strip of lanes over time. It knows nothing of labels or alerts."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from zoneinfo import ZoneInfo

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from gui.player.lane_painter import (
    AXIS_HEIGHT,
    Scale,
    mark_box,
    paint_axis,
    paint_lane,
    paint_mark,
    paint_playhead,
)
from gui.player.lanes import Band, Lane, Levels, Marks
from gui.player.thumbnail import Thumbnail
from gui.theme import DARK
from labelling.clocks import SECOND, has_clock
from labelling.footage.reel import Reel

__all__ = ["Band", "Lane", "Levels", "Marks", "Timeline"]

_CLOSEST = SECOND // 5
_MARGIN = 10
_LANE_GAP = 4
_GRIP = 4
"""Pixels within which the pointer catches a mark, and beyond which a press becomes a drag."""


@dataclass(frozen=True)
class _Hit:
    marks: Marks
    place: int
    box: QRectF
    edge: Literal["start", "end"] | None


@dataclass
class _Press:
    at: QPointF
    scale: Scale
    hit: _Hit | None
    dragged_to: int | None = None


class Timeline(QWidget):
    seek_requested = Signal(object)
    mark_clicked = Signal(object)
    edge_dragged = Signal(object, str, object)
    """A mark's key, "start" or "end", and the time at which that edge was let go."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self._extent = self._range = (0, 0)
        self._zone = ZoneInfo("UTC")
        self._focus: tuple[int, int] | None = None
        self._playhead: int | None = None
        self._selected: Hashable = None
        self._press: _Press | None = None
        self._backdrop: QPixmap | None = None  # All but the playhead, which moves with every picture.
        self._thumbnail = Thumbnail(self)
        self.set_lanes([])

    @property
    def scale(self) -> Scale:
        """The times in view, and where they are."""
        start, end = self._range
        return Scale(start, max(end, start + 1), self._gutter, max(self.width() - self._gutter - _MARGIN, 1))

    def set_extent(self, start: int, end: int, zone: ZoneInfo) -> None:
        """Set how far the view can go, and show all of it."""
        self._extent, self._zone = (int(start), int(end)), zone
        self.show_range(start, end)

    def show_range(self, start: int, end: int) -> None:
        first, last = self._extent
        length = min(max(int(end - start), _CLOSEST), last - first)
        start = min(max(int(start + end - length) // 2, first), last - length)
        self._range = start, start + length
        self._redraw()

    def set_focus_span(self, span: tuple[int, int] | None) -> None:
        """Dim everything outside it."""
        self._focus = span
        self._redraw()

    def set_lanes(self, lanes: Sequence[Lane]) -> None:
        self._lanes = list(lanes)
        titles = ["Wed 30 May", *(lane.title for lane in lanes)]
        self._gutter = min(max(map(self.fontMetrics().horizontalAdvance, titles)), 150) + 2 * _MARGIN
        self.setFixedHeight(AXIS_HEIGHT + sum(lane.height + _LANE_GAP for lane in lanes) + _LANE_GAP)
        self._redraw()

    def update_lane(self, index: int, lane: Lane) -> None:
        self._lanes[index] = lane
        self.set_lanes(self._lanes)

    def set_thumbnails(self, reel: Reel | None) -> None:
        """Show that reel's picture of whatever time the pointer rests over."""
        self._thumbnail.set_reel(reel)

    def set_playhead(self, time: int) -> None:
        """When it leaves the view, the view turns a page."""
        start, end = self._range
        if not start <= time <= end and not self._press:
            start = time - (end - start) * (1 if time > end else 9) // 10
            self.show_range(start, start + self._range[1] - self._range[0])
        for each in (self._playhead, time):
            if each is not None:
                self.update(round(self.scale.x(each)) - 6, 0, 13, self.height())
        self._playhead = time

    def select(self, key: Hashable) -> None:
        """Outline the mark with that key, or with None no mark."""
        self._selected = key
        self._redraw()

    def zoom(self, factor: float, about: int | None = None) -> None:
        """Above 1 is closer. The time `about` stays in place: by default the playhead, if it is in view."""
        start, end = self._range
        if about is None:
            playhead = self._playhead
            about = playhead if playhead is not None and start <= playhead <= end else (start + end) // 2
        factor = min(factor, max((end - start) / _CLOSEST, 1))
        self.show_range(about - round((about - start) / factor), about + round((end - about) / factor))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = self._draw_backdrop()
        scale, press = self.scale, self._press
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setClipRect(scale.left - 5, 0, scale.width + 11, self.height())
            if press and press.hit and press.hit.edge and press.dragged_to is not None:
                box = QRectF(press.hit.box)
                (box.setLeft if press.hit.edge == "start" else box.setRight)(scale.x(press.dragged_to))
                paint_mark(painter, press.hit.marks, press.hit.place, box, selected=True)
            if self._playhead is not None and scale.start <= self._playhead <= scale.end:
                paint_playhead(painter, scale.x(self._playhead), self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._thumbnail.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._thumbnail.release()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._thumbnail.hide()
        across, along = event.angleDelta().x(), event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(across) > abs(along):
            self._pan(self.scale, (across or along) / 120 * self.width() / 10)
        else:
            self.zoom(1.4 ** (along / 120), self._time_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self._thumbnail.hide()
        if event.button() == Qt.MouseButton.LeftButton and at.x() >= self._gutter - _GRIP:
            self._press = press = _Press(at, self.scale, self._hit(at))
            if press.hit:
                self.mark_clicked.emit(press.hit.marks.keys[press.hit.place])
            elif at.y() >= AXIS_HEIGHT:
                self.seek_requested.emit(self._time_at(at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, press = event.position(), self._press
        if press is None:
            self.setCursor(self._cursor_at(at))
            if at.x() >= self._gutter and self._extent[0] < self._extent[1]:
                self._thumbnail.show_at(self._time_at(at), self._zone, round(at.x()))
            else:
                self._thumbnail.hide()
        elif press.dragged_to is not None or abs(at.x() - press.at.x()) >= _GRIP:
            press.dragged_to = self._time_at(at)
            if press.at.y() < AXIS_HEIGHT:
                self._pan(press.scale, at.x() - press.at.x())
                return
            if (hit := press.hit) and hit.edge:
                start, end = int(hit.marks.starts[hit.place]), int(hit.marks.ends[hit.place])
                press.dragged_to = (
                    min(press.dragged_to, end) if hit.edge == "start" else max(press.dragged_to, start)
                )
                self.update()
            self.seek_requested.emit(press.dragged_to)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press and press.dragged_to is None and press.at.y() < AXIS_HEIGHT:
            self.seek_requested.emit(self._time_at(press.at))
        elif press and press.dragged_to is not None and press.hit and press.hit.edge:
            self.edge_dragged.emit(press.hit.marks.keys[press.hit.place], press.hit.edge, press.dragged_to)
        self.update()

    def lane_boxes(self) -> Iterator[tuple[Lane, QRectF]]:
        top = AXIS_HEIGHT + 1
        for lane in self._lanes:
            yield lane, QRectF(self._gutter, top, self.scale.width, lane.height)
            top += lane.height + _LANE_GAP

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()

    def _pan(self, scale: Scale, pixels: float) -> None:
        start = scale.time(scale.left - pixels)
        self.show_range(start, start + scale.end - scale.start)

    def _time_at(self, point: QPointF) -> int:
        return min(max(self.scale.time(point.x()), self._range[0]), self._range[1])

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if hit := self._hit(point):
            return Qt.CursorShape.SizeHorCursor if hit.edge else Qt.CursorShape.PointingHandCursor
        return Qt.CursorShape.OpenHandCursor if point.y() < AXIS_HEIGHT else Qt.CursorShape.ArrowCursor

    def _hit(self, point: QPointF) -> _Hit | None:
        """The mark under the pointer: the selected one if it is in reach, or else the nearest."""
        scale, x = self.scale, point.x()
        reached = [
            (layer, place, mark_box(scale, layer, place, box))
            for lane, box in self.lane_boxes()
            if box.top() <= point.y() <= box.bottom()
            for layer in lane.layers
            if isinstance(layer, Marks)
            for place in layer.between(scale.time(x - _GRIP), scale.time(x + _GRIP) + 1)[-50:].tolist()
            if layer.keys[place] is not None
        ]
        level = [each for each in reached if each[2].top() - 2 <= point.y() <= each[2].bottom() + 2]
        if not level:
            return None
        marks, place, box = min(
            level,
            key=lambda each: (
                each[0].keys[each[1]] != self._selected,
                max(each[2].left() - x, x - each[2].right()),
            ),
        )
        near_edge = min(abs(x - box.left()), abs(x - box.right())) <= _GRIP
        if not (near_edge and marks.editable[place]):
            return _Hit(marks, place, box, None)
        return _Hit(marks, place, box, "start" if x < box.center().x() else "end")

    def _draw_backdrop(self) -> QPixmap:
        ratio, scale = self.devicePixelRatioF(), self.scale
        backdrop = QPixmap(self.size() * ratio)
        backdrop.setDevicePixelRatio(ratio)
        backdrop.fill(QColor(DARK.panel))
        if self._extent[1] <= self._extent[0]:
            return backdrop
        with QPainter(backdrop) as painter:
            font = self.font()
            if font.pointSizeF() > 0:
                font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            painter.fillRect(0, 0, self.width(), 1, QColor(DARK.line))
            paint_axis(painter, scale, self.height() - _LANE_GAP, self._zone, has_clock(self._extent[0]))
            for lane, box in self.lane_boxes():
                paint_lane(painter, scale, lane, box, self._selected)
            if self._focus:
                self._dim_outside(painter, *(scale.x(each) for each in self._focus))
        return backdrop

    def _dim_outside(self, painter: QPainter, left: float, right: float) -> None:
        lanes = QRectF(self._gutter, AXIS_HEIGHT - 1, self.scale.width, self.height())
        veil = QColor(DARK.panel)
        veil.setAlpha(150)
        painter.setClipRect(lanes)
        painter.fillRect(QRectF(0, 0, left, self.height()), veil)
        painter.fillRect(QRectF(right, 0, self.width(), self.height()), veil)
        painter.fillRect(QRectF(left, lanes.top(), right - left, 1), QColor(DARK.muted))
