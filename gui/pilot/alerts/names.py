"""Saying which of the study's names each of a system's names means."""

from functools import partial

from PySide6.QtCore import QStringListModel, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout

from gui.pilot.alerts.wheel import pass_wheel_on
from gui.widgets import STRETCH, button, column, empty_out, named, row, say, tab_in_order, text
from metrics.alerts.mapping import NameMap

_UNDECIDED, _SET_ASIDE = "Choose…", "Set these alerts aside"
_MOST_SHOWN = 100


class NamesCard(QFrame):
    decided = Signal(object)
    """Their names, each with ours or None."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.boxes: dict[str, QComboBox] = {}
        self._choices = QStringListModel(self)
        self._undecided: list[str] = []
        self._state, self._more = text(), text("", "muted")
        self._rest = button("Set the rest aside", lambda: self.decided.emit(dict.fromkeys(self._undecided)))
        self._rest.setToolTip("Their alerts are not scored, and the report says how many there were.")
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(2, 1)
        self._grid.setHorizontalSpacing(14)
        heading = row(text(title, "heading"), self._state, STRETCH, self._rest)
        self.setLayout(column(heading, self._grid, self._more, STRETCH, margin=14))

    def show_names(self, names: NameMap) -> None:
        focused = next((name for name, box in self.boxes.items() if box.hasFocus()), None)
        empty_out(self._grid)
        self._undecided = names.undecided
        self._choices.setStringList([_UNDECIDED, *names.ours, _SET_ASIDE])
        self._rest.setVisible(bool(self._undecided))
        say(
            self._state,
            f"{len(self._undecided):,} to map" if self._undecided else "all mapped",
            "warn" if self._undecided else "good",
        )
        shown = sorted(names.theirs, key=lambda each: each.name.casefold())
        if len(shown) > _MOST_SHOWN:
            shown = sorted(shown, key=lambda each: (not each.undecided, each.ours == each.name))[:_MOST_SHOWN]
        say(
            self._more,
            f"And {len(names.theirs) - len(shown):,} more." if len(shown) < len(names.theirs) else "",
        )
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
        tab_in_order(self._rest, *self.boxes.values())
        if focused in self.boxes:
            self.boxes[focused].setFocus()

    def _decide(self, theirs: str, choice: str) -> None:
        if choice != _UNDECIDED:
            self.decided.emit({theirs: None if choice == _SET_ASIDE else choice})
