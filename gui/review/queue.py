"""The reviewer's tasks. A large study's take seconds to read, so they are kept up to date in memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.work import Job
from labelling.errors import Progress, Refusal
from labelling.names import name_key
from labelling.reviews.shelves import Shelf
from labelling.reviews.tasks import Task, last_signed, queue, task_to_resume
from labelling.standard import current_standard
from labelling.study import Study


@dataclass(frozen=True)
class Opening:
    tasks: list[Task]
    position: int
    signed: int
    last_signed: Task | None
    shelf: Shelf | None = None
    """That of the task to open."""

    @classmethod
    def at(cls, study: Study, task: Task, tasks: list[Task]) -> Opening:
        signed = sum(bool(each.signed_by) for each in tasks)
        return cls(tasks, _position_of(task, tasks), signed, last_signed(study, tasks))


def find_opening(study: Study, task_id: int | None = None) -> Opening:
    """With no task named, wherever this person left off."""
    tasks = queue(study)
    first = next((task for task in tasks if task.id == task_id), None) or task_to_resume(study, tasks)
    if first is None or not current_standard(study).types:
        raise Refusal("There is nothing to review until the study has a task and an event type.")
    return replace(Opening.at(study, first, tasks), shelf=Shelf(study, first.camera))


def _position_of(task: Task, tasks: list[Task]) -> int:
    return next(position for position, each in enumerate(tasks) if each.id == task.id)


class Queue(QObject):
    changed = Signal()
    said = Signal(str, str)

    def __init__(self, window: QWidget, study: Study, opening: Opening) -> None:
        super().__init__(window)
        self._window, self._study = window, study
        self._take(opening)
        self._read_at = study.others_version()
        self._job: Job | None = None
        self._outdated = False
        self._then: Callable[[], object] | None = None

    def _take(self, opening: Opening) -> None:
        self.tasks, self.position, self.signed = opening.tasks, opening.position, opening.signed
        self._signed_lately = [opening.last_signed] if opening.last_signed else []

    @property
    def current(self) -> Task:
        return self.tasks[self.position]

    def latest_signed(self) -> int | None:
        """The position of the task that this person signed off last."""
        last = self._signed_lately[-1] if self._signed_lately else last_signed(self._study, self.tasks)
        return _position_of(last, self.tasks) if last else None

    def move_to(self, position: int) -> None:
        self.position = position
        self._note_change()

    def note_signed(self, signed: bool) -> None:
        """This person has signed off the current task, or reopened it."""
        me = self._study.person
        others = (name for name in self.current.signed_by if name_key(name) != name_key(me))
        after = replace(self.current, signed_by=(*others, *[me] * signed), redo="")
        self.signed += bool(after.signed_by) - bool(self.current.signed_by)
        self.tasks[self.position] = after
        self._signed_lately = [each for each in self._signed_lately if each.id != after.id] + [after] * signed
        self._note_change()

    def to_do(self) -> Iterator[int]:
        """The positions of the unsigned tasks after the current one, and then of those before it."""
        others = chain(range(self.position + 1, len(self.tasks)), range(self.position))
        return (position for position in others if not self.tasks[position].signed_by)

    def likely_next(self) -> list[Task]:
        """Where signing off leads, and the task below."""
        positions = dict.fromkeys([*islice(self.to_do(), 1), self.position + 1])
        return [self.tasks[each] for each in positions if each < len(self.tasks)]

    def catch_up(self, then: Callable[[], object] | None = None) -> None:
        """Read it again, if anyone else has written to the study. A later change calls `then` off."""
        self._then = then
        if self._job:
            return
        if (version := self._study.others_version()) == self._read_at:
            self._then = None
            if then:
                then()
            return
        current, self._outdated = self.current, False

        def read(_: Progress) -> Opening:
            with self._study.again().blindfold() as study:
                return Opening.at(study, current, queue(study, current))

        def arrived(opening: Opening) -> None:
            self._job = None
            if self._outdated:
                self.catch_up(self._then)
                return
            self._read_at = version
            self._take(opening)
            self.changed.emit()
            if self._then:
                self._then()

        self._job = Job(self._window, read, arrived, self._refuse)

    def _refuse(self, refusal: Exception) -> None:
        self._job = None
        self.said.emit(str(refusal), "warn")

    def _note_change(self) -> None:
        self._outdated, self._then = True, None
        self.changed.emit()
