"""Picking the records and each field from the paths found in a file."""

from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from gui.pilot.forms import NumberBox, fields
from gui.pilot.table_preview import narrow
from gui.widgets import STRETCH, named, plain_tip, row, text
from metrics.alerts.choosing import guess_layout
from metrics.alerts.documents import ExportFile
from metrics.alerts.formats import Condition, FieldName, Layout, Rule, Source
from metrics.alerts.paths import steps

_TITLES: dict[FieldName, str] = {
    "camera": "Camera",
    "type": "Type",
    "start": "Start",
    "end": "End",
    "duration": "Or length",
    "score": "Score",
    "clip_start": "Clip began",
    "fps": "Frame rate",
    "id": "Id",
    "state": "On or off",
}
_HINTS = {
    "camera": "Choose, or type a name",
    "type": "Choose, or type a name",
    "clip_start": "If times count from it",
    "fps": "Choose, or type a number",
}
"""For the fields that may have one value for every record."""

_TIPS = {
    "start": "When the alert was raised.",
    "duration": "For a file that gives each alert's length instead of its end.",
    "score": "How sure the system was. It is optional, and gives the curve of thresholds.",
    "clip_start": "Only for times that count from the start of a video: the date and time of that start.",
    "id": "What the records of one alert have in common.",
    "state": "The field that says whether the alert starts or stops.",
}
_TIME_UNITS = {"auto": None, "s": "s", "ms": "ms", "µs": "us", "min": "min", "frames": "frames"}
_UNITS = {"start": _TIME_UNITS, "score": {"as is": None, "%": "%"}}
_RULES = ("One for each record", "The last record of each id", "Merge repeats", "From start to stop")
_TESTS = {"is": "among", "is not": "not_among"}
_USUAL_GAP = 5


class MappingForm(QWidget):
    edited = Signal(object)
    """The layout as the user has changed it. What the form cannot show of a preset stays as it was."""

    def __init__(self) -> None:
        super().__init__()
        self._file: ExportFile | None = None
        self._layout = Layout()
        self.records = narrow(QComboBox())
        self.records.activated.connect(self._choose_records)
        self.boxes = {name: narrow(QComboBox(editable=name in _HINTS)) for name in _TITLES}
        self.units = {name: named(QComboBox(), f"Unit of {name}") for name in _UNITS}
        lines: dict[str, Any] = {"records": ("Records", self.records)}
        for name, box in self.boxes.items():
            box.setAccessibleName(_TITLES[name])
            box.setToolTip(_TIPS.get(name, ""))
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.activated.connect(lambda _, name=name: self._choose_field(name))
            if typing := box.lineEdit():
                box.setCompleter(None)  # type: ignore[arg-type]
                typing.setPlaceholderText(_HINTS[name])
                typing.editingFinished.connect(partial(self._choose_field, name))
            lines[name] = (_TITLES[name], row(box, self.units[name], grow=box) if name in _UNITS else box)
        for kind, unit in self.units.items():
            unit.addItems(list(_UNITS[kind]))
            unit.setFixedWidth(84)
            unit.activated.connect(lambda: self._set_fields({}, units_changed=True))

        self.only_path = named(narrow(QComboBox()), "Keep only records whose")
        self.only_path.setToolTip("Leave out records that are not alerts, by the value of one field.")
        self.only_test = named(QComboBox(), "Test")
        self.only_test.addItems(list(_TESTS))
        self.only_test.setFixedWidth(84)
        self.only_values = QLineEdit(placeholderText="With commas between")
        for signal in (self.only_path.activated, self.only_test.activated, self.only_values.editingFinished):
            signal.connect(self._choose_condition)
        self.rule = narrow(QComboBox())
        self.rule.addItems(_RULES)
        self.rule.setToolTip("Some systems write many records for what an operator sees as one alert.")
        self.rule.activated.connect(self._choose_rule)
        self.gap = named(NumberBox(0, 1e6, " s", blank="any"), "Longest gap")
        self.gap.valueChanged.connect(lambda: self._change(gap=self.gap.number))
        of_rule = {name: lines.pop(name) for name in ("id", "state")}
        lines |= {
            "only": ("Keep if", row(self.only_path, self.only_test, grow=self.only_path)),
            "values": ("Values", self.only_values),
            "rule": ("Alerts", self.rule),
            "gap": ("Up to", row(self.gap, text("apart", "muted"), STRETCH)),
            **of_rule,
        }
        self._lines, self._form = list(lines), fields(*lines.values())
        self._form.setVerticalSpacing(6)
        self.setLayout(self._form)
        self._show_what_matters()

    def show_layout(self, file: ExportFile, layout: Layout) -> None:
        self._file, self._layout = file, layout
        self.records.clear()
        for path in dict.fromkeys([layout.records, *file.record_paths]):
            self.records.addItem(".".join(steps(path)[-3:]).removeprefix("**.") or "The top level", path)
        for name, box in self.boxes.items():
            self._offer(box, layout.fields.get(name, ()))
        for kind, unit in self.units.items():
            chosen = next(
                (each.unit for key in layout.fields if key == kind for each in layout.fields[key]), None
            )
            unit.setCurrentText(next((word for word, each in _UNITS[kind].items() if each == chosen), ""))
        first = self._own_condition()
        self._offer(self.only_path, (Source(path=first.path),) if first else ())
        self.only_test.setCurrentText("is not" if first and first.not_among else "is")
        self.only_values.setText(", ".join(first.among or first.not_among) if first else "")
        self.rule.setCurrentIndex(get_args(Rule).index(layout.rule))
        self.gap.show_number(layout.gap)
        self._show_what_matters()

    def _own_condition(self) -> Condition | None:
        return next((each for each in self._layout.only if not each.matches), None)

    def _short(self, path: str) -> str:
        """Long paths differ at their ends, which a narrow box would cut off."""
        base = self._layout.records
        if self._file and self._file.kind == "table":
            return path
        if not base or path.startswith(f"{base}."):
            return path.removeprefix(f"{base}.")
        return "↑ " + ".".join(steps(path)[-2:])

    def _offer(self, box: QComboBox, sources: tuple[Source, ...]) -> None:
        """Each choice holds its position among the file's paths, or -1 for what the layout has."""
        box.blockSignals(True)
        box.clear()
        box.addItem("" if box.isEditable() else "(none)")
        examples = self._file.examples if self._file else {}
        for number, (path, example) in enumerate(examples.items()):
            box.addItem(self._short(path), number)
            box.setItemData(number + 1, plain_tip(f"{path}\n{example[:200]}"), Qt.ItemDataRole.ToolTipRole)
        if len(sources) == 1 and sources[0].path in examples and not sources[0].pattern:
            box.setCurrentIndex(list(examples).index(sources[0].path) + 1)
        elif sources:
            box.addItem(", or ".join(each.value or self._short(each.path or "") for each in sources), -1)
            box.setCurrentIndex(box.count() - 1)
        if typing := box.lineEdit():
            typing.setCursorPosition(0)
        box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, 600))
        box.blockSignals(False)

    def _path_in(self, box: QComboBox) -> str | None:
        number = box.currentData()
        return list(self._file.examples)[number] if self._file and number not in (None, -1) else None

    def _show_what_matters(self) -> None:
        layout = self._layout
        shown = {
            "records": self.records.count() > 1,
            "fps": self.units["start"].currentText() == "frames",
            "values": self.only_path.currentIndex() > 0,
            "gap": layout.rule in ("repeats", "states"),
            "id": layout.rule != "each",
            "state": layout.rule == "states",
        }
        for line, visible in shown.items():
            self._form.setRowVisible(self._lines.index(line), visible)

    def _choose_records(self) -> None:
        if self._file and self.records.currentData() != self._layout.records:
            self.show_layout(self._file, guess_layout(self._file, self.records.currentData()))
        self.edited.emit(self._layout)

    def _choose_field(self, name: FieldName) -> None:
        box = self.boxes[name]
        if box.currentText() != box.itemText(box.currentIndex()):
            typed = box.currentText().strip()
            self._set_fields({name: (Source(value=typed),) if typed else ()})
        elif box.currentData() != -1:
            path, now = self._path_in(box), self._layout.fields.get(name, ())
            if [each.path for each in now] != ([path] if path else []):
                rival = {"end": "duration", "duration": "end"}.get(name)
                self._set_fields(
                    {name: (Source(path=path),) if path else (), **({rival: ()} if rival else {})}
                )

    def _set_fields(self, changes: dict[Any, tuple[Source, ...]], *, units_changed: bool = False) -> None:
        chosen = {name: sources for name, sources in (self._layout.fields | changes).items() if sources}
        for name, kind in (("start", "start"), ("end", "start"), ("duration", "start"), ("score", "score")):
            if name in chosen and (units_changed or name in changes):
                unit = _UNITS[kind][self.units[kind].currentText()]
                chosen[name] = tuple(each.model_copy(update={"unit": unit}) for each in chosen[name])
        self._change(fields=chosen)
        if self._file and not changes.keys().isdisjoint({"end", "duration"}):
            self.show_layout(self._file, self._layout)

    def _choose_condition(self) -> None:
        first = self._own_condition()
        path = first.path if first and self.only_path.currentData() == -1 else self._path_in(self.only_path)
        values = [each.strip() for each in self.only_values.text().split(",") if each.strip()]
        test: dict[str, Any] = {_TESTS[self.only_test.currentText()]: values}
        own = [Condition(path=path, **test)] if path and values else []
        self._change(only=(*own, *(each for each in self._layout.only if each is not first)))

    def _choose_rule(self) -> None:
        rule = get_args(Rule)[self.rule.currentIndex()]
        if rule != self._layout.rule:
            self.gap.show_number(_USUAL_GAP if rule == "repeats" else None)
            self._change(rule=rule, gap=self.gap.number, gap_without_id=None)

    def _change(self, **changes: object) -> None:
        earlier, self._layout = self._layout, self._layout.changed(**changes)
        self._show_what_matters()
        if self._layout != earlier:
            self.edited.emit(self._layout)
