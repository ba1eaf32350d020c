"""When a system was down. Like its alerts, its outages are given by its own clock."""

import pandas as pd

from labelling.cameras import cameras_by_key, check_clock, find_camera
from labelling.clocks import has_clock
from labelling.names import name_key
from labelling.study import Study
from labelling.tables import Table
from metrics.alerts.mapping import name_map
from metrics.clocks.checks import clocks_by_camera, true_span
from metrics.systems import System, list_systems


def set_outages(study: Study, system: System, table: Table) -> None:
    """Make the table the system's whole list of outages. It may use their names for cameras or ours."""
    table.require_clean()
    cameras = cameras_by_key(study)
    mapped = name_map(study, system, "camera").theirs
    cameras |= {name_key(each.name): cameras[name_key(each.ours)] for each in mapped if each.ours}
    with study.edit("import outages", system=system.name, file=table.path.name) as edit:
        earlier = study.rows("SELECT id FROM outages WHERE system = ?", system.id)
        edit.remove("outages", (row["id"] for row in earlier))
        rows = []
        spans = table.rows[["camera", "start", "end"]].itertuples(index=False)
        for number, (name, start, end) in enumerate(spans, edit.next_id("outages")):
            camera = cameras.get(name_key(name)) or find_camera(study, name)
            check_clock(camera, has_clock(start))
            rows.append({"id": number, "system": system.id, "camera": camera.id, "start": start, "end": end})
        edit.put("outages", *rows)


def load_outages(study: Study, system: System | None = None) -> pd.DataFrame:
    """camera, start and end in true time, for one system or for all."""
    rows = []
    for each in [system] if system else list_systems(study):
        clocks = clocks_by_camera(study, each)
        for camera, start, end in study.tuples(
            """SELECT c.name, o.start, o.end FROM outages o JOIN cameras c ON c.id = o.camera
            WHERE o.system = ?""",
            each.id,
        ):
            spans = true_span(clocks[camera], start, end) if camera in clocks else [(start, end)]
            rows += [(camera, *span) for span in spans]
    return pd.DataFrame(rows, columns=["camera", "start", "end"]).astype({"start": "int64", "end": "int64"})
