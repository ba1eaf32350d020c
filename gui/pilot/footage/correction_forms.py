"""Putting right footage that is already in the study."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from gui.pilot.edit_form import EditForm
from gui.pilot.footage.overview import CameraFootage
from gui.pilot.forms import NumberBox, ZoneBox, fields
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, row, text
from labelling.cameras import declare_triggered
from labelling.clocks import show_duration, show_time
from labelling.footage.corrections import Correction, correct, declare_overlay, stretch
from labelling.footage.lengths import Misfit
from labelling.footage.reel import Recording
from labelling.names import counted
from labelling.study import Study

OVERLAY = "The detector's boxes are burned into the picture"
_WORK_FOLLOWS = "Labels, counts and watched time stay on their frames."


class _FilesForm(EditForm):
    """For the file in hand, or for more of its camera's."""

    def __init__(self, pilot: Pilot, title: str, verb: str, time: CameraFootage, file: Recording) -> None:
        super().__init__(pilot, title, verb)
        self.setMinimumWidth(600)
        self._camera, every = time.camera, time.recordings
        folder = file.folder
        in_folder = [each for each in every if each.folder == folder]
        later = [each for each in every if each.start >= file.start]
        self._scopes = {f"Only {file.path.name}": [file]}
        for words, files in (("This file and all later ones", later), ("All in its folder", in_folder)):
            if 1 < len(files) < len(every):
                self._scopes[f"{words} ({len(files):,})"] = files
        if len(every) > 1:
            self._scopes[f"All of {self._camera.name} ({len(every):,})"] = every
        self.scope = QComboBox()
        self.scope.addItems(list(self._scopes))

    @property
    def _files(self) -> list[int]:
        return [each.id for each in self._scopes[self.scope.currentText()]]


class CorrectForm(_FilesForm):
    def __init__(self, pilot: Pilot, time: CameraFootage, file: Recording) -> None:
        super().__init__(pilot, "Correct the start, zone or camera", "Correct", time, file)
        self.start = QLineEdit(placeholderText="As it is, or such as 2026-06-14 14:05:10")
        self.camera = QLineEdit(time.camera.name)
        self.zone = ZoneBox("", blank="As it is")
        advice = (
            "Other files keep their distance from the earliest. A zone with no start reads the files' names "
            f"again in that zone. {_WORK_FOLLOWS} For a wrong clock, enter a clock check instead."
        )
        entries = ("First file starts", self.start), ("Time zone", self.zone), ("Camera", self.camera)
        self.set_body(column(fields(("Files", self.scope), *entries), text(advice, "muted", wrap=True)))

    def submit(self) -> None:
        zone = self.zone.zone
        camera = self.camera.text().strip()
        correction = Correction(
            self.start.text().strip() or None, zone, camera if camera not in ("", self._camera.name) else None
        )
        files = self._files
        self._apply(lambda study: correct(study, self._camera, files, correction))


class StretchForm(_FilesForm):
    def __init__(self, pilot: Pilot, time: CameraFootage, file: Recording) -> None:
        super().__init__(pilot, "Stretch footage", "Stretch", time, file)
        own, outcome = file.length / file.stretch, text("", "muted")
        self.factor = NumberBox(0.001, 1000, " ×", step=0.5)
        self.factor.setFixedWidth(120)
        self.factor.valueChanged.connect(
            lambda factor: outcome.setText(
                f"{show_duration(own)} of video lasts {show_duration(own * factor)}"
            )
        )
        self.factor.setValue(file.stretch)
        advice = (
            f"For a file that plays faster or slower than life. 1 is the file's own speed. {_WORK_FOLLOWS}"
        )
        entries = fields(("Files", self.scope), ("Stretch by", row(self.factor, outcome, STRETCH)))
        self.set_body(column(entries, text(advice, "muted", wrap=True)))

    def submit(self) -> None:
        factors = dict.fromkeys(self._files, self.factor.value())
        self._apply(lambda study: stretch(study, factors))


class DescribeForm(_FilesForm):
    def __init__(self, pilot: Pilot, time: CameraFootage, file: Recording) -> None:
        super().__init__(pilot, "How it was recorded", "Save", time, file)
        self.kept = QComboBox(placeholderText="Not said yet")
        self.kept.addItems(["All the time", "Only when triggered"])
        self.kept.setCurrentIndex(-1 if time.camera.triggered is None else time.camera.triggered)
        self.overlay = QCheckBox(OVERLAY)
        self.overlay.setChecked(file.overlay)
        self.set_body(
            column(
                fields(("The camera records", self.kept), ("Files", self.scope), ("", self.overlay)),
                text(
                    "Triggered footage gives no recall or rate per day, as it lacks what was missed. "
                    "A review of footage that shows the detector's boxes is not blind.",
                    "muted",
                    wrap=True,
                ),
            )
        )

    def submit(self) -> None:
        kept, overlay = self.kept.currentIndex(), self.overlay.isChecked()
        files = [each.id for each in self._scopes[self.scope.currentText()] if each.overlay != overlay]

        def describe(study: Study) -> None:
            if kept >= 0 and bool(kept) != self._camera.triggered:
                declare_triggered(study, [self._camera], bool(kept))
            if files:
                declare_overlay(study, files, overlay)

        self._apply(describe)


class MisfitsForm(EditForm):
    def __init__(self, pilot: Pilot, misfits: Sequence[Misfit]) -> None:
        super().__init__(pilot, "Lengths in doubt", f"Stretch {counted(len(misfits), 'file')}")
        self._misfits, files = misfits, Rows("Files whose length is in doubt")
        advice = (
            "Stretch them if they play faster or slower than life: a clock in the picture will tell. "
            f"Keep them if they are only cut short, or overlap. {_WORK_FOLLOWS}"
        )
        keep = button("Keep them as they are", lambda: self._settle(stretched=False))
        self.set_body(column(text(advice, "muted", wrap=True), files, row(keep, STRETCH), grow=files))
        self.resize(860, 420)
        files.show_rows(
            misfits,
            Column("Start", lambda each: show_time(each.row["stated_start"], pilot.study.zone)),
            Column("Plays for", lambda each: show_duration(each.row["length"]), numeric=True),
            Column("Should last", lambda each: show_duration(each.expected), numeric=True),
            Column("Going by", lambda each: "its name" if each.by_name else "the next file"),
            Column("File", lambda each: PurePosixPath(each.row["path"]).name),
        )

    def submit(self) -> None:
        self._settle(stretched=True)

    def _settle(self, *, stretched: bool) -> None:
        factors = {each.row["id"]: each.factor if stretched else 1 for each in self._misfits}
        self._apply(lambda study: stretch(study, factors))
