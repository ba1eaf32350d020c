"""The curve, with a threshold that can be dragged along it."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QWidget

from gui.pilot.chart_view import ChartView, chart
from gui.pilot.results.result import Result, Tab
from gui.theme import Theme
from gui.widgets import column, frame, named, row, say, text
from metrics import wording
from metrics.analysis.tradeoff import Tradeoff, tradeoff

_PAUSE_MS = 250
_HOW = "Drag the ring along the curve, or use the slider and the arrow keys, to try another threshold."
_ONE_POINT = "The curve is one point, as these alerts have no scores to tell them apart."


class Handle(QWidget):
    """The ring on each panel. It lies over the chart, so moving it draws no chart again."""

    dragged = Signal(int)
    dropped = Signal()

    def __init__(self, view: ChartView, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme
        self.tradeoff: Tradeoff | None = None
        self.point: int | None = None
        self.held = False
        self._panel = 0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        view.setLayout(column(self))

    def pixels(self, panel: int, points: Any) -> Any:
        """Where points of the curve are in this widget, a row for each."""
        figure = self._view.figure
        assert self.tradeoff and figure
        x, y = self.tradeoff.panels[panel]
        at = figure.axes[panel].transData.transform(np.column_stack([x[points], y[points]]))
        return at / figure.bbox.size * (self.width(), -self.height()) + (0, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tradeoff is None or self.point is None or self._view.figure is None:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self._theme.text), 2))
            for at in (self.pixels(panel, [self.point])[0] for panel in (0, 1)):
                if np.isfinite(at).all():
                    painter.drawEllipse(QPointF(*at), 9, 9)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.held, self._panel = True, int(event.position().x() > self.width() / 2)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.tradeoff and self._view.figure and self.held:
            # The nearest of the points that were drawn, and then of all between its neighbours.
            drawn = self.tradeoff.drawn
            place = self._nearest(drawn, event.position())
            between = np.arange(drawn[max(place - 1, 0)], drawn[min(place + 1, len(drawn) - 1)] + 1)
            self.dragged.emit(int(between[self._nearest(between, event.position())]))

    def _nearest(self, points: Any, to: QPointF) -> int:
        offsets = self.pixels(self._panel, points) - to.toTuple()
        return int(np.nan_to_num(np.hypot(*offsets.T), nan=np.inf).argmin())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held = False
        self.dropped.emit()


class CurveTab(Tab[Tradeoff]):
    title = "Curve"
    previewed = Signal(object)
    """A `Tally` without intervals, at each move."""
    chosen = Signal(float)
    """The threshold, once it has come to rest."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._tradeoff: Tradeoff | None = None
        self._traced: tuple[object, Tradeoff] | None = None
        self._chart, self._words = ChartView(theme, "The curve"), text("", "muted", wrap=True)
        self.handle = Handle(self._chart, theme)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Threshold")
        self._rest = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._rest.timeout.connect(self._choose)
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(self._rest.start)
        self.handle.dragged.connect(self.slider.setValue)
        self.handle.dropped.connect(self._rest.start)
        card = self._chart.in_card()
        ends = text("Fewer alerts", "muted"), text("More alerts", "muted")
        self._body = frame(column(card, row(ends[0], self.slider, ends[1]), grow=card))
        self.setLayout(column(self._body, self._words, grow=self._body))

    def work_out(self, result: Result) -> Tradeoff:
        # The curve is the same at any threshold, so moving that does not trace it again.
        key = result.evaluation.evidence, result.type, replace(result.tally.rules, threshold=None)
        if self._traced is None or self._traced[0] != key:
            self._traced = key, tradeoff(result.scorecard, result.type, result.evaluation.system.threshold)
        return self._traced[1]

    def show_data(self, data: Tradeoff) -> None:
        assert self.result
        threshold = self.result.tally.rules.threshold
        tried, movable = threshold != data.live, len(data.curve.threshold) > 1
        say(
            self._words,
            data.obstacle or (wording.TRIED_THRESHOLD if tried else _HOW if movable else _ONE_POINT),
            "warn" if tried else "muted",
        )
        self._body.setVisible(not data.obstacle)
        if data.obstacle:
            return
        if data is not self._tradeoff:
            self._chart.show_chart(chart("curve:draw_curve", data))
            self.handle.tradeoff = self._tradeoff = data
        elif self._moving:
            self._move(self.slider.value())
            return
        self.handle.point = data.point_at(threshold)
        self.handle.update()
        self.slider.setEnabled(movable)
        self.slider.blockSignals(True)
        self.slider.setRange(0, len(data.curve.threshold) - 1)
        self.slider.setValue(self.handle.point or 0)
        self._fit_steps()
        self.slider.blockSignals(False)

    @property
    def _moving(self) -> bool:
        return self._rest.isActive() or self.slider.isSliderDown() or self.handle.held

    def _move(self, point: int) -> None:
        if self._tradeoff:
            self.handle.point = point
            self.handle.update()
            self.previewed.emit(self._tradeoff.tally_at(point))
            self._fit_steps()
            self._rest.start()

    def _fit_steps(self) -> None:
        """Among a million scores, a step of one would show no change."""
        self.slider.setSingleStep(max(self.slider.value() // 100, 1))
        self.slider.setPageStep(10 * self.slider.singleStep())

    def _choose(self) -> None:
        if self._tradeoff and not self._moving:
            self.chosen.emit(float(self._tradeoff.curve.threshold[self.slider.value()]))
