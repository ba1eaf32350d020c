"""The widget that the peers paint in."""

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from tests.benchmarks.players.trials import wait_for


class Canvas(QWidget):
    blocks = False
    """Whether the peer works only while it is pumped."""

    def __init__(self, size):
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedSize(*size)
        self.painted, self._image = 0, QImage()
        self.show()
        wait_for(self.windowHandle().isExposed)

    def draw(self, image):
        self._image = image
        self.repaint()
        self.painted += 1

    def after(self, request, *arguments):
        before = self.painted
        request(*arguments)
        wait_for(lambda: self.painted > before)

    def image(self):
        return self._image

    def hint(self, numbers):
        """No peer can be told where it will be sent."""

    def scrub(self, number, gop):
        """A peer that cannot seek to a keyframe is told where it is."""
        self.seek(number - number % gop)

    def pump(self):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def paintEvent(self, event):
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._image)
