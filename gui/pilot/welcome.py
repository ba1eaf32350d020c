"""The first screen, before a study is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QTimeZone, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QWidget

import resources
from gui import settings
from gui.pilot.forms import Form, ZoneBox, choose_folder, choose_paths, fields
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, frame, named, row, text
from gui.work import with_progress
from labelling.errors import Progress, Refusal
from labelling.study import SUFFIX, Study
lazy from metrics.demo import default_folder, ensure_demo


class NewStudyForm(Form):
    def __init__(self, parent: QWidget, made: Callable[[Path], object]) -> None:
        super().__init__(parent, "New study", "Create")
        self._made = made
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        self.name = QLineEdit(placeholderText="Depot pilot")
        self.folder = named(QLineEdit(settings.recall("folder", documents)), "Folder")
        self.zone = ZoneBox(bytes(QTimeZone.systemTimeZoneId().data()).decode())
        browse = button(
            "Browse…", lambda: choose_folder(self, "Folder", lambda path: self.folder.setText(str(path)))
        )
        advice = text(
            "The zone is the site's, which may not be yours. A study is one file, and saves itself.", "muted"
        )
        self.set_body(
            column(
                fields(("Name", self.name), ("Folder", row(self.folder, browse)), ("Time zone", self.zone)),
                advice,
            )
        )
        self.name.setFocus()

    def submit(self) -> None:
        name = self.name.text().strip().removesuffix(SUFFIX)
        if not name or Path(name).name != name:
            raise Refusal("Give the study a name that a file could have.")
        path = Path(self.folder.text().strip()).expanduser() / f"{name}{SUFFIX}"
        Study.create(path, self.zone.currentText()).close()
        self.accept()
        self._made(path)


def choose_study(parent: QWidget, then: Callable[[Path], object]) -> None:
    choose_paths(parent, "Open a study", lambda paths: then(paths[0]), f"Studies (*{SUFFIX});;All files (*)")


def make_demo(parent: QWidget, then: Callable[[Path], object]) -> None:
    def work(progress: Progress) -> Path:
        return ensure_demo(default_folder(), progress)

    with_progress(parent, "Drawing the demo's footage…", work, then)


class Welcome(QWidget):
    study_chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        logo = text()
        logo.setPixmap(QIcon(str(resources.FOLDER / "icons" / "truthreel.svg")).pixmap(64))
        lines = (
            logo,
            text("Truthreel", "figure"),
            text("Find out what your video analytics misses, and how often it cries wolf.", "muted"),
        )
        for each in lines:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        chosen = self.study_chosen.emit
        buttons = row(
            STRETCH,
            button("New study…", lambda: NewStudyForm(self.window(), chosen).open(), "primary"),
            button("Open…", partial(choose_study, self, chosen)),
            button("Try the demo", lambda: make_demo(self.window(), chosen)),
            STRETCH,
            margin=14,
        )
        recent = Rows("Recent studies")
        recent.show_rows(
            settings.recent_studies(),
            Column("Recent study", lambda path: path.stem),
            Column("Folder", lambda path: str(path.parent)),
        )
        recent.opened.connect(self.study_chosen)
        recent.fit_height()
        hint = row(STRETCH, text("Or drop videos, a study or a pack here.", "muted"), STRETCH)
        middle = frame(column(STRETCH, *lines, buttons, hint, recent, STRETCH, spacing=10))
        recent.setVisible(bool(recent.items))
        middle.setFixedWidth(580)
        self.setLayout(row(STRETCH, middle, STRETCH))
