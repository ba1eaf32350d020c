"""Choosing how a table is read, while seeing what comes of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from gui.pilot.forms import ZoneBox, choose_table
from gui.rows import Column, Rows
from gui.widgets import button, column, row, say, text, without_flags
from gui.work import Job
from labelling.clocks import find_zone, show_time
from labelling.errors import Progress, Refusal
from labelling.names import counted
from labelling.tables import ReadOptions, Shape, Table, guess_columns, read_table
from metrics import wording

Hide = Callable[[pd.DataFrame], NDArray[np.bool_]]
"""Given a table's rows, says which of them must not be shown."""

_NO_COLUMN = "(none)"
_DATE_ORDERS = {"As the file shows": None, "Day first": True, "Month first": False}
_DECIMALS = {"As the file shows": None, "Point": "point", "Comma": "comma"}


def narrow(box: QComboBox) -> QComboBox:
    """So that a long choice does not widen the form."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


class Preview(QWidget):
    """The rows that a reading gives, and those that it cannot read. A subclass lays it out and reads."""

    changed = Signal()

    def __init__(self, shape: Shape, zone: str, hide: Hide | None = None) -> None:
        super().__init__()
        self._shape, self._hide = shape, hide
        self._job: Job | None = None
        self.table: Table | None = None
        self.options = ReadOptions(zone)

        self._zone, self._dates, self._decimal = ZoneBox(zone), QComboBox(), QComboBox()
        self._dates.addItems(list(_DATE_ORDERS))
        self._decimal.addItems(list(_DECIMALS))
        self._conventions = {"Decimal mark": self._decimal}
        if any(each.kind == "time" for each in shape.fields):
            self._conventions = {"Zone of local times": self._zone, "Dates": self._dates} | self._conventions
        for box in self._conventions.values():
            narrow(box).currentTextChanged.connect(self._read_if_answered)

        self._summary = text(wrap=True)
        self.rows, self._rejects = Rows("Preview"), Rows("Rows that cannot be read")
        self.accept_rejects = QCheckBox()
        self.accept_rejects.toggled.connect(self.changed)
        self._outcome = column(
            self._summary, self.rows, self._rejects, self.accept_rejects, grow=self.rows, spacing=10
        )

    @property
    def ready(self) -> bool:
        """An import is all or nothing, unless the user accepts the listed rejects."""
        return self.table is not None and (not self.table.rejects or self.accept_rejects.isChecked())

    def _read(self) -> None:
        raise NotImplementedError

    def _read_if_answered(self) -> None:
        """A zone that is half typed is refused at once, without reading the file again at every key."""
        try:
            find_zone(self._zone.zone or "UTC")
        except Refusal as refusal:
            if self._job:
                self._job.abandon()
            self._refuse(refusal)
        else:
            self._read()

    def _answers(self) -> ReadOptions:
        return ReadOptions(
            zone=self._zone.zone,
            day_first=_DATE_ORDERS[self._dates.currentText()],
            decimal=_DECIMALS[self._decimal.currentText()],
        )

    def _start[Result](self, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        if self._job:
            self._job.abandon()
        self._show(None, "Reading…")
        self._job = Job(self, work, done, self._refuse)

    def _refuse(self, refusal: Exception) -> None:
        self._show(None, str(refusal), "bad")

    def _show(self, table: Table | None, summary: str = "", role: str = "muted", place: str = "row") -> None:
        self.table = table
        shown = np.arange(len(table.rows) if table else 0)
        if table and self._hide and (hidden := self._hide(table.rows)).any():
            shown, summary = shown[~hidden], f"{summary} Rows in the sealed test period are not shown."
        say(self._summary, summary, role)
        rejects = table.rejects if table else []
        self._rejects.setVisible(bool(rejects))
        self._rejects.show_rows(
            rejects,
            Column(place.capitalize(), lambda each: str(each.row)),
            Column("Why it cannot be read", lambda each: without_flags(each.cause)),
        )
        self._rejects.setFixedHeight(40 + min(len(rejects), 3) * self._rejects.rowHeight(0))
        self.accept_rejects.setVisible(bool(rejects))
        self.accept_rejects.setChecked(False)
        self.accept_rejects.setText(f"Import without the {counted(len(rejects), place)} that cannot be read")
        self.rows.show_rows(range(len(shown)), *(self._columns(table, shown, place) if table else ()))
        self.changed.emit()

    def _columns(self, table: Table, shown: NDArray[np.intp], place: str) -> list[Column]:
        zone = find_zone(self.options.zone or "UTC")
        words: dict[str, Callable[[Any], str]] = {
            "time": lambda time: show_time(time, zone, exact=True),
            "score": wording.score,
            "number": "{:.10g}".format,
            "yes-no": lambda yes: "yes" if yes else "no",
        }

        def column_of(name: str, kind: str) -> Column:
            values, title = table.rows[name], place if name == "row" else name
            return Column(
                title[:1].upper() + title[1:], lambda at: words.get(kind, str)(values.iloc[shown[at]])
            )

        kinds = {
            "row": "",
            **{each.name: each.kind for each in self._shape.fields},
            **dict.fromkeys(table.extra_columns[:8], ""),
        }
        return [column_of(name, kind) for name, kind in kinds.items()]


class TablePreview(Preview):
    def __init__(self, shape: Shape, zone: str, hide: Hide | None = None) -> None:
        super().__init__(shape, zone, hide)
        self._path: Path | None = None
        self._headers: list[str] = []
        self._chosen: dict[str, str] = {}

        self._file = text("No file chosen", "heading")
        self.columns = {each.name: narrow(QComboBox(editable=each.kind == "name")) for each in shape.fields}
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        titled = {f"Column for {name}": box for name, box in self.columns.items()}
        for line, boxes in enumerate((titled, self._conventions)):
            for place, (title, box) in enumerate(boxes.items()):
                box.setAccessibleName(title)
                grid.addWidget(text(title, "muted"), 2 * line, place)
                grid.addWidget(box, 2 * line + 1, place)
                grid.setColumnStretch(place, 1)
        for name, box in self.columns.items():
            box.textActivated.connect(partial(self._choose_column, name))
            if typing := box.lineEdit():
                box.setToolTip(f"Choose a column, or type one {name} for every row.")
                typing.editingFinished.connect(
                    lambda name=name, box=box: self._choose_column(name, box.currentText())
                )
        pick = button(
            "Choose a file…", lambda: choose_table(self, f"Choose the {shape.name} table", self.set_file)
        )
        top = row(self._file, pick, grow=self._file)
        self.setLayout(column(top, grid, self._outcome, grow=self._outcome, spacing=10))
        self._show(None)

    def set_file(self, path: Path) -> None:
        self._path, self._chosen, self._headers = path, {}, []
        self._file.setText(path.name)
        self._start(lambda _: guess_columns(path, self._shape), self._offer_columns)

    def _offer_columns(self, guess: tuple[list[str], dict[str, str]]) -> None:
        self._headers, self._guessed = guess
        for name, box in self.columns.items():
            box.clear()
            box.addItems([_NO_COLUMN, *self._headers])
            box.setCurrentIndex(box.findText(self._guessed.get(name, _NO_COLUMN)))
        self._read()

    def _choose_column(self, name: str, words: str) -> None:
        if self._headers and words != self._chosen.get(name, self._guessed.get(name, _NO_COLUMN)):
            self._chosen[name] = words
            self._read()

    def _read(self) -> None:
        if self._path is None:
            return
        named = {name: "" if words == _NO_COLUMN else words for name, words in self._chosen.items()}
        self.options = options = replace(
            self._answers(),
            columns={name: words for name, words in named.items() if not words or words in self._headers},
            fixed={name: words for name, words in named.items() if words and words not in self._headers},
        )
        path = self._path
        self._start(lambda _: read_table(path, self._shape, options), self._show_table)

    def _show_table(self, table: Table) -> None:
        self._show(table, " ".join([f"{counted(len(table.rows), 'row')} read.", *table.notes]))
