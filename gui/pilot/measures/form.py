"""The form for adding a table of items, counts or identity."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from gui.pilot.forms import Form, NumberBox, fields
from gui.pilot.page import Pilot
from gui.pilot.table_preview import TablePreview
from gui.widgets import column, refill, text
from labelling.clocks import DAY, SECOND
from labelling.reviews.counts import load_counts
from metrics.measures.kinds import DEFAULT_TOLERANCE, KINDS, Choices
from metrics.measures.store import Measure, add_measure

_MOST_OFFERED = 1_000


class MeasureForm(Form):
    added = Signal(object)

    def __init__(self, pilot: Pilot, kind: str, path: Path) -> None:
        about = KINDS[kind]
        super().__init__(pilot.window, about.title, "Add")
        self._pilot, self._kind = pilot, kind
        self.name = QLineEdit(path.stem)
        self.preview = TablePreview(about.shape, pilot.study.zone.key)
        self.preview.changed.connect(self._follow_preview)
        self.positive, self.what = QComboBox(), QComboBox()
        self.tolerance = NumberBox(0, DAY / SECOND, " s")
        self.tolerance.show_number(DEFAULT_TOLERANCE)
        if "what" in about.choices:
            self.what.addItems(sorted({each.what for each in load_counts(pilot.study)}))
            self.what.setPlaceholderText("Reviewers have counted nothing yet")
            self.what.setCurrentIndex(0 if self.what.count() == 1 else -1)
            if self.what.count():
                self.what.setPlaceholderText("Choose what the system counts")
        editors: dict[str, tuple[str, QWidget]] = {
            "positive": ("Positive class", self.positive),
            "what": ("Compare with counts of", self.what),
            "tolerance": ("Oldest reading to use", self.tolerance),
        }
        choices = fields(("Name", self.name), *(editors[each] for each in about.choices))
        self.set_body(
            column(text(about.advice, "muted"), choices, self.preview, spacing=12, grow=self.preview)
        )
        self.resize(900, 640)
        self.preview.set_file(path)

    def _follow_preview(self) -> None:
        self.confirm.setEnabled(self.preview.ready)
        if (table := self.preview.table) is not None and "positive" in KINDS[self._kind].choices:
            classes = sorted(table.rows["actual"].cat.categories[:_MOST_OFFERED])
            unnamed = "None: judge every class alike" if len(classes) > 2 else "As the names suggest"
            refill(self.positive, [unnamed, *classes])

    def submit(self) -> None:
        kind, name, table, reading = self._kind, self.name.text(), self.preview.table, self.preview.options
        positive = self.positive.currentText() if self.positive.currentIndex() > 0 else None
        choices = Choices(positive, self.what.currentText() or None, self.tolerance.value())
        if table is not None:
            self._pilot.work(
                "Measuring…",
                lambda study, _: add_measure(study, kind, name, table, reading, choices),
                self._done,
                self.refuse,
            )

    def _done(self, measure: Measure) -> None:
        self.added.emit(measure)
        self.accept()
