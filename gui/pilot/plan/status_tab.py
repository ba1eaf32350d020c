"""The plan in words, its seal, and the deviations from it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QWidget

from gui.pilot.edit_form import ReasonForm
from gui.pilot.forms import choose_paths, fields
from gui.pilot.page import Pilot
from gui.pilot.plan.plan_form import PlanForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, empty_out, frame, menu_button, row, say, scrolling, text
from labelling.clocks import show_time
from labelling.errors import as_refusal
from labelling.names import counted
from labelling.study import Study
from metrics.plan.deviations import Deviation
from metrics.plan.model import Plan
from metrics.plan.state import (
    PlanState,
    close_test,
    freeze_plan,
    open_test,
    plan_state,
    require_plan,
    rules_to_fix,
    save_plan,
    seal_test,
)

_TOML = "Plans (*.toml)"


def import_plan(pilot: Pilot) -> None:
    def take(paths: list[Path]) -> None:
        def save(study: Study, reason: str) -> None:
            save_plan(study, Plan.read(paths[0]), reason)

        state = plan_state(pilot.study)
        if state and state.frozen:
            advice = "The plan is frozen, so the report lists this change as a deviation."
            ReasonForm(pilot, "Change the plan", advice, save).open()
        else:
            pilot.work("Saving…", lambda study, _: save(study, ""))

    choose_paths(pilot.window, "Import a plan", take, _TOML)


def _next_step(state: PlanState) -> str:
    if state.closed:
        return "The verdict is under Results. With the plan and the key, anyone can repeat the draw."
    if state.frozen:
        return (
            "Send the fingerprint to the vendors now. "
            "It proves later that the plan came before the results. Footage is drawn under Sample."
        )
    return "Tune on the shakedown. " * bool(state.plan.shakedown) + (
        "Freeze the plan before the test starts. That fixes its pass marks, rules and thresholds. "
        "To see the results of these days now, change the test to other days."
    )


class StatusTab(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot, self._unsigned = pilot, 0
        self._words, self._stage, self._advice = (
            column(),
            text("", "heading", wrap=True),
            text("", "muted", wrap=True),
        )
        self._secrets = text(wrap=True)
        self._secrets.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._freeze = button("Freeze the plan…", self._confirm_freeze, "primary")
        self._close = button("Close the test…", self._confirm_close)
        self._open = button("Open it early…", self._ask_to_open)
        self._seal = button("Seal it again", lambda: self._do(seal_test))
        self._results = button("See the results", lambda: pilot.page_wanted.emit("Results"), "primary")
        self._copy = button("Copy", lambda: QGuiApplication.clipboard().setText(self._secrets.text()))
        self._copy.setAccessibleName("Copy the fingerprint")
        self._deviations, self._count = Rows("Deviations"), text("", "heading")
        self._deviations.setWordWrap(True)
        self._deviations.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        toml = {"Import…": lambda: import_plan(pilot), "Export…": self._export}
        top = row(
            text("The plan", "heading"),
            STRETCH,
            menu_button("File", toml),
            button("Change…", lambda: PlanForm(pilot).open()),
        )
        plan = frame(column(top, scrolling(column(self._words, STRETCH), "The plan"), margin=14), "card")
        steps = row(self._freeze, self._close, self._open, self._seal, self._results, STRETCH, self._copy)
        seal = frame(column(self._stage, self._advice, self._secrets, steps, margin=14, spacing=10), "card")
        halves = row(spacing=12)
        halves.addWidget(plan, 1)
        halves.addLayout(column(seal, self._count, self._deviations, grow=self._deviations, spacing=10), 1)
        self.setLayout(halves)

    def show_state(self, state: PlanState, deviations: list[Deviation], unsigned: int) -> None:
        self._unsigned = unsigned
        thresholds = ", ".join(f"{name} {value:g}" for name, value in state.plan.thresholds.items())
        parts = [*state.plan.in_words(), ("Thresholds", thresholds or "as each system runs live")]
        empty_out(self._words)
        self._words.addLayout(fields(*((caption, text(words, wrap=True)) for caption, words in parts)))
        self._stage.setText(state.describe())
        self._advice.setText(_next_step(state))
        shown = (("Fingerprint", state.fingerprint), ("Sampling key", state.public_key))
        say(self._secrets, "\n".join(f"{name}\n{value}" for name, value in shown if value))
        running = state.frozen and not state.closed
        for each, wanted in (
            (self._freeze, not state.frozen),
            (self._copy, state.frozen),
            (self._results, state.closed),
            (self._close, running),
            (self._open, running and state.sealed),
            (self._seal, running and not state.sealed),
        ):
            each.setVisible(wanted)
        self._count.setText(f"Deviations from the plan: {len(deviations) or 'none'}")
        self._deviations.show_rows(
            deviations,
            Column("When", lambda each: show_time(each.at, state.zone)),
            Column("Who", lambda each: each.person),
            Column("What", lambda each: each.what),
        )

    def _do(self, step: Callable[[Study], object]) -> None:
        self._pilot.work("Saving…", lambda study, _: step(study))

    def _confirm_freeze(self) -> None:
        question = "Freeze the plan? The report will list any later change as a deviation."
        question += f"\n\n{rules_to_fix(self._pilot.study)}"
        ask(self, question, {"Freeze": lambda: self._do(freeze_plan)})

    def _confirm_close(self) -> None:
        question = (
            "Close the test? Its results open for good. Labels made after you have seen them are not blind."
        )
        if self._unsigned:
            question += f"\n\nNot yet signed off: {counted(self._unsigned, 'task')} of the test."
        ask(self, question, {"Close the test": lambda: self._do(close_test)})

    def _ask_to_open(self) -> None:
        advice = "The report will list this, and each look at the results, as a deviation."
        ReasonForm(self._pilot, "Open the test period early", advice, open_test).open()

    def _export(self) -> None:
        def write(paths: list[Path]) -> None:
            with as_refusal():
                paths[0].write_bytes(require_plan(self._pilot.study).text.encode())

        choose_paths(self, "Export the plan", write, _TOML, save_as="plan.toml")
