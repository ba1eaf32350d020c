"""A read-only table that words only the rows on screen, so that a million cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from gui.widgets import plain_tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()

_WIDEST_COLUMN = 360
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

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.columns[index.column()].cell(self.items[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole and len(words := self.data(index)) > _MAY_BE_CUT_SHORT:
            return plain_tip(words)
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.columns[section].title
        return self._alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _alignment(self, column: int) -> int:
        side = Qt.AlignmentFlag.AlignRight if self.columns[column].numeric else Qt.AlignmentFlag.AlignLeft
        return (side | Qt.AlignmentFlag.AlignVCenter).value


class Rows(QTableView):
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
        self.horizontalHeader().setResizeContentsPrecision(40)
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

    def fit_height(self) -> None:
        """For a short table, which should not scroll."""
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 14)

    def show_rows(self, items: Sequence[Any], *columns: Column) -> None:
        self._model.beginResetModel()
        # A last column of numbers would be stretched far from the rest, so a blank one takes the slack.
        filler = [Column("", lambda _: "")] if columns and columns[-1].numeric else []
        self._model.items, self._model.columns = items, [*columns, *filler]
        self._model.endResetModel()
        self.ensurePolished()
        self.horizontalHeader().setStretchLastSection(False)
        self.resizeColumnsToContents()
        for position in range(len(columns)):
            self.setColumnWidth(position, min(self.columnWidth(position) + 8, _WIDEST_COLUMN))
        self.horizontalHeader().setStretchLastSection(True)
