"""Saying which of the study's names each of a system's names means."""

import math
from functools import partial

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout

from gui.pilot.alerts.wheel import pass_wheel_on
from gui.widgets import STRETCH, button, column, empty_out, frame, named, row, say, tab_in_order, text
from labelling.names import natural_order
from metrics.alerts.mapping import NameMap

_UNDECIDED, _SET_ASIDE = "Choose…", "Set these alerts aside"
_AT_A_TIME = 10


class NamesCard(QFrame):
    decided = Signal(object)
    """Their names, each with ours or None."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.boxes: dict[str, QComboBox] = {}
        self._choices = QStringListModel(self)
        self._undecided: list[str] = []
        self._state, self._place = text(), text("", "muted")
        self._order: list[str] = []
        self._first = 0
        self._back = button("Previous", lambda: self._turn(-_AT_A_TIME), "key")
        self._on = button("Next", lambda: self._turn(_AT_A_TIME), "key")
        self._pager = frame(row(self._place, STRETCH, self._back, self._on))
        self._rest = button("Set the rest aside", lambda: self.decided.emit(dict.fromkeys(self._undecided)))
        self._rest.setToolTip("Their alerts are not scored, and the report says how many there were.")
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(2, 1)
        self._grid.setHorizontalSpacing(14)
        heading = row(text(title, "heading"), self._state, STRETCH, self._rest)
        self.setLayout(column(heading, self._grid, self._pager, STRETCH, margin=14))

    def show_names(self, names: NameMap) -> None:
        self._theirs = {each.name: each for each in names.theirs}
        if self._theirs.keys() != set(self._order):
            # What is undecided comes first, and then stays where it is while the user works down the list.
            ordered = sorted(names.theirs, key=lambda each: (not each.undecided, natural_order(each.name)))
            self._order, self._first = [each.name for each in ordered], 0
        self._undecided = names.undecided
        self._choices.setStringList([_UNDECIDED, *names.ours, _SET_ASIDE])
        self._rest.setVisible(bool(self._undecided))
        say(
            self._state,
            f"{len(self._undecided):,} to map" if self._undecided else "all mapped",
            "warn" if self._undecided else "good",
        )
        self._show_lines()

    def _turn(self, by: int) -> None:
        """Round from the last to the first, as a disabled button would lose the focus."""
        self._first = (self._first + by) % (math.ceil(len(self._order) / _AT_A_TIME) * _AT_A_TIME)
        self._show_lines()

    def _show_lines(self) -> None:
        focused = next((name for name, box in self.boxes.items() if box.hasFocus()), None)
        empty_out(self._grid)
        shown = [self._theirs[name] for name in self._order[self._first : self._first + _AT_A_TIME]]
        self._place.setText(f"{self._first + 1:,} to {self._first + len(shown):,} of {len(self._order):,}")
        self._pager.setVisible(len(shown) < len(self._order))
        self.boxes = {}
        for line, each in enumerate(shown):
            self.boxes[each.name] = box = named(QComboBox(), f"What {each.name} means")
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setModel(self._choices)
            box.setCurrentText(_SET_ASIDE if each.set_aside else each.ours or _UNDECIDED)
            box.textActivated.connect(partial(self._decide, each.name))
            pass_wheel_on(box)
            for place, widget in enumerate((text(each.name), text(each.how_many, "muted"), box)):
                self._grid.addWidget(widget, line, place)
        tab_in_order(self._rest, *self.boxes.values(), self._back, self._on)
        if focused in self.boxes:
            self.boxes[focused].setFocus()

    def _decide(self, theirs: str, choice: str) -> None:
        if choice != _UNDECIDED:
            # It is no longer part of "the rest", though the page has yet to read that back.
            self._undecided = [each for each in self._undecided if each != theirs]
            self.decided.emit({theirs: None if choice == _SET_ASIDE else choice})
