"""The tabs that are tables: every figure, and the confusion matrix with the reasons for misses."""

from gui.pilot.results.parts import HINT, show_cells
from gui.pilot.results.result import Result, Tab
from gui.rows import Rows
from gui.widgets import column, row, text
from metrics.analysis.confusion import Confusion, ConfusionRow, Misses, confusion, miss_reasons
from metrics.analysis.figures import Figure, Figures, all_figures
from metrics.wording import UNWEIGHTED


class FiguresTab(Tab[Figures]):
    title = "Figures"

    def __init__(self) -> None:
        super().__init__()
        self.rows, self._method = Rows("Every figure"), text("", "muted")
        self.rows.opened.connect(lambda each: self.rows_wanted.emit(each.listing, None))
        self.rows.chosen.connect(self._explain)
        self.setLayout(column(self.rows, self._method, grow=self.rows))

    def work_out(self, result: Result) -> Figures:
        return all_figures(result.scorecard, result.type, result.settings)

    def show_data(self, data: Figures) -> None:
        show_cells(self.rows, data.rows, Figure.cells)
        self._method.setText(f"Choose a figure to see its method. {HINT}")

    def _explain(self, figure: Figure) -> None:
        reading = figure.reading
        self._method.setText(f"Interval: {reading.method}." if reading.interval else "This has no interval.")


class ConfusionTab(Tab[tuple[Confusion, list[Misses]]]):
    title = "Confusion"

    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.reasons = Rows("Confusion matrix"), Rows("Reasons for misses")
        self.matrix.opened.connect(self._open_cell)
        self.reasons.opened.connect(lambda each: self.rows_wanted.emit("Missed", each.rows))
        self._about = text("", "heading", wrap=True)
        halves = row(
            column(text("Every type, against what the system said", "heading"), self.matrix),
            column(self._about, self.reasons),
            spacing=12,
        )
        halves.setStretch(0, 2)
        halves.setStretch(1, 1)
        self._hint = text(HINT, "muted", wrap=True)
        self.setLayout(column(halves, self._hint, grow=halves))

    def work_out(self, result: Result) -> tuple[Confusion, list[Misses]]:
        return confusion(result.scorecard), miss_reasons(result.scorecard, result.type)

    def show_data(self, data: tuple[Confusion, list[Misses]]) -> None:
        matrix, reasons = data
        show_cells(self.matrix, matrix.rows, matrix.cells)
        show_cells(self.reasons, reasons, Misses.cells)
        if self.result:
            self._about.setText(f"Misses of {self.result.type}")
            self._hint.setText(f"{UNWEIGHTED} {HINT}" if self.result.scorecard.weighted else HINT)

    def _open_cell(self, chosen: ConfusionRow) -> None:
        place = min(max(self.matrix.currentIndex().column(), 1), len(chosen.said))
        if rows := chosen.said[place - 1]:
            self.rows_wanted.emit("False alarms" if len(rows.alerts) else "All events", rows)
