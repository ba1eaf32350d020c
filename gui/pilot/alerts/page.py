"""Each system's imports, names, threshold and outages."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabBar

from gui.pilot.alerts.names import NamesCard
from gui.pilot.forms import ThresholdBox, choose_paths, choose_table
from gui.pilot.page import Page, Pilot
from gui.pilot.table_form import TableForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, frame, named, row, scrolling, text
from gui.work import once_imported
from labelling.names import counted
from labelling.study import Study
from labelling.tables import OUTAGES, Table
from metrics.alerts.mapping import KINDS, Kind, NameMap, map_names, name_map
from metrics.alerts.outages import load_outages, set_outages
from metrics.alerts.store import Import, Stored, list_imports, withdraw_import
from metrics.alerts.suffixes import ALERT_SUFFIXES
from metrics.plan.state import plan_state, sealed_rows
from metrics.systems import System, list_systems, set_live_threshold
lazy from gui.pilot.alerts.forms import AlertsForm


@dataclass(frozen=True)
class SystemData:
    system: System
    imports: list[Import]
    names: dict[Kind, NameMap]
    outages: int


class AlertsPage(Page[list[SystemData]]):
    title = "Alerts"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._systems: list[SystemData] = []
        self._wanted: int | None = None
        self._import = button("Import alerts…", self._choose_file)
        self.header.addWidget(self._import)
        self._tabs = named(QTabBar(expanding=False, drawBase=False), "Systems")
        self._tabs.currentChanged.connect(self._show_system)
        self._imports = Rows("Imported files")
        self.cards = {kind: NamesCard(f"{kind.capitalize()} names") for kind in KINDS}
        for kind, card in self.cards.items():
            card.decided.connect(partial(self._map, kind))
        self.threshold = ThresholdBox()
        self.threshold.setAccessibleName("Live threshold")
        self.threshold.valueChanged.connect(self._set_threshold)
        self._outages = text("", "muted")
        live = column(
            text("Live threshold", "heading"),
            row(self.threshold, text("Alerts scored below it never reached an operator.", "muted"), STRETCH),
            margin=14,
        )
        down = column(
            text("Outages", "heading"),
            row(self._outages, STRETCH, button("Import outages…", self._choose_outages)),
            margin=14,
        )
        names, facts = row(spacing=12), row(spacing=12)
        for line, cards in (
            (names, self.cards.values()),
            (facts, (frame(live, "card"), frame(down, "card"))),
        ):
            for each in cards:
                line.addWidget(each, 1)
        files = row(text("Imported files", "heading"), STRETCH, button("Withdraw the file…", self._withdraw))
        self.set_body(
            column(
                self._tabs,
                scrolling(column(names, facts, files, self._imports, STRETCH, spacing=12)),
                spacing=12,
            )
        )

    @property
    def _system(self) -> System:
        return self._systems[self._tabs.currentIndex()].system

    def load(self, study: Study) -> list[SystemData]:
        return [
            SystemData(
                system,
                list_imports(study, system),
                {kind: name_map(study, system, kind) for kind in KINDS},
                len(load_outages(study, system)),
            )
            for system in list_systems(study)
        ]

    def show_data(self, data: list[SystemData]) -> None:
        wanted = self._wanted or (self._system.id if self._systems else None)
        self._systems, self._wanted = data, None
        self._import.setVisible(bool(data))
        if not data:
            self.show_empty(
                "Drop a system's export here",
                "A table, JSON, XML or a database, with a camera, a type and a time for each alert. "
                "You see how it is read before anything is imported. Reviewers never see it.",
                button("Import alerts…", self._choose_file, "primary"),
            )
            return
        self._tabs.blockSignals(True)
        while self._tabs.count():
            self._tabs.removeTab(0)
        for each in data:
            position = self._tabs.addTab(each.system.name.replace("&", "&&"))
            if each.system.id == wanted:
                self._tabs.setCurrentIndex(position)
        self._tabs.blockSignals(False)
        self.subtitle.setText(counted(len(data), "system"))
        self._show_system(self._tabs.currentIndex())

    def _show_system(self, position: int) -> None:
        data, zone = self._systems[position], self.pilot.study.zone
        for kind, card in self.cards.items():
            card.show_names(data.names[kind])
        self.threshold.show_number(data.system.threshold)
        self._outages.setText(
            counted(data.outages, "outage") if data.outages else "None given, so the system counts as up."
        )
        self._imports.show_rows(
            data.imports,
            Column("File", lambda each: each.file),
            Column("Alerts", lambda each: f"{each.rows:,}", numeric=True),
            Column("Unreadable", lambda each: f"{each.rejected:,}", numeric=True),
            Column("Covers", lambda each: each.coverage.describe(zone)),
            Column("Read by the rule", lambda each: " ".join([*each.doubts, each.rule])),
        )
        self._imports.fit_height()
        self._imports.selectRow(len(data.imports) - 1)

    def _choose_file(self) -> None:
        kinds = f"Exports ({' '.join(f'*{each}' for each in ALERT_SUFFIXES)});;All files (*)"
        choose_paths(self, "Import alerts", lambda paths: self.take(paths[0]), kinds)

    def take(self, path: Path) -> None:
        def open_form(kind: type[AlertsForm]) -> None:
            form = kind(self.pilot, path, partial(sealed_rows, plan_state(self.pilot.study)))
            form.imported.connect(self._announce)
            form.open()

        once_imported(self, "gui.pilot.alerts.forms:AlertsForm", open_form)

    def _announce(self, stored: Stored) -> None:
        def announce(unmapped: bool) -> None:
            advice = "Now say what its names mean." if unmapped else "Results compares them with the labels."
            self.pilot.announced.emit(f"{stored.summary()} {advice}")

        self._wanted = stored.system.id
        self.pilot.work(
            "Matching names…",
            lambda study, _: any(name_map(study, stored.system, kind).undecided for kind in KINDS),
            announce,
        )

    def _choose_outages(self) -> None:
        system, title = self._system, "Import outages"
        advice = f"When {system.name} was down. This table replaces any earlier one."

        def store(study: Study, table: Table) -> str:
            set_outages(study, system, table)
            return f"{system.name} has {counted(len(table.rows), 'outage')}."

        choose_table(
            self, title, lambda path: TableForm(self.pilot, title, advice, OUTAGES, path, store).open()
        )

    def _map(self, kind: Kind, choices: dict[str, str | None]) -> None:
        system = self._system
        self.pilot.work("Saving…", lambda study, _: map_names(study, system, {kind: choices}))

    def _set_threshold(self) -> None:
        system, threshold = self._system, self.threshold.number
        self.pilot.work("Saving…", lambda study, _: set_live_threshold(study, system, threshold))

    def _withdraw(self) -> None:
        if chosen := self._imports.current:
            system = self._system
            withdraw = {
                "Withdraw": lambda: self.pilot.work(
                    "Withdrawing…", lambda study, _: withdraw_import(study, system, chosen)
                )
            }
            ask(self, f"Stop counting the {counted(chosen.rows, 'alert')} from {chosen.file}?", withdraw)
