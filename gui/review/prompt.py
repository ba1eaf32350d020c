"""A strip under the picture for the few things that must be typed, in place of a dialog."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit

from gui.widgets import empty_out, row, text


@dataclass(frozen=True)
class Field:
    title: str
    value: str = ""
    choices: Sequence[str] = ()
    """With none, the field takes any text."""


class Prompt(QFrame):
    active_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self._row = row(margin=6)
        self.setLayout(self._row)
        self._inputs: list[QLineEdit | QComboBox] = []
        self._answered: Callable[[list[str]], object] | None = None
        self.hide()

    def ask(self, fields: Sequence[Field], answered: Callable[[list[str]], object]) -> None:
        self.dismiss()
        self._answered = answered
        self._inputs = [self._input(each) for each in fields]
        for each, editor in zip(fields, self._inputs, strict=True):
            editor.setAccessibleName(each.title or fields[0].title)
            if each.title:
                self._row.addWidget(text(each.title, "muted"))
            self._row.addWidget(editor, 1)
        self._row.addWidget(text("Enter keeps · Esc cancels", "muted"))
        self.show()
        self.active_changed.emit(True)
        self._inputs[0].show()
        self._inputs[0].setFocus()

    @staticmethod
    def _input(field: Field) -> QLineEdit | QComboBox:
        if not field.choices:
            return QLineEdit(field.value)
        combo = QComboBox()
        combo.setMinimumWidth(60)
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        combo.addItems(list(dict.fromkeys([*field.choices, field.value])))
        combo.setCurrentText(field.value)
        return combo

    def dismiss(self) -> None:
        self._answered = None
        for each in self._inputs:
            each.clearFocus()
        self._inputs = []
        empty_out(self._row)
        self.hide()
        self.active_changed.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (answered := self._answered):
            values = [
                each.text() if isinstance(each, QLineEdit) else each.currentText() for each in self._inputs
            ]
            self.dismiss()
            answered([value.strip() for value in values])
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
