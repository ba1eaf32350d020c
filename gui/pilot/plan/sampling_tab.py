"""Drawing footage week by week, and seeing how far the sample has got."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from gui.pilot.chart_view import ChartView, chart
from gui.pilot.forms import choose_paths, choose_table
from gui.pilot.page import Pilot
from gui.pilot.plan.editors import DayBox
from gui.pilot.table_form import TableForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, menu_button, named, row, text
from labelling.clocks import show_duration
from labelling.errors import Progress
from labelling.exchange.csv_files import write_csv
from labelling.names import counted
from labelling.study import Study
from metrics.plan import progress
from metrics.plan.draws import draw, export_list
from metrics.plan.incidents import INCIDENTS, import_incidents
from metrics.plan.sources import Source
from metrics.plan.state import PlanState

_DRAWN = (Source.SWEEP, Source.CLIPS)


@dataclass(frozen=True)
class SampleData:
    rows: list[progress.Progress]
    spread: tuple[dict[str, int], list[int]]
    next_weeks: list[tuple[date, date]]

    @classmethod
    def load(cls, study: Study, state: PlanState) -> SampleData:
        weeks = [progress.next_week(study, state, source) for source in _DRAWN]
        return cls(progress.sample_progress(study, state), progress.sweep_spread(study, state), weeks)


class SamplingTab(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._data: SampleData | None = None
        self.source, self.first, self.last = (
            named(QComboBox(), "Source"),
            DayBox("First day"),
            DayBox("Last day"),
        )
        self.source.addItems([each.words for each in _DRAWN])
        self.source.setToolTip(
            "The sweep is random time, watched in full. Alert clips are minutes that may hold an alert."
        )
        self.source.currentIndexChanged.connect(self._offer_next_week)
        self.rows, self._chart = Rows("The sample"), ChartView(pilot.theme, "The sweep by camera and hour")
        self._spread = self._chart.in_card()
        logs = {
            f"{each.words}…": partial(self._choose_log, each) for each in (Source.REPORTED, Source.STAGED)
        }
        controls = row(
            self.source,
            self.first,
            text("to"),
            self.last,
            button("Draw", self._draw, "primary"),
            STRETCH,
            menu_button("Import known events", logs),
            button("Save the export list…", self._choose_export_list),
        )
        advice = text(
            "Drawing picks footage at random and makes a review task of each piece. Draw each week before "
            "the recorder overwrites it, give the export list to its operator, and add what comes back "
            "under Footage. "
            "Alert clips can be drawn once every system's alerts for those days are imported.",
            "muted",
            wrap=True,
        )
        self.setLayout(column(controls, advice, self.rows, self._spread, STRETCH, spacing=10))
        self._spread.setFixedHeight(260)

    def show_sample(self, data: SampleData) -> None:
        self._data = data
        self.rows.show_rows(
            data.rows,
            Column("Period", lambda each: each.period.capitalize()),
            Column("Source", lambda each: each.source.words),
            Column("Tasks", lambda each: f"{each.tasks:,}", numeric=True),
            Column("Footage", lambda each: show_duration(each.length), numeric=True),
            Column("Waiting for footage", lambda each: f"{each.awaiting_footage:,}", numeric=True),
            Column("Signed off", lambda each: f"{each.signed:,}", numeric=True),
        )
        self.rows.fit_height()
        self.rows.setVisible(bool(data.rows))
        self._spread.setVisible(any(data.spread[1]))
        self._offer_next_week()
        self._chart.show_chart(chart("spread:draw_spread", *data.spread))

    def _offer_next_week(self) -> None:
        if self._data:
            for box, day in zip(
                (self.first, self.last), self._data.next_weeks[self.source.currentIndex()], strict=True
            ):
                box.show_day(day)

    def _draw(self) -> None:
        what = _DRAWN[self.source.currentIndex()], self.first.day, self.last.day
        announce = self._pilot.announced.emit
        self._pilot.work(
            "Drawing…", lambda study, _: draw(study, *what), lambda drawn: announce(drawn.summary())
        )

    def _choose_log(self, source: Source) -> None:
        def open_form(path: Path) -> None:
            advice = (
                "Each row becomes a task. "
                "A report whose 'prompted' column says yes came from an alert, and is left out."
            )
            store = partial(import_incidents, source=source)
            TableForm(
                self._pilot,
                source.words,
                advice,
                INCIDENTS,
                path,
                lambda study, table: store(study, table).summary(),
            ).open()

        choose_table(self, source.words, open_form)

    def _choose_export_list(self) -> None:
        def save(paths: list[Path]) -> None:
            def work(study: Study, _: Progress) -> str:
                table = export_list(study)
                write_csv(table, paths[0], study.zone)
                length = show_duration((table["end"] - table["start"]).sum())
                return (
                    f"{paths[0].name} lists {counted(len(table), 'stretch', 'stretches')} to export, "
                    f"{length} in all."
                )

            self._pilot.work("Listing…", work, self._pilot.announced.emit)

        choose_paths(self, "Save the export list", save, "Tables (*.csv)", save_as="footage to export.csv")
