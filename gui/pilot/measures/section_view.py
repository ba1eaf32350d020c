"""One measure's figures, chart, tables and rows."""

from operator import itemgetter
from zoneinfo import ZoneInfo

from PySide6.QtWidgets import QFrame, QSizePolicy, QTabWidget, QWidget
lazy import pandas as pd

from gui.pilot.chart_view import ChartView
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, column, frame, named, plain_tip, row, scrolling, text, without_flags
from labelling.clocks import show_time
from metrics.wording import Headline
lazy from metrics.measures.section import Grid, Section

_MOST_ROOMY_CARDS = 5


class SectionView(QWidget):
    def __init__(self, pilot: Pilot, section: Section) -> None:
        super().__init__()
        self.section = section
        self.tabs = QTabWidget()
        if section.chart:
            chart = ChartView(pilot.theme, f"Charts: {section.title}")
            chart.show_chart(section.chart)
            self._add_tab("Charts", chart.in_card())
        for grid in section.grids:
            self._add_tab(grid.title, _grid(grid))
        if len(section.rows):
            self._add_tab("Rows", _rows(section.rows, pilot.study.zone))
        if section.method:
            paragraphs = [text(each, wrap=True) for each in section.method]
            method = scrolling(column(*paragraphs, STRETCH, spacing=12, margin=4), "Method")
            method.setMaximumWidth(760)
            self._add_tab("Method", method)
        cards = row(spacing=10)
        for headline in section.headlines:
            cards.addWidget(_card(headline, brief=len(section.headlines) > _MOST_ROOMY_CARDS), 1)
        cautions = [text(without_flags(each), "warn", wrap=True) for each in section.cautions]
        summary = text(section.summary, wrap=True)
        self.setLayout(column(summary, *cautions, cards, self.tabs, spacing=10, grow=self.tabs))

    def _add_tab(self, title: str, content: QWidget) -> None:
        tab = frame(column(content))
        tab.setContentsMargins(0, 10, 0, 0)
        self.tabs.addTab(tab, title)


def _card(headline: Headline, *, brief: bool) -> QFrame:
    detail = headline.detail.replace("; ", "\n")
    if brief:
        detail = detail.replace("95% interval ", "")
    lines = (
        text(headline.caption.upper(), "caption"),
        text(headline.figure, "figure" if len(headline.figure) < 12 else "heading"),
        text(detail, "muted", wrap=True),
    )
    card = frame(column(*lines, STRETCH, spacing=2, margin=12), "card")
    card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    card.setToolTip(plain_tip(headline.detail))
    return named(card, f"{headline.caption}: {headline.figure}. {headline.detail}")


def _grid(grid: Grid) -> Rows:
    view = Rows(grid.title)
    view.show_rows(
        grid.rows, *(Column(title, itemgetter(place), place > 0) for place, title in enumerate(grid.header))
    )
    return view


def _rows(rows: pd.DataFrame, zone: ZoneInfo) -> Rows:
    def column_of(name: str) -> Column:
        values, blank = rows[name], rows[name].isna()

        def cell(position: int) -> str:
            value = values.iloc[position]
            if name == "time":
                return show_time(value, zone, exact=True)
            return (
                "–"
                if blank.iloc[position]
                else f"{value:.4f}".rstrip("0").rstrip(".")
                if isinstance(value, float)
                else str(value)
            )

        return Column(name.replace("_", " ").capitalize(), cell, name != "time" and values.dtype.kind in "if")

    view = Rows("Rows")
    view.show_rows(range(len(rows)), *map(column_of, rows.columns))
    return view
