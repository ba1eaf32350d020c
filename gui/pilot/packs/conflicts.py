"""Both sides of each conflict, and the choice between them."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, menu_button, named, row, text
from labelling.names import counted
from labelling.packs.conflicts import Conflict, Side, settle


class _SideView(QFrame):
    def __init__(self, title: str, choice: QWidget) -> None:
        super().__init__()
        self._summary = text("", "muted")
        self._labels = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), title)
        self._labels.setPlaceholderText("No label that the other side lacks.")
        self._labels.setFixedHeight(84)
        self.setLayout(column(row(text(title, "heading"), self._summary, STRETCH, choice), self._labels))

    def show_side(self, side: Side) -> None:
        self._summary.setText(side.summary)
        self._labels.setPlainText("\n".join(side.differences))


class ConflictsView(QFrame):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._heading, self.rows = text("", "heading"), Rows("Conflicts")
        self._ours = _SideView("In the study", button("Keep this", lambda: self._settle_one(False)))
        self._theirs = _SideView("Returned", button("Use this instead", lambda: self._settle_one(True)))
        self.rows.chosen.connect(self._show_conflict)
        at_once = {
            "Keep what is in the study": lambda: self._settle_all(False),
            "Use what was returned": lambda: self._settle_all(True),
        }
        advice = text(
            "Returned work counts once you choose it. The other side stays in the history.", "muted"
        )
        top = row(self._heading, advice, STRETCH, menu_button("Settle all", at_once))
        self.setLayout(column(top, self.rows, row(self._ours, self._theirs, spacing=16), grow=self.rows))

    def show_conflicts(self, conflicts: Sequence[Conflict]) -> None:
        self.setVisible(bool(conflicts))
        self._heading.setText(counted(len(conflicts), "conflict"))
        self.rows.show_rows(
            conflicts,
            Column("Pack", lambda each: each.pack.title),
            Column("Task", lambda each: each.place),
            Column("Why", lambda each: each.cause.capitalize()),
        )
        self.rows.selectRow(0)

    def _show_conflict(self, conflict: Conflict) -> None:
        self._ours.show_side(conflict.in_study)
        self._theirs.show_side(conflict.returned)

    def _settle_one(self, take_returned: bool) -> None:
        if conflict := self.rows.current:
            self._settle([conflict], take_returned)

    def _settle_all(self, take_returned: bool) -> None:
        conflicts, side = (
            list(self.rows.items),
            "the returned work" if take_returned else "the study's version",
        )
        question = f"Let {side} stand in {counted(len(conflicts), 'conflict')}?"
        ask(self, question, {"Settle all": lambda: self._settle(conflicts, take_returned)})

    def _settle(self, conflicts: list[Conflict], take_returned: bool) -> None:
        self._pilot.work("Settling…", lambda study, _: settle(study, conflicts, take_returned=take_returned))
