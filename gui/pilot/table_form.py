"""A dialog that previews one table and then stores it."""

from collections.abc import Callable
from pathlib import Path

from gui.pilot.forms import Form
from gui.pilot.page import Pilot
from gui.pilot.table_preview import TablePreview
from gui.widgets import column, text
from labelling.study import Study
from labelling.tables import Shape, Table


class TableForm(Form):
    """`store` runs off the UI thread, and says what it did."""

    def __init__(
        self,
        pilot: Pilot,
        title: str,
        advice: str,
        shape: Shape,
        path: Path,
        store: Callable[[Study, Table], str],
    ) -> None:
        super().__init__(pilot.window, title, "Import")
        self._pilot, self._store = pilot, store
        self.preview = TablePreview(shape, pilot.study.zone.key)
        self.preview.changed.connect(lambda: self.confirm.setEnabled(self.preview.ready))
        self.set_body(column(text(advice, "muted"), self.preview, grow=self.preview))
        self.resize(900, 580)
        self.preview.set_file(path)

    def submit(self) -> None:
        if (table := self.preview.table) is not None:
            self._pilot.work(
                "Importing…", lambda study, _: self._store(study, table), self._done, self.refuse
            )

    def _done(self, summary: str) -> None:
        self.accept()
        self._pilot.announced.emit(summary)
