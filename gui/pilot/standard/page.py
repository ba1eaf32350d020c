"""Writing the labelling standard."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QPushButton

from gui.pilot.forms import choose_paths
from gui.pilot.page import Page, Pilot
from gui.pilot.standard.type_form import TypeForm
from gui.theme import type_colour
from gui.widgets import button, column, dot, frame, menu_button, named, row, say, scrolling, tell, text
from labelling.errors import Refusal, as_refusal
from labelling.standard import (
    EventType,
    Standard,
    current_standard,
    read_standard,
    revised_standard,
    save_standard,
    standard_version,
    starter_names,
    starter_standard,
)
from labelling.study import Study

_TOML = "Standards (*.toml)"


class StandardPage(Page[tuple[Standard, int]]):
    """Edits are a draft until the user saves or leaves the page, or each key would make a version."""

    title, icon = "Standard", "mdi6.book-open-outline"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._drafts: list[tuple[EventType | None, dict[str, Any]]] = []
        """Each type as it is saved, and as it is in the form."""
        self._unsaved = False
        self.types, self.form = named(QListWidget(), "Event types"), TypeForm()
        self.types.currentRowChanged.connect(self._show_type)
        self.form.edited.connect(self._keep_edit)
        self._guidance = QPlainTextEdit(
            placeholderText="Anything that holds for every type", tabChangesFocus=True
        )
        self._guidance.setAccessibleName("Guidance")
        self._guidance.textChanged.connect(lambda: self._set_unsaved(True))
        self._problem = text("", "bad", wrap=True)
        self.save_button = button("Save as a new version", self.save, "primary")
        self.header.addWidget(
            button(
                "Import…",
                lambda: choose_paths(self, "Import a standard", lambda paths: self.take(paths[0]), _TOML),
            )
        )
        self.header.addWidget(
            button(
                "Export…",
                lambda: choose_paths(
                    self, "Export the standard", self._export, _TOML, save_as="standard.toml"
                ),
            )
        )
        self._discard_button = button("Discard changes", self._discard)
        self.header.addWidget(self._discard_button)
        self.header.addWidget(self.save_button)
        side = frame(
            column(
                text("EVENT TYPES", "caption"),
                self.types,
                row(self._starters("Add", blank=True), button("Remove", self._remove)),
                text("GUIDANCE FOR REVIEWERS", "caption"),
                self._guidance,
            )
        )
        side.setFixedWidth(230)
        form = scrolling(column(self.form))
        self.set_body(column(self._problem, row(side, form, spacing=24)))
        self._set_unsaved(False)

    def _starters(self, title: str, *, blank: bool = False) -> QPushButton:
        starters = {
            name.replace("-", " ").capitalize(): partial(self.add_starter, name) for name in starter_names()
        }
        return menu_button(title, {"A type of my own": self.add_blank, **starters} if blank else starters)

    def load(self, study: Study) -> tuple[Standard, int]:
        return current_standard(study), standard_version(study)

    def show_data(self, data: tuple[Standard, int]) -> None:
        if self._unsaved:
            return
        standard, version = data
        self._drafts = [(each, each.model_dump()) for each in standard.types]
        self._guidance.setPlainText(standard.guidance)
        self._set_unsaved(False)
        self._list_types(self.types.currentRow())
        self.subtitle.setText(f"Version {version}")
        if not standard.types:
            self.show_empty(
                "Say what counts as an event",
                "A name is enough to start. A definition, with rules for the start and the end, is what "
                "makes two reviewers agree.",
                button("Name an event type", self.add_blank, "primary"),
                self._starters("Start from a bundled one"),
            )

    def _list_types(self, current: int) -> None:
        self.types.clear()
        for position, (_, values) in enumerate(self._drafts):
            QListWidgetItem(dot(type_colour(position)), values["name"] or "New type", self.types)
        self.types.setCurrentRow(max(0, min(current, len(self._drafts) - 1)))
        self.form.setEnabled(bool(self._drafts))

    def _show_type(self, position: int) -> None:
        if 0 <= position < len(self._drafts):
            self.form.show_values(self._drafts[position][1])

    def _keep_edit(self) -> None:
        values = self._drafts[self.types.currentRow()][1]
        values |= self.form.values()
        self.types.currentItem().setText(values["name"] or "New type")
        self._set_unsaved(True)

    def _set_unsaved(self, unsaved: bool) -> None:
        self._unsaved = unsaved
        self.save_button.setEnabled(unsaved)
        self._discard_button.setVisible(unsaved)
        say(self._problem, "")

    def _add(self, values: dict[str, Any]) -> None:
        self._drafts.append((None, values))
        self._set_unsaved(True)
        self._list_types(len(self._drafts))
        self.show_body()

    def add_blank(self) -> None:
        self._add(EventType(name="new").model_dump() | {"name": ""})
        self.form.name.setFocus()

    def add_starter(self, name: str) -> None:
        for each in starter_standard(name).types:
            if all(values["name"] != each.name for _, values in self._drafts):
                self._add(each.model_dump())
        self.save()

    def _remove(self) -> None:
        if self._drafts:
            position = self.types.currentRow()
            self.types.clear()
            del self._drafts[position]
            self._set_unsaved(True)
            self._list_types(position)

    def _discard(self) -> None:
        self._set_unsaved(False)
        self.refresh(force=True)

    def save(self) -> bool:
        if self._unsaved:
            try:
                save_standard(self.pilot.study, revised_standard(self._guidance.toPlainText(), self._drafts))
            except Refusal as refusal:
                say(self._problem, str(refusal))
                return False
            self._discard()
        return True

    def take(self, path: Path) -> None:
        def done(_: None) -> None:
            self._discard()
            self.pilot.announced.emit(f"The standard is now that of {path.name}.")

        self.pilot.work("Importing…", lambda study, _: save_standard(study, read_standard(path)), done)

    def _export(self, paths: list[Path]) -> None:
        if self.save():
            with as_refusal():
                paths[0].write_text(current_standard(self.pilot.study).to_toml(), encoding="utf-8")
            self.pilot.announced.emit(f"Exported to {paths[0]}.")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and not self.save():
            tell(
                self.pilot.window,
                f"Your changes to the standard are not saved yet.\n\n{self._problem.text()}",
            )

    def shutdown(self) -> None:
        self.save()
        self._unsaved = False
