"""How results have moved from one evaluation to the next, and who did what to the study."""

from PySide6.QtWidgets import QTabWidget

from gui.pilot.history.log_tab import LogTab
from gui.pilot.history.trend_tab import TrendTab
from gui.pilot.page import Page, Pilot
from gui.widgets import column
from labelling.study import Study
from metrics.trend.history import History, look_at_history
from metrics.trend.log import Entry, read_log


class HistoryPage(Page[tuple[History, list[Entry]]]):
    title = "History"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self.trend, self.log, self.tabs = TrendTab(pilot), LogTab(pilot), QTabWidget()
        for title, tab in (("Trend", self.trend), ("Log", self.log)):
            tab.setContentsMargins(0, 12, 0, 0)
            self.tabs.addTab(tab, title)
        self.set_body(column(self.tabs))

    def load(self, study: Study) -> tuple[History, list[Entry]]:
        return look_at_history(study), read_log(study)

    def show_data(self, data: tuple[History, list[Entry]]) -> None:
        history, entries = data
        self.subtitle.setText(history.held_back)
        self.trend.show_history(history)
        self.log.show_entries(entries)

    def refresh(self, *, force: bool = False) -> None:
        """A look changes no other page, but the log lists it."""
        super().refresh(
            force=force or (self.isVisible() and self.pilot.study.last_entry() != self.log.newest)
        )
