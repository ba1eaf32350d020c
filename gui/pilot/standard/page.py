"""Writing the labelling standard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QPushButton

from gui import settings
from gui.pilot.forms import choose_paths
from gui.pilot.page import Page, Pilot
from gui.pilot.standard.amendment import AmendmentForm, VersionsForm, save_printable
from gui.pilot.standard.stills import Stills
from gui.pilot.standard.type_form import TypeForm
from gui.pilot.standard.zones import ZonesForm
from gui.theme import type_colour
from gui.widgets import button, column, dot, frame, menu_button, named, row, say, scrolling, tell, text
from labelling.errors import Refusal, as_refusal
from labelling.illustrations import Example, list_examples
from labelling.standard import (
    EventType,
    Standard,
    Unexplained,
    current_standard,
    read_standard,
    revised_standard,
    save_standard,
    standard_version,
    starter_names,
    starter_standard,
)
from labelling.study import Study
from metrics.plan.state import plan_state

_TOML = "Standards (*.toml)"


class StandardPage(Page[tuple[Standard, int, list[Example]]]):
    """Edits are a draft until the user saves or leaves the page, or each key would make a version."""

    title = "Standard"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._drafts: list[tuple[EventType | None, dict[str, Any]]] = []
        """Each type as it is saved, and as it is in the form."""
        self._unsaved, self._edits = False, 0
        self._draft_key = f"draft-{quote(str(pilot.study.path), safe='')}"
        self._examples: list[Example] = []
        self._stills = Stills(pilot, self._with_saved_type)
        self.types, self.form = named(QListWidget(), "Event types"), TypeForm(self._stills)
        self.types.currentRowChanged.connect(self._show_type)
        self.form.edited.connect(self._keep_edit)
        self._guidance = QPlainTextEdit(
            placeholderText="Anything that holds for every type", tabChangesFocus=True
        )
        self._guidance.setAccessibleName("Guidance")
        self._guidance.textChanged.connect(lambda: self._set_unsaved(True))
        self._problem = text("", "bad", wrap=True)
        self.save_button = button("Save as a new version", self.save, "primary")
        zones = button("Zones…", lambda: ZonesForm(pilot).open())
        zones.setToolTip("Outline areas of a camera's picture, such as a fence line, for reviewers to see.")
        versions = button("Versions…", lambda: VersionsForm(pilot).open())
        self.header.addWidget(zones)
        self.header.addWidget(versions)
        self.header.addWidget(
            button(
                "Import…",
                lambda: choose_paths(self, "Import a standard", lambda paths: self.take(paths[0]), _TOML),
            )
        )
        exports = {
            "A printable copy…": lambda: self.save(lambda: save_printable(pilot)),
            "A file to import elsewhere…": lambda: choose_paths(
                self, "Export the standard", self._export, _TOML, save_as="standard.toml"
            ),
        }
        export = menu_button("Export", exports)
        self._need_a_type = (zones, versions, export, self.save_button)
        self.header.addWidget(export)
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

    def load(self, study: Study) -> tuple[Standard, int, list[Example]]:
        return current_standard(study), standard_version(study), list_examples(study)

    def show_data(self, data: tuple[Standard, int, list[Example]]) -> None:
        standard, version, self._examples = data
        if self._unsaved:
            self._show_stills()
            return
        kept = settings.recall(self._draft_key, "")
        draft = Standard.model_validate_json(kept) if kept else standard
        self._drafts = [(standard.find(each.name) or each, each.model_dump()) for each in draft.types]
        self._guidance.setPlainText(draft.guidance)
        self._set_unsaved(bool(kept))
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
        for each in self._need_a_type:
            each.setVisible(bool(self._drafts) or self._unsaved)

    def _show_type(self, position: int) -> None:
        if 0 <= position < len(self._drafts):
            self.form.show_values(self._drafts[position][1])
            self._show_stills()

    def _show_stills(self) -> None:
        saved = self._drafts[self.types.currentRow()][0] if self._drafts else None
        self._stills.show_examples([each for each in self._examples if saved and each.type == saved.name])

    def _with_saved_type(self, then: Callable[[str], object]) -> None:
        self.save(partial(then, self.form.name.text().strip()))

    def _keep_edit(self) -> None:
        values = self._drafts[self.types.currentRow()][1]
        values |= self.form.values()
        self.types.currentItem().setText(values["name"] or "New type")
        self._set_unsaved(True)

    def _set_unsaved(self, unsaved: bool) -> None:
        self._unsaved, self._edits = unsaved, self._edits + 1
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
        settings.remember(self._draft_key, "")
        self._set_unsaved(False)
        self.refresh(force=True)

    def save(self, then: Callable[[], object] = lambda: None) -> None:
        """`then` is called only once all is saved."""
        if not self._unsaved:
            then()
            return
        try:
            draft = revised_standard(self._guidance.toPlainText(), self._drafts)
        except Refusal as refusal:
            self._refuse(refusal)
        else:
            self._amend(draft, then)

    def _amend(self, standard: Standard, then: Callable[[], object]) -> None:
        edits = self._edits

        def saved(_: object) -> None:
            if self._edits == edits:  # What was typed meanwhile is still a draft.
                self._discard()
            then()

        def refused(refusal: Exception) -> None:
            if isinstance(refusal, Unexplained):
                AmendmentForm(self.pilot, standard, refusal.types, self._discard).open()
            else:
                self._refuse(refusal)

        say(self._problem, "")
        self.pilot.work("Saving…", lambda study, _: save_standard(study, standard), saved, refused)

    def _refuse(self, refusal: Exception) -> None:
        say(self._problem, str(refusal))
        if not self.isVisible():
            tell(self.pilot.window, f"Your changes to the standard are not saved yet.\n\n{refusal}")

    def take(self, path: Path) -> None:
        announce = partial(self.pilot.announced.emit, f"The standard is now that of {path.name}.")
        self.pilot.work(
            "Importing…", lambda *_: read_standard(path), lambda read: self._amend(read, announce)
        )

    def _export(self, paths: list[Path]) -> None:
        def write() -> None:
            with as_refusal():
                paths[0].write_text(current_standard(self.pilot.study).to_toml(), encoding="utf-8")
            self.pilot.announced.emit(f"Exported to {paths[0]}.")

        self.save(write)

    @property
    def _saves_itself(self) -> bool:
        """Not under a frozen plan, where every amendment is a deviation for good."""
        state = plan_state(self.pilot.study)
        return not (state and state.frozen)

    def hideEvent(self, event: QHideEvent) -> None:
        if event.spontaneous() or not self._unsaved:
            return
        if self._saves_itself:
            self.save()
        else:
            self._refuse(Refusal("The plan is frozen, so an amendment is saved only when you ask."))

    def shutdown(self) -> None:
        if self._unsaved:
            with suppress(Refusal):
                draft = revised_standard(self._guidance.toPlainText(), self._drafts)
                # If it cannot be saved unasked, it waits for the next visit.
                settings.remember(self._draft_key, draft.model_dump_json())
                if self._saves_itself:
                    save_standard(self.pilot.study, draft)
                    settings.remember(self._draft_key, "")
        self._unsaved = False
