"""The packs that are out, and how much of each has come back."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.pilot.forms import choose_paths
from gui.pilot.packs.conflicts import ConflictsView
from gui.pilot.packs.form import PackForm
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, frame, row, show_folder, tell, text
from gui.work import Job
from labelling.clocks import show_time
from labelling.errors import Progress
from labelling.packs.building import Built, build_pack, file_of, is_unfinished
from labelling.packs.choosing import MARGIN, show_size
from labelling.packs.conflicts import Conflict, list_conflicts
from labelling.packs.merging import Merged, merge_packs
from labelling.packs.register import Pack, Standing, recall_pack, standings
from labelling.study import SUFFIX
from metrics.plan.state import plan_state

_ADVICE = (
    "A pack is a folder of tasks and clips for a reviewer to open on their own computer. It holds no alert "
    "and nobody else's labels. They send back one small file, which you merge here."
)


class _Data(NamedTuple):
    standings: list[Standing]
    conflicts: list[Conflict]
    margin: int


class PacksPanel(QWidget):
    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot, self._margin = pilot, MARGIN
        self._loaded_at: int | None = None
        self._job: Job | None = None
        self.packs, self.conflicts = Rows("Packs"), ConflictsView(pilot)
        self.packs.chosen.connect(self._enable_for)
        self._finish = button("Finish making it", lambda: self._build(self.packs.current.pack))
        self._show = button("Show its folder", lambda: show_folder(self.packs.current.pack.folder))
        self._recall = button("Recall…", self._ask_to_recall)
        actions = row(
            button("Make a pack…", self._make),
            button("Merge returned work…", self._choose_returns),
            STRETCH,
            self._finish,
            self._show,
            self._recall,
        )
        self._body = frame(column(self.packs, actions, self.conflicts, spacing=10))
        heading, advice = text("No pack has been made", "title"), text(_ADVICE, "muted", wrap=True)
        advice.setFixedSize(480, advice.heightForWidth(480))
        advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lines = (
            row(STRETCH, each, STRETCH)
            for each in (heading, advice, button("Make a pack…", self._make, "primary"))
        )
        self._empty = frame(column(STRETCH, *lines, STRETCH, spacing=12))
        self.setLayout(layout := column(self._body, self._empty))
        layout.setContentsMargins(0, 10, 0, 0)
        self._body.hide()
        self._empty.hide()
        pilot.edited.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible() or self._pilot.study.last_entry() == self._loaded_at:
            return
        self._loaded_at = self._pilot.study.last_entry()
        if self._job:
            self._job.abandon()
        self._job = Job(self, self._load, self._show_data)

    def _load(self, _: Progress) -> _Data:
        with self._pilot.study.again() as study:
            state = plan_state(study)
            return _Data(
                standings(study), list_conflicts(study), state.plan.sampling.margin if state else MARGIN
            )

    def _show_data(self, data: _Data) -> None:
        self._job, self._margin, zone = None, data.margin, self._pilot.study.zone
        chosen = self.packs.currentIndex().row() if len(data.standings) == len(self.packs.items) else 0
        self._empty.setVisible(not data.standings)
        self._body.setVisible(bool(data.standings))
        self.packs.show_rows(
            data.standings[::-1],
            Column("Pack", lambda each: each.pack.title),
            Column("Made", lambda each: show_time(each.pack.made_at, zone)),
            Column("Size", lambda each: show_size(each.pack.size), numeric=True),
            Column("Tasks back", lambda each: f"{each.signed:,} of {len(each.pack.tasks):,}", numeric=True),
            Column("Last merged", lambda each: show_time(each.merged_at, zone) if each.merged_at else ""),
            Column("State", lambda each: each.state.capitalize()),
        )
        self.packs.selectRow(max(chosen, 0))
        self.conflicts.show_conflicts(data.conflicts)

    def _enable_for(self, standing: Standing) -> None:
        self._finish.setVisible(is_unfinished(standing.pack))
        self._show.setEnabled(standing.pack.folder.is_dir())
        self._recall.setEnabled(not standing.pack.recalled)

    def _make(self) -> None:
        PackForm(self._pilot, self._margin, self._build).open()

    def _build(self, pack: Pack) -> None:
        def made(built: Built) -> None:
            self._pilot.announced.emit(
                f"{pack.title} is ready in {pack.folder}. Send the whole folder. "
                f"Only {file_of(pack).name} needs to come back."
            )
            if built.warnings:
                tell(self, f"Some footage could not be cut. {built.warnings[-1]}", "\n".join(built.warnings))

        # If it is cancelled, the list already shows it as unfinished.
        self._pilot.edited.emit()
        self._pilot.work("Cutting clips…", lambda study, progress: build_pack(study, pack, progress), made)

    def _choose_returns(self) -> None:
        kinds = f"Packs (*{SUFFIX});;All files (*)"
        choose_paths(self, "Merge returned work", self.take, kinds, QFileDialog.FileMode.ExistingFiles)

    def take(self, paths: list[Path]) -> None:
        """Merge returned files, or packs' folders."""

        def merged(results: list[Merged]) -> None:
            self._pilot.announced.emit("\n".join(each.describe() for each in results))

        self._pilot.work("Merging…", lambda study, progress: merge_packs(study, paths, progress), merged)

    def _ask_to_recall(self) -> None:
        pack = self.packs.current.pack
        question = (
            f"Recall {pack.title}? Its unfinished tasks can then go to someone else. "
            f"Anything that {pack.reviewer} still sends back can be merged."
        )
        answers = {
            "Recall": lambda: self._pilot.work("Recalling…", lambda study, _: recall_pack(study, pack))
        }
        ask(self, question, answers)
