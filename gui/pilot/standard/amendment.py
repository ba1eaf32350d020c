"""Asking what an amendment means, and reading the versions before it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QComboBox, QRadioButton

from gui.pilot.edit_form import EditForm
from gui.pilot.forms import Form, choose_paths
from gui.pilot.page import Pilot
from gui.review.panels import type_rules
from gui.widgets import STRETCH, column, empty_out, named, scrolling, text
from labelling.errors import Refusal
from labelling.illustrations import list_examples
from labelling.names import counted
from labelling.reviews.tasks import list_tasks
from labelling.standard import Change, Standard, save_standard, standard_at, standard_history
from labelling.study import Study
lazy from labelling.standard_page import printable_standard

_MEANINGS = {
    Change.REWORDS: "Rewords: exactly the same events count. Nothing is done again.",
    Change.NARROWS: "Narrows: fewer events count. Tasks with its labels come back to be checked.",
    Change.WIDENS: "Widens: some events count that did not. All its signed-off time is watched again.",
}


class AmendmentForm(EditForm):
    def __init__(
        self, pilot: Pilot, standard: Standard, types: list[str], saved: Callable[[], object]
    ) -> None:
        super().__init__(pilot, "What does this amendment do?", "Amend")
        self._standard, self._amended = standard, saved
        self.answers = {name: QButtonGroup(self) for name in types}
        body = column()
        for name, group in self.answers.items():
            body.addWidget(text(name, "heading"))
            for number, words in enumerate(_MEANINGS.values()):
                group.addButton(QRadioButton(words), number)
                body.addWidget(group.button(number))
        body.addStretch()
        area = scrolling(body)
        advice = text("Review has begun under the old words, and a result never mixes two meanings.", "muted")
        self.set_body(column(advice, area, grow=area))
        self.resize(760, min(170 + 130 * len(types), 660))

    def submit(self) -> None:
        if any(group.checkedId() < 0 for group in self.answers.values()):
            raise Refusal("Choose one answer for each type.")
        changes = {name: list(_MEANINGS)[group.checkedId()] for name, group in self.answers.items()}

        def amend(study: Study) -> int:
            save_standard(study, self._standard, changes)
            return sum(bool(task.redo) for task in list_tasks(study))

        self._apply(amend, self._done)

    def _done(self, back: int) -> None:
        self.accept()
        self._amended()
        if back:
            self._pilot.announced.emit(
                f"{counted(back, 'task')} must be gone over again. See the Review page."
            )


class VersionsForm(Form):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot.window, "Versions of the standard", "Save a printable copy…", "Close")
        self._pilot, self._words = pilot, column(spacing=10)
        self.version = named(QComboBox(), "Version")
        for number, changes in reversed(standard_history(pilot.study).items()):
            self.version.addItem(f"Version {number}{changes and ': '}{changes}", number)
        self.version.currentIndexChanged.connect(self._show)
        area = scrolling(column(self._words, STRETCH), "The standard")
        self.set_body(column(self.version, area, grow=area))
        self.resize(680, 640)
        self._show()

    def _show(self) -> None:
        study, version = self._pilot.study, self.version.currentData()
        standard, examples = standard_at(study, version), list_examples(study, version)
        empty_out(self._words)
        if standard.guidance:
            self._words.addWidget(text(standard.guidance, wrap=True))
        for each in standard.types:
            self._words.addWidget(text(each.name, "heading"))
            self._words.addLayout(type_rules(each, examples))

    def submit(self) -> None:
        save_printable(self._pilot, self.version.currentData())
        self.accept()


def save_printable(pilot: Pilot, version: int | None = None) -> None:
    def write(study: Study, path: Path) -> None:
        path.write_text(printable_standard(study, version), encoding="utf-8")

    def save(paths: list[Path]) -> None:
        pilot.work(
            "Saving…",
            lambda study, _: write(study, paths[0]),
            lambda _: pilot.announced.emit(f"Saved {paths[0]}. Open it in a browser to print it."),
        )

    choose_paths(pilot.window, "Save a printable copy", save, "Web pages (*.html)", save_as="standard.html")
