"""The page with the whole standard and the keys, where a key can be changed."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from gui.review.keys import ACTIONS, GROUPS, Bindings
from gui.review.panels import type_rules
from gui.widgets import STRETCH, button, column, row, scrolling, text
from labelling.illustrations import Example
from labelling.standard import Standard

_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta)
_COLUMNS = (("Moving", "Tasks"), ("Labelling", "Looking"), ("Event types", "Saving"))


class HelpPage(QFrame):
    closed = Signal()

    def __init__(self, standard: Standard, bindings: Bindings, examples: list[Example]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The standard and the keys")
        self.standard, self._bindings = standard, bindings
        self._buttons: dict[str, QPushButton] = {}
        self._rebinding: str | None = None

        rules = column(text("The standard", "title"), spacing=10, margin=24)
        if standard.guidance:
            rules.addWidget(text(standard.guidance, wrap=True))
        for each in standard.types:
            rules.addSpacing(8)
            rules.addWidget(text(each.name, "heading"))
            rules.addLayout(type_rules(each, examples))
            means = [", also in previews"] * each.previews + [", and by trail sheets"] * each.trails
            counts = f"Counts as watched at up to {each.top_speed:g}×{''.join(means)}."
            rules.addWidget(text(counts, "muted", wrap=True))
        rules.addStretch()

        header = row(
            text("Keys", "title"),
            text("Choose one to change it.", "muted"),
            STRETCH,
            button("Reset keys", self._reset),
            button("Back to the footage", self.closed.emit, "primary"),
            spacing=12,
        )
        keys = row(*(column(self._grid(groups), STRETCH) for groups in _COLUMNS), spacing=24)
        layout = row(spacing=0)
        layout.addWidget(scrolling(rules, "The standard"), 1)
        layout.addWidget(scrolling(column(header, keys, STRETCH, margin=24)), 2)
        self.setLayout(layout)
        self._show_keys()

    def _grid(self, groups: tuple[str, ...]) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for group in groups:
            caption = text(group.upper(), "caption")
            caption.setContentsMargins(0, 12, 0, 2)
            grid.addWidget(caption, grid.rowCount(), 0, 1, 2)
            for action in GROUPS[group]:
                line = grid.rowCount()
                self._buttons[action.name] = button("", partial(self._await_key, action.name), "key")
                grid.addWidget(self._buttons[action.name], line, 0)
                grid.addWidget(text(action.title), line, 1)
        return grid

    def _show_keys(self) -> None:
        for name, each in self._buttons.items():
            each.setText(
                "Press a key" if name == self._rebinding else self._bindings.hint(name).replace("&", "&&")
            )
            each.setAccessibleName(f"{ACTIONS[name].title}: {self._bindings.hint(name)}")

    def _await_key(self, name: str) -> None:
        self._rebinding = name
        self.setFocus()
        self._show_keys()

    def _reset(self) -> None:
        self._bindings.reset()
        self._show_keys()

    def hideEvent(self, event: QHideEvent) -> None:
        self._rebinding = None
        self._show_keys()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MODIFIERS:
            return
        escape = event.key() == Qt.Key.Key_Escape
        if self._rebinding:
            if not escape:
                self._bindings.rebind(self._rebinding, QKeySequence(event.keyCombination()))
            self._buttons[self._rebinding].setFocus()
            self._rebinding = None
            self._show_keys()
        elif escape or event.text().upper() == self._bindings.hint("help"):
            self.closed.emit()
