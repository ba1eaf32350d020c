"""OpenCV's VideoCapture, with its FFmpeg back end and its default threads."""

import cv2
from PySide6.QtGui import QImage

from tests.benchmarks.players.canvas import Canvas


class Contender(Canvas):
    blocks = True

    def __init__(self, path, size):
        super().__init__(size)
        self._capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG)
        self._passed_over = 0
        self.pump()

    def seek(self, number):
        self._number = number
        self._capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        self.pump()

    def step_back(self):
        self.seek(self._number - 1)

    def prepare(self, every):
        self.painted, self._passed_over = 0, {"frame": 0, "half second": 11}[every]

    def run(self):
        """It works when it is pumped."""

    def pump(self):
        for _ in range(self._passed_over):
            self._capture.grab()
        self._pixels = pixels = cv2.resize(self._capture.read()[1], self.size().toTuple())
        self.draw(QImage(pixels.data, *self.size().toTuple(), pixels.strides[0], QImage.Format.Format_BGR888))

    def close(self):
        self._capture.release()
        super().close()
