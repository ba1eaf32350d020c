"""A read-only table that words only the rows on screen, so that a million cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_WIDEST_COLUMN = 360
_ROWS_MEASURED, _ROWS_KEPT = 30, 200
_CELL_PADDING = 28
_WORDS, _TIP, _ALIGNMENT = (
    role.value
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.TextAlignmentRole)
)
_LEFT, _RIGHT = (
    (side | Qt.AlignmentFlag.AlignVCenter).value
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_MAY_BE_CUT_SHORT = 30
"""Letters in a cell, beyond which a tooltip gives it whole."""


@dataclass(frozen=True)
class Column:
    title: str
    cell: Callable[[Any], str]
    """Words one item."""
    numeric: bool = False


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.columns: Sequence[Column] = ()
        self._worded: dict[int, list[str]] = {}

    def fill(self, items: Sequence[Any], columns: Sequence[Column]) -> None:
        self.beginResetModel()
        self.items, self.columns, self._worded = items, columns, {}
        self.endResetModel()

    def words(self, row: int) -> list[str]:
        if row not in self._worded:
            if len(self._worded) > _ROWS_KEPT:
                self._worded.clear()
            item = self.items[row]
            self._worded[row] = [column.cell(item) for column in self.columns]
        return self._worded[row]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _WORDS) -> Any:
        if role == _WORDS:
            return self.words(index.row())[index.column()]
        if role == _TIP and len(words := self.data(index)) > _MAY_BE_CUT_SHORT:
            return plain_tip(words)
        return self._alignment(index.column()) if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _WORDS) -> Any:
        if role not in (_WORDS, _ALIGNMENT) or orientation.name == "Vertical" or section >= len(self.columns):
            return None
        return self.columns[section].title if role == _WORDS else self._alignment(section)

    def _alignment(self, column: int) -> int:
        return _RIGHT if self.columns[column].numeric else _LEFT


class Table(QTableView):
    def paintEvent(self, event: QPaintEvent) -> None:
        """Coming through Python keeps its lock, which Qt would otherwise wait for many times in each cell."""
        super().paintEvent(event)


class Rows(Table):
    chosen = Signal(object)
    """The current item has changed, by mouse or keyboard."""
    opened = Signal(object)
    """An item was double-clicked, or Enter pressed on it."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self._model = _Model()
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._choose)
        self.activated.connect(lambda index: self.opened.emit(self.items[index.row()]))

    @property
    def items(self) -> Sequence[Any]:
        return self._model.items

    @property
    def current(self) -> Any:
        """The current item, or None."""
        return self.items[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.items[index.row()])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Tab makes the first row current. Buttons act on that row, so it must look chosen too."""
        super().focusInEvent(event)
        if (current := self.currentIndex()).isValid() and not self.selectionModel().hasSelection():
            self.setCurrentIndex(current)

    def fit_height(self) -> None:
        """For a short table, which should not scroll."""
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 14)

    def show_rows(self, items: Sequence[Any], *columns: Column) -> None:
        # A last column of numbers would be stretched far from the rest, so a blank one takes the slack.
        filler = [Column("", lambda _: "")] if columns and columns[-1].numeric else []
        self._model.fill(items, [*columns, *filler])
        self.ensurePolished()
        header, measure = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setStretchLastSection(False)
        first = [self._model.words(row) for row in range(min(len(items), _ROWS_MEASURED))]
        # The header's own hint lacks its padding until the table is in a styled window.
        first.append([each.title for each in self._model.columns])
        for place in range(self._model.columnCount()):
            cells = max(measure(words[place]) for words in first) + _CELL_PADDING
            self.setColumnWidth(place, min(max(cells, header.sectionSizeHint(place) + 8), _WIDEST_COLUMN))
        header.setStretchLastSection(True)
