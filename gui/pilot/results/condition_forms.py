"""Forms for condition spans: drawn on a timeline, typed, or imported."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import choose_table
from gui.pilot.page import Pilot
from gui.pilot.table_form import TableForm
from gui.player.lane_painter import AXIS_HEIGHT
from gui.player.timeline import Band, Lane, Timeline
from gui.rows import Column, Rows
from gui.theme import DARK, type_colour
from gui.widgets import STRETCH, button, column, named, refill, row, say, text
from labelling.clocks import json_time, show_time
from labelling.errors import Refusal
from labelling.names import counted, name_key
from labelling.reviews.ledger import CameraTime, camera_times
from labelling.spans import Spans
from labelling.study import Study
from labelling.tables import Table, parse_time
from metrics.analysis.conditions import (
    CONDITIONS,
    Condition,
    add_conditions,
    from_table,
    list_conditions,
    remove_conditions,
)
from metrics.analysis.settings import load_settings

_ALL = "All cameras"
_MOST_LANES = 6
_SHORTEST_DRAG = 4


class DrawingTimeline(Timeline):
    """Dragging along the lanes draws a span. The axis still pans, and the wheel zooms."""

    drawn = Signal(object, object)
    _from: float | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and event.position().y() >= AXIS_HEIGHT:
            self._from = event.position().x()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._from is None:
            super().mouseMoveEvent(event)
        elif abs(event.position().x() - self._from) >= _SHORTEST_DRAG:
            scale = self.scale
            start, end = sorted(
                min(max(scale.time(x), scale.start), scale.end) for x in (self._from, event.position().x())
            )
            self.set_focus_span((start, end))
            self.drawn.emit(start, end)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._from = None
        super().mouseReleaseEvent(event)


def mark_conditions(pilot: Pilot) -> None:
    pilot.work(
        "Reading the footage's times…",
        lambda study, _: camera_times(study),
        lambda times: ConditionsForm(pilot, times).open(),
    )


class ConditionsForm(EditForm):
    def __init__(self, pilot: Pilot, times: Sequence[CameraTime]) -> None:
        super().__init__(pilot, "Conditions", "Add this span", "Close")
        self._zone = pilot.study.zone
        self._footage = {each.camera.name: (each.recorded | each.reviewed, each.reviewed) for each in times}
        # Clips share no time with anything, so "all cameras" shows those with a clock if there are any.
        self._shared = [each.camera.name for each in times if each.camera.has_clock] or list(self._footage)
        self.name, self.camera = named(QComboBox(editable=True), "Condition"), named(QComboBox(), "Camera")
        self.name.setMinimumWidth(150)
        self.camera.addItems([_ALL, *self._footage])
        self.start, self.end = (
            named(QLineEdit(placeholderText="2026-06-14 02:00"), each) for each in ("From", "Until")
        )
        self.timeline, self.rows = DrawingTimeline(), Rows("Condition spans")
        self.timeline.drawn.connect(self._fill_in)
        self.camera.currentIndexChanged.connect(self._show_camera)
        self._remove = button("Remove", self._remove_chosen)
        self.rows.chosen.connect(lambda: self._remove.setEnabled(True))
        importing = button(
            "Import a table…", lambda: choose_table(self, "Choose the table", self.import_table)
        )
        self.set_body(
            column(
                text(
                    "Drag along the timeline, or type the times. The wheel zooms, and the axis pans.", "muted"
                ),
                self.timeline,
                row(self.name, text("on"), self.camera, text("from"), self.start, text("until"), self.end),
                self.rows,
                row(importing, self._remove, STRETCH),
                spacing=10,
                grow=self.rows,
            )
        )
        self.resize(940, 620)
        pilot.edited.connect(self._show_spans)
        self._show_camera()

    def import_table(self, path: Path) -> None:
        def store(study: Study, table: Table) -> str:
            return f"Added {counted(add_conditions(study, from_table(table)), 'condition span')}."

        advice = "A span with no camera holds for all of them."
        self.accept()
        TableForm(self._pilot, "Import conditions", advice, CONDITIONS, path, store).open()

    def submit(self) -> None:
        if not (self.start.text().strip() and self.end.text().strip()):
            raise Refusal("Drag along the timeline first, or type when the span starts and ends.")
        start, end = (parse_time(each.text(), self._zone.key) for each in (self.start, self.end))
        condition = Condition(self.name.currentText(), start, end, self._camera)
        self._apply(lambda study: add_conditions(study, [condition]), self._added)

    def _added(self, _: object) -> None:
        say(self.problem, "")
        self.start.clear()
        self.end.clear()
        self.timeline.set_focus_span(None)

    @property
    def _camera(self) -> str:
        return self.camera.currentText() if self.camera.currentIndex() else ""

    def _fill_in(self, start: int, end: int) -> None:
        # As fine as a pixel deserves: whole seconds, unless the view is closer than that.
        scale = self.timeline.scale
        grain = 10 ** min(len(str(int((scale.end - scale.start) / scale.width))) - 1, 6)
        for editor, time in ((self.start, start), (self.end, end)):
            editor.setText(str(json_time(time // grain * grain, self._zone)).replace("T", " "))

    def _remove_chosen(self) -> None:
        if chosen := self.rows.current:
            self._apply(lambda study: remove_conditions(study, [chosen.id]), lambda _: None)

    def _show_camera(self) -> None:
        shown = [self._footage[name] for name in ([self._camera] if self._camera else self._shared)]
        footage, reviewed = (Spans.union([each[part] for each in shown]) for part in (0, 1))
        self._footage_lane = Lane("reviewed", [Band(footage, DARK.line), Band(reviewed, DARK.muted)])
        extent = (int(footage.starts[0]), int(footage.ends[-1])) if footage else (0, 0)
        self.timeline.set_extent(*extent, self._zone)
        self._show_spans()

    def _show_spans(self) -> None:
        every = list_conditions(self._pilot.study)
        known = (
            *(each.name for each in every),
            *load_settings(self._pilot.study).expected_conditions,
            "rain",
        )
        names, typed = {name_key(name): name for name in reversed(known)}, self.name.currentText()
        refill(self.name, sorted(names.values()))
        self.name.setEditText(typed or self.name.currentText())
        spans = [each for each in every if not self._camera or each.camera in ("", self._camera)]
        lanes = [self._footage_lane]
        for place, key in enumerate(sorted({name_key(each.name) for each in spans})[:_MOST_LANES]):
            marked = Spans((each.start, each.end) for each in spans if name_key(each.name) == key)
            lanes.append(Lane(names[key], [Band(marked, type_colour(place))]))
        self.timeline.set_lanes([*lanes, Lane("", [])])
        self._remove.setEnabled(False)
        self.rows.show_rows(
            spans,
            Column("Condition", lambda each: each.name),
            Column("Camera", lambda each: each.camera or _ALL),
            Column("From", lambda each: show_time(each.start, self._zone)),
            Column("Until", lambda each: show_time(each.end, self._zone)),
        )
