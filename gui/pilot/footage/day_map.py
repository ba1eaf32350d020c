"""A map of cameras by days. Each cell runs from midnight to midnight."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from PySide6.QtCore import QAbstractTableModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gui.rows import ROOT, Index, Table
from gui.theme import Theme
from labelling.clocks import HOUR, show_duration, to_datetime
from labelling.reviews.ledger import CameraTime
from labelling.spans import Spans

_NARROWEST_DAY = 64
_WIDE_DAY = 360
_HEADER_HEIGHT = 42
_ROW_HEIGHT = 32


def legend(theme: Theme) -> dict[str, str]:
    return {"Recorded": theme.muted, "Queued": theme.accent, "Reviewed": theme.good, "System down": theme.bad}


def _strip_in(cell: QRect) -> QRectF:
    return QRectF(cell.adjusted(3, 6, -3, -6))


def _bars(spans: Spans, day: tuple[int, int], width: int) -> Iterator[tuple[int, int]]:
    """Rounded out to pixels, so that a minute shows and ten thousand files cost no more than the pixels."""
    (midnight, end), starts, ends = day, spans.starts, spans.ends
    scale, time = width / (end - midnight), midnight
    while time < end and (place := ends.searchsorted(time, "right")) < len(ends) and starts[place] < end:
        left = int((max(int(starts[place]), time) - midnight) * scale)
        right = min(int((int(ends[place]) - midnight) * scale) + 2, width)
        yield left, right
        time = midnight + math.ceil(right / scale)


class _Model(QAbstractTableModel):
    def __init__(
        self,
        cameras: Sequence[CameraTime],
        days: Sequence[tuple[int, int]],
        down: Mapping[str, Spans],
        zone: ZoneInfo,
    ) -> None:
        super().__init__()
        self.cameras, self.days, self._down, self._zone = cameras, days, down, zone
        self._rows: dict[int, list[Spans]] = {}
        self._hours: dict[int, dict[int, float]] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.cameras)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.days)

    def layers(self, row: int) -> list[Spans]:
        """A camera's, in the order of the legend."""
        if row not in self._rows:
            each = self.cameras[row]
            down = self._down.get(each.camera.name, Spans())
            self._rows[row] = [each.recorded, each.queued & each.recorded, each.reviewed, down]
        return self._rows[row]

    def hour_marks(self, column: int, strip: QRectF) -> dict[int, int]:
        """Where every third or sixth hour of the clock falls, also on a day when the clocks change."""
        if column not in self._hours:
            midnight, end = self.days[column]
            hours = {to_datetime(start, self._zone).hour: start for start in range(midnight, end, HOUR)}
            self._hours[column] = {hour: (at - midnight) / (end - midnight) for hour, at in hours.items()}
        shares, left, width = self._hours[column], strip.left(), strip.width()
        every = 3 if width >= _WIDE_DAY else 6
        return {
            hour: round(left + width * shares[hour]) for hour in range(every, 24, every) if hour in shares
        }

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        recorded, _, reviewed, _ = (
            each.crop(*self.days[index.column()]) for each in self.layers(index.row())
        )
        return f"{show_duration(recorded.length)} recorded, {show_duration(reviewed.length)} reviewed"

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.cameras[section].camera.name
        day = to_datetime(self.days[section][0], self._zone)
        return f"{day:%a} {day.day} {day:%b %Y}" if len(self.days) <= 7 else f"{day.day} {day:%b}"


class _Strip(QStyledItemDelegate):
    def __init__(self, view: QTableView, theme: Theme) -> None:
        super().__init__(view)
        self._theme, self._legend = theme, {name: QColor(each) for name, each in legend(theme).items()}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, _Model)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(self._theme.selected))
        strip = _strip_in(option.rect)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(strip.adjusted(-2, -2, 2, 2), QColor(self._theme.accent))
        painter.fillRect(strip, QColor(self._theme.raised))
        day, left, width, bottom = model.days[index.column()], strip.left(), strip.width(), strip.bottom()
        for spans, (name, colour) in zip(model.layers(index.row()), self._legend.items(), strict=True):
            top = bottom - 4 if name == "System down" else strip.top()
            for start, end in _bars(spans, day, int(width)):
                painter.fillRect(QRectF(left + start, top, end - start, bottom - top), colour)
        for left in model.hour_marks(index.column(), strip).values():
            painter.fillRect(QRectF(left, strip.top(), 1, 4), QColor(self._theme.panel))


class _Days(QHeaderView):
    """The dates, with the hours under them where there is room."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._theme = theme
        self.setDefaultAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        self.setFixedHeight(_HEADER_HEIGHT)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.save()
        super().paintSection(painter, rect, logicalIndex)
        painter.restore()
        model = self.model()
        if isinstance(model, _Model):
            font = self.font()
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(QColor(self._theme.muted))
            for hour, left in model.hour_marks(logicalIndex, _strip_in(rect)).items():
                place = QRectF(left - 15, rect.bottom() - 16, 30, 14)
                words = f"{hour:02}:00" if rect.width() >= _WIDE_DAY else str(hour)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, words)


class DayMap(Table):
    chosen = Signal(object, object)
    """A `CameraTime`, and the start and end of a day."""
    opened = Signal(object, object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName("Footage by camera and day")
        self.setHorizontalHeader(_Days(theme))
        self.setItemDelegate(_Strip(self, theme))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setSectionResizeMode(header.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        self._model = _Model((), (), {}, ZoneInfo("UTC"))
        self.activated.connect(lambda index: self.opened.emit(*self._cell(index)))

    def show_days(
        self,
        cameras: Sequence[CameraTime],
        days: Sequence[tuple[int, int]],
        down: Mapping[str, Spans],
        zone: ZoneInfo,
    ) -> None:
        model = _Model(cameras, days, down, zone)
        self.setModel(model)
        self._model = model
        self.selectionModel().currentChanged.connect(self._choose)
        self.setMaximumHeight(_ROW_HEIGHT * len(cameras) + _HEADER_HEIGHT + 16)
        self._fit_days()

    def _choose(self, index: Index) -> None:
        if index.isValid():
            self.chosen.emit(*self._cell(index))

    def _cell(self, index: Index) -> tuple[CameraTime, tuple[int, int]]:
        return self._model.cameras[index.row()], self._model.days[index.column()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_days()

    def _fit_days(self) -> None:
        width = self.viewport().width() // max(len(self._model.days), 1)
        self.horizontalHeader().setDefaultSectionSize(max(width, _NARROWEST_DAY))
