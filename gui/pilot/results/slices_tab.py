"""A result by hour, daylight, weather, camera, week or attribute."""

from PySide6.QtWidgets import QComboBox

from gui.pilot.chart_view import ChartView, chart
from gui.pilot.page import Pilot
from gui.pilot.results.condition_forms import mark_conditions
from gui.pilot.results.parts import HINT, heading_under_cursor, show_cells
from gui.pilot.results.result import Result, Tab
from gui.rows import Rows
from gui.widgets import STRETCH, button, column, halves, named, refill, row, say, text
from metrics.analysis.breakdown import Breakdown, Slice
from metrics.analysis.slices import Slicer


class SlicesTab(Tab[tuple[list[str], Breakdown]]):
    title = "Conditions"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._way = "camera"
        self.ways = named(QComboBox(), "Slice by")
        self.ways.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.ways.currentTextChanged.connect(self._slice_by)
        self.rows, self._chart = Rows("Slices"), ChartView(pilot.theme, "Recall and false alarms by slice")
        self.rows.opened.connect(self._open)
        self.words = text("", wrap=True)
        self._halves = halves("slices", self.rows, self._chart.in_card(), (13, 6))
        mark = button("Mark conditions…", lambda: mark_conditions(pilot))
        self._hint = text(HINT, "muted")
        top = row(text("Slice by", "muted"), self.ways, self._hint, STRETCH, mark)
        self._layout = column(top, self._halves, self.words, STRETCH, grow=self._halves)
        self.setLayout(self._layout)

    def _slice_by(self, way: str) -> None:
        self._way = way
        self.work_again()

    def work_out(self, result: Result) -> tuple[list[str], Breakdown]:
        slicer = Slicer(result.scorecard, result.type, result.settings, result.conditions)
        return slicer.ways, slicer.by(self._way if self._way in slicer.ways else slicer.ways[0])

    def show_data(self, data: tuple[list[str], Breakdown]) -> None:
        ways, breakdown = data
        refill(self.ways, ways)
        say(self.words, "  ".join(breakdown.sentences()))
        for widget in (self._halves, self._hint):
            widget.setVisible(bool(breakdown.slices))
        self._layout.setStretch(3, not breakdown.slices)
        show_cells(self.rows, breakdown.slices, Slice.cells)
        if breakdown.slices:
            self._chart.show_chart(chart("slices:draw_slices", breakdown))

    def _open(self, chosen: Slice) -> None:
        heading = heading_under_cursor(self.rows)
        listings = {"Missed": "Missed", "Precision": "All alerts"}
        listing = "False alarms" if heading.startswith("False") else listings.get(heading, "All events")
        self.rows_wanted.emit(listing, chosen.rows)
