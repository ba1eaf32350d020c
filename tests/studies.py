"""Small real studies for tests."""

import json
from datetime import UTC, datetime

import pytest

from labelling.clocks import SECOND, from_datetime
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from labelling.tables import ReadOptions
from labelling.video.shown import Stretch
from metrics.alerts.export import Account, Export
from metrics.alerts.formats import Layout
from metrics.alerts.store import Coverage, import_export
from metrics.schema import open_as_manager
from tests.footage_maker import make_footage

NOON = from_datetime(datetime(2026, 6, 14, 12, tzinfo=UTC))
FRAME = SECOND // 25
STANDARD = Standard(types=(EventType(name="fall"), EventType(name="loitering", shortest=20, top_speed=30)))


def at(seconds):
    return NOON + round(seconds * SECOND)


def gate_study(folder):
    """Camera `gate` from noon UTC: frames 0 to 199 in two files, a gap of 12 s, then frames 200 to 299."""
    for number, second in enumerate((0, 4, 20)):
        make_footage(folder / f"gate_20260614_1200{second:02}.mp4", frames=100, first_number=100 * number)
    path = folder / "test.truthreel"
    Study.create(path, "UTC").close()
    study = open_as_manager(path, "first")
    accept(study, propose(study, probe_files([folder]), IntakeOptions()))
    save_standard(study, STANDARD)
    return study


def watch(review, start, end, speed=1, gap=0, zoomed=False):
    review.watched.credit(Stretch(at(start), at(end), gap, speed, zoomed))


def write_table(path, header, *rows):
    """Whole numbers and floats in the start and end columns are seconds from noon."""
    names = header.split(",")

    def cell(name, value):
        timed = name in ("start", "end") and not isinstance(value, str)
        return f"{at(value) / SECOND:.6f}" if timed else str(value)

    lines = [header, *(",".join(map(cell, names, row, strict=True)) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def import_table(study, system, table):
    """Alerts that are in memory already."""
    export = Export(table, ReadOptions(), "plain", Layout(), Account(len(table.rows), len(table.rows)))
    return import_export(study, system, export, Coverage())


def case_options(folder):
    options = json.loads((folder / "case.json").read_text(encoding="utf-8"))["options"]
    return [word for name, value in options.items() for word in (f"--{name}", value)]


def assert_gives_case(scored, folder):
    expected = json.loads((folder / "case.json").read_text(encoding="utf-8"))["by_type"]
    assert scored["by_type"].keys() == expected.keys()
    for name, figures in expected.items():
        assert {key: scored["by_type"][name][key] for key in figures} == pytest.approx(figures)
