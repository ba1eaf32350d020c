"""A chart in the window. matplotlib loads and draws on other threads, and the window paints its picture."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure

from gui.theme import DARK, Theme
from gui.widgets import column, frame
from gui.work import Job
lazy from metrics.charts.style import ON_DARK, ON_WHITE, styled

if TYPE_CHECKING:
    from metrics.charts.style import Chart

_DOTS_AN_INCH = 100
_MILLISECONDS_FOR_LAYOUT = 20
_SMALLEST = QSize(160, 120)


def chart(function: str, *data: object) -> Callable[..., Any]:
    """One of `metrics.charts` with its data, such as "day:draw_day". It is imported when it is drawn."""
    return lambda figure, ink: resolve_name(f"metrics.charts.{function}")(*data, figure, ink)


@dataclass(frozen=True)
class _Order:
    chart: Chart
    size: QSize
    ratio: float


def _draw(order: _Order, dark: bool) -> tuple[Figure, QImage]:
    ink = ON_DARK if dark else ON_WHITE
    inches = order.size.width() / _DOTS_AN_INCH, order.size.height() / _DOTS_AN_INCH
    with styled(ink, as_pixels=True):  # It also lets only one thread draw at a time.
        figure = Figure(inches, _DOTS_AN_INCH * order.ratio, layout="constrained")
        order.chart(figure, ink)
        pixels, (width, height) = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return figure, QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()


class ChartView(QWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._dark = theme == DARK
        self._chart: Chart | None = None
        self._order: _Order | None = None
        self._drawing = False
        self._picture = QImage()
        self._pause = QTimer(self, singleShot=True, interval=_MILLISECONDS_FOR_LAYOUT)
        self._pause.timeout.connect(self._catch_up)
        self.figure: Figure | None = None
        """That of the chart last asked for, once it is on screen. Its picture is stretched to the widget."""

    def in_card(self) -> QFrame:
        return frame(column(self, margin=8), "card")

    def show_chart(self, chart: Chart) -> None:
        self._chart, self.figure = chart, None
        self._pause.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._picture)

    def _catch_up(self) -> None:
        if self._chart is None or self._drawing or not self.isVisible():
            return
        order = _Order(self._chart, self.size().expandedTo(_SMALLEST), self.devicePixelRatioF())
        if order != self._order:
            self._order, self._drawing = order, True
            Job(self, lambda _: _draw(order, self._dark), self._show).finished.connect(self._rest)

    def _rest(self) -> None:
        self._drawing = False

    def _show(self, drawing: tuple[Figure, QImage]) -> None:
        if self._order and self._order.chart is self._chart:
            self.figure, self._picture = drawing
            self.update()
        self._catch_up()
