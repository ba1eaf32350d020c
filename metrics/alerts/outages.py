"""When a system was down."""

import pandas as pd

from labelling.cameras import cameras_by_key, check_clock, find_camera
from labelling.clocks import has_clock
from labelling.names import name_key
from labelling.study import Study
from labelling.tables import Table
from metrics.alerts.mapping import name_map
from metrics.systems import System


def set_outages(study: Study, system: System, table: Table) -> None:
    """Make the table the system's whole list of outages. It may use their names for cameras or ours."""
    table.require_clean()
    cameras = cameras_by_key(study)
    mapped = name_map(study, system, "camera").theirs
    cameras |= {name_key(each.name): cameras[name_key(each.ours)] for each in mapped if each.ours}
    with study.edit("import outages", system=system.name, file=table.path.name) as edit:
        edit.remove(
            "outages", (row["id"] for row in study.rows("SELECT id FROM outages WHERE system = ?", system.id))
        )
        rows = []
        spans = table.rows[["camera", "start", "end"]].itertuples(index=False)
        for number, (name, start, end) in enumerate(spans, edit.next_id("outages")):
            camera = cameras.get(name_key(name)) or find_camera(study, name)
            check_clock(camera, has_clock(start))
            rows.append({"id": number, "system": system.id, "camera": camera.id, "start": start, "end": end})
        edit.put("outages", *rows)


def load_outages(study: Study, system: System | None = None) -> pd.DataFrame:
    """camera, start and end, for one system or for all."""
    rows = study.rows(
        """SELECT c.name AS camera, o.start, o.end FROM outages o
        JOIN cameras c ON c.id = o.camera JOIN systems s ON s.id = o.system WHERE s.id = coalesce(?, s.id)""",
        system and system.id,
    )
    return pd.DataFrame(rows, columns=["camera", "start", "end"]).astype({"start": "int64", "end": "int64"})
