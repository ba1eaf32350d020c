import sqlite3
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from labelling import clocks
from labelling.clocks import SECOND
from labelling.errors import Cancelled, Refusal
from labelling.study import Study, backups
from labelling.study.backups import back_up, list_backups, restore
from labelling.study.storage import Lost


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path / "home"))
    with Study.create(tmp_path / "site/Łódź depot.truthreel", "UTC") as study:
        yield study


def add_camera(study):
    with study.edit("add camera") as edit:
        edit.put("cameras", {"id": edit.next_id("cameras"), "name": "x" * 5000, "has_clock": True})


def cameras_in(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM cameras").fetchone()[0]


def test_only_a_changed_study_is_copied_again(study):
    assert back_up(study.path) == back_up(study.path)
    add_camera(study)
    back_up(study.path)
    assert [cameras_in(each.file) for each in list_backups(study.path)] == [1, 0]


def test_the_latest_are_kept_and_then_one_a_day(study, monkeypatch):
    for number in range(40):
        monkeypatch.setattr(clocks, "now", lambda number=number: number * 6 * 3600 * SECOND)
        add_camera(study)
        back_up(study.path)
    kept = [cameras_in(each.file) for each in list_backups()]
    assert kept == [40, 39, 38, 37, 36, 35, 34, 32, 28, 24, 20, 16]


@pytest.mark.parametrize(("limit", "own"), [("BYTES_FOR_ONE_STUDY", 3), ("BYTES_FOR_ALL", 2)])
def test_size_is_bounded_and_each_studys_newest_goes_last(study, tmp_path, monkeypatch, limit, own):
    Study.create(other := tmp_path / "other.truthreel", "UTC").close()
    monkeypatch.setattr(backups, limit, 3.5 * back_up(other).size)
    for _ in range(5):
        add_camera(study)
        back_up(study.path)
    assert (len(list_backups(study.path)), len(list_backups(other))) == (own, 1)


def test_a_damaged_study_is_not_backed_up_and_is_restored_beside_itself(study, run):
    add_camera(study)
    run("backup", "make", study.path)
    study.close()
    whole = study.path.read_bytes()
    study.path.write_bytes(damaged := whole[:-8192] + b"?" * 8192)
    with pytest.raises(Lost, match="damaged"):
        back_up(study.path)
    assert len(run("backup", "list", study.path, "--json")) == 1
    study.path.write_bytes(damaged := damaged[:9000])
    assert "truthreel backup restore" in run("labels", "list", study.path, refused=True)
    assert "Łódź depot restored.truthreel" in run("backup", "restore", study.path)
    assert study.path.read_bytes() == damaged
    assert cameras_in(study.path.with_stem("Łódź depot restored")) == 1
    assert "no backup 2" in run("backup", "restore", study.path, "--number", 2, refused=True)


def test_a_study_whose_folder_was_deleted_comes_back_in_its_place(study):
    back_up(study.path)
    study.close()
    study.path.unlink()
    study.path.parent.rmdir()
    assert restore(*list_backups(study.path)) == study.path
    Study(study.path).close()


def test_a_damaged_backup_is_not_restored(study):
    backup = back_up(study.path)
    backup.file.write_bytes(backup.file.read_bytes()[:9000])
    with pytest.raises(Refusal, match="Choose an earlier one"):
        restore(backup)
    assert list(study.path.parent.iterdir()) == [study.path]


def test_a_cancelled_backup_leaves_no_copy(study):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        back_up(study.path, cancel)
    assert [each.name for each in backups.backups_folder().glob("*/*")] == ["study.txt"]


def test_a_study_is_backed_up_before_a_migration(study):
    later = Migrations("later")
    later(name="new tables")(lambda db: db.create_table("extra", {"id": int}))
    Study(study.path, migrations=[later]).close()
    assert not list_backups()
    add_camera(study)
    later(name="drastic")(lambda db: db.execute("DELETE FROM cameras_history"))
    Study(study.path, migrations=[later]).close()
    assert (cameras_in(study.path), cameras_in(list_backups()[0].file)) == (0, 1)
