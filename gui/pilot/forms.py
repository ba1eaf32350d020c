"""Parts of the manager's forms."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QWidget,
)

from gui import settings
from gui.widgets import STRETCH, button, column, frame, keep_drops_out_of_text, row, say, text
from gui.work import abandon_jobs, after_a_breath
from labelling.clocks import zone_names
from labelling.errors import Refusal, as_refusal

TABLE_FILES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_WIDEST_CAPTION = 340


class Form(QDialog):
    """A dialog that stays open, and says why, when what was entered is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str, dismiss: str = "Cancel") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = text("", "bad", wrap=True)
        self.problem.hide()
        self.confirm = button(verb, self._try_to_submit, "primary")
        self.confirm.setDefault(True)
        self._dismiss = button(dismiss, self.reject)
        self.finished.connect(lambda: abandon_jobs(self))

    def set_body(self, body: QLayout) -> None:
        footer = row(STRETCH, self._dismiss, self.confirm)
        heading = text(self.windowTitle(), "title")
        self._face = frame(column(heading, body, self.problem, footer, spacing=14, margin=20, grow=body))
        keep_drops_out_of_text(self._face)

    def open(self) -> None:
        """A large form takes about as long to style, and again to show, as it did to build."""
        show = super().open

        def style() -> None:
            focused = self._face.focusWidget()
            self.setLayout(column(self._face))
            if focused:
                focused.setFocus()
            after_a_breath(self, show)

        after_a_breath(self, style)

    def submit(self) -> None:
        """Do what the form is for, and call `accept` when that has worked."""
        raise NotImplementedError

    def refuse(self, refusal: Exception) -> None:
        say(self.problem, str(refusal))

    def _try_to_submit(self) -> None:
        # A typed number is read when its box loses the focus, which a click on a button may not cause.
        for box in self.findChildren(NumberBox):
            box.interpretText()
        try:
            with as_refusal():
                self.submit()
        except Refusal as refusal:
            self.refuse(refusal)


def fields(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, editor in rows:
        label = text(title, "muted")
        label.setContentsMargins(0, 5, 0, 5)
        # A form gives its captions the width that they ask for, even when that pushes the boxes out.
        label.setMaximumWidth(_WIDEST_CAPTION)
        label.setMinimumWidth(min(label.sizeHint().width(), _WIDEST_CAPTION))
        layout.addRow(label, editor)
        first = editor if isinstance(editor, QWidget) else (item := editor.itemAt(0)) and item.widget()
        if first and not first.accessibleName() and not isinstance(first, QLabel | QAbstractButton):
            first.setAccessibleName(title)
    return layout


class ZoneBox(QComboBox):
    """What is typed is what counts, so a slip is refused by name and never passes for the earlier choice."""

    def __init__(self, zone: str, *, blank: str = "") -> None:
        """`blank` says what it means to choose none."""
        super().__init__(editable=True, maxVisibleItems=16, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self._blank = blank
        self.addItems([*filter(None, [blank]), *zone_names()])
        self.setCurrentIndex(self.findText(zone or blank))
        if completer := self.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)

    @property
    def zone(self) -> str | None:
        typed = self.currentText().strip()
        return typed if typed and typed != self._blank else None

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if typing := self.lineEdit():
            select_on_click(typing, event)


def select_on_click(editor: QLineEdit | QAbstractSpinBox, focus: QFocusEvent) -> None:
    """So that typing replaces the value. The click itself comes after the focus, and would unselect it."""
    if focus.reason() == Qt.FocusReason.MouseFocusReason:
        QTimer.singleShot(0, editor, editor.selectAll)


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
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def number(self) -> float | None:
        return None if self.value() < self._lowest else self.value()

    def show_number(self, number: float | None) -> None:
        self.blockSignals(True)
        self.setValue(self.minimum() if number is None else number)
        self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return f"{value:.6f}".rstrip("0").removesuffix(".").replace(".", self.locale().decimalPoint())

    def validate(self, typed: str, position: int) -> tuple[QValidator.State, str, int]:
        """Qt drops each digit that would pass the limit, and so takes 150 for 15. Here it changes nothing."""
        if self._means_none(typed):
            return QValidator.State.Acceptable, typed, position
        verdict = super().validate(typed, position)
        if verdict[0] == QValidator.State.Invalid and self.locale().toDouble(self._bare(typed))[1]:
            return QValidator.State.Intermediate, typed, position
        return verdict

    def valueFromText(self, typed: str) -> float:
        return self.minimum() if self._means_none(typed) else super().valueFromText(typed)

    def _bare(self, typed: str) -> str:
        return typed.removesuffix(self.suffix()).strip()

    def _means_none(self, typed: str) -> bool:
        """Nothing at all, or the start of the word for it."""
        blank = self.specialValueText()
        return bool(blank) and blank.startswith(self._bare(typed).lower())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        select_on_click(self, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A number replaces the word for none, wherever the cursor is in it."""
        if self.text() == self.specialValueText() and event.text() in set("0123456789.,-"):
            self.selectAll()
        super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change a number that passes under the pointer."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class ThresholdBox(NumberBox):
    """A negative score can be typed, but the arrows go from 0 to no threshold at all."""

    def __init__(self, blank: str = "none") -> None:
        super().__init__(-1e6, 1e6, step=0.05, blank=blank)

    def stepBy(self, steps: int) -> None:
        if self.number is None:
            self.setValue(0 if steps > 0 else self.minimum())
        elif self.number >= 0 > round(self.number + steps * self.singleStep(), self.decimals()):
            self.setValue(0 if self.number else self.minimum())
        else:
            super().stepBy(steps)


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
