"""The queue, beside the picture. Only the rows on screen are worded, however many tasks there are."""

from typing import Any
from zoneinfo import ZoneInfo

from PySide6.QtCore import QAbstractListModel, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QProgressBar

from gui.icons import icon
from gui.review.queue import Queue
from gui.rows import ROOT, Index, Table
from gui.theme import DARK
from gui.widgets import column, named, text
from labelling.clocks import show_duration, show_time
from labelling.reviews.tasks import Task


class _Model(QAbstractListModel):
    def __init__(self, zone: ZoneInfo) -> None:
        super().__init__()
        self.tasks: list[Task] = []
        self._zone = zone
        self._to_do, self._done = icon("ring", DARK.muted, selected=DARK.accent), icon("ticked", DARK.good)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.tasks)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        task = self.tasks[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            title = f"{task.blind_name} · {show_duration(task.end - task.start)}"
            return f"{title}\n{show_time(task.start, self._zone)}" if task.start else title
        if role == Qt.ItemDataRole.DecorationRole:
            return self._done if task.signed_by else self._to_do
        return None


class QueuePanel(QFrame):
    chosen = Signal(int)

    def __init__(self, queue: Queue, person: str, zone: ZoneInfo) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setFixedWidth(208)
        self._queue, self._model = queue, _Model(zone)
        # A list view would ask about every row in order to lay them out.
        self._list = named(Table(showGrid=False, wordWrap=False), "Queue")
        self._list.setModel(self._model)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setProperty("role", "plain")
        self._list.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._list.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self._list.horizontalHeader().hide()
        self._list.verticalHeader().hide()
        lines = 2 if any(task.start for task in queue.tasks) else 1
        self._list.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().lineSpacing() + 14)
        self._list.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self._count, self._bar = text(), named(QProgressBar(), "Tasks signed off")
        who = text(f"Reviewing as {person}", "muted")
        self.setLayout(column(text("QUEUE", "caption"), self._list, self._count, self._bar, who, margin=12))
        queue.changed.connect(self._show_queue)

    def showEvent(self, event: QShowEvent) -> None:
        self._list.scrollTo(self._list.currentIndex(), Table.ScrollHint.PositionAtCenter)

    def _show_queue(self) -> None:
        tasks, signed = self._queue.tasks, self._queue.signed
        if tasks is not self._model.tasks:
            self._model.beginResetModel()
            self._model.tasks = tasks
            self._model.endResetModel()
        self._list.setCurrentIndex(self._model.index(self._queue.position))
        self._list.viewport().update()
        self._count.setText(f"{signed:,} of {len(tasks):,} signed off")
        self._bar.setRange(0, len(tasks))
        self._bar.setValue(signed)
