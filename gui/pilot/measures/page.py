"""The study's tables of items, counts and identity, one at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QPushButton

from gui.pilot.forms import choose_table
from gui.pilot.measures.form import MeasureForm
from gui.pilot.measures.section_view import SectionView
from gui.pilot.page import Page, Pilot
from gui.widgets import ask, button, column, empty_out, menu_button, named, refill
from gui.work import abandon_jobs
from labelling.study import Study
from metrics.measures.kinds import KINDS
from metrics.measures.store import Measure, list_measures, measure_section, withdraw_measure

if TYPE_CHECKING:
    from metrics.measures.section import Section


@dataclass(frozen=True)
class Loaded:
    measures: list[Measure]
    shown: Measure
    section: Section


class MeasuresPage(Page[Loaded | None]):
    title = "Measures"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._loaded: Loaded | None = None
        self._wanted: str | None = None
        self.view: SectionView | None = None
        self.tables = named(QComboBox(), "Table")
        self.tables.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.tables.setMaximumWidth(280)
        self.tables.currentTextChanged.connect(self._choose)
        self.header.insertWidget(1, self.tables)
        self._controls = [self.tables, button("Withdraw…", self._withdraw), self._add_button()]
        for each in self._controls[1:]:
            self.header.addWidget(each)
        for each in self._controls:
            each.hide()
        self._body = column()
        self.set_body(self._body)

    def _add_button(self) -> QPushButton:
        choices: dict[str, Callable[[], object]] = {
            f"{about.title}…": partial(choose_table, self, about.title, partial(self._open_form, kind))
            for kind, about in KINDS.items()
        }
        return menu_button("Add a table", choices)

    def load(self, study: Study) -> Loaded | None:
        if not (measures := list_measures(study)):
            return None
        shown = next((each for each in measures if each.name == self._wanted), measures[0])
        return Loaded(measures, shown, measure_section(study, shown))

    def show_data(self, data: Loaded | None) -> None:
        if self.view:
            abandon_jobs(self.view)
        self._loaded, self.view = data, None
        empty_out(self._body)
        for each in self._controls:
            each.setVisible(data is not None)
        if data is None:
            self.show_empty(
                "Drop a table of items, counts or identities here",
                "Not every system raises alerts. Some pass or fail each item, some count people or cars, and "
                "some tell one face or plate from another. Add its table to see how well it does.",
                self._add_button(),
            )
            return
        refill(self.tables, [each.name for each in data.measures])
        with QSignalBlocker(self.tables):
            self.tables.setCurrentIndex(data.measures.index(data.shown))
        self.subtitle.setText(data.section.title)
        self.view = SectionView(self.pilot, data.section)
        self._body.addWidget(self.view)

    def _choose(self, name: str) -> None:
        self._wanted = name
        self.refresh(force=True)

    def take(self, path: Path) -> None:
        kinds = {about.title: partial(self._open_form, kind, path) for kind, about in KINDS.items()}
        ask(self, f"What does {path.name} hold?", kinds)

    def _open_form(self, kind: str, path: Path) -> None:
        form = MeasureForm(self.pilot, kind, path)
        form.added.connect(self._show_next)
        form.open()

    def _show_next(self, measure: Measure) -> None:
        self._wanted = measure.name

    def _withdraw(self) -> None:
        if self._loaded:
            measure = self._loaded.shown
            withdraw = partial(
                self.pilot.work, "Withdrawing…", lambda study, _: withdraw_measure(study, measure)
            )
            ask(self, f"Take '{measure.name}' off this page and out of the report?", {"Withdraw": withdraw})
