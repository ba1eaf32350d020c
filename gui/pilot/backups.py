"""Choosing a backup to restore."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from gui.pilot.forms import Form, choose_folder, fields
from gui.rows import Column, Rows
from gui.widgets import button, column, named, row, text
from gui.work import with_progress
from labelling.errors import Refusal
from labelling.study.backups import Backup, list_backups, restore


class RestoreForm(Form):
    def __init__(self, parent: QWidget, study: Path | None, restored: Callable[[Path], object]) -> None:
        """With no `study`, it lists the backups of all, deleted ones among them."""
        super().__init__(parent, "Restore a backup", "Restore")
        self._restored = restored
        self.folder, self.rows = named(QLineEdit(), "Folder"), Rows("Backups")
        backups = list_backups(study)
        browse = button(
            "Browse…", lambda: choose_folder(self, "Folder", lambda path: self.folder.setText(str(path)))
        )
        advice = (
            "The backup becomes a study of its own, and opens. No file is replaced."
            if backups
            else "There is no backup yet. One is made on this computer whenever a window opens a study."
        )
        place = fields(("Restore into", row(self.folder, browse)))
        self.set_body(column(text(advice, "muted"), self.rows, place, spacing=12))
        self.rows.show_rows(
            backups,
            Column("Made, by this computer's clock", lambda backup: backup.when),
            Column("Study", lambda backup: backup.study.stem),
            Column("Size", lambda backup: f"{backup.size / 1e6:,.1f} MB", numeric=True),
            Column("Was in", lambda backup: str(backup.study.parent)),
        )
        self.rows.chosen.connect(self._suggest_folder)
        self.rows.selectRow(0)
        self.confirm.setEnabled(bool(backups))
        self.resize(720, 460)
        self.rows.setFocus()

    def _suggest_folder(self, backup: Backup) -> None:
        self.folder.setText(str(backup.study.parent))

    def submit(self) -> None:
        backup, folder = self.rows.current, Path(self.folder.text().strip()).expanduser()
        if not folder.is_absolute():
            raise Refusal("Choose a folder to restore into.")
        with_progress(self, "Restoring…", lambda _: restore(backup, folder), self._open, self.refuse)

    def _open(self, study: Path) -> None:
        self.accept()
        self._restored(study)
