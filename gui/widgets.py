"""Small builders that keep the windows alike. Labels are plain text, whatever a user has named things."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from gui import settings

STRETCH = None
Item = QWidget | QLayout | None

_NARROWEST_TEXT = 200


class _Text(QLabel):
    """A long name is cut short, where a plain label would push the window off the screen."""

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        return QSize(min(least.width(), _NARROWEST_TEXT), least.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.wordWrap() or "\n" in self.text() or self.sizeHint().width() <= self.width():
            super().paintEvent(event)
            return
        room = self.contentsRect()
        words = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment(), words)


def text(words: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` picks a style from resources/style.qss."""
    label = _Text(words, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    return label


def named[Widget: QWidget](widget: Widget, name: str) -> Widget:
    """With a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def without_flags(message: str) -> str:
    """Messages also serve the terminal, so they name its options and commands. The window has its boxes."""
    return re.sub(r" \(--[a-z][^)]*\)| See: truthreel .*", "", message)


def say(label: QLabel, words: str, role: str | None = None) -> None:
    """Show a message, and hide the label while it has none."""
    label.setText(without_flags(words))
    label.setVisible(bool(words))
    if role is not None:
        set_role(label, role)


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def plain_tip(words: str) -> str:
    """Qt guesses whether a tooltip is HTML, so users' text must be escaped to stay text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(words)}</p>"


def button(words: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(words.replace("&", "&&"), autoDefault=False)
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def menu_button(words: str, actions: Mapping[str, Callable[[], object]]) -> QPushButton:
    made = QPushButton(words, autoDefault=False)
    made.setProperty("menu", True)
    menu = QMenu(made)
    for title, action in actions.items():
        menu.addAction(title).triggered.connect(lambda _=False, action=action: action())
    made.setMenu(menu)
    return made


def refill(combo: QComboBox, choices: Iterable[str], wanted: str = "") -> None:
    """Replace the choices without a signal, keeping the current one if it is still there."""
    current = wanted or combo.currentText()
    combo.blockSignals(True)
    combo.clear()
    combo.addItems(list(choices))
    combo.setCurrentIndex(max(combo.findText(current), 0))
    combo.blockSignals(False)


def row(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margin, grow)


def column(*items: Item, spacing: int = 8, margin: int = 0, grow: Item = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margin, grow)


def _fill(box: QBoxLayout, items: Iterable[Item], spacing: int, margin: int, grow: Item) -> QBoxLayout:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, item is grow)
        else:
            box.addLayout(item, item is grow)
    return box


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def halves(key: str, left: QWidget, right: QWidget, shares: tuple[int, int]) -> QSplitter:
    """Side by side, divided in these shares until the user drags the divider, which is remembered."""
    made = QSplitter(childrenCollapsible=False, handleWidth=12)
    made.addWidget(left)
    made.addWidget(right)
    sizes = [int(each) for each in re.findall(r"\d+", settings.recall(f"halves/{key}"))] or list(shares)
    # Qt keeps the proportion only of sizes that are above both widgets' minimum.
    made.setSizes([size * 10_000 // max(sum(sizes), 1) for size in sizes])
    made.splitterMoved.connect(lambda: settings.remember(f"halves/{key}", " ".join(map(str, made.sizes()))))
    return made


def scrolling(layout: QLayout, reading: str = "") -> QScrollArea:
    """`reading` names one that holds text to read. Tab stops at it while there is more than fits."""
    area = named(QScrollArea(widgetResizable=True), reading)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(inner := QFrame())
    inner.setLayout(layout)  # Afterwards, or it would be styled and measured before it is in its window.
    if reading:
        area.setProperty("role", "reading")
        area.verticalScrollBar().rangeChanged.connect(
            lambda _, hidden: area.setFocusPolicy(
                Qt.FocusPolicy.TabFocus if hidden else Qt.FocusPolicy.NoFocus
            )
        )
    return area


def empty_out(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty_out(inner)


def tab_in_order(first: QWidget, *others: QWidget) -> None:
    """Qt puts a widget that is made late at the end of the window's tab order."""
    stops = (each for each in (first, *others) if each.focusPolicy() != Qt.FocusPolicy.NoFocus)
    for earlier, later in pairwise(stops):
        QWidget.setTabOrder(earlier, later)


def keep_drops_out_of_text(parent: QWidget) -> None:
    """A box would paste a dropped file's address into its text, and report the file as moved."""
    for line in parent.findChildren(QLineEdit):
        line.setAcceptDrops(False)
    for box in parent.findChildren(QPlainTextEdit):
        box.setAcceptDrops(False)


def dot(colour: str, *, hollow: bool = False) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = painter.pen()
        pen.setColor(QColor(colour))
        pen.setWidth(3)
        painter.setPen(pen)
        if not hollow:
            painter.setBrush(QColor(colour))
        painter.drawEllipse(7, 7, 18, 18)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon


def bring_forward(window: QWidget) -> None:
    window.show()
    window.activateWindow()


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def tell(parent: QWidget | None, message: str, detail: str = "") -> None:
    box = _message_box(parent, message)
    box.setDetailedText(detail)
    box.open()


def ask(parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Offer these answers and Cancel."""
    box = _message_box(parent, question)
    for title, action in answers.items():
        box.addButton(title, QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            lambda _=False, then=action: then()
        )
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def _message_box(parent: QWidget | None, message: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=without_flags(message))
    box.setWindowTitle("Truthreel")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
