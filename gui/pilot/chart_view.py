"""A chart in the window. Importing this loads matplotlib, so a page does it only when it has one to show."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure

from gui.theme import DARK, Theme
from metrics.charts.style import ON_DARK, ON_WHITE, Chart, styled


class ChartView(FigureCanvasQTAgg):
    def __init__(self, theme: Theme, name: str) -> None:
        self.ink = ON_DARK if theme == DARK else ON_WHITE
        super().__init__(Figure(layout="constrained", facecolor=self.ink.paper))  # type: ignore[no-untyped-call]
        self.setAccessibleName(name)

    def show_chart(self, chart: Chart) -> None:
        with styled(self.ink):
            self.figure.clear()
            chart(self.figure, self.ink)
        self.draw_idle()  # type: ignore[no-untyped-call]

    def draw(self) -> None:
        with styled(self.ink):
            super().draw()  # type: ignore[no-untyped-call]
