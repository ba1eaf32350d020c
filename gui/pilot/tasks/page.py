"""The tasks, and the way into the review window."""

from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from gui import settings
from gui.pilot.page import Page, Pilot
from gui.pilot.tasks.forms import LabelsForm, TaskForm
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, named, row, text
from labelling.cameras import list_cameras
from labelling.clocks import show_duration, show_time
from labelling.errors import Progress, Refusal
from labelling.names import counted
from labelling.reviews.tasks import (
    Kind,
    Task,
    free_review_at,
    list_tasks,
    queue,
    queue_free_reviews,
    withdraw_task,
)
from labelling.study import Study

_KINDS = {Kind.ASSIGNED: "Watch in full", Kind.FREE: "Free review", Kind.IMPORTED: "Labels imported"}


class TasksPage(Page[tuple[list[Task], bool]]):
    title, icon = "Review", "mdi6.eye-outline"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self.reviewer = named(QLineEdit(pilot.study.person), "Reviewing as")
        self.reviewer.setFixedWidth(160)
        self.reviewer.editingFinished.connect(self._set_reviewer)
        self.start_button = button("Start reviewing", self._start, "primary")
        for widget in (text("Reviewing as", "muted"), self.reviewer, self.start_button):
            self.header.addWidget(widget)
        self.tasks = Rows("Tasks")
        self.tasks.opened.connect(self._open)
        self._withdraw_button = button("Withdraw the task", self._withdraw)
        self.tasks.chosen.connect(lambda task: self._withdraw_button.setEnabled(not task.signed_by))
        actions = row(
            button("Queue all footage", self._queue_all),
            button("Add a task…", lambda: TaskForm(pilot).open()),
            self._withdraw_button,
            STRETCH,
            button("Import labels…", self.take),
        )
        self.set_body(column(self.tasks, actions))

    def load(self, study: Study) -> tuple[list[Task], bool]:
        return sorted(list_tasks(study), key=lambda task: bool(task.signed_by)), bool(list_cameras(study))

    def show_data(self, data: tuple[list[Task], bool]) -> None:
        tasks, has_cameras = data
        self.start_button.setEnabled(has_cameras)
        if not tasks:
            first = (
                button("Start reviewing", self._start, "primary")
                if has_cameras
                else button("Add footage", lambda: self.pilot.page_wanted.emit("Footage"), "primary")
            )
            advice = (
                "A reviewer watches the footage and marks each event, without seeing any alert. Only time "
                "that is watched and signed off is scored. Labels made elsewhere can be imported instead."
            )
            self.show_empty(
                "Nothing has been reviewed yet", advice, first, button("Import labels…", self.take)
            )
            return
        waiting = [task for task in tasks if not task.signed_by]
        self.subtitle.setText(f"{len(tasks) - len(waiting):,} of {counted(len(tasks), 'task')} signed off")
        zone = self.pilot.study.zone
        self._withdraw_button.setEnabled(False)
        self.tasks.show_rows(
            tasks,
            Column("Camera", lambda task: task.camera.name),
            Column("From", lambda task: show_time(task.start, zone)),
            Column("Length", lambda task: show_duration(task.end - task.start), numeric=True),
            Column("Kind", lambda task: _KINDS[task.kind]),
            Column(
                "State",
                lambda task: f"Signed off by {', '.join(task.signed_by)}" if task.signed_by else "To do",
            ),
        )

    def _set_reviewer(self) -> None:
        name = self.reviewer.text().strip() or self.pilot.study.person
        self.reviewer.setText(name)
        self.pilot.study.person = name
        settings.remember("reviewer", name)

    def _start(self) -> None:
        def find_work(study: Study, _: Progress) -> None:
            if (
                all(task.signed_by for task in queue(study))
                and not queue_free_reviews(study)
                and not queue(study)
            ):
                raise Refusal(
                    "All footage is reviewed. To look at some again, double-click it under Footage."
                )

        self._set_reviewer()
        self.pilot.work("Queueing footage…", find_work, self.pilot.review_wanted.emit)

    def _open(self, task: Task) -> None:
        def mine_there(study: Study, _: Progress) -> int:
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
            self.pilot.work("Withdrawing…", lambda study, _: withdraw_task(study, task))

    def take(self, path: Path | None = None) -> None:
        LabelsForm(self.pilot, path).open()
