"""The video player that both windows use. It takes no focus and binds no keys."""

import math
from collections.abc import Callable, Sequence
from zoneinfo import ZoneInfo

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from gui.player.bar import Bar
from gui.player.view import Overlay, View
from labelling.footage.reel import Reel
from labelling.video.decoder import Decoder
from labelling.video.playback import Playback, Screen
from labelling.video.shown import Frame
from labelling.video.speeds import shifted


class Player(QWidget):
    """Times are microseconds on the camera's timeline. Signals carry them as objects: they exceed 32 bits."""

    moved = Signal(object)
    speed_changed = Signal(float)
    ended = Signal()
    """Playback has paused itself: at an end of the bounds, the span or the reel."""
    damaged = Signal(object, object)
    """The start and end of time that has no picture, because it does not decode or its file is offline."""
    shown = Signal(object)
    """A `Stretch` that was painted in a visible window, by playing or by a single step."""
    _decoded = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._view, self._bar = View(), Bar()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._view, 1)
        column.addWidget(self._bar)

        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._decoder = decoder = Decoder(self._decoded.emit)
        screen = Screen(
            draw=self._view.draw,
            call_tick=self._call_tick,
            moved=self.moved.emit,
            speed_changed=self.speed_changed.emit,
            ended=self.ended.emit,
            damaged=self.damaged.emit,
            shown=self.shown.emit,
        )
        self._playback = Playback(decoder, screen)
        self._course = self._playback.course
        self._timer.timeout.connect(self._tick)
        self._decoded.connect(self._tick, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: decoder.shutdown())
        self._view.painted.connect(self._playback.painted)
        self._view.adjusted.connect(self._fit)
        self.speed_changed.connect(self._show_state)
        self.moved.connect(self._bar.set_time)
        self.moved.connect(self._show_state)
        self._bar.play.clicked.connect(self.toggle)
        self._bar.back.clicked.connect(lambda: self.step(-1))
        self._bar.forward.clicked.connect(lambda: self.step(1))
        self._show_state()

    @property
    def speed(self) -> float:
        """As chosen: negative in reverse, and 0 when paused."""
        return self._playback.speed

    @property
    def real_speed(self) -> float:
        """`speed`, or less where `pace` holds it back."""
        return self._playback.real_speed

    @property
    def time(self) -> int:
        """That of the frame on screen, or of a seek that is under way."""
        return self._playback.time

    @property
    def frame(self) -> Frame | None:
        """None while a stand-in is on screen. In damaged time it has its times, and no picture."""
        return self._playback.frame

    @property
    def zoomed(self) -> bool:
        return self._view.zoom > 1

    @property
    def credit_gap(self) -> int:
        """Up to `credit_speed`, pictures are consecutive frames or no further apart than this."""
        return self._course.credit_gap

    @credit_gap.setter
    def credit_gap(self, gap: int) -> None:
        self._course.credit_gap = gap

    @property
    def credit_speed(self) -> float:
        return self._course.credit_speed

    @credit_speed.setter
    def credit_speed(self, speed: float) -> None:
        self._course.credit_speed = speed
        self._show_state()

    @property
    def previews_earn_credit(self) -> bool:
        """If not, previews are played only above `credit_speed`."""
        return self._course.previews_earn_credit

    @previews_earn_credit.setter
    def previews_earn_credit(self, earn: bool) -> None:
        self._course.previews_earn_credit = earn

    @property
    def pace(self) -> Callable[[int], float] | None:
        """The most speed allowed at a time. It is asked about every 0.2 s of footage, so it must be quick."""
        return self._course.pace

    @pace.setter
    def pace(self, pace: Callable[[int], float] | None) -> None:
        self._course.pace = pace
        self._show_state()

    def load(
        self, reel: Reel, camera: str, zone: ZoneInfo, at: int, bounds: tuple[int, int] | None = None
    ) -> None:
        """Show `at`, paused. Playback pauses on its way out of `bounds`, and may be started again."""
        if not reel.pieces:
            self.clear("There is no footage from this camera.")
            return
        self._bar.set_camera(camera, zone)
        self._view.set_zoom(1)
        self._playback.load(reel, at, bounds)

    def clear(self, message: str = "") -> None:
        self._playback.load(None)
        self._bar.set_camera(None, ZoneInfo("UTC"))
        self._view.draw(message)

    def shutdown(self) -> None:
        """Join the decoding threads and close the files. Nothing plays afterwards."""
        self._playback.load(None)
        self._timer.stop()
        self._decoder.shutdown()

    def seek(self, time: int) -> None:
        """In a gap, go to the nearest recorded frame in the direction of travel."""
        self._playback.seek(time)

    def jump(self, delta: int) -> None:
        """Seek from the place last asked for, so that quick presses add up."""
        self._playback.jump(delta)

    def step(self, frames: int) -> None:
        self._playback.step(frames)

    def play(self, speed: float = 1) -> None:
        self._playback.play(speed)

    def pause(self) -> None:
        self._playback.play(0)

    def toggle(self) -> None:
        self.play(0 if self.speed else self._playback.last_speed)

    def faster(self) -> None:
        self.play(shifted(self.speed, 1))

    def slower(self) -> None:
        self.play(shifted(self.speed, -1))

    def play_span(self, start: int, end: int) -> None:
        """Play at 1x, and pause on the last frame before `end`."""
        self.seek(start)
        self._playback.play(1, until=end)

    def when_exact(self, callback: Callable[[Frame], None]) -> None:
        """Call back with the frame on screen, once every move asked for so far has been painted."""
        self._playback.when_exact(callback)

    def prefetch(self, places: Sequence[tuple[Reel, int]]) -> None:
        """Have the first few of these ready, in place of any hinted before."""
        self._playback.prefetch(places)

    def set_overlay(self, overlay: Overlay | None) -> None:
        self._view.overlay = overlay
        self._view.update()

    def cycle_zoom(self) -> None:
        self._view.cycle_zoom()

    def cycle_brightness(self) -> None:
        self._view.cycle_brightness()

    def picture(self) -> QImage:
        return self._view.image()

    def showEvent(self, event: QShowEvent) -> None:
        self._playback.hidden = False
        self._fit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._playback.hidden = True
        self._call_tick(0)

    def _fit(self) -> None:
        self._show_state()
        self._decoder.box = self._view.box
        self._call_tick(0)

    def _tick(self) -> None:
        self._playback.tick()

    def _call_tick(self, seconds: float) -> None:
        wait = math.ceil(seconds * 1000)
        if not self._timer.isActive() or wait < self._timer.remainingTime():
            self._timer.start(wait)

    def _show_state(self) -> None:
        speed, view = self.real_speed, self._view
        chosen = self.speed or self._playback.last_speed
        self._bar.set_state(speed, chosen, abs(speed) > self.credit_speed, view.zoom, view.gamma != 1)
