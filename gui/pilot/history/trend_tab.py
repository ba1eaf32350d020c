"""One system's evaluations of one type: the chart, what is flagged, the changes and the figures."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from gui.pilot.chart_view import ChartView, chart
from gui.pilot.forms import choose_folder
from gui.pilot.history.forms import ChangeForm, IntervalForm
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, empty_out, frame, named, refill, row, scrolling, text
from labelling.clocks import show_date
from labelling.names import counted
from metrics.trend.history import NOTHING_YET, Concern, History, Series
from metrics.trend.model import Record
from metrics.trend.notes import USUAL_DAYS, Change, withdraw_change
from metrics.trend.records import add_report_folder, added_words, withdraw_report
from metrics.trend.section import columns, numbered_changes

_SIDE_WIDTH = 330
_MOST_ROWS = 4


class TrendTab(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot, self._history = pilot, History([], USUAL_DAYS, 0)
        self._chart = ChartView(pilot.theme, "Recall and false alarms across evaluations")
        self.choice = named(QComboBox(), "System and type")
        self.choice.setMinimumWidth(220)
        self.choice.currentIndexChanged.connect(self._show_series)
        self._note = button("Note a change…", self._note_change)
        self._remove = button("Remove this report…", self._remove_report)
        self._add = button("Add an earlier report…", self._choose_report)
        self.rows = Rows("Evaluations")
        self.rows.chosen.connect(self._offer_removal)
        self._side = column(spacing=6)
        side = scrolling(self._side, "Flags and changes")
        side.setFixedWidth(_SIDE_WIDTH)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        card = self._chart.in_card()
        upper = row(card, side, spacing=16, grow=card)
        bar = row(self.choice, STRETCH, self._remove, self._add, self._note)
        self._body = frame(column(bar, upper, self.rows, spacing=10, grow=upper))
        self._empty = self._make_empty()
        self._body.hide()
        self.setLayout(column(self._body, self._empty))

    def _make_empty(self) -> QFrame:
        go = button("Go to the report", lambda: self._pilot.page_wanted.emit("Report"), "primary")
        lines = (
            [text("No evaluations to show yet", "title")],
            [text(NOTHING_YET, "muted")],
            [button("Add an earlier report…", self._choose_report), go],
        )
        return frame(column(STRETCH, *(row(STRETCH, *each, STRETCH) for each in lines), STRETCH, spacing=14))

    def show_history(self, history: History) -> None:
        self._history = history
        self._empty.setVisible(not history.series)
        self._body.setVisible(bool(history.series))
        refill(self.choice, (each.title for each in history.series))
        if history.series:
            self._show_series()

    def _show_series(self) -> None:
        series = self._history.series[self.choice.currentIndex()]
        marks = numbered_changes([series])
        self._chart.show_chart(chart("trend:draw_trend", [series], marks))
        self._show_side(series, marks)
        self.rows.show_rows(series.records[::-1], *(Column(*each) for each in columns(series).items()))
        self.rows.fit_height()
        hidden = max(len(series.records) - _MOST_ROWS, 0) * self.rows.rowHeight(0)
        self.rows.setFixedHeight(self.rows.height() - hidden)
        self._remove.hide()

    def _show_side(self, series: Series, marks: dict[Change, int]) -> None:
        def add(caption: str, *items: QWidget) -> None:
            self._side.addLayout(column(text(caption, "caption"), *items, spacing=6))
            self._side.addSpacing(10)

        empty_out(self._side)
        every = button(
            f"Every {counted(series.days, 'day')}…", lambda: IntervalForm(self._pilot, series.days).open()
        )
        due = text(show_date(series.due, series.zone) if series.due > series.today else "Now", "figure")
        add("NEXT EVALUATION DUE", frame(row(due, STRETCH, every)))
        flags = [
            text(each.words, "bad" if each.concern is Concern.DROP else "warn", wrap=True)
            for each in series.flags
        ]
        calm = (
            "No real drop was found."
            if len(series.records) > 1
            else "There is no other evaluation to compare."
        )
        add("FLAGS", *(flags or [text(calm, "muted")]))
        changes = [self._change_row(series, each, number) for each, number in marks.items()]
        add("CHANGES", *(changes or [text("None has been noted.", "muted")]))
        self._side.addStretch(1)

    def _change_row(self, series: Series, change: Change, number: int) -> QWidget:
        words = column(text(change.words, wrap=True), text(change.when(series.zone), "muted"), spacing=0)
        line = row(column(text(str(number), "muted"), STRETCH), words, grow=words)
        if change.id:
            line.addWidget(button("Withdraw", partial(self._withdraw, change.id), "key"))
        return frame(line)

    def _withdraw(self, number: int) -> None:
        def withdraw() -> None:
            self._pilot.work("Withdrawing…", lambda study, _: withdraw_change(study, number))

        ask(self, "Withdraw this change from the trend? The log keeps it.", {"Withdraw": withdraw})

    def _note_change(self) -> None:
        ChangeForm(
            self._pilot, list(dict.fromkeys(each.latest.system for each in self._history.series))
        ).open()

    def _choose_report(self) -> None:
        choose_folder(self, "The folder of an earlier report", self.add_report)

    def add_report(self, folder: Path) -> None:
        self._pilot.work(
            "Reading the report…",
            lambda study, _: add_report_folder(study, folder),
            lambda new: self._pilot.announced.emit(added_words(new)),
        )

    def _offer_removal(self, record: Record) -> None:
        self._remove.setVisible(record.id in self._history.from_folders)

    def _remove_report(self) -> None:
        chosen = self.rows.current.id

        def remove() -> None:
            self._pilot.work("Removing…", lambda study, _: withdraw_report(study, chosen))

        ask(
            self,
            "Take all of this report's evaluations out of the trend? Its folder stays.",
            {"Remove": remove},
        )
