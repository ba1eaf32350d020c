"""A day at a site of any size, from the measured rates or from typed ones."""

from PySide6.QtWidgets import QComboBox

from gui.pilot.chart_view import ChartView, chart
from gui.pilot.forms import NumberBox
from gui.pilot.results.parts import show_cells
from gui.pilot.results.result import Result, Tab
from gui.rows import Rows
from gui.theme import Theme
from gui.widgets import STRETCH, column, frame, named, row, say, text
from metrics.analysis.figures import Figure, Figures, all_figures
from metrics.analysis.projection import (
    MOST_CAMERAS,
    Projection,
    assumption,
    from_measured,
    from_rates,
    from_screening,
)
from metrics.analysis.settings import Settings

_MEASURED, _TYPED, _SCREENING = "Measured rates", "Typed rates", "A test of a population"
_BOXES = {
    "Cameras": (1, MOST_CAMERAS, "", 100, (_MEASURED, _TYPED)),
    "Events a camera-day": (0, 1e6, "", 0.01, (_TYPED,)),
    "False alarms a camera-day": (0, 1e6, "", 0.3, (_TYPED,)),
    "Tested a day": (1, 1e11, "", 100_000, (_SCREENING,)),
    "Prevalence": (0, 100, "%", 0.1, (_SCREENING,)),
    "Specificity": (0, 100, "%", 99, (_SCREENING,)),
    "Recall": (0, 100, "%", 90, (_TYPED, _SCREENING)),
}
"""The lowest, the highest, the unit, a value to start from, and the sources that ask for it."""
_ROLES = {"live alarm": "good", "search only": "bad", "undecided": "warn"}


class ProjectionTab(Tab[Figures]):
    title = "Projection"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._measured: Figures | None = None
        self._site_cameras = 0.0
        self.source = named(QComboBox(), "Project from")
        self.source.addItems([_MEASURED, _TYPED, _SCREENING])
        self.source.currentIndexChanged.connect(self._project)
        self.boxes, self._fields = {}, {}
        for name, (lowest, highest, unit, start, _) in _BOXES.items():
            self.boxes[name] = box = named(NumberBox(lowest, highest, unit), name)
            box.setFixedWidth(112)
            box.show_number(start)
            box.valueChanged.connect(self._project)
            self._fields[name] = frame(row(text(name, "muted"), box, spacing=6))
        self.boxes["Cameras"].setDecimals(0)
        self.rows, self._chart = Rows("A day at the site"), ChartView(theme, "A day's true and false alerts")
        self.rows.opened.connect(self._open)
        self.verdict, self._assumption = text("", wrap=True), text("", "muted", wrap=True)
        halves = row(self.rows, self._chart.in_card(), spacing=12)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        top = row(self.source, *self._fields.values(), STRETCH, spacing=14)
        self.setLayout(column(top, halves, column(self.verdict, self._assumption, spacing=2), grow=halves))
        self._project()

    def work_out(self, result: Result) -> Figures:
        return all_figures(result.scorecard, result.type, result.settings)

    def show_data(self, data: Figures) -> None:
        self._measured = data
        if self.result and (cameras := self.result.settings.site_cameras) != self._site_cameras:
            self._site_cameras = cameras
            self.boxes["Cameras"].show_number(cameras or self.boxes["Cameras"].value())
        self._project()

    def _project(self) -> None:
        source = self.source.currentText()
        for name, field in self._fields.items():
            field.setVisible(source in _BOXES[name][-1])
        self._assumption.setVisible(source == _MEASURED)
        if self.result and self._measured:
            projection = self._projection(self._measured, self.result.settings)
            show_cells(self.rows, projection.figures.rows, Figure.cells)
            self._assumption.setText(assumption(self.result.settings))
            say(self.verdict, projection.verdict, _ROLES[projection.use])
            self._chart.show_chart(chart("day:draw_day", projection))

    def _projection(self, measured: Figures, settings: Settings) -> Projection:
        cameras, events, false, tested, prevalence, specificity, recall = (
            box.value() / (100 if box.suffix() else 1) for box in self.boxes.values()
        )
        if self.source.currentText() == _TYPED:
            return from_rates(cameras, events, recall, false, settings)
        if self.source.currentText() == _SCREENING:
            return from_screening(tested, prevalence, recall, specificity, settings)
        return from_measured(measured, cameras, settings)

    def _open(self, figure: Figure) -> None:
        if self.source.currentText() == _MEASURED:
            self.rows_wanted.emit(figure.listing, None)
