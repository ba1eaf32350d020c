"""The tasks, and the way into the review window."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QTabWidget

from gui import settings
from gui.pilot.packs.panel import PacksPanel
from gui.pilot.page import Page, Pilot
from gui.pilot.tasks.agreement import AgreementPanel
from gui.pilot.tasks.forms import TaskForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, frame, menu_button, named, row, text
from gui.work import once_imported
from labelling.cameras import list_cameras
from labelling.clocks import show_duration, show_time
from labelling.errors import Progress, Refusal
from labelling.names import counted
from labelling.reviews.tasks import (
    Kind,
    Task,
    free_review_at,
    held_up,
    list_tasks,
    queue,
    queue_free_reviews,
    task_state,
    withdraw_task,
)
from labelling.study import Study
from metrics.plan.state import plan_state

_NOTHING_LEFT = "No task is left for you here. To look at footage again, double-click it under Footage."
_NOTHING_DRAWN = (
    "No task of the plan is ready for you here. Draw a sample under Plan, add the footage that tasks are "
    "waiting for, or recall a pack. Queue all footage gives free review, which no verdict counts."
)
_ADVICE = (
    "A reviewer watches the footage and marks each event, without seeing any alert. Only time "
    "that is watched and signed off is scored. Labels made elsewhere can be imported instead."
)
_KINDS = {Kind.ASSIGNED: "Watch in full", Kind.FREE: "Free review", Kind.IMPORTED: "Labels imported"}

_Data = tuple[list[Task], dict[int, str], bool]
"""The tasks, why some cannot be opened, and whether the study has a camera."""


class TasksPage(Page[_Data]):
    title = "Review"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._held_up: dict[int, str] = {}
        self.reviewer = named(QLineEdit(pilot.study.person), "Reviewing as")
        self.reviewer.setToolTip("Labels and sign-offs are recorded under this name.")
        self.reviewer.setFixedWidth(160)
        self.reviewer.editingFinished.connect(self._set_reviewer)
        self.start_button = button("Start reviewing", self._start, "primary")
        for widget in (text("Reviewing as", "muted"), self.reviewer, self.start_button):
            self.header.addWidget(widget)
        self.tasks = Rows("Tasks")
        self.tasks.opened.connect(self._open)
        self._withdraw_button = button("Withdraw the task", self._withdraw)
        self.tasks.chosen.connect(lambda task: self._withdraw_button.setEnabled(not task.signed_by))
        exports = {
            "Labels…": lambda: self._open_form("export_forms:ExportForm"),
            "Sets for training…": lambda: self._open_form("export_forms:SplitForm"),
        }
        actions = row(
            button("Queue all footage", self._queue_all),
            button("Add a task…", lambda: TaskForm(pilot).open()),
            self._withdraw_button,
            STRETCH,
            button("Import labels…", self.take),
            menu_button("Export", exports),
        )
        self._advice = text(_ADVICE, "muted", wrap=True)
        tasks = column(self._advice, self.tasks, actions)
        tasks.setContentsMargins(0, 10, 0, 0)
        self.tabs, self.packs = QTabWidget(), PacksPanel(pilot)
        self.tabs.addTab(frame(tasks), "Tasks")
        self.tabs.addTab(self.packs, "Packs")
        self.agreement = AgreementPanel(pilot)
        self.tabs.addTab(self.agreement, "Agreement")
        self.set_body(column(self.tabs))

    def load(self, study: Study) -> _Data:
        tasks = list_tasks(study)
        held = held_up(study, tasks)
        # What can be done now comes first, however many tasks wait for footage.
        tasks.sort(key=lambda task: 2 if task.signed_by else task.id in held)
        return tasks, held, bool(list_cameras(study))

    def show_data(self, data: _Data) -> None:
        tasks, self._held_up, has_cameras = data
        self.start_button.setEnabled(has_cameras)
        self._advice.setVisible(not tasks)
        if not has_cameras:
            first = button("Add footage", lambda: self.pilot.page_wanted.emit("Footage"), "primary")
            self.show_empty(
                "Nothing has been reviewed yet", _ADVICE, first, button("Import labels…", self.take)
            )
            return
        waiting = [task for task in tasks if not task.signed_by]
        done = f"{len(tasks) - len(waiting):,} of {counted(len(tasks), 'task')} signed off"
        seconds = ", with second reviews" * any(task.second_of for task in tasks)
        self.subtitle.setText(done + seconds if tasks else "")
        zone = self.pilot.study.zone
        self._withdraw_button.setEnabled(False)
        self.tasks.show_rows(
            tasks,
            Column("Camera", lambda task: task.camera.name),
            Column("From", lambda task: show_time(task.start, zone)),
            Column("Length", lambda task: show_duration(task.end - task.start), numeric=True),
            Column("Kind", lambda task: "Second review" if task.second_of else _KINDS[task.kind]),
            Column("State", lambda task: task_state(task, self._held_up)),
        )

    def _set_reviewer(self) -> None:
        name = self.reviewer.text().strip() or self.pilot.study.person
        self.reviewer.setText(name)
        self.pilot.study.person = name
        settings.remember("reviewer", name)

    def _start(self) -> None:
        def find_work(study: Study, _: Progress) -> None:
            if not all(task.signed_by for task in queue(study)):
                return
            # Under a plan, the footage that was not drawn was left out on purpose.
            if plan_state(study) is None:
                queue_free_reviews(study)
            if not queue(study):
                raise Refusal(_NOTHING_DRAWN if plan_state(study) else _NOTHING_LEFT)

        self._set_reviewer()
        self.pilot.work("Queueing footage…", find_work, self.pilot.review_wanted.emit)

    def _open(self, task: Task) -> None:
        def mine_there(study: Study, _: Progress) -> int:
            if task.id in self._held_up and not task.signed_by:
                raise Refusal(f"This task is {self._held_up[task.id].lower()}.")
            return (
                task.id
                if task in queue(study)
                else free_review_at(study, task.camera, task.start, task.end).id
            )

        self.pilot.work("Opening the task…", mine_there, self.pilot.review_wanted.emit)

    def _queue_all(self) -> None:
        self.pilot.work(
            "Queueing footage…",
            lambda study, _: queue_free_reviews(study),
            lambda tasks: self.pilot.announced.emit(f"Queued {counted(len(tasks), 'new task')}."),
        )

    def _withdraw(self) -> None:
        if task := self.tasks.current:
            self.tasks.setFocus()  # The button is about to be disabled.
            self.pilot.work("Withdrawing…", lambda study, _: withdraw_task(study, task))

    def shutdown(self) -> None:
        self.agreement.shutdown()

    def take_packs(self, paths: list[Path]) -> None:
        self.tabs.setCurrentWidget(self.packs)
        self.packs.take(paths)

    def take(self, *paths: Path) -> None:
        self._open_form("import_form:LabelsForm", *paths)

    def _open_form(self, name: str, *paths: Path) -> None:
        once_imported(self, f"gui.pilot.exchange.{name}", lambda form: form(self.pilot, *paths).open())
