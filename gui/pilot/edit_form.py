"""Forms that change the study."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from gui.pilot.forms import Form, fields
from gui.pilot.page import Pilot
from gui.widgets import column, text
from labelling.study import Study


class EditForm(Form):
    """Even a small change is made off the UI thread, as it must wait for whoever is reading the study."""

    def __init__(self, pilot: Pilot, title: str, verb: str, dismiss: str = "Cancel") -> None:
        super().__init__(pilot.window, title, verb, dismiss)
        self._pilot, self._saving = pilot, False

    def _apply[Result](
        self, change: Callable[[Study], Result], then: Callable[[Result], object] | None = None
    ) -> None:
        """`change` touches no widget. The form closes afterwards, unless there is a `then`."""
        if not self._saving:
            self._saving = True
            done = then or (lambda _: self.accept())
            job = self._pilot.work("Saving…", lambda study, _: change(study), done, self.refuse)
            job.finished.connect(self._saved)

    def _saved(self) -> None:
        self._saving = False

    def reject(self) -> None:
        """Not while a change is under way, which could yet be refused."""
        if not self._saving:
            super().reject()


class ReasonForm(EditForm):
    """Asks why, before a change that the report will list."""

    def __init__(self, pilot: Pilot, title: str, advice: str, change: Callable[[Study, str], object]) -> None:
        super().__init__(pilot, title, "Go ahead")
        self._change, self.reason = change, QLineEdit()
        self.set_body(column(text(advice, "muted"), fields(("Reason", self.reason))))

    def submit(self) -> None:
        reason = self.reason.text()
        self._apply(lambda study: self._change(study, reason))
