"""The site's position, and what the results assume."""

from PySide6.QtWidgets import QLineEdit

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import NumberBox, fields
from gui.pilot.page import Pilot
from metrics.analysis.settings import (
    NUMBERS,
    Settings,
    load_settings,
    parse_names,
    parse_position,
    save_settings,
)


class SettingsForm(EditForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Settings for results", "Save")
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
        self._apply(lambda study: save_settings(study, settings))
