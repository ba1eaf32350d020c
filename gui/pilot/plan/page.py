"""The full pilot's plan, budget and sample. The short path needs none of it."""

from dataclasses import dataclass

from PySide6.QtWidgets import QTabWidget

from gui.pilot.page import Page, Pilot
from gui.pilot.plan.budget_tab import BudgetTab
from gui.pilot.plan.plan_form import PlanForm
from gui.pilot.plan.sampling_tab import SampleData, SamplingTab
from gui.pilot.plan.status_tab import StatusTab, import_plan
from gui.pilot.plan.vendors_tab import Declared, VendorsTab
from gui.widgets import button, column
from labelling.study import Study
from metrics.plan.budget import known_from
from metrics.plan.deviations import Deviation, list_deviations
from metrics.plan.state import PlanState, plan_state


@dataclass(frozen=True)
class Planned:
    state: PlanState
    deviations: list[Deviation]
    sample: SampleData
    declared: list[Declared]


class PlanPage(Page[tuple[Planned | None, dict[str, float]]]):
    title = "Plan"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._write = button("Write the plan…", lambda: PlanForm(pilot).open(), "primary")
        self._import = button("Import…", lambda: import_plan(pilot))
        self.header.addWidget(self._import)
        self.header.addWidget(self._write)
        self.status, self.sampling, self._vendors = StatusTab(pilot), SamplingTab(pilot), VendorsTab(pilot)
        self.budget, self.tabs = BudgetTab(), QTabWidget()
        for title, tab in (
            ("Plan", self.status),
            ("Sample", self.sampling),
            ("Systems", self._vendors),
            ("Budget", self.budget),
        ):
            tab.setContentsMargins(0, 12, 0, 0)
            self.tabs.addTab(tab, title)
        self.set_body(column(self.tabs))

    def load(self, study: Study) -> tuple[Planned | None, dict[str, float]]:
        state = plan_state(study)
        if state is None:
            return None, known_from(study)
        sample, declared = SampleData.load(study, state), Declared.load_all(study, state)
        return Planned(state, list_deviations(study, state), sample, declared), known_from(study)

    def show_data(self, data: tuple[Planned | None, dict[str, float]]) -> None:
        planned, known = data
        is_new = planned is not None and not self._write.isHidden()
        self.budget.show_known(known)
        for each in (self._write, self._import):
            each.setVisible(planned is None)
        for tab in (self.status, self.sampling, self._vendors):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), planned is not None)
        if planned is None:
            self.subtitle.setText(
                "Optional. A plan samples the footage, so that results stand for the whole period."
            )
            return
        if is_new:
            self.tabs.setCurrentWidget(self.status)
        self.subtitle.setText(f"Version {planned.state.version}")
        unsigned = sum(each.tasks - each.signed for each in planned.sample.rows if each.period == "test")
        self.status.show_state(planned.state, planned.deviations, unsigned)
        self.sampling.show_sample(planned.sample)
        self._vendors.show_declared(planned.declared)
