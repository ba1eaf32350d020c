"""Exporting labels: for another tool, or in sets for training."""

from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from gui.pilot.forms import Form, NumberBox, choose_folder, fields
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, named, row, say, text
from gui.work import Job
from labelling.clocks import show_duration
from labelling.errors import Progress, Refusal
from labelling.exchange.splits import SETS, Part, Split, doubts, export_split, split_labels
from labelling.exchange.writing import LEFT_OUT, export_labels, reviewers

_FORMATS = {"CSV tables": "csv", "BORIS aggregated events": "boris", "ELAN, a file for each video": "elan"}


class _FolderForm(Form):
    """Writes into a new folder, by default beside the study."""

    def __init__(self, pilot: Pilot, title: str, contents: str) -> None:
        super().__init__(pilot.window, title, "Export")
        self._pilot, self._stem = pilot, f"{pilot.study.path.stem} {contents}"
        self.folder = named(QLineEdit(), "New folder")
        self._suggest(pilot.study.path.parent)
        pick = button("Choose…", lambda: choose_folder(self, "Where to make the folder", self._suggest))
        self._folder_row = ("New folder", row(self.folder, pick))
        self.setMinimumWidth(720)

    def _suggest(self, parent: Path) -> None:
        names = (parent / (self._stem if number == 1 else f"{self._stem} {number}") for number in count(1))
        self.folder.setText(str(next(each for each in names if not each.exists())))

    def _target(self) -> Path:
        if not self.folder.text().strip():
            raise Refusal("Give a folder to write in.")
        return self._pilot.study.path.parent / self.folder.text().strip()

    def _done(self, words: str) -> None:
        self.accept()
        self._pilot.announced.emit(words)


class ExportForm(_FolderForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Export labels", "labels")
        self.whose, self.kind = QComboBox(), QComboBox()
        self.whose.addItem("The reference, as it is scored")
        Job(self, self._find_reviewers, self._offer_reviewers, self.refuse)
        self.kind.addItems(list(_FORMATS))
        left_out = text(LEFT_OUT["csv"], "muted", wrap=True)
        left_out.setMinimumHeight(3 * left_out.fontMetrics().lineSpacing())
        self.kind.currentTextChanged.connect(lambda title: left_out.setText(LEFT_OUT[_FORMATS[title]]))
        self.set_body(
            column(fields(("Labels", self.whose), ("Format", self.kind), self._folder_row), left_out)
        )

    def _find_reviewers(self, _: Progress) -> list[str]:
        with self._pilot.study.again() as study:
            return reviewers(study)

    def _offer_reviewers(self, people: list[str]) -> None:
        for person in people:
            self.whose.addItem(f"The work of {person}", person)

    def submit(self) -> None:
        wanted = self._target(), _FORMATS[self.kind.currentText()], self.whose.currentData()
        self._pilot.work(
            "Exporting labels…", lambda study, _: export_labels(study, *wanted), self._done, self.refuse
        )


class SplitForm(_FolderForm):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot, "Split labels for training", "splits")
        self._job: Job | None = None
        self.by = QComboBox()
        self.by.addItems(["Whole days, to test on other days", "Whole cameras, to test on other views"])
        self.by.currentIndexChanged.connect(self._preview)
        self.shares = [named(NumberBox(0, 100, step=5), f"Share to {name}") for name in SETS]
        shares = row()
        for name, box, share in zip(SETS, self.shares, Split().shares, strict=True):
            box.show_number(share)
            box.valueChanged.connect(self._preview)
            shares.addLayout(row(box, text(name, "muted")))
            shares.addSpacing(10)
        shares.addStretch()
        self.seed = named(QSpinBox(maximum=999_999), "Seed")
        self.seed.setFixedWidth(88)
        self.seed.valueChanged.connect(self._preview)
        steady = text("With the same seed and shares, later labels move nothing between sets.", "muted")
        self.sets, self._doubts = Rows("The sets"), text("", "notice", wrap=True)
        self._doubts.hide()
        form = fields(
            ("Split by", self.by),
            ("Shares", shares),
            ("Seed", row(self.seed, steady, STRETCH)),
            self._folder_row,
        )
        self.set_body(column(form, self.sets, self._doubts, STRETCH, spacing=14))
        self.resize(760, 450)
        self._preview()

    def _split(self) -> Split:
        by_camera, shares = self.by.currentIndex(), [box.value() for box in self.shares]
        return Split("camera" if by_camera else "day", shares, self.seed.value())

    def _preview(self) -> None:
        if self._job:
            self._job.abandon()
        try:
            split = self._split()
        except Refusal as refusal:
            self.refuse(refusal)
            return

        def work(_: Progress) -> list[Part]:
            with self._pilot.study.again() as study:
                return split_labels(study, split)

        self._job = Job(self, work, lambda parts: self._show(parts, split), self.refuse)

    def _show(self, parts: list[Part], split: Split) -> None:
        say(self.problem, "")
        say(self._doubts, " ".join(doubts(parts, split)))
        self.sets.show_rows(
            parts,
            Column("Set", lambda part: part.name.capitalize()),
            Column("Holds", lambda part: part.holds),
            Column("Reviewed", lambda part: show_duration(part.reviewed), numeric=True),
            Column("Events", lambda part: part.events_in_words),
        )
        self.sets.fit_height()

    def submit(self) -> None:
        folder, split = self._target(), self._split()
        self._pilot.work(
            "Writing the sets…",
            lambda study, _: export_split(study, folder, split),
            lambda _: self._done(f"The train, tune and test sets are in {folder}."),
            self.refuse,
        )
