"""The parts of the plan's form that hold several values."""

from datetime import date, time
from typing import Any

from PySide6.QtCore import QDate, Qt, QTime, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QLineEdit, QWidget

from gui.pilot.forms import NumberBox, select_on_click
from gui.widgets import STRETCH, button, column, named, row, tab_in_order, text
from metrics.plan.model import WEEKDAYS

Values = dict[str, Any]


def names_in(editor: QLineEdit) -> list[str]:
    return [name.strip() for name in editor.text().split(",") if name.strip()]


class _TypedOver(QDateTimeEdit):
    """Qt's box keeps part of the old date or time when a new one is typed straight over it."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        select_on_click(self, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selected = self.lineEdit().selectedText()
        if event.text().isdigit() and selected == self.text():
            self.setSelectedSection(self.sectionAt(0))
        # A full part has moved the selection on already, so the separator would skip the next.
        if not (event.text() in ("-", ":") and selected):
            super().keyPressEvent(event)


class TimeBox(_TypedOver):
    def __init__(self, name: str, shown: time) -> None:
        super().__init__(QTime(shown.hour, shown.minute))
        self.setAccessibleName(name)
        self.setDisplayFormat("HH:mm")


class DayBox(_TypedOver):
    def __init__(self, name: str) -> None:
        super().__init__(QDate(2000, 1, 1))
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            self.calendarWidget().setWeekdayTextFormat(weekend, QTextCharFormat())  # Not in Qt's red.
        self.setDisplayFormat("yyyy-MM-dd")
        self.setFixedWidth(136)

    @property
    def day(self) -> date:
        return date(self.date().year(), self.date().month(), self.date().day())

    def show_day(self, day: date) -> None:
        self.setDate(QDate(day.year, day.month, day.day))


def _cameras_box() -> QLineEdit:
    box = named(QLineEdit(placeholderText="all cameras"), "On which cameras")
    box.setToolTip("To name only some, separate them with commas.")
    return box


class PeriodEditor(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.last, self._cameras = DayBox("First day"), DayBox("Last day"), _cameras_box()
        self.setLayout(row(self.first, text("to"), self.last, text("on"), self._cameras, grow=self._cameras))

    def show_values(self, values: Values) -> None:
        self.first.show_day(values["first_day"])
        self.last.show_day(values["last_day"])
        self._cameras.setText(", ".join(values["cameras"]))

    def values(self) -> Values:
        return {"first_day": self.first.day, "last_day": self.last.day, "cameras": names_in(self._cameras)}


class _HoursRow(QWidget):
    def __init__(self, values: Values) -> None:
        super().__init__()
        self._times = {name: TimeBox(name, values[name]) for name in ("start", "end")}
        self._days = {day: QCheckBox(day[:2].title()) for day in WEEKDAYS}
        self._cameras = _cameras_box()
        self._cameras.setText(", ".join(values["cameras"]))
        for day, tick in self._days.items():
            tick.setChecked(day in values["days"])
        self.line = row(
            self._times["start"],
            text("to"),
            self._times["end"],
            *self._days.values(),
            self._cameras,
            grow=self._cameras,
        )
        self._boost: tuple[NumberBox, QLineEdit] | None = None
        if "times" in values:
            self._boost = (
                named(NumberBox(1.1, 100, "×"), "How much denser"),
                named(QLineEdit(values["condition"]), "Condition"),
            )
            self._boost[0].show_number(values["times"])
            self._boost[1].setPlaceholderText("any condition")
            self.line.insertWidget(0, self._boost[0])
            self.line.addWidget(self._boost[1], 1)
        self.setLayout(self.line)

    def values(self) -> Values:
        return {
            **{name: time(box.time().hour(), box.time().minute()) for name, box in self._times.items()},
            "days": [day for day, tick in self._days.items() if tick.isChecked()],
            "cameras": names_in(self._cameras),
            **({"times": self._boost[0].value(), "condition": self._boost[1].text()} if self._boost else {}),
        }


class HoursEditor(QWidget):
    """Any number of daily windows. `fresh` is what a new one holds."""

    changed = Signal()

    def __init__(self, when_none: str, fresh: Values) -> None:
        super().__init__()
        self._rows: list[_HoursRow] = []
        self._lines, self._none = column(), text(when_none, "muted")
        self._more = button("Add hours", lambda: self._add(fresh))
        self.setLayout(column(row(self._more, self._none, STRETCH), self._lines, spacing=4))

    def show_values(self, windows: list[Values]) -> None:
        for each in list(self._rows):
            self._remove(each)
        for values in windows:
            self._add(values)

    def values(self) -> list[Values]:
        return [each.values() for each in self._rows]

    def _add(self, values: Values) -> None:
        added = _HoursRow(values)
        added.line.addWidget(button("Remove", lambda: self._remove(added)))
        self._rows.append(added)
        self._lines.addWidget(added)
        lines = [each.line for each in self._rows]
        parts = (line.itemAt(place) for line in lines for place in range(line.count()))
        tab_in_order(self._more, *(widget for part in parts if part and (widget := part.widget())))
        self._none.hide()
        self.changed.emit()

    def _remove(self, removed: _HoursRow) -> None:
        self._rows.remove(removed)
        if removed.isAncestorOf(self.window().focusWidget() or self):
            self._more.setFocus()
        removed.hide()
        removed.deleteLater()
        self._none.setVisible(not self._rows)
        self.changed.emit()
