"""What a file of labels holds, shown before it is imported."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from gui.pilot.forms import NumberBox
from gui.pilot.table_preview import Preview, TablePreview
from gui.widgets import button, column, frame, named, row, text
from labelling.errors import Progress
from labelling.exchange.found import Choices
from labelling.exchange.reading import TITLES, ToolLabels, read_tool_labels
from labelling.names import counted
from labelling.study import Study
from labelling.tables import EVENTS

_TYPE_FROM: dict[str, Literal["tier", "text"] | None] = {
    "Its tier, if the standard has that type": None,
    "Its tier": "tier",
    "Its text": "text",
}
_VIEWINGS = {"boris": "Observations", "label-studio": "Annotators"}


class PlainPreview(TablePreview):
    """Hands on a newly chosen file, which may turn out to be another tool's."""

    def __init__(self, zone: str, chosen: Callable[[Path], object]) -> None:
        super().__init__(EVENTS, zone)
        self._hand_on = chosen

    def set_file(self, path: Path) -> None:
        self._hand_on(path)

    def show_file(self, path: Path) -> None:
        super().set_file(path)


class ToolPreview(Preview):
    def __init__(self, study: Study, choose: Callable[[], object]) -> None:
        super().__init__(EVENTS, study.zone.key)
        self._study = study
        self._files: list[Path] = []
        self._asked: Choices | None = None
        self.found: ToolLabels | None = None

        self._name, self._kind = text("", "heading"), text("", "muted")
        self.fps = NumberBox(1, 1000, blank="Not given")
        self.fps.setFixedWidth(120)
        self.fps.valueChanged.connect(self._read)
        self.type_from = QComboBox()
        self.type_from.addItems(list(_TYPE_FROM))
        self.type_from.currentIndexChanged.connect(self._read)
        self.only = QLineEdit(placeholderText="All. Or names, with ; between them and * for any text")
        self.only.editingFinished.connect(self._read)
        self._decimal.setMinimumWidth(170)
        self._only_title = text("", "muted")
        self._asked_of = {
            _titled("Frames a second", self.fps): ("actev", "label-studio"),
            _titled("An annotation's type is", self.type_from): ("elan",),
            _titled("Decimal mark", self._decimal): ("boris",),
        }
        only = frame(column(self._only_title, named(self.only, "Take only"), spacing=4))
        top = row(self._name, self._kind, button("Choose other files…", choose), grow=self._kind)
        answers = row(*self._asked_of, only, grow=only)
        self.setLayout(column(top, answers, self._outcome, grow=self._outcome, spacing=10))

    def set_files(self, files: list[Path], kind: str) -> None:
        self._files, self._asked = files, None
        self._name.setText(files[0].name if len(files) == 1 else counted(len(files), "file"))
        self._kind.setText(f"from {TITLES[kind]}")
        self._only_title.setText(f"{_VIEWINGS.get(kind, 'Files')} to take")
        self.only.clear()
        for box, kinds in self._asked_of.items():
            box.setVisible(kind in kinds and files[0].suffix.lower() != ".boris")
        self._read()

    def _read(self) -> None:
        only = tuple(filter(None, map(str.strip, self.only.text().split(";"))))
        choices = Choices(
            None, self.fps.number, _TYPE_FROM[self.type_from.currentText()], only, self._answers()
        )
        if choices == self._asked:
            return
        self._asked, files = choices, self._files

        def read(_: Progress) -> ToolLabels:
            with self._study.again() as study:
                return read_tool_labels(study, files, choices)

        self._start(read, self._show_found)

    def _show_found(self, found: ToolLabels) -> None:
        self.found, events = found, found.events
        read = (
            f"{counted(len(events.rows), 'label')} of {counted(len(found.placer.spots), 'media file')} read."
        )
        self._show(events, " ".join([read, *events.notes]), place="record")


def _titled(title: str, box: QWidget) -> QWidget:
    return frame(column(text(title, "muted"), named(box, title), spacing=4))
