"""Made-up earlier evaluations, and folders that hold them."""

from labelling.clocks import DAY
from metrics.intervals import proportion, rate
from metrics.report.manifest import write_manifest
from metrics.trend.model import EvaluationsFile, Figure, Record
from metrics.trend.records import EVALUATIONS_FILE, add_report_folder, meaning_digest
from tests.studies import NOON, STANDARD


def record(day, detected=90, false_alarms=50, cameras=("gate",), **more):
    """Of 100 falls in 100 camera-days, in the fortnight that ends so many days from NOON."""
    end = NOON + day * DAY
    values = {
        "system": "Acme",
        "version": "1",
        "type": "fall",
        "source": "sweep",
        "period": "test",
        "issued": end + DAY,
        "footage": dict.fromkeys(cameras, (end - 14 * DAY, end)),
        "cameras": cameras,
        "rules": {"before": 5, "after": 10},
        "threshold": 0.5,
        "standard": meaning_digest(STANDARD, "fall"),
        "blind": True,
        "imports": (),
        "reference": "0" * 64,
        "events": 100,
        "detected": detected,
        "false_alarms": false_alarms,
        "camera_days": 100,
        "recall": Figure.of(proportion(detected, 100)),
        "false_alarms_per_camera_day": Figure.of(rate(false_alarms, 100)),
    }
    return Record(**values | more)


def report_folder(folder, *records, synthetic=False):
    document = EvaluationsFile(synthetic=synthetic, evaluations=records)
    return issue(folder, document.model_dump_json().encode())


def issue(folder, content):
    folder.mkdir(exist_ok=True)
    (folder / EVALUATIONS_FILE).write_bytes(content)
    write_manifest(folder)
    return folder


def add(study, *records):
    return add_report_folder(study, report_folder(study.path.with_name("earlier"), *records))
