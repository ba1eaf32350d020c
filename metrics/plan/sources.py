"""The ways in which footage comes to be reviewed. Each gives only some figures, and none is pooled."""

from dataclasses import dataclass
from enum import StrEnum

from labelling.cameras import list_cameras
from labelling.reviews.tasks import Kind, Task, list_tasks
from labelling.standard import current_standard
from labelling.study import Study
from metrics.wording import SCOPE

DECOY = "decoy"
"""Stands in for a source, on a clip that is there only to hide which clips hold alerts."""


class Source(StrEnum):
    SWEEP = "sweep"
    CLIPS = "alert-clips"
    REPORTED = "reported"
    STAGED = "staged"
    FREE = "free"

    @property
    def words(self) -> str:
        return _WORDS[self][0]

    @property
    def limits(self) -> str:
        """What its figures can and cannot be taken for."""
        return _WORDS[self][1]

    @property
    def gives_recall(self) -> bool:
        return self is not Source.CLIPS

    @property
    def gives_false_alarms(self) -> bool:
        return self not in (Source.REPORTED, Source.STAGED)


_WORDS = {
    Source.SWEEP: ("Sweep", "A random sample of all the time, so the figures stand for the period tested."),
    Source.CLIPS: (
        "Alert clips",
        "A random sample of the alerts. It gives precision and false alarms for the period, "
        "but cannot show a miss.",
    ),
    Source.REPORTED: ("Reported incidents", "Recall on incidents that people reported. It gives no rate."),
    Source.STAGED: ("Staged events", "Recall on events that were acted out. It gives no rate."),
    Source.FREE: ("Free review", SCOPE),
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Why a task was chosen. Reviewers are never told."""

    task: Task
    source: str
    tile: int
    chance: float
    type: str | None
    """Of a known incident, if the log gave one."""


def list_selections(study: Study) -> list[Selection]:
    """Those whose task has not been withdrawn."""
    tasks = {task.id: task for task in list_tasks(study)}
    rows = study.rows("SELECT * FROM selections ORDER BY id")
    names = current_standard(study).current_names(row["type"] for row in rows if row["type"])
    return [
        Selection(
            tasks[row["id"]], row["source"], row["tile"], row["chance"], names.get(row["type"], row["type"])
        )
        for row in rows
        if row["id"] in tasks
    ]


def withdrawn_selections(study: Study) -> list[Selection]:
    """Tiles whose task has been withdrawn. They were drawn all the same, and will never be signed off."""
    cameras = {camera.id: camera for camera in list_cameras(study)}
    rows = study.rows(
        """SELECT s.*, t.camera, t.start, t.end, t.lead_in, t.lead_out, max(t.added)
        FROM selections s JOIN tasks_history t ON t.id = s.id
        WHERE s.source IN (?, ?) AND s.id NOT IN (SELECT id FROM tasks) GROUP BY s.id""",
        Source.SWEEP,
        Source.CLIPS,
    )
    selections = []
    for row in rows:
        if camera := cameras.get(row["camera"]):
            leads = row["lead_in"], row["lead_out"]
            task = Task(row["id"], camera, row["start"], row["end"], Kind.ASSIGNED, *leads)
            selections.append(Selection(task, row["source"], row["tile"], row["chance"], None))
    return selections
