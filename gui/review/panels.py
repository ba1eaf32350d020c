"""The panel of event types and labels, beside the picture."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from zoneinfo import ZoneInfo

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLayout, QListWidget, QListWidgetItem

from gui.review.illustrations import still
from gui.review.keys import TYPE_KEYS, Bindings
from gui.review.marking import Marking
from gui.theme import type_colour
from gui.widgets import STRETCH, column, dot, empty_out, named, scrolling, text
from labelling.clocks import show_duration, show_time
from labelling.illustrations import Example
from labelling.reviews.labels import Label
from labelling.standard import EventType

_STILL_WIDTH = 220
_MOST_ROWS, _ROWS_STEP = 90, 30
"""A busy day has thousands of labels. The list holds those around the selected one."""


def _quiet_list(name: str) -> QListWidget:
    """The keyboard belongs to the window, so a list takes only the mouse."""
    made = named(QListWidget(), name)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setProperty("role", "plain")
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def type_rules(event_type: EventType, examples: Sequence[Example]) -> QLayout:
    """What the standard says of one type."""
    layout = column(
        text(event_type.definition or "The standard does not define this type yet.", wrap=True), spacing=3
    )
    for example in examples:
        if example.type == event_type.name:
            layout.addSpacing(7)
            layout.addLayout(still(example, _STILL_WIDTH))
    for caption, words in event_type.rules_in_words():
        layout.addSpacing(7)
        layout.addWidget(text(caption.upper(), "caption"))
        layout.addWidget(text(words, wrap=True))
    return layout


def _alike(these: list[Label], those: list[Label]) -> int:
    """How many labels both start with."""
    pairs = enumerate(zip(these, those, strict=False))
    return next((place for place, (this, that) in pairs if this is not that), min(len(these), len(those)))


class LabelsPanel(QFrame):
    type_chosen = Signal(object)
    label_chosen = Signal(object)

    def __init__(self, bindings: Bindings, zone: ZoneInfo, examples: Sequence[Example]) -> None:
        super().__init__()
        self.setProperty("role", "side")
        self.setFixedWidth(276)
        self._bindings, self._zone, self._examples = bindings, zone, examples
        self._types, self._labels = _quiet_list("Event types"), _quiet_list("My labels")
        self._shown_types: Sequence[EventType] = ()
        self._shown_labels: list[Label] = []
        self._explained: EventType | None = None
        self._types.clicked.connect(lambda index: self.type_chosen.emit(self._shown_types[index.row()]))
        self._labels.clicked.connect(lambda index: self.label_chosen.emit(self._shown_labels[index.row()]))
        self._rules = column(margin=6)
        self._heading = text("", "caption")
        layout = column(text("EVENT TYPES", "caption"), self._types, margin=12)
        layout.addWidget(scrolling(column(self._rules, STRETCH)), 3)
        layout.addWidget(self._heading)
        layout.addWidget(self._labels, 2)
        self.setLayout(layout)

    def show_marking(self, marking: Marking, time: int) -> None:
        review = marking.review
        self._shown_types = review.standard.types
        colours = {each.name: type_colour(position) for position, each in enumerate(self._shown_types)}
        still_open = {label.type for label in review.open_labels()}
        self._types.clear()
        for number, each in enumerate(self._shown_types, 1):
            key = self._bindings.hint(f"mark_{number}" if number <= TYPE_KEYS else "find_type")
            words = f"{key}   {each.name}" + (" · open" if each.name in still_open else "")
            QListWidgetItem(dot(colours[each.name]), words, self._types).setSelected(each == marking.in_hand)
        self._types.setFixedHeight(self._types.sizeHintForRow(0) * min(self._types.count(), 6) + 2)
        if marking.in_hand and marking.in_hand != self._explained:
            self._explained = marking.in_hand
            empty_out(self._rules)
            self._rules.addLayout(type_rules(marking.in_hand, self._examples))

        every = review.labels_in_task()
        here = bisect_left(
            every, marking.selected.start if marking.selected else time, key=attrgetter("start")
        )
        first = max(min((here // _ROWS_STEP - 1) * _ROWS_STEP, len(every) - _MOST_ROWS), 0)
        labels = every[first : first + _MOST_ROWS]
        self._show_labels(labels, colours)
        self._labels.setVisible(bool(labels))  # Until then the definition has its room.
        count = f"{len(labels)} OF {len(every):,}" if len(labels) < len(every) else len(every)
        self._heading.setText(f"MY LABELS · {count}" if labels else "NO LABELS YET")
        selected = marking.selected
        chosen = (place for place, label in enumerate(labels) if label is selected)
        self._labels.setCurrentRow(next(chosen, -1))

    def _show_labels(self, labels: list[Label], colours: dict[str, str]) -> None:
        """Only the rows that differ are made again."""
        before, self._shown_labels = self._shown_labels, labels
        head = _alike(before, labels)
        tail = _alike(before[head:][::-1], labels[head:][::-1])
        self._labels.model().removeRows(head, len(before) - head - tail)
        icons = {
            (name, sure): dot(colours[name], hollow=not sure) for name in colours for sure in (True, False)
        }
        for place, label in enumerate(labels[head : len(labels) - tail], head):
            self._labels.insertItem(
                place, QListWidgetItem(icons[label.type, label.certain], self._describe(label))
            )

    def _describe(self, label: Label) -> str:
        length = "open" if label.end is None else show_duration(label.end - label.start)
        clock = show_time(label.start, self._zone).split()[-1]
        details = ["" if label.certain else "uncertain", label.zone, *label.attributes.values(), label.note]
        return "\n".join(
            filter(None, [f"{clock}   {label.type} · {length}", " · ".join(filter(None, details))])
        )
