"""The form for one event type."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from gui.pilot.forms import NumberBox, fields
from gui.widgets import STRETCH, column, row, text
from labelling.standard import TOP_CREDITED_SPEED

_SENTENCES = {
    "definition": ("Definition", "What must be seen for this to count?"),
    "starts": ("Starts", "Which frame is the first?"),
    "ends": ("Ends", "Which frame is the last?"),
    "same_event": ("One event or two", "When are two people, or two bursts, one event?"),
}
_LISTS = {
    "examples": ("Counts", "One example on each line"),
    "counterexamples": ("Does not count", "One on each line"),
}
_MEANS = {
    "previews": "Small previews, when playing fast. For what is plain at 640 pixels.",
    "trails": "Trail sheets. For someone's presence in a quiet scene, not for an action.",
}


class TypeForm(QWidget):
    edited = Signal()

    def __init__(self, stills: QWidget) -> None:
        super().__init__()
        self.name = QLineEdit(placeholderText="Such as: fall")
        self._texts = {key: self._box(hint, 2) for key, (_, hint) in _SENTENCES.items()}
        self._texts |= {key: self._box(hint, 3) for key, (_, hint) in _LISTS.items()}
        self._attributes = self._box("One on each line, with any choices. Such as: clothing: light, dark", 2)
        self._shortest = NumberBox(0.01, 86_400, " s")
        self._top_speed = NumberBox(1, TOP_CREDITED_SPEED, "×")
        self._means = {key: QCheckBox(words) for key, words in _MEANS.items()}
        for box in self._means.values():
            box.toggled.connect(self.edited)
        self.name.textEdited.connect(self.edited)
        self._shortest.valueChanged.connect(self.edited)
        self._top_speed.valueChanged.connect(self.edited)
        form = fields(
            ("Name", self.name),
            *((title, self._texts[key]) for key, (title, _) in (_SENTENCES | _LISTS).items()),
            ("Stills", stills),
            ("Attributes", self._attributes),
            (
                "Shortest event",
                row(
                    self._shortest,
                    text("Playback shows at least two pictures in this time.", "muted"),
                    STRETCH,
                ),
            ),
            (
                "Top speed",
                row(self._top_speed, text("Anything faster does not count as watched.", "muted"), STRETCH),
            ),
            ("Also counts", column(*self._means.values(), spacing=4)),
        )
        self.setLayout(column(form, STRETCH))

    def _box(self, hint: str, lines: int) -> QPlainTextEdit:
        box = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        box.document().setDocumentMargin(1)
        box.setFixedHeight(box.fontMetrics().lineSpacing() * lines + 18)
        box.textChanged.connect(self.edited)
        return box

    def show_values(self, values: dict[str, Any]) -> None:
        """`values` are an `EventType`'s, which may not be valid yet."""
        self.blockSignals(True)
        self.name.setText(values["name"])
        for key, box in self._texts.items():
            box.setPlainText("\n".join(values[key]) if key in _LISTS else values[key])
        lines = (
            f"{each['name']}: {', '.join(each['choices'])}".removesuffix(": ")
            for each in values["attributes"]
        )
        self._attributes.setPlainText("\n".join(lines))
        self._shortest.show_number(values["shortest"])
        self._top_speed.show_number(values["top_speed"])
        for key, tick in self._means.items():
            tick.setChecked(values[key])
        self.blockSignals(False)

    def values(self) -> dict[str, Any]:
        written = {key: box.toPlainText() for key, box in self._texts.items()}
        attributes = (line.partition(":") for line in _parts(self._attributes.toPlainText(), "\n"))
        return {
            "name": self.name.text(),
            **{key: _parts(words, "\n") if key in _LISTS else words for key, words in written.items()},
            "attributes": [
                {"name": name, "choices": _parts(choices, ",")} for name, _, choices in attributes
            ],
            "shortest": self._shortest.number,
            "top_speed": self._top_speed.number,
            **{key: box.isChecked() for key, box in self._means.items()},
        }


def _parts(words: str, separator: str) -> list[str]:
    return [part.strip() for part in words.split(separator) if part.strip()]
