"""The form in which a plan is written or changed."""

from datetime import time
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QLineEdit, QTabWidget

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import NumberBox, ThresholdBox, fields
from gui.pilot.page import Pilot
from gui.pilot.plan.editors import HoursEditor, PeriodEditor, Values, names_in
from gui.pilot.results.rule_bar import RuleBar
from gui.widgets import STRETCH, ask, column, named, row, scrolling, text
from labelling.names import name_key
from metrics.plan.model import TILE_MINUTES, Hours, Plan, Slice
from metrics.plan.state import plan_state, save_plan, starting_values
from metrics.scoring.rules import Rules
from metrics.study_rules import study_rules
from metrics.systems import list_systems

_NIGHT = Hours(start=time(22), end=time(6)).model_dump()


def _percent_box(name: str, share: float | None, highest: float = 100, *, blank: str = "") -> NumberBox:
    box = named(NumberBox(1 if blank else 0, highest, "%", blank=blank), name)
    box.setFixedWidth(104)
    box.show_number(None if share is None else share * 100)
    return box


def _share(box: NumberBox) -> float | None:
    return None if box.number is None else round(box.number / 100, 10)


def _number_box(
    name: str, value: float | None, lowest: float, highest: float, suffix: str = "", blank: str = ""
) -> NumberBox:
    box = named(NumberBox(lowest, highest, suffix, step=0.05 if blank else 1, blank=blank), name)
    box.setFixedWidth(104)
    box.show_number(value)
    return box


def _explained(editor: NumberBox | QComboBox, words: str) -> QLayout:
    return row(editor, text(words, "muted"), STRETCH)


class PlanForm(EditForm):
    def __init__(self, pilot: Pilot) -> None:
        state = plan_state(pilot.study)
        super().__init__(pilot, "Change the plan" if state else "Write the plan", "Save")
        self._was = was = state.plan.model_dump() if state else starting_values(pilot.study)
        self.tabs = QTabWidget()
        for title, body in (
            ("Cameras and days", self._when(was)),
            ("Pass marks", self._marks(was)),
            ("Sampling", self._sampling(was)),
        ):
            self.tabs.addTab(scrolling(column(body, STRETCH, margin=12)), title)
        self.reason = QLineEdit(placeholderText="The report lists it as a deviation")
        why = fields(("Reason for the change", self.reason)) if state and state.frozen else column()
        self.set_body(column(self.tabs, why, grow=self.tabs))
        self.resize(1160, 600)
        self.cameras.setFocus()
        self._at_first = self._values()

    def reject(self) -> None:
        if self._saving or self._values() == self._at_first:
            super().reject()
        else:
            ask(self, "The plan has changes that are not saved.", {"Discard them": super().reject})

    def _when(self, was: Values) -> QLayout:
        self.cameras = QLineEdit(", ".join(was["cameras"]), placeholderText="Names, with commas between")
        self.cameras.setCursorPosition(0)
        self.test, self._shakedown, self._tunes = PeriodEditor(), PeriodEditor(), QCheckBox("Tune first")
        self.test.show_values(was["test"])
        self._shakedown.show_values(was["shakedown"] or was["test"])
        self._tunes.toggled.connect(self._shakedown.setEnabled)
        self._tunes.setChecked(bool(was["shakedown"]))
        self._shakedown.setEnabled(bool(was["shakedown"]))
        self._armed = HoursEditor("Alerts and events count at all hours, on every camera.", _NIGHT)
        self._armed.show_values(was["armed"])
        self._slices = {name: QCheckBox(name.capitalize()) for name in get_args(Slice)}
        for name, tick in self._slices.items():
            tick.setChecked(name in was["slices"])
        self._slices["daylight"].setToolTip("It needs the site's position, in the Results page's settings.")
        return fields(
            ("Cameras", self.cameras),
            ("Shakedown", row(self._tunes, self._shakedown, grow=self._shakedown)),
            ("Test", self.test),
            (
                "",
                text(
                    "A shakedown is a trial run, on which the system may be tuned. The test is what "
                    "counts. Its alerts and results, even those you have now, are hidden from when you save "
                    "until it closes. The two may not overlap.",
                    "muted",
                    wrap=True,
                ),
            ),
            ("Armed hours", self._armed),
            ("Break results down by", row(*self._slices.values(), STRETCH, spacing=14)),
        )

    def _marks(self, was: Values) -> QLayout:
        study = self._pilot.study
        marks = {name_key(mark["type"]): mark for mark in was["marks"]}
        self.marks: dict[str, tuple[NumberBox, NumberBox]] = {}
        self._rules: dict[str, RuleBar] = {}
        lines = []
        for name, rules in study_rules(study).items():
            mark = marks.get(name_key(name), {})
            self.marks[name] = recall, false = (
                _percent_box(f"Least recall for {name}", mark.get("least_recall"), 99.9, blank="no mark"),
                _number_box(
                    f"Most false alarms for {name}",
                    mark.get("most_false_alarms"),
                    0.001,
                    1e6,
                    blank="no mark",
                ),
            )
            recall.setToolTip("Recall is the share of real events that the system detects.")
            wanted = row(
                text("Recall at least"), recall, text("and false alarms a camera-day at most"), false, STRETCH
            )
            if name in was["rules"]:
                self._rules[name] = RuleBar(threshold=False, of=name)
                self._rules[name].show_rules(Rules(**was["rules"][name]))
            tuned = text(
                f"{rules.describe()} Tune this under Results. Freezing fixes it.", "muted", wrap=True
            )
            lines += [(name, wanted), ("", row(self._rules.get(name, tuned)))]
        self._availability = _percent_box("Least availability", was["least_availability"], blank="no mark")
        fixed = {name_key(name): value for name, value in was["thresholds"].items()}
        self._thresholds = {each.name: ThresholdBox("live") for each in list_systems(study)}
        for name, box in self._thresholds.items():
            named(box, f"Threshold of {name}").setFixedWidth(104)
            box.show_number(fixed.get(name_key(name)))
        return fields(
            *lines,
            ("Availability", row(text("At least"), self._availability, text("of the armed time"), STRETCH)),
            *(
                (name, _explained(box, "The threshold that is tested."))
                for name, box in self._thresholds.items()
            ),
        )

    def _sampling(self, was: Values) -> QLayout:
        how = was["sampling"]
        self.shares = {
            name: _percent_box(title, how[name])
            for name, title in (
                ("sweep_share", "Sweep"),
                ("alert_clip_share", "Alert clips"),
                ("second_review_share", "Second review"),
            )
        }
        self._tile = named(QComboBox(), "Length of a tile")
        self._tile.addItems([f"{minutes} min" for minutes in TILE_MINUTES])
        self._tile.setCurrentIndex(TILE_MINUTES.index(how["tile_minutes"]))
        self._tile.setFixedWidth(104)
        self._boosts = HoursEditor("All time has the same chance.", _NIGHT | {"times": 3, "condition": ""})
        self._boosts.show_values(how["boosts"])
        self._decoys = _number_box("Decoys", how["decoys"], 0.25, 10)
        self._margin = _number_box("Margin", how["margin_minutes"], 1, 120, " min")
        return fields(
            (
                "Sweep",
                _explained(
                    self.shares["sweep_share"],
                    "of all time is watched in full. Only this shows what was missed.",
                ),
            ),
            ("In tiles of", _explained(self._tile, "Choose a length that is long beside the events.")),
            ("Sweep more densely", self._boosts),
            (
                "Alert clips",
                _explained(
                    self.shares["alert_clip_share"],
                    "of the minutes that hold an alert. They measure false alarms cheaply.",
                ),
            ),
            (
                "Decoys",
                _explained(
                    self._decoys, "minutes with no alert for each of those, so that a reviewer cannot tell."
                ),
            ),
            (
                "Margin",
                _explained(
                    self._margin, "is exported on each side of a task, for following an event to its end."
                ),
            ),
            (
                "Second review",
                _explained(
                    self.shares["second_review_share"],
                    "of tasks also go to another reviewer, to measure agreement.",
                ),
            ),
        )

    def submit(self) -> None:
        plan, reason = Plan.checked(self._values(), "The plan"), self.reason.text()
        self._apply(lambda study: save_plan(study, plan, reason))

    def _values(self) -> Values:
        shown = set(map(name_key, self._thresholds))
        return {
            "cameras": names_in(self.cameras),
            "shakedown": self._shakedown.values() if self._tunes.isChecked() else None,
            "test": self.test.values(),
            "armed": self._armed.values(),
            "slices": [name for name, tick in self._slices.items() if tick.isChecked()],
            "marks": [
                {"type": name, "least_recall": _share(recall), "most_false_alarms": false.number}
                for name, (recall, false) in self.marks.items()
                if recall.number or false.number
            ],
            "least_availability": _share(self._availability),
            "rules": {name: bar.values() for name, bar in self._rules.items()},
            "thresholds": {
                name: value for name, value in self._was["thresholds"].items() if name_key(name) not in shown
            }
            | {name: box.number for name, box in self._thresholds.items() if box.number is not None},
            "sampling": {
                **{name: _share(box) for name, box in self.shares.items()},
                "tile_minutes": TILE_MINUTES[self._tile.currentIndex()],
                "boosts": self._boosts.values(),
                "decoys": self._decoys.value(),
                "margin_minutes": self._margin.value(),
            },
        }
