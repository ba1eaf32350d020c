"""A report with every part. `python -m tests.metrics.report.full` keeps one for each new format of folder."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from labelling.clocks import MINUTE
from labelling.tables import ReadOptions, read_table
from metrics.measures.kinds import KINDS, Choices
from metrics.measures.store import add_measure
from metrics.report.folder import issue_report
from metrics.report.record import FORMAT
from metrics.schema import open_as_manager
from tests.metrics.trend.earlier import add, record

HERE = Path(__file__).parent


def tables():
    random = np.random.default_rng(0)
    features = random.normal(size=(8, 2)).repeat(3, axis=0) + random.normal(0, 0.4, (24, 2))
    plates = [f"PLATE {number}" for number in range(8) for _ in range(3)]
    return {
        "identity": pd.DataFrame(features, columns=["height", "stride"]).assign(subject=plates)[:-2],
        "counts": pd.DataFrame({"actual": [1, 3, 8], "predicted": [2, 3, 6]}),
    }


def full_report(folder):
    """Of a closed test with second reviews, a clock check, a cost, a trend and tables of measures."""
    path = Path(shutil.copy(HERE.parents[1] / "fixtures/format-1.truthreel", folder))
    with open_as_manager(path, "manager") as study:
        with study.edit("time reviews") as edit:
            edit.remove("evaluations", [each["id"] for each in study.rows("SELECT id FROM evaluations")])
            for review in study.rows("SELECT id FROM reviews"):
                edit.change("reviews", review["id"], active=6 * MINUTE)
        add(
            study,
            *(record(day, found, system="A", type="intrusion") for day, found in ((-300, 90), (-150, 60))),
        )
        for kind, rows in tables().items():
            rows.to_csv(file := folder / f"{kind}.csv", index=False)
            add_measure(study, kind, kind, read_table(file, KINDS[kind].shape), ReadOptions(), Choices())
        issue_report(study, folder / "report")
    return path, folder / "report"


if __name__ == "__main__":
    if (HERE / f"format-{FORMAT}.zip").exists():
        raise SystemExit(f"Format {FORMAT} has its folder, which must never change.")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.make_archive(HERE / f"format-{FORMAT}", "zip", full_report(Path(scratch))[1])
