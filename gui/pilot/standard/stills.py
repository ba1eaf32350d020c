"""A type's example stills, and adding one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from gui.pilot.forms import Form, choose_paths, fields
from gui.pilot.page import Pilot
from gui.review.illustrations import still
from gui.widgets import STRETCH, button, column, empty_out, menu_button, row, text
from gui.work import Job
from labelling.cameras import Camera, list_cameras
from labelling.clocks import show_time
from labelling.errors import Progress, Refusal
from labelling.illustrations import (
    Example,
    add_example,
    picture_at,
    picture_from_file,
    picture_of,
    remove_example,
)
from labelling.reviews.labels import Label, load_labels
from labelling.standard import current_standard
from labelling.study import Study
from labelling.tables import parse_time

_ACROSS, _WIDTH, _LABELS_OFFERED = 4, 190, 200


class StillForm(Form):
    """From an image file, or else from a label, or else from any frame."""

    def __init__(
        self, pilot: Pilot, type_name: str, file: Path | None = None, *, label: bool = False
    ) -> None:
        super().__init__(pilot.window, f"Add a still for {type_name}", "Add")
        self._pilot, self._type, self._file, self._from_label = pilot, type_name, file, label
        self.source, self.time = (
            QComboBox(),
            QLineEdit(placeholderText="2026-06-14 14:00:05, or 0:30 in a clip"),
        )
        self.caption, self.counts = QLineEdit(placeholderText="What to notice"), QCheckBox("This counts")
        self.counts.setChecked(True)
        cameras = {each.id: each for each in list_cameras(pilot.study)}
        where: list[tuple[str, QWidget]] = [("File", text(file.name))] if file else []
        if label:
            self._offer_labels(cameras)
            where = [("Label", self.source)]
        elif not file:
            for camera in cameras.values():
                self.source.addItem(camera.name, camera)
            where = [("Camera", self.source), ("Time", self.time)]
        advice = text(
            "Every reviewer sees it, so take it from footage that is not to be reviewed again.", "muted"
        )
        self.set_body(column(fields(*where, ("Caption", self.caption), ("", self.counts)), advice))

    def _offer_labels(self, cameras: dict[int, Camera]) -> None:
        def load(_: Progress) -> list[Label]:
            with self._pilot.study.again() as study:
                labels = load_labels(study, current_standard(study))
            return [each for each in labels if each.type == self._type][:_LABELS_OFFERED]

        def show(labels: list[Label]) -> None:
            zone = self._pilot.study.zone
            for each in labels:
                self.source.addItem(f"{cameras[each.camera].name}, {show_time(each.start, zone)}", each)
            self.confirm.setEnabled(True)

        self.confirm.setEnabled(False)
        Job(self, load, show, self.refuse)

    def submit(self) -> None:
        file, source, from_label, typed = (
            self._file,
            self.source.currentData(),
            self._from_label,
            self.time.text(),
        )
        caption, counts, type_name = self.caption.text(), self.counts.isChecked(), self._type
        if not (file or source):
            raise Refusal(
                "Nothing has been labelled as this type yet." if from_label else "Add footage first."
            )

        def picture(study: Study) -> bytes:
            if file:
                return picture_from_file(file)
            return (
                picture_of(study, source)
                if from_label
                else picture_at(study, source, parse_time(typed, study.zone.key))
            )

        self._pilot.work(
            "Taking the still…",
            lambda study, _: add_example(study, type_name, picture(study), caption, counts=counts),
            lambda _: self.accept(),
            self.refuse,
        )


class Stills(QWidget):
    def __init__(self, pilot: Pilot, with_saved_type: Callable[[Callable[[str], object]], None]) -> None:
        """`with_saved_type` saves the page's draft, and calls back with the type in hand if that worked."""
        super().__init__()
        self._pilot, self._with_saved_type, self._grid = pilot, with_saved_type, QGridLayout()
        sources: dict[str, Callable[[], object]] = {
            "From a label…": partial(self._add, label=True),
            "From a frame…": self._add,
            "From an image file…": lambda: choose_paths(
                self,
                "Choose a picture",
                lambda paths: self._add(paths[0]),
                "Pictures (*.png *.jpg *.jpeg *.webp *.bmp)",
            ),
        }
        self._grid.setColumnStretch(_ACROSS, 1)
        self.setLayout(column(self._grid, row(menu_button("Add a still", sources), STRETCH)))

    def _add(self, file: Path | None = None, *, label: bool = False) -> None:
        self._with_saved_type(lambda name: StillForm(self._pilot, name, file, label=label).open())

    def _remove(self, example: Example) -> None:
        self._pilot.work("Removing…", lambda study, _: remove_example(study, example.id))

    def show_examples(self, examples: list[Example]) -> None:
        empty_out(self._grid)
        for place, each in enumerate(examples):
            remove = row(button("Remove", partial(self._remove, each)), STRETCH)
            self._grid.addLayout(
                column(still(each, _WIDTH), STRETCH, remove, spacing=4), *divmod(place, _ACROSS)
            )
