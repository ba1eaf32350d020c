"""What each vendor has declared: versions, and training data."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import choose_paths, choose_table, fields
from gui.pilot.page import Pilot
from gui.pilot.table_form import TableForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, row, text
from labelling.clocks import show_duration, show_time
from labelling.names import counted
from labelling.study import Study
from labelling.tables import Table, parse_time
from metrics.plan import vendors
from metrics.plan.state import PlanState
from metrics.systems import System, Version, list_systems


@dataclass(frozen=True)
class Declared:
    system: System
    versions: list[Version]
    contaminated: int

    @classmethod
    def load_all(cls, study: Study, state: PlanState) -> list[Declared]:
        return [
            cls(
                each,
                vendors.list_versions(study, each),
                vendors.overlap(vendors.trained_on(study, each), state.test_time()),
            )
            for each in list_systems(study)
        ]


class VersionForm(EditForm):
    def __init__(self, pilot: Pilot, system: System) -> None:
        super().__init__(pilot, "Record a version", "Record")
        self._system = system
        self.name, self.since = (
            QLineEdit(placeholderText="2.1"),
            QLineEdit(placeholderText="2026-06-14 09:00"),
        )
        advice = text(
            "Leave the time blank for the version that the pilot began with. "
            "Results are split at each change.",
            "muted",
        )
        self.set_body(
            column(fields((f"Version of {system.name}", self.name), ("Live since", self.since)), advice)
        )

    def submit(self) -> None:
        zone, name = self._pilot.study.zone.key, self.name.text()
        since = parse_time(self.since.text(), zone) if self.since.text().strip() else None
        self._apply(lambda study: vendors.declare_version(study, self._system, name, since))


class VendorsTab(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._rows = Rows("Systems")
        self._buttons = [
            button("Record a version…", lambda: VersionForm(pilot, self._rows.current.system).open()),
            button("Add training dates…", lambda: choose_table(self, "Training dates", self._take_dates)),
            button("Add training files…", self._choose_files),
        ]
        advice = (
            "A system appears here once its alerts are imported. "
            "Test footage that it was trained on is flagged as contaminated."
        )
        self.setLayout(
            column(text(advice, "muted"), self._rows, row(*self._buttons, STRETCH), STRETCH, spacing=10)
        )

    def show_declared(self, declared: list[Declared]) -> None:
        zone, chosen = self._pilot.study.zone, max(self._rows.currentIndex().row(), 0)

        def versions(each: Declared) -> str:
            named = (v.name + (f" from {show_time(v.since, zone)}" if v.since else "") for v in each.versions)
            return ", ".join(named) or "not given"

        self._rows.show_rows(
            declared,
            Column("System", lambda each: each.system.name),
            Column("Versions", versions),
            Column(
                "Test time that it was trained on",
                lambda each: show_duration(each.contaminated) if each.contaminated else "none declared",
            ),
        )
        self._rows.fit_height()
        self._rows.selectRow(chosen)
        for each in self._buttons:
            each.setEnabled(bool(declared))

    def _take_dates(self, path: Path) -> None:
        system = self._rows.current.system

        def store(study: Study, table: Table) -> str:
            return (
                f"Recorded {counted(vendors.declare_training_dates(study, system, table), 'span')} of "
                "training data."
            )

        advice = f"The time that {system.name} was trained on. A row with no camera speaks for all."
        TableForm(self._pilot, "Training dates", advice, vendors.TRAINING_DATES, path, store).open()

    def _choose_files(self) -> None:
        system = self._rows.current.system

        def take(paths: list[Path]) -> None:
            self._pilot.work(
                "Reading footage…",
                lambda study, _: vendors.declare_training_files(study, system, paths),
                lambda count: self._pilot.announced.emit(
                    f"Recorded {counted(count, 'file')} of training data."
                ),
            )

        choose_paths(self, "Files that it was trained on", take, mode=QFileDialog.FileMode.ExistingFiles)
