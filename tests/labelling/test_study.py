import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from labelling.errors import Refusal
from labelling.study import Study
from tests.studies import gate_study

LABELLER = """
import itertools, sys
from pathlib import Path
from labelling.reviews.review import Review
from labelling.reviews.tasks import queue, queue_free_reviews
from labelling.study import Study

study = Study(Path(sys.argv[1]))
queue_free_reviews(study)
review = Review(study, queue(study)[0])
for step in itertools.count():
    print(review.start_label(review.standard.types[0], review.task.start + step).id, flush=True)
"""


def test_a_kill_loses_no_edit_that_was_acknowledged(tmp_path):
    with gate_study(tmp_path) as study:
        path = study.path
    delays, acknowledged = random.Random(1), set()
    for _ in range(5):
        with subprocess.Popen(
            [sys.executable, "-c", LABELLER, path], stdout=subprocess.PIPE, text=True
        ) as child:
            acknowledged.add(child.stdout.readline().strip())
            time.sleep(delays.uniform(0, 0.1))
            child.kill()
            acknowledged |= set(child.stdout.read().split())
        with Study(path) as study:
            assert acknowledged <= {row["id"] for row in study.rows("SELECT id FROM labels")}
            assert study.rows("PRAGMA integrity_check") == [{"integrity_check": "ok"}]


def test_a_failed_edit_leaves_nothing(tmp_path):
    with Study.create(tmp_path / "a.truthreel", "UTC") as study:
        with pytest.raises(Refusal), study.edit("try") as edit:
            edit.put("cameras", {"id": 1, "name": "gate", "has_clock": True})
            raise Refusal("No.")
        assert (study.rows("SELECT * FROM cameras_history"), study.last_entry()) == ([], 1)


@pytest.mark.parametrize("content", [b"", b"camera,type,start\n" * 100, None])
def test_a_file_that_is_no_study_is_refused_untouched(tmp_path, content):
    path = tmp_path / "other.truthreel"
    if content is None:
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE other (id)")
    else:
        path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(Refusal, match=r"other\.truthreel is not a Truthreel study"):
        Study(path)
    assert path.read_bytes() == before


def test_a_newer_study_is_refused_untouched(tmp_path):
    path = tmp_path / "a.truthreel"
    with Study.create(path, "UTC") as study, study.transaction():
        study.db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('labelling', 'later')")
    before = path.read_bytes()
    with pytest.raises(Refusal, match="newer Truthreel"):
        Study(path)
    assert path.read_bytes() == before


def test_a_new_study_replaces_no_file(tmp_path):
    (tmp_path / "a.truthreel").write_text("mine")
    with pytest.raises(Refusal, match="already exists"):
        Study.create(tmp_path / "a.truthreel", "UTC")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM alerts",
        "SELECT count(*) FROM alerts",
        "SELECT name FROM systems",
        "SELECT source FROM imports_history",
        "SELECT detail FROM log",
        "DELETE FROM log",
        "ATTACH ':memory:' AS other",
    ],
)
def test_a_blindfolded_connection_is_denied_the_managers_tables(tmp_path, sql):
    with (
        gate_study(tmp_path) as study,
        pytest.raises(sqlite3.DatabaseError, match=r"prohibited|not authorized"),
    ):
        study.blindfold().db.execute(sql)
