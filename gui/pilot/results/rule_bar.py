"""The tolerances, always in view beside the figures that depend on them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.pilot.forms import NumberBox, ThresholdBox
from gui.widgets import STRETCH, row, text
from metrics.scoring.rules import LONGEST, Rules


class RuleBar(QWidget):
    changed = Signal(object)

    def __init__(self, *, threshold: bool = True, of: str = "") -> None:
        """`of` names the type, where there is a bar for each."""
        super().__init__()
        self.boxes = {
            "before": NumberBox(0, LONGEST, " s"),
            "after": NumberBox(0, LONGEST, " s"),
            "deadline": NumberBox(0, LONGEST, " s", blank="none"),
            "holdoff": NumberBox(0, LONGEST, " s"),
            "iou": NumberBox(0, 0.99, step=0.05, blank="off"),
            "threshold": ThresholdBox(),
        }
        if not threshold:
            del self.boxes["threshold"]
        captions = {
            "before": ("Before", "An alert may come this long before the event starts."),
            "after": ("After", "An alert may come this long after the event ends."),
            "deadline": ("Deadline", "An alert later than this after the event starts does not detect it."),
            "holdoff": ("Hold-off", "An alert this soon after the last one is ignored."),
            "iou": (
                "Overlap",
                "For research benchmarks: match by intersection over union instead, such as 0.2.",
            ),
            "threshold": (
                "Threshold",
                "Alerts scored below this are dropped. Changing it here only tries it out.",
            ),
        }
        layout = row(spacing=6)
        for name, box in self.boxes.items():
            caption, tip = captions[name]
            box.setAccessibleName(f"{caption}, for {of}" if of else caption)
            label = text(caption, "muted")
            for each in (label, box):
                each.setToolTip(tip)
            box.valueChanged.connect(lambda _, name=name, box=box: self.changed.emit({name: box.number}))
            layout.addWidget(label)
            layout.addWidget(box)
            layout.addSpacing(10)
        self.setLayout(row(layout, STRETCH))

    def values(self) -> dict[str, float | None]:
        return {name: box.number for name, box in self.boxes.items()}

    def show_rules(self, rules: Rules) -> None:
        for name, box in self.boxes.items():
            if box.number != getattr(rules, name):
                box.show_number(getattr(rules, name))
        for name in ("before", "after", "deadline"):
            self.boxes[name].setEnabled(rules.iou is None)
