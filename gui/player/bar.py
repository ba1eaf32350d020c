"""The slim bar beneath the picture."""

from zoneinfo import ZoneInfo

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QToolButton

from gui.icons import icon
from gui.theme import DARK
from labelling.clocks import show_time

_STYLE = f"""
Bar {{ background: {DARK.panel}; border: none; }}
QLabel {{ background: transparent; color: {DARK.text}; }}
QLabel#camera {{ font-weight: 600; }}
QLabel#note {{ color: {DARK.warn}; }}
QLabel#speed {{ background: {DARK.raised}; border-radius: 4px; padding: 2px 8px; }}
QToolButton {{ background: transparent; border: none; border-radius: 4px; padding: 3px; }}
QToolButton:hover {{ background: {DARK.raised}; }}
"""


class Bar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(_STYLE)
        self.setFixedHeight(36)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(6, 0, 10, 0)
        self._row.setSpacing(2)
        self.back = self._button("back", "One frame back")
        self.play = self._button("play", "Play or pause")
        self.forward = self._button("forward", "One frame forward")
        self._icons = self.play.icon(), icon("pause", DARK.text)
        self.camera, self.clock, self.note, self.speed = map(
            self._label, ("camera", "clock", "note", "speed")
        )
        self.camera.setMaximumWidth(260)
        # It changes with every picture, and must not push the window about.
        self.clock.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._row.setStretchFactor(self.clock, 1)
        digits = self.clock.font()
        digits.setFeature(QFont.Tag("tnum"), 1)
        self.clock.setFont(digits)
        self.speed.setMinimumWidth(64)
        self.speed.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._state: object = None
        self._zone = ZoneInfo("UTC")
        self.set_camera(None, self._zone)

    def set_camera(self, name: str | None, zone: ZoneInfo) -> None:
        """None when nothing is loaded."""
        self._zone, self._time = zone, ""
        self.camera.setText(name or "")
        self.clock.clear()
        self.speed.setVisible(name is not None)
        self.setEnabled(name is not None)

    def set_time(self, time: int) -> None:
        self._time = show_time(time, self._zone, exact=True)
        self._fit_time()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_time()

    def _fit_time(self) -> None:
        """A narrow player gives up the date before any of the time."""
        cramped = (
            self.isVisible()
            and self.clock.fontMetrics().horizontalAdvance(self._time) > self.clock.contentsRect().width()
        )
        self.clock.setText(" ".join(self._time.split()[-2:]) if cramped else self._time)

    def set_state(self, speed: float, chosen: float, skimming: bool, zoom: float, brightened: bool) -> None:
        """`speed` is less than `chosen` where the pace holds playback back, and 0 while it is paused."""
        state = speed, chosen, skimming, zoom, brightened
        if state == self._state:
            return
        self._state = state
        self.play.setIcon(self._icons[bool(speed)])
        times = f"{speed or chosen:g}×".replace("-", "−")
        self.speed.setText(times if speed else "Paused" if chosen == 1 else f"Paused · {times}")
        notes = {
            f"Slowed from {abs(chosen):g}×": speed not in (0, chosen),
            "Skimming": skimming,
            f"Zoom {zoom:.2g}×": zoom > 1,
            "Brightened": brightened,
        }
        self.note.setText("  ·  ".join(note for note, applies in notes.items() if applies))

    def _button(self, picture: str, purpose: str) -> QToolButton:
        button = QToolButton()
        button.setIcon(icon(picture, DARK.text, disabled=DARK.line))
        button.setIconSize(QSize(20, 20))
        button.setToolTip(purpose)
        button.setAccessibleName(purpose)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row.addWidget(button)
        return button

    def _label(self, name: str) -> QLabel:
        label = QLabel()
        label.setObjectName(name)
        label.setTextFormat(Qt.TextFormat.PlainText)
        self._row.addSpacing(10)
        self._row.addWidget(label, alignment=Qt.AlignmentFlag.AlignVCenter)
        return label
