"""QMediaPlayer, with its FFmpeg back end and a video sink."""

from PySide6.QtCore import QUrl
from PySide6.QtMultimedia import QMediaPlayer, QVideoSink

from tests.benchmarks.players.canvas import Canvas
from tests.benchmarks.players.trials import FPS


class Contender(Canvas):
    def __init__(self, path, size):
        super().__init__(size)
        self._player, self._sink = QMediaPlayer(), QVideoSink()
        self._apart = self._next = 0
        self._player.setVideoSink(self._sink)
        self._sink.videoFrameChanged.connect(self._take)
        self._player.setSource(QUrl.fromLocalFile(path))
        self.after(self._player.pause)

    def _take(self, frame):
        if frame.isValid() and (not self._apart or frame.startTime() >= self._next):
            self._next = frame.startTime() + self._apart
            self.draw(frame.toImage())

    def seek(self, number):
        self._number = number
        self.after(self._player.setPosition, number * 1000 // FPS + 1)

    def step_back(self):
        self.seek(self._number - 1)

    def prepare(self, every):
        self.painted, self._apart = 0, {"frame": 0, "half second": 480_000}[every]
        self._player.setPlaybackRate(100)

    def run(self):
        self._player.play()

    def close(self):
        self._sink.videoFrameChanged.disconnect()
        self._player.stop()
        self._player.setSource(QUrl())
        super().close()
