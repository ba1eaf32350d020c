"""What the tabs are made of."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, row, say, text

HINT = "Double-click a number, or press Enter, to watch the rows behind it."
_CAUTIONS_IN_VIEW = 2
_WORDS = ("Rests on",)


def show_cells(rows: Rows, items: Sequence[Any], cells: Callable[[Any], dict[str, str]]) -> None:
    """Results word their own rows. The first column names the row, and one that is all blank is left out."""
    worded = {id(each): cells(each) for each in items}
    headings = [
        name for name in (cells(items[0]) if items else ()) if any(row[name] for row in worded.values())
    ]

    def column_of(name: str) -> Column:
        return Column(name, lambda each: worded[id(each)][name], name not in (headings[0], *_WORDS))

    rows.show_rows(items, *map(column_of, headings))


def heading_under_cursor(rows: Rows) -> str:
    return str(rows.model().headerData(rows.currentIndex().column(), Qt.Orientation.Horizontal))


class Cautions(QFrame):
    """A long list would leave no room for the footage, so it is folded until it is asked for."""

    def __init__(self) -> None:
        super().__init__()
        self._cautions: Sequence[str] = ()
        self._words, self._unfold = text("", "warn", wrap=True), button("", self._show, "key")
        self._unfold.setCheckable(True)
        self.setLayout(row(self._words, column(self._unfold, STRETCH), grow=self._words))

    def show_cautions(self, cautions: Sequence[str]) -> None:
        self._cautions = cautions
        self._unfold.setText(f"All {len(cautions)} cautions")
        self._unfold.setVisible(len(cautions) > _CAUTIONS_IN_VIEW)
        self.setVisible(bool(cautions))
        self._show()

    def _show(self) -> None:
        say(self._words, "\n".join(self._cautions[: None if self._unfold.isChecked() else _CAUTIONS_IN_VIEW]))
