"""Which tasks and which footage go into a pack, and how large it will be."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import permutations

from labelling.clocks import MINUTE, show_duration
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.footage.reel import Recording, Reel
from labelling.names import counted, name_key
from labelling.packs.previews import preview_bytes
from labelling.packs.register import list_packs
from labelling.reviews.tasks import (
    Kind,
    Task,
    list_tasks,
    queue,
    queue_free_reviews,
    tasks_out,
    without_footage,
)
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study

MARGIN = 5 * MINUTE
"""On each side of a task, for following an event to its start and its end."""

Footage = dict[Recording, Spans]
"""Media time."""


@dataclass(frozen=True)
class Order:
    """A pack that has yet to be made."""

    reviewer: str
    tasks: list[Task]
    """Shuffled, since the order in which tasks were chosen may tell why they were."""
    margin: int
    size: int
    """In bytes, roughly."""
    without_footage: int
    """Open tasks that were passed over, as their files are not there."""
    queues_footage: bool = False
    """Whether its tasks will exist only once the study's footage is queued."""

    def describe(self) -> str:
        length = show_duration(sum(task.end - task.start for task in self.tasks))
        words = f"{counted(len(self.tasks), 'task')}, {length} to review, about {show_size(self.size)}."
        left = f" Left out for want of footage: {counted(self.without_footage, 'open task')}."
        return words + left * bool(self.without_footage)


def order_pack(
    study: Study, reviewer: str, *, share: float = 1, count: int | None = None, margin: int = MARGIN
) -> Order:
    """A random share or number of the open tasks. With no task to do, it is taken from all the footage."""
    reviewer = " ".join(reviewer.split())
    if not reviewer:
        raise Refusal("Say who will review the pack.")
    if not current_standard(study).types:
        raise Refusal("The standard has no event type yet, so a reviewer would have nothing to look for.")
    tasks, out = list_tasks(study), tasks_out(study)
    # Where tasks are assigned, the rest of the footage was left out on purpose.
    if any(task.kind == Kind.ASSIGNED or not (task.signed_by or task.id in out) for task in tasks):
        return _choose(study, reviewer, share, count, margin)
    # Asking for the size must not fill the queue, so this is only a rehearsal.
    with study.transaction():
        queue_free_reviews(study)
        order = _choose(study, reviewer, share, count, margin)
        study.db.rollback()
    return replace(order, queues_footage=True)


def _choose(study: Study, reviewer: str, share: float, count: int | None, margin: int) -> Order:
    available = _open_to(study, reviewer)
    here = {task.id for task, reel in _with_reels(study, available) if _has_footage(reel, task)}
    ready = [task for task in available if task.id in here]
    to_do = (task for task in list_tasks(study) if not task.signed_by)
    lacking = len(available) - len(ready) + len(without_footage(study, to_do))
    if not ready:
        raise Refusal(
            "No open task has its footage here. Add the footage, or connect the drive that it is on."
            if lacking
            else f"No task is left for {reviewer}. Add footage or tasks, or recall a pack that is out."
        )
    tasks = ready[: count or max(round(share * len(ready)), 1)]
    random.shuffle(tasks)
    size = footage_bytes(footage_for(study, tasks, margin))
    return Order(reviewer, tasks, margin, size, lacking)


def _open_to(study: Study, reviewer: str) -> list[Task]:
    """In random order."""
    theirs = copy(study)
    theirs.person = reviewer
    tasks = [task for task in queue(theirs) if not task.signed_by]
    # A pack starts empty, so whoever has begun a task here would mark its events twice.
    begun = study.rows(
        "SELECT task, person FROM reviews WHERE signed_at IS NULL AND id IN (SELECT review FROM labels)"
    )
    barred = {row["task"] for row in begun if name_key(row["person"]) == name_key(reviewer)}
    # Nobody gives a second opinion on a task that they have had, even in a pack that was recalled.
    packs = (pack for pack in list_packs(study) if name_key(pack.reviewer) == name_key(reviewer))
    had = {task for pack in packs for task in pack.tasks}
    for row in study.rows("SELECT id, second_of FROM tasks WHERE second_of IS NOT NULL"):
        barred.update(other for one, other in permutations(row.values()) if one in had)
    random.shuffle(tasks)
    return [task for task in tasks if task.id not in barred]


def _with_reels(study: Study, tasks: Iterable[Task]) -> Iterator[tuple[Task, Reel]]:
    """One camera's at a time: freeing all of a large study's at once would freeze the window."""
    by_camera = defaultdict(list)
    for task in tasks:
        by_camera[task.camera].append(task)
    for camera, its_tasks in by_camera.items():
        reel = load_reel(study, camera)
        yield from ((task, reel) for task in its_tasks)


def _has_footage(reel: Reel, task: Task) -> bool:
    there = [piece.recording.path.is_file() for piece in reel.cut(task.start, task.end)]
    return bool(there) and all(there)


def footage_for(study: Study, tasks: list[Task], margin: int) -> dict[int, Footage]:
    """By camera id."""
    pairs: dict[int, dict[Recording, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for task, reel in _with_reels(study, tasks):
        start, end = task.with_leads
        for piece in reel.cut(min(start, task.start - margin), max(end, task.end + margin)):
            recording = piece.recording
            # A margin may go short, but a task may not.
            if (piece.start < task.end and task.start < piece.end) or recording.path.is_file():
                pairs[task.camera.id][recording].append(
                    (piece.start - recording.start, piece.end - recording.start)
                )
    return {camera: {key: Spans(each) for key, each in found.items()} for camera, found in pairs.items()}


def footage_bytes(by_camera: dict[int, Footage]) -> int:
    total = 0
    for footage in by_camera.values():
        for recording, spans in footage.items():
            with suppress(OSError):  # Cutting says what is wrong with the file.
                total += recording.path.stat().st_size * spans.length // recording.length
            total += preview_bytes(recording, spans)
    return total


def show_size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(round(size / 1e6), 1)} MB"
