"""Tasks: the stretches of footage that are there to be reviewed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from labelling.cameras import Camera, check_clock, list_cameras
from labelling.clocks import MINUTE, SECOND, has_clock, local_days
from labelling.errors import Refusal
from labelling.footage.catalogue import camera_recordings, load_reel, recorded_time
from labelling.names import name_key
from labelling.reviews.lapses import Lapse, lapses, what_to_redo
from labelling.spans import Spans
from labelling.study import Edit, Study, kept
from labelling.threads import drain

_USUAL_LEADS = 10 * SECOND, 5 * SECOND
_GAP_THAT_ENDS_A_STRETCH = 10 * MINUTE


class Kind(StrEnum):
    ASSIGNED = "assigned"
    """Every moment must be watched, or marked unviewable."""
    FREE = "free"
    """Whatever was watched is what counts."""
    IMPORTED = "imported"
    """Reviewed elsewhere."""


@dataclass(frozen=True, slots=True)
class Task:
    id: int
    camera: Camera
    start: int
    end: int
    kind: Kind
    lead_in: int = 0
    lead_out: int = 0
    signed_by: tuple[str, ...] = ()
    second_of: int | None = None
    """The task that this one repeats. Its reviewer is never told."""
    redo: str = ""
    """What an amendment of the standard has sent it back for, in words."""

    @property
    def with_leads(self) -> tuple[int, int]:
        return max(self.start - self.lead_in, 0), self.end + self.lead_out

    def is_signed_by(self, person: str) -> bool:
        return name_key(person) in map(name_key, self.signed_by)

    @property
    def blind_name(self) -> str:
        """A clip is named after its file, and a file called `fall_07` gives the answer away."""
        return self.camera.name if self.camera.has_clock else f"Clip {self.id}"


def list_tasks(study: Study) -> list[Task]:
    return list(_read_tasks(study))


@kept()
def _read_tasks(study: Study) -> Sequence[Task]:
    cameras = {camera.id: camera for camera in list_cameras(study)}
    kinds = {kind.value: kind for kind in Kind}
    signers: dict[int, list[tuple[str, Lapse | None]]] = defaultdict(list)
    lapsed = lapses(study)
    for task, person, review, version in study.tuples(
        "SELECT task, person, id, standard FROM reviews WHERE signed_at IS NOT NULL ORDER BY signed_at"
    ):
        signers[task].append((person, lapsed.get((review, version))))
    tasks = []
    rows = study.tuples(
        "SELECT id, camera, start, end, kind, lead_in, lead_out, second_of FROM tasks ORDER BY id"
    )
    for number, camera, start, end, kind, lead_in, lead_out, second_of in drain(rows):
        # Work done elsewhere cannot return to the queue. It is imported again.
        elsewhere, signed_by, redo = kind == Kind.IMPORTED, [], ""
        for person, lapse in signers.get(number, ()):
            if lapse:
                redo = what_to_redo(lapse)
            if elsewhere or not lapse:
                signed_by.append(person)
        state = tuple(signed_by), second_of, "" if signed_by and not elsewhere else redo
        tasks.append(Task(number, cameras[camera], start, end, kinds[kind], lead_in, lead_out, *state))
    return tasks


def queue(study: Study, keeping: Task | None = None) -> list[Task]:
    """What this person may open: the tasks that nobody has signed off, and those that they have.

    `keeping` stays in the list even if someone has meanwhile signed it off or withdrawn it.
    """
    tasks = {task.id: task for task in list_tasks(study) if task.kind != Kind.IMPORTED}
    closed = set(held_up(study, tasks.values()))
    closed |= _other_halves(study, tasks, closed)
    mine = {
        key: task
        for key, task in tasks.items()
        if key not in closed and (not task.signed_by or task.is_signed_by(study.person))
    }
    if keeping:
        mine.setdefault(keeping.id, tasks.get(keeping.id, keeping))
    # A repeat stands where its original would. At the end of the queue it would give itself away.
    return sorted(mine.values(), key=lambda task: (task.second_of or task.id, task.id))


def tasks_out(study: Study) -> set[int]:
    """Those that are in a pack."""
    return {row["id"] for row in study.rows("SELECT id FROM tasks_out")}


def without_footage(study: Study, tasks: Iterable[Task]) -> set[int]:
    """A sample is drawn before its footage is exported."""
    recorded = recorded_time(study)
    return {task.id for task in tasks if not recorded[task.camera.id].meets(task.start, task.end)}


def held_up(study: Study, tasks: Iterable[Task]) -> dict[int, str]:
    """Why some tasks cannot be opened here."""
    waiting = dict.fromkeys(without_footage(study, tasks), "Waiting for footage")
    return waiting | dict.fromkeys(tasks_out(study), "Out in a pack")


def task_state(task: Task, held: dict[int, str]) -> str:
    signed = f"Signed off by {', '.join(task.signed_by)}" if task.signed_by else ""
    amended = task.redo and f"Standard amended: {task.redo}"
    return " · ".join(filter(None, (signed or held.get(task.id), amended))) or "To do"


def _other_halves(study: Study, tasks: dict[int, Task], closed: set[int]) -> set[int]:
    """Of a task and its repeat a person gets one at most: the one they have begun, or else a free one."""
    repeats = {task.id: tasks[task.second_of] for task in tasks.values() if task.second_of in tasks}
    if not repeats:
        return set()
    begun = study.rows(
        """SELECT task, person FROM reviews v WHERE signed_at IS NOT NULL
        OR id IN (SELECT review FROM labels) OR EXISTS (SELECT 1 FROM watched WHERE review = v.id)"""
    )
    begun += [
        {"task": row["id"], "person": row.get("reviewer")} for row in study.rows("SELECT * FROM tasks_out")
    ]
    mine = {row["task"] for row in begun if name_key(row["person"] or "") == name_key(study.person)}
    taken = closed | {row["task"] for row in begun}
    return {
        first.id if first.id not in mine and (second in mine or first.id in taken) else second
        for second, first in repeats.items()
    }


def last_signed(study: Study, tasks: Sequence[Task]) -> Task | None:
    return _latest_of_mine(study, "reviews", "signed_at", tasks)


def task_to_resume(study: Study, tasks: Sequence[Task]) -> Task | None:
    """The one that this person had open last, or else the first that is still to do."""
    last = _latest_of_mine(study, "reviews JOIN bookmarks ON review = id", "saved_at", tasks)
    to_do = next((task for task in tasks if not task.signed_by), None)
    return last if last and not (last.signed_by and to_do) else to_do or next(iter(tasks), None)


def _latest_of_mine(study: Study, source: str, when: str, tasks: Sequence[Task]) -> Task | None:
    people = study.tuples("SELECT DISTINCT person FROM reviews")
    spellings = [person for (person,) in people if name_key(person) == name_key(study.person)]
    mine = study.tuples(
        f"""SELECT task FROM {source} WHERE person IN ({",".join("?" * len(spellings))})
        AND {when} IS NOT NULL ORDER BY {when} DESC""",
        *spellings,
    )
    by_id = {task.id: task for task in tasks}
    return next((by_id[task] for (task,) in mine if task in by_id), None)


def put_tasks(
    edit: Edit, kind: Kind, spans: Iterable[tuple[Camera, int, int]], lead_in: int = 0, lead_out: int = 0
) -> list[Task]:
    tasks = [
        Task(number, camera, start, end, kind, lead_in, lead_out)
        for number, (camera, start, end) in enumerate(spans, edit.next_id("tasks"))
    ]
    shared = {"kind": kind, "lead_in": lead_in, "lead_out": lead_out}
    edit.put(
        "tasks",
        *({"id": t.id, "camera": t.camera.id, "start": t.start, "end": t.end, **shared} for t in tasks),
    )
    return tasks


def assign_task(
    study: Study, camera: Camera, start: int, end: int, leads: tuple[int, int] = _USUAL_LEADS
) -> Task:
    """Ask for one stretch to be watched in full, with the lead-in and lead-out that the rules need."""
    check_clock(camera, has_clock(start))
    if end <= start:
        raise Refusal("A task must end after it starts.")
    if not load_reel(study, camera).recorded.crop(start, end):
        raise Refusal(f"Camera '{camera.name}' has no footage in that time.")
    with study.edit("assign task") as edit:
        return put_tasks(edit, Kind.ASSIGNED, [(camera, start, end)], *leads)[0]


def withdraw_task(study: Study, task: Task) -> None:
    with study.edit("withdraw task", kind=task.kind) as edit:
        if study.rows("SELECT id FROM reviews WHERE task = ? AND signed_at IS NOT NULL", task.id):
            raise Refusal("A task that has been signed off stays in the study.")
        out = tasks_out(study)
        if task.id in out:
            raise Refusal("This task is out in a pack. Recall the pack first.")
        repeats = study.rows(
            """SELECT id FROM tasks WHERE second_of = ?
            AND id NOT IN (SELECT task FROM reviews WHERE signed_at IS NOT NULL)""",
            task.id,
        )
        edit.remove("tasks", {task.id, *(row["id"] for row in repeats)} - out)


def queue_free_reviews(study: Study, only: tuple[Camera, int, int] | None = None) -> list[Task]:
    """Queue the footage that no task holds yet: all of it, or one camera's from a start to an end."""
    cameras = [only[0]] if only else list_cameras(study)
    # Clips go in order of their content's hash, since a data set's files are often sorted by the answer.
    cameras.sort(
        key=lambda camera: (
            "" if camera.has_clock else "".join(r.fingerprint[-8:] for r in camera_recordings(study, camera))
        )
    )
    held: dict[int, list[tuple[int, int]]] = {}
    for task in list_tasks(study):
        held.setdefault(task.camera.id, []).append((task.start, task.end))
    wanted, every = [], recorded_time(study)
    for camera in cameras:
        recorded = every[camera.id]
        taken = Spans(held.get(camera.id, ()))
        loose = (recorded.crop(*only[1:]) if only else recorded) - taken
        for start, end in loose.bridge(_GAP_THAT_ENDS_A_STRETCH) - taken:
            days = local_days(start, end, study.zone) if camera.has_clock else [(start, end)]
            # A table of reviewed time often stops a fraction of a second short of its clip.
            wanted += [(camera, *day) for day in days if loose.crop(*day).length >= (SECOND if taken else 1)]
    if not wanted:
        return []
    with study.edit("queue free review") as edit:
        return put_tasks(edit, Kind.FREE, wanted)


def free_review_at(study: Study, camera: Camera, start: int, end: int) -> Task:
    """The task to open when someone asks to review this footage. Plain clips bring the other clips along."""
    queue_free_reviews(study, (camera, start, end))
    if not camera.has_clock and not any(each.has_clock for each in list_cameras(study)):
        queue_free_reviews(study)
    there = [task for task in queue(study) if task.camera == camera and task.start < end and start < task.end]
    if there:
        return min(there, key=lambda task: (bool(task.signed_by), task.start))
    recorded = load_reel(study, camera).recorded.crop(start, end)
    if not recorded:
        raise Refusal(f"Camera '{camera.name}' has no footage there.")
    # Someone else has reviewed it all, and this person wants to see for themselves.
    with study.edit("queue free review") as edit:
        return put_tasks(edit, Kind.FREE, [(camera, int(recorded.starts[0]), int(recorded.ends[-1]))])[0]
