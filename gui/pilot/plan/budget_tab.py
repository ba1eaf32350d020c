"""What the review hours will buy."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from gui.pilot.forms import NumberBox, fields
from gui.rows import Column, Rows
from gui.widgets import STRETCH, column, frame, row, say, text
from metrics.plan.budget import Guesses, work_out

_PERCENTAGES = ("recall", "claim")
_INPUTS = {
    "cameras": ("Cameras", 1, ""),
    "days": ("Days, counting armed time only", 0.01, ""),
    "events_per_camera_day": ("Events a camera-day", 0.000001, ""),
    "false_alarms_per_camera_day": ("False alarms a camera-day", 0, ""),
    "review_hours": ("Review hours", 0.1, " h"),
    "speed": ("Review speed", 0.1, "×"),
    "hourly_cost": ("Cost of an hour", 0, ""),
    "recall": ("Recall that you expect", 1, "%"),
    "claim": ("Recall to be shown", 1, "%"),
}


class BudgetTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.boxes = {
            name: NumberBox(lowest, 99.9 if name in _PERCENTAGES else 1e6, suffix)
            for name, (_, lowest, suffix) in _INPUTS.items()
        }
        self._known: Mapping[str, float] = {}
        for box in self.boxes.values():
            box.setFixedWidth(110)
            box.valueChanged.connect(self._work_out)
        self._measured, self.outcome, self._warning = (
            text("", "muted"),
            text(wrap=True),
            text("", "warn", wrap=True),
        )
        self._needs = Rows("What a claim takes")
        form = fields(*((title, self.boxes[name]) for name, (title, _, _) in _INPUTS.items()))
        bought = frame(
            column(text("What that buys", "heading"), self.outcome, self._warning, margin=14), "card"
        )
        results = column(bought, self._needs, STRETCH, spacing=12)
        self.setLayout(row(column(form, self._measured, STRETCH), results, spacing=24, grow=results))
        self._fill(Guesses().model_dump())

    def show_known(self, known: Mapping[str, float]) -> None:
        """What the study knows replaces a guess."""
        self._fill({name: value for name, value in known.items() if self._known.get(name) != value})
        self._known = known
        say(self._measured, f"The speed measured so far is {known['speed']:g}×." if "speed" in known else "")

    def _fill(self, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            self.boxes[name].show_number(value * 100 if name in _PERCENTAGES else value)
        self._work_out()

    def _work_out(self) -> None:
        typed = {name: box.value() / (100 if name in _PERCENTAGES else 1) for name, box in self.boxes.items()}
        budget = work_out(
            Guesses.checked({name: round(value, 9) for name, value in typed.items()}, "The budget")
        )
        self.outcome.setText("\n\n".join(budget.sentences()))
        say(self._warning, budget.warning())
        self._needs.show_rows(
            budget.needs,
            Column("What a claim takes", lambda need: need.what),
            Column("Events", lambda need: f"{need.events:,}", numeric=True),
            Column("Review hours", lambda need: f"{need.hours:,.0f}", numeric=True),
            Column("Cost", lambda need: f"{need.cost:,.0f}", numeric=True),
        )
        self._needs.fit_height()
