"""The demo study, which goes in through the same importers as anyone's."""

from pathlib import Path

from labelling.cameras import find_camera
from labelling.clocks import from_datetime
from labelling.errors import Progress, Refusal
from labelling.folders import data_folder
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.reviews.imports import import_labels
from labelling.reviews.tasks import assign_task
from labelling.standard import Standard, save_standard, starter_standard
from labelling.study import SUFFIX, Study, new_id
from labelling.tables import EVENTS, REVIEWED, ReadOptions, read_table
from metrics.alerts.choosing import choose_layout
from metrics.alerts.documents import open_export
from metrics.alerts.mapping import map_names
from metrics.alerts.reading import read_export
from metrics.alerts.store import Coverage, import_export
from metrics.analysis.conditions import CONDITIONS, add_conditions, from_table
from metrics.analysis.settings import Settings, save_settings
from metrics.report.claims import Claim, Claims, save_claims
from metrics.report.issued import list_issued
from metrics.report.manifest import HTML, fresh_folder
from metrics.schema import open_as_manager
from metrics.study_rules import leads, study_rules
from metrics.systems import set_live_threshold
from resources.demo import DemoFiles, make_demo_files
lazy from metrics.report.folder import issue_report


def default_folder() -> Path:
    return data_folder() / "demo"


def ensure_demo(folder: Path, progress: Progress) -> Path:
    """The demo study in this folder. One that is there already is kept, with whatever was labelled in it."""
    path = folder / f"demo{SUFFIX}"
    if path.exists():
        with Study(path) as study:
            if not study.synthetic:
                raise Refusal(f"{path} is a real study, not the demo. Choose another folder.")
        return path
    files = make_demo_files(folder / "demo-files", progress)
    # Built under another name, so that a demo that was interrupted is never taken for a finished one.
    draft = folder / f".{new_id()}{SUFFIX}"
    try:
        Study.create(draft, files.zone, name="Demo depot", synthetic=True).close()
        with open_as_manager(draft) as study:
            _fill(study, files)
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def _fill(study: Study, files: DemoFiles) -> None:
    accept(study, propose(study, probe_files([files.footage]), IntakeOptions()))
    save_standard(
        study, Standard(types=starter_standard("intrusion").types + starter_standard("loitering").types)
    )
    import_labels(
        study, read_table(files.labels, EVENTS), read_table(files.reviewed, REVIEWED), "Demo script"
    )
    save_settings(study, Settings(position=files.position, expected_conditions=("rain", "fog")))
    add_conditions(study, from_table(read_table(files.conditions, CONDITIONS)))
    for camera, start, end in files.open_tasks:
        span = from_datetime(start), from_datetime(end)
        assign_task(study, find_camera(study, camera), *span, leads(study_rules(study).values()))
    for each in files.systems:
        file = open_export(each.alerts)
        system = import_export(
            study, each.name, read_export(file, choose_layout(file), ReadOptions()), Coverage()
        ).system
        map_names(study, system, {"camera": each.cameras, "type": each.types})
        set_live_threshold(study, system, each.threshold)
        claim = Claim(type="intrusion", recall=0.99, false_alarms_per_camera_day=1)
        save_claims(study, system, Claims(by_type=(claim,), source="a made-up brochure"))


def demo_report(study: Study, folder: Path) -> Path:
    """The page to open. Making it is no look at the alerts, so the demo's open tasks stay blind."""
    latest = next(iter(list_issued(study)), None)
    if latest and latest.entry >= study.last_change() and (folder / latest.folder / HTML).is_file():
        return folder / latest.folder / HTML
    out = fresh_folder(folder / "report")
    issue_report(study, out, is_a_look=False)
    return out / HTML
