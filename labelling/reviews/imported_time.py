"""Signing off time that was reviewed in another tool."""

from collections import defaultdict

from labelling import clocks
from labelling.cameras import Camera
from labelling.footage.reel import Reel
from labelling.names import name_key
from labelling.reviews.anchors import anchored_rows
from labelling.reviews.reference import signed_time
from labelling.reviews.tasks import Kind, Task, list_tasks, put_tasks
from labelling.spans import Spans
from labelling.standard import Standard, standard_version
from labelling.study import Edit, Row, Study, new_id

Reviewed = dict[Camera, dict[str, Spans]]
"""By camera and type."""


def sign_imported_time(
    study: Study, edit: Edit, spans: Reviewed, reels: dict[int, Reel], standard: Standard, reviewer: str
) -> tuple[int, Reviewed]:
    """Sign off each assigned task that was reviewed in full, and make tasks of whatever else is new.

    Gives the number of the former, and the time that counts: all but those tasks' lead-in and lead-out.
    """
    signed = signed_time(study, standard)
    assigned = defaultdict(list)
    for task in list_tasks(study):
        if task.kind == Kind.ASSIGNED and (not task.signed_by or task.is_signed_by(reviewer)):
            assigned[task.camera].append(task)

    finished: list[Task] = []
    counting: Reviewed = {}
    fresh: Reviewed = {}
    for camera, by_type in spans.items():
        # Those that they signed off before are among these, so that importing twice adds nothing.
        covered = _covered(assigned[camera], by_type, standard)
        finished += _still_open(covered)
        cores = Spans((task.start, task.end) for task in covered)
        context = Spans(task.with_leads for task in covered) - cores
        counting[camera] = {name: each - context for name, each in by_type.items()}
        fresh[camera] = {
            name: each - cores - signed.get((camera.id, name), {}).get(name_key(reviewer), Spans())
            for name, each in counting[camera].items()
        }
    stretches = (
        (camera, start, end)
        for camera, by_type in fresh.items()
        for start, end in Spans.union(by_type.values())
    )
    work = [(task, spans[task.camera]) for task in finished]
    work += [(task, fresh[task.camera]) for task in put_tasks(edit, Kind.IMPORTED, stretches)]
    _put_reviews(study, edit, work, reels, reviewer)
    return len(finished), counting


def _covered(tasks: list[Task], by_type: dict[str, Spans], standard: Standard) -> list[Task]:
    for_all = ~Spans() if standard.types else Spans()
    for each in standard.types:
        for_all &= by_type.get(each.name, Spans())
    before_end = for_all.length_before([task.end for task in tasks])
    inside = before_end - for_all.length_before([task.start for task in tasks])
    return [task for task, length in zip(tasks, inside, strict=True) if length == task.end - task.start]


def _still_open(tasks: list[Task]) -> list[Task]:
    """One for each core: where two tasks ask for the same stretch, the second is for a second person."""
    by_core: dict[tuple[int, int], Task] = {}
    for task in sorted(tasks, key=lambda task: not task.signed_by):
        by_core.setdefault((task.start, task.end), task)
    return [task for task in by_core.values() if not task.signed_by]


def _put_reviews(
    study: Study, edit: Edit, work: list[tuple[Task, dict[str, Spans]]], reels: dict[int, Reel], reviewer: str
) -> None:
    begun = {
        row["task"]: row["id"]
        for row in study.rows("SELECT id, task, person FROM reviews WHERE signed_at IS NULL")
        if name_key(row["person"]) == name_key(reviewer)
    }
    shared = {"person": reviewer, "standard": standard_version(study), "signed_at": clocks.now()}
    reviews, rows = [], []
    for task, by_type in work:
        review = begun.get(task.id) or new_id()
        reviews.append({"id": review, "task": task.id, **shared})
        # The types mostly share their time, so it is tied to the footage once.
        anchored: dict[tuple[tuple[int, int], ...], list[Row]] = {}
        for name, each in by_type.items():
            within = each.crop(task.start, task.end)
            if (key := tuple(within)) not in anchored:
                anchored[key] = list(anchored_rows(reels[task.camera.id], within, review=review))
            rows += [{"id": new_id(), "type": name, **row} for row in anchored[key]]
    edit.put("reviews", *reviews)
    edit.put("reviewed", *rows)
