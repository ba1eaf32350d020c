"""Kills at random moments. TRUTHREEL_KILLS sets how many there are, over the four kinds of work."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database

from labelling.packs.chain import chain_fault
from labelling.packs.merging import merge_packs
from labelling.study import Study
from labelling.study.backups import list_backups
from tests.labelling.study.victim import ALERTS_AN_IMPORT, ROWS_A_MIGRATION, migrations
from tests.pack_maker import assign, make_pack, mark, reviewing
from tests.studies import gate_study

KILLS = int(os.environ.get("TRUTHREEL_KILLS", "4"))
LABELS_A_RETURN = 2


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A study with a task to do, and a pack that has come back again and again with more labels."""
    folder = tmp_path_factory.mktemp("kills")
    with gate_study(folder) as study:
        assign(study, (0, 4))
        file = make_pack(study, folder / "pack")
        assign(study, (20, 24))
    (folder / "returned").mkdir()
    with reviewing(file) as review:
        for step in range(1, 31):
            for _ in range(LABELS_A_RETURN):
                mark(review, review.task.start + step, review.task.start + 1000)
            shutil.copyfile(file, folder / f"returned/{step:02}.truthreel")
    return study.path


def values(study, sql):
    return [value for row in study.rows(sql) for value in row.values()]


def check_labelling(study, done):
    assert set(done) <= set(values(study, "SELECT id FROM labels"))
    assert len(values(study, "SELECT id FROM undo_steps")) == len(values(study, "SELECT id FROM labels"))


def check_importing(study, done):
    imported = values(study, "SELECT name FROM imports JOIN systems ON systems.id = system")
    assert set(done) <= set(imported)
    assert values(study, "SELECT count(*) FROM alerts") == [len(imported) * ALERTS_AN_IMPORT]


def check_merging(study, done):
    merged = len(values(study, "SELECT id FROM pack_returns"))
    assert merged >= len(done)
    assert len(values(study, "SELECT id FROM labels")) == merged * LABELS_A_RETURN
    merge_packs(study, [study.path.parent.parent / "returned/30.truthreel"])
    assert len(values(study, "SELECT id FROM labels")) == 30 * LABELS_A_RETURN


def check_migrating(study, done):
    for name in values(study, "SELECT name FROM _sqlite_migrations WHERE migration_set = 'later'"):
        assert values(study, f"SELECT count(*) FROM {name}") == [ROWS_A_MIGRATION]
    for backup in list_backups(study.path):
        with closing(sqlite3.connect(backup.file)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("number", range(max(KILLS // 4, 1)))
@pytest.mark.parametrize("work", ["labelling", "importing", "merging", "migrating"])
def test_a_kill_loses_nothing_that_was_acknowledged(original, work, number, record_property):
    (folder := original.parent / f"{work} {number}").mkdir()
    path = Path(shutil.copy(original, folder))
    command = [sys.executable, "-m", "tests.labelling.study.victim", work, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3]) as child:
        assert child.stdout.readline() == "ready\n"
        done = [child.stdout.readline().strip()]
        time.sleep(random.Random(number).uniform(0, 0.25))
        child.kill()
        done += child.stdout.read().splitlines()
    record_property("journal left", Path(f"{path}-journal").exists())
    later = []
    if work == "migrating":
        with closing(Database(path)) as db:
            tables = {name for name in db.table_names() if name.startswith("later")}
            assert set(done) <= tables == {each.name for each in migrations(0).applied(db)}
        later = [migrations(len(tables) + 1)]
    with Study(path, migrations=later) as study:
        assert values(study, "PRAGMA integrity_check") == ["ok"]
        assert chain_fault(study.db) is None
        globals()[f"check_{work}"](study, done)
