"""The site's position, and what the results assume."""

from PySide6.QtWidgets import QLineEdit

from gui.pilot.forms import Form, NumberBox, fields
from gui.pilot.page import Pilot
from metrics.analysis.settings import (
    NUMBERS,
    Settings,
    load_settings,
    parse_names,
    parse_position,
    save_settings,
)


class SettingsForm(Form):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot.window, "Settings for results", "Save")
        self._pilot = pilot
        settings = load_settings(pilot.study)
        self.position = QLineEdit(
            ", ".join(map(str, settings.position or ())), placeholderText="52.52, 13.40"
        )
        self.position.setMinimumWidth(220)
        self._expected = QLineEdit(", ".join(settings.expected_conditions), placeholderText="rain, fog, snow")
        self.boxes = {name: NumberBox(lowest, highest) for name, (_, lowest, highest) in NUMBERS.items()}
        for name, box in self.boxes.items():
            box.show_number(getattr(settings, name))
        self.set_body(
            fields(
                ("The site's latitude and longitude, for daylight", self.position),
                ("Conditions that the footage should cover", self._expected),
                *((NUMBERS[name][0], box) for name, box in self.boxes.items()),
            )
        )

    def submit(self) -> None:
        settings = Settings(
            position=parse_position(self.position.text()),
            expected_conditions=parse_names(self._expected.text()),
            **{name: box.value() for name, box in self.boxes.items()},
        )
        save_settings(self._pilot.study, settings)
        self._pilot.edited.emit()
        self.accept()
