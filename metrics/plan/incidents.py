"""Known incidents: a log of reported or staged events, each of which becomes a task."""

from dataclasses import dataclass, replace

from labelling.cameras import cameras_by_key, check_clock, find_camera
from labelling.clocks import MINUTE, has_clock
from labelling.names import counted, name_key
from labelling.standard import current_standard
from labelling.study import Study
from labelling.tables import Field, Shape, Table
from labelling.tables.shapes import CAMERA, END, START, TYPE
from metrics.plan.draws import Pick, put_picks
from metrics.plan.sources import Source, list_selections
from metrics.plan.state import plan_state

_UNPROMPTED = Field("unprompted", "yes-no", required=False, synonyms=("independent",), opposite="prompted")
INCIDENTS = Shape(
    "incidents", (CAMERA, START, replace(END, required=False), replace(TYPE, required=False), _UNPROMPTED)
)

LEEWAY = 2 * MINUTE
"""A guard's log is seldom right to the minute."""


@dataclass(frozen=True)
class Logged:
    tasks: int
    prompted: int
    unplanned: int

    def summary(self) -> str:
        said = [f"Made {counted(self.tasks, 'new task')}."]
        if self.prompted:
            said.append(f"Left out {counted(self.prompted, 'report')} that an alert prompted.")
        if self.unplanned:
            said.append(
                f"Outside the plan's periods or armed hours, and so in no result: {self.unplanned:,}."
            )
        return " ".join(said)


def import_incidents(study: Study, table: Table, source: Source) -> Logged:
    """A report that an alert prompted is left out: the system is bound to have caught it."""
    rows = table.require_clean()
    cameras, standard = cameras_by_key(study), current_standard(study)
    held = {
        (each.task.camera, each.tile, each.type) for each in list_selections(study) if each.source == source
    }
    picks = {}
    unprompted = rows.loc[rows["unprompted"], ["camera", "start", "end", "type"]]
    for name, start, end, kind in unprompted.to_numpy().tolist():
        camera = cameras.get(name_key(name)) or find_camera(study, name)
        check_clock(camera, has_clock(start))
        type_name = standard.require(kind).name if kind else None
        if (camera, start, type_name) not in held:
            picks[camera, start, type_name] = Pick(
                camera, source, start, max(start - LEEWAY, 0), end + LEEWAY, type=type_name
            )
    state = plan_state(study)
    with study.edit("import incidents", source=source, file=table.path.name) as edit:
        put_picks(study, edit, list(picks.values()), state)
    unplanned = sum(not state.period_of(p.camera, p.start, p.end) for p in picks.values()) if state else 0
    return Logged(len(picks), int((~rows["unprompted"]).sum()), unplanned)
