"""Working the windows as a person does."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from gui.work import Job

PATIENCE = 30_000


def bring_up(qtbot, window):
    def in_front():
        window.activateWindow()  # Again and again, as a progress bar that appears late takes its place.
        return window.isActiveWindow()

    window.show()
    qtbot.waitUntil(in_front, timeout=PATIENCE)
    return window


def press(window, *keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(key))


def settle(qtbot, player):
    """Wait until every key so far has had its effect on the picture. Gives the frame."""
    frames, asked_of = [], []

    def settled():
        # Loading other footage, as signing off does a moment later, drops whatever was waiting.
        if player._playback._route not in asked_of:
            asked_of.append(player._playback._route)
            player.when_exact(frames.append)
        return bool(frames)

    qtbot.waitUntil(settled, timeout=PATIENCE)
    return frames[0]


def finish_work(qtbot, parent):
    """Wait for the jobs under it, and for any that they lead to."""
    qtbot.waitUntil(lambda: not parent.findChildren(Job), timeout=PATIENCE)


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
    """As from a file manager that would rather move them."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    offered = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    how = (offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    middle = QPointF(window.rect().center())
    for event in (QDragEnterEvent(middle, *how), QDropEvent(middle, *how)):
        event.setDropAction(Qt.DropAction.MoveAction)
        QApplication.sendEvent(window, event)
        assert event.dropAction() == Qt.DropAction.CopyAction
