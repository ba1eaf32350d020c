"""Parts of the manager's forms."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QWidget,
)

from gui import settings
from gui.widgets import STRETCH, button, column, row, say, text
from gui.work import finish_jobs
from labelling.clocks import zone_names
from labelling.errors import Refusal, as_refusal

TABLE_FILES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"


class Form(QDialog):
    """A dialog that stays open, and says why, when what was entered is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = text("", "bad", wrap=True)
        self.problem.hide()
        self.confirm = button(verb, self._try_to_submit, "primary")
        self.confirm.setDefault(True)
        self.finished.connect(lambda: finish_jobs(self))

    def set_body(self, body: QLayout) -> None:
        footer = row(STRETCH, button("Cancel", self.reject), self.confirm)
        heading = text(self.windowTitle(), "title")
        self.setLayout(column(heading, body, self.problem, footer, spacing=14, margin=20, grow=body))

    def submit(self) -> None:
        """Do what the form is for, and call `accept` when that has worked."""
        raise NotImplementedError

    def refuse(self, refusal: Exception) -> None:
        say(self.problem, str(refusal))

    def _try_to_submit(self) -> None:
        try:
            with as_refusal():
                self.submit()
        except Refusal as refusal:
            self.refuse(refusal)


class ReasonForm(Form):
    """Asks why, before something that the report will list."""

    def __init__(self, parent: QWidget, title: str, advice: str, then: Callable[[str], object]) -> None:
        super().__init__(parent, title, "Go ahead")
        self._then, self.reason = then, QLineEdit()
        self.set_body(column(text(advice, "muted"), fields(("Reason", self.reason))))

    def submit(self) -> None:
        self._then(self.reason.text())
        self.accept()


def fields(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, editor in rows:
        label = text(title, "muted")
        label.setContentsMargins(0, 5, 0, 5)
        layout.addRow(label, editor)
        if isinstance(editor, QWidget):
            editor.setAccessibleName(title)
    return layout


def zone_box(zone: str) -> QComboBox:
    box = QComboBox(editable=True, maxVisibleItems=16, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.addItems(zone_names())
    box.setCurrentIndex(box.findText(zone))
    if completer := box.completer():
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
    return box


class NumberBox(QDoubleSpinBox):
    """Shows no trailing zeros. With `blank`, one step below the lowest value stands for none at all."""

    def __init__(
        self, lowest: float, highest: float, suffix: str = "", *, step: float = 1, blank: str = ""
    ) -> None:
        super().__init__(decimals=6, suffix=suffix, singleStep=step)
        self.setKeyboardTracking(False)
        self.setSpecialValueText(blank)
        self._lowest = lowest
        self.setRange(lowest - step if blank else lowest, highest)
        self.setFixedWidth(88)

    @property
    def number(self) -> float | None:
        return None if self.value() < self._lowest else self.value()

    def show_number(self, number: float | None) -> None:
        self.blockSignals(True)
        self.setValue(self.minimum() if number is None else number)
        self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return f"{value:.6f}".rstrip("0").removesuffix(".").replace(".", self.locale().decimalPoint())


def choose_paths(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    kinds: str = "",
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
    save_as: str = "",
) -> None:
    """Open the file dialog where the user last was. `save_as` suggests a name for a new file."""
    dialog = QFileDialog(parent, title, settings.recall("folder", str(Path.home())), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile if save_as else mode)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)

    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        settings.remember("folder", str(paths[0].parent))
        then(paths)

    dialog.accepted.connect(chosen)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    choose_paths(parent, title, lambda paths: then(paths[0]), mode=QFileDialog.FileMode.Directory)


def choose_table(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    choose_paths(parent, title, lambda paths: then(paths[0]), TABLE_FILES)
