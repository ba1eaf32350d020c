"""Working the windows as a person does."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

PATIENCE = 30_000


def bring_up(qtbot, window):
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow, timeout=PATIENCE)
    return window


def press(window, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))


def settle(qtbot, player):
    """Wait until every key so far has had its effect on the picture."""
    frames = []
    player.when_exact(frames.append)
    qtbot.waitUntil(lambda: bool(frames), timeout=PATIENCE)


def visible(qtbot, parent, kind, wanted=lambda widget: True):
    def found():
        return [each for each in parent.findChildren(kind) if each.isVisible() and wanted(each)]

    qtbot.waitUntil(lambda: bool(found()), timeout=PATIENCE)
    return found()[0]


def click(qtbot, parent, title):
    button = visible(qtbot, parent, QPushButton, lambda each: each.text() == title and each.isEnabled())
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def type_into(editor, words):
    editor.setFocus()
    editor.selectAll()
    QTest.keyClicks(editor, words)


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    middle = QPointF(window.rect().center())
    QApplication.sendEvent(window, QDragEnterEvent(middle, *how))
    QApplication.sendEvent(window, QDropEvent(middle, *how))
