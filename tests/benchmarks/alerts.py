"""Importing a large export into a study, beside pandas reading and parsing the same file."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from labelling.study import Study
from labelling.tables import ReadOptions
from metrics.alerts.choosing import choose_layout
from metrics.alerts.documents import open_export
from metrics.alerts.doubts import find_doubts
from metrics.alerts.reading import read_export
from metrics.alerts.store import Coverage, import_export
from metrics.schema import open_as_manager
from tests.benchmarks.harness import Measured, inputs_folder, seconds, worst_of


def made_up(count):
    """Ninety days of forty cameras."""
    random = np.random.default_rng(0)
    starts = np.datetime64("2026-03-01", "ms") + np.sort(random.integers(0, 90 * 86_400_000, count))
    return pd.DataFrame(
        {
            "camera": random.choice([f"camera {number}" for number in range(40)], count),
            "type": random.choice(["person", "vehicle", "intrusion"], count),
            "start": np.datetime_as_string(starts, timezone="UTC"),
            "end": np.datetime_as_string(starts + random.integers(0, 60_000, count), timezone="UTC"),
            "score": random.random(count).round(3),
        }
    )


WRITERS = {
    "csv": lambda rows, path: rows.to_csv(path, index=False),
    "jsonl": lambda rows, path: rows.to_json(path, orient="records", lines=True),
    "xml": lambda rows, path: rows.to_xml(path, index=False, parser="etree", pretty_print=False),
}
READERS = {
    "csv": pd.read_csv,
    "jsonl": lambda path: pd.read_json(path, lines=True),
    "xml": lambda path: pd.read_xml(path, parser="etree"),
}


def input_file(kind, count):
    path = inputs_folder() / f"alerts-{count}.{kind}"
    if not path.exists():
        WRITERS[kind](made_up(count), draft := path.with_name(f"draft.{kind}"))
        draft.rename(path)
    return path


def import_into_a_study(path, count):
    """All that `alerts import` does, and making the study."""
    with tempfile.TemporaryDirectory() as folder:
        Study.create(Path(folder, "a.truthreel"), "UTC").close()
        with open_as_manager(Path(folder, "a.truthreel")) as study:
            file = open_export(path)
            export = read_export(file, choose_layout(file), ReadOptions("UTC"))
            find_doubts(study, "A", export, Coverage())
            assert import_export(study, "A", export, Coverage()).new == count


def measure(kind, count, repeats):
    path = input_file(kind, count)

    def with_pandas():
        rows = READERS[kind](path)
        return [pd.to_datetime(rows[edge], utc=True, format="ISO8601") for edge in ("start", "end")]

    ours = seconds(lambda: import_into_a_study(path, count), repeats)
    return Measured(ours, seconds(with_pandas, repeats), f"pandas, reading and parsing {kind}", "s")


def import_alerts(quick):
    return measure("csv", 1_000_000, 2 if quick else 5)


def import_records(quick):
    count, repeats = (100_000, 1) if quick else (300_000, 2)
    return worst_of({kind: measure(kind, count, repeats) for kind in ("jsonl", "xml")})


BENCHMARKS = {"import-alerts": import_alerts, "import-records": import_records}
