import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Database

from labelling.errors import Refusal
from labelling.study import Study
from labelling.study.file import MANAGER_MIGRATIONS
from metrics.schema import MIGRATIONS
from tests.studies import gate_study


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


@pytest.mark.parametrize("tables", ["labelling", "metrics", "yet to be invented"])
def test_a_newer_study_is_refused_untouched(run, tmp_path, tables):
    path = tmp_path / "a.truthreel"
    with Study.create(path, "UTC") as study, study.transaction():
        study.db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES (?, 'later')", [tables])
    before = path.read_bytes()
    for command in (["labels", "list"], ["score"]):
        assert "newer Truthreel" in run(*command, path, refused=True)
    assert path.read_bytes() == before


def test_the_reviewers_side_knows_the_managers_migrations():
    pending = MIGRATIONS.pending(Database(memory=True))
    assert {(MIGRATIONS.name, each.name) for each in pending} == MANAGER_MIGRATIONS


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
