"""A map of cameras by days. Each cell runs from midnight to midnight."""

from collections.abc import Mapping, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from PySide6.QtCore import QAbstractTableModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gui.rows import ROOT, Index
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

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.cameras)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.days)

    def layers(self, index: Index) -> list[Spans]:
        """In the order of the legend."""
        each, day = self.cameras[index.row()], self.days[index.column()]
        recorded = each.recorded.crop(*day)
        down = self._down.get(each.camera.name, Spans())
        return [recorded, each.queued.crop(*day) & recorded, each.reviewed.crop(*day), down.crop(*day)]

    def hour_marks(self, column: int, strip: QRectF) -> dict[int, int]:
        """Where every third or sixth hour of the clock falls, also on a day when the clocks change."""
        midnight, end = self.days[column]
        every = 3 if strip.width() >= _WIDE_DAY else 6
        places = {
            to_datetime(start, self._zone).hour: strip.width() * (start - midnight) / (end - midnight)
            for start in range(midnight, end, HOUR)
        }
        return {hour: round(strip.left() + at) for hour, at in places.items() if hour and not hour % every}

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        recorded, _, reviewed, _ = self.layers(index)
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
        self._theme = theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = index.model()
        assert isinstance(model, _Model)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(self._theme.selected))
        strip = _strip_in(option.rect)
        painter.fillRect(strip, QColor(self._theme.raised))
        midnight, next_midnight = model.days[index.column()]
        scale = strip.width() / (next_midnight - midnight)
        for spans, (name, colour) in zip(model.layers(index), legend(self._theme).items(), strict=True):
            top = strip.bottom() - 4 if name == "System down" else strip.top()
            # Rounded out to pixels and merged, so that a minute shows and ten thousand files cost little.
            pixels = Spans.from_arrays((spans.starts - midnight) * scale, (spans.ends - midnight) * scale + 2)
            for left, right in pixels.crop(0, int(strip.width())):
                painter.fillRect(
                    QRectF(strip.left() + left, top, right - left, strip.bottom() - top), QColor(colour)
                )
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


class DayMap(QTableView):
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
