"""What each vendor claims, and what review costs."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QTabWidget, QWidget

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import NumberBox, fields
from gui.pilot.page import Pilot
from gui.widgets import STRETCH, column, named, row, scrolling, text
from labelling.standard import current_standard
from labelling.study import Study
from metrics.report.claims import Claim, Claims, Cost, load_claims, load_cost, save_claims, save_cost
from metrics.systems import list_systems

_TRAINED = {"Not stated": None, "Yes": True, "No": False}
_FIGURES = {
    "recall": ("Recall", 100),
    "precision": ("Precision", 100),
    "false_alarms_per_camera_day": ("False alarms a camera-day", 1),
}
"""Each figure's title, and what its box multiplies it by."""


class VendorClaims(QWidget):
    def __init__(self, claims: Claims, types: list[str]) -> None:
        super().__init__()
        self.trained, self.source = QComboBox(), QLineEdit(claims.source)
        self.trained.addItems(list(_TRAINED))
        self.trained.setCurrentIndex(list(_TRAINED.values()).index(claims.trained_to_standard))
        self.source.setPlaceholderText("Such as: tender of 3 March, page 12")
        self.boxes: dict[str, dict[str, NumberBox]] = {name: {} for name in types}
        made, grid = {each.type: each.figures() for each in claims.by_type}, QGridLayout()
        grid.setHorizontalSpacing(14)
        for across, (figure, (title, scale)) in enumerate(_FIGURES.items(), 1):
            grid.addWidget(text(title, "muted"), 0, across)
            for down, name in enumerate(types, 1):
                box = NumberBox(0, 1e6, blank="none") if scale == 1 else NumberBox(1, 100, "%", blank="none")
                claimed = made.get(name, {}).get(figure)
                box.show_number(None if claimed is None else claimed * scale)
                self.boxes[name][figure] = named(box, f"{title}, {name}")
                grid.addWidget(box, down, across)
        for down, name in enumerate(types, 1):
            grid.addWidget(text(name), down, 0)
        grid.setColumnStretch(0, 1)
        about = fields(("Trained to the standard", self.trained), ("Where it was claimed", self.source))
        self.setLayout(column(scrolling(column(about, grid, STRETCH, spacing=14, margin=12))))

    def claims(self) -> Claims:
        by_type = [
            Claim.checked(
                {"type": name}
                | {key: box.number and round(box.number / _FIGURES[key][1], 9) for key, box in boxes.items()},
                f"The claim for {name}",
            )
            for name, boxes in self.boxes.items()
        ]
        trained = _TRAINED[self.trained.currentText()]
        return Claims(by_type=tuple(by_type), source=self.source.text(), trained_to_standard=trained)


class ClaimsForm(EditForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Claims and cost", "Save")
        study = pilot.study
        types, tabs = [each.name for each in current_standard(study).types], QTabWidget()
        self.vendors = {each: VendorClaims(load_claims(study, each), types) for each in list_systems(study)}
        for system, editor in self.vendors.items():
            tabs.addTab(editor, system.name.replace("&", "&&"))
        cost = load_cost(study)
        self.hourly = named(NumberBox(0, 1e9, blank="none"), "An hour of review costs")
        self.hourly.show_number(cost.hourly if cost else None)
        self.currency = named(
            QLineEdit(cost.currency if cost else "", placeholderText="Currency"), "Currency"
        )
        self.currency.setFixedWidth(88)
        advice = text(
            "The report sets each claim beside what was measured. All of this is optional.", "muted"
        )
        price = fields(("An hour of review costs", row(self.hourly, self.currency, STRETCH)))
        self.set_body(column(advice, tabs, price, spacing=12, grow=tabs))
        self.resize(620, 460)

    def submit(self) -> None:
        claims = {system: editor.claims() for system, editor in self.vendors.items()}
        cost = Cost(hourly, self.currency.text().strip()) if (hourly := self.hourly.number) else None

        def save(study: Study) -> None:
            with study.transaction():
                for system, each in claims.items():
                    save_claims(study, system, each)
                save_cost(study, cost)

        self._apply(save)
