"""A full disk, a read-only folder, and a second copy of the program."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from labelling.errors import Refusal
from labelling.packs.chain import chain_fault
from labelling.packs.opening import is_pack
from labelling.reviews.review import Review
from labelling.reviews.tasks import queue
from labelling.study import Study
from labelling.study.storage import Lost, waiting_at_most
from tests.pack_maker import assign, mark
from tests.studies import at, gate_study, watch

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's permissions, limits or locks")


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        assign(study, (0, 4))
        yield study


def review_in(study):
    return Review(study, queue(study)[0])


def command(*arguments, first=""):
    """Run a command in a process of its own, after a line of Python that worsens its world."""
    script = f"import resource, main\n{first}\nmain.main()"
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


def test_a_full_disk_refuses_the_edit_and_keeps_what_was_watched(study):
    review = review_in(study)
    label = mark(review, at(1), at(2))
    watch(review, 0, 8)
    study.db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Refusal, match="disk is full"):
        review.describe(label, note="x" * 100_000)
    # Here the watched time is written, and then taken back with the rest.
    with pytest.raises(Refusal, match="disk is full"), study.edit("fill", padding="x" * 100_000):
        review.save_progress()
    assert review.labels[label.id] == label
    study.db.execute("PRAGMA max_page_count = 1000000")
    review.save_progress()
    assert not review_in(study).unwatched()
    assert chain_fault(study.db) is None


@posix_only
def test_an_import_that_runs_out_of_room_leaves_the_study_as_it_was(study, tmp_path):
    rows = (f"gate,fall,2026-06-14T12:00:{n / 1000:06.3f}Z\n" for n in range(20_000))
    (tmp_path / "alerts.csv").write_text("camera,type,start\n" + "".join(rows), encoding="utf-8")
    before = list(study.db.conn.iterdump())
    limit = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({study.path.stat().st_size + 20_000},) * 2)"
    ran = command("alerts", "import", study.path, tmp_path / "alerts.csv", "--system", "A", first=limit)
    assert "not full" in ran.stderr and "Traceback" not in ran.stderr
    assert list(study.db.conn.iterdump()) == before


READ_ONLY = """
import os, sys
from pathlib import Path
from labelling.errors import Refusal
from labelling.study import Study

Study(Path(sys.argv[1])).close()  # So that all is loaded while the code may still be read.
if os.getuid() == 0:
    os.setuid(65534)
with Study(Path(sys.argv[1]), "Ana") as study:
    print(study.rows("SELECT name FROM cameras"))
    try:
        with study.edit("try"):
            pass
    except Refusal as refusal:
        print(refusal)
"""


@posix_only
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_study_can_be_read_and_says_why_it_cannot_be_changed(study, folder_mode, file_mode):
    with tempfile.TemporaryDirectory() as folder:  # Only its owner may enter pytest's own.
        path = Path(shutil.copy(study.path, folder))
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        said = subprocess.check_output([sys.executable, "-c", READ_ONLY, path], text=True)
        assert "gate" in said and "it or its folder is read-only" in said
        assert path.read_bytes() == study.path.read_bytes()


@posix_only
def test_no_edit_is_acknowledged_once_the_file_is_deleted(study):
    review = review_in(study)
    study.path.unlink()
    with pytest.raises(Lost, match="moved or deleted"):
        mark(review, at(1), at(2))


def test_people_who_write_at_once_share_one_log(study):
    def label_away(person):
        with Study(study.path, person).blindfold() as own:
            review = Review(own, task)
            return [mark(review, at(1), at(2)).id for _ in range(15)]

    (task,) = queue(study)
    with ThreadPoolExecutor(3) as pool:
        made = {label for labels in pool.map(label_away, ["Ana", "Ben", "Cy"]) for label in labels}
    assert {row["id"] for row in study.rows("SELECT id FROM labels")} == made
    assert chain_fault(study.db) is None


def test_a_second_window_on_the_same_task_overwrites_nothing(study):
    first = review_in(study)
    label = mark(first, at(1), at(2))
    with study.again().blindfold() as other:
        second = review_in(other)
        first.describe(label, note="from the first")
        with pytest.raises(Refusal, match="another window"):
            second.move_edge(label, "end", at(3))
        moved = second.move_edge(second.labels[label.id], "end", at(3))
        assert (moved.note, moved.end) == ("from the first", at(3))
        watch(second, 0, 8)
        second.sign_off()
    for words in ("another window", "signed off"):
        with pytest.raises(Refusal, match=words):
            first.remove_label(label)
    assert review_in(study).labels == {label.id: moved}


def test_during_a_long_import_others_can_read_and_are_told_to_wait(study):
    with waiting_at_most(0.01), study.again() as other:
        review = review_in(other)
        with study.edit("import") as edit:
            edit.put("examples", {"id": 1, "picture": bytes(20_000_000)})
            assert other.rows("SELECT id FROM examples") == []
            with pytest.raises(Refusal, match="in use by an import"):
                mark(review, at(1), at(2))
        assert mark(review, at(1), at(2)).end == at(2)


@posix_only
def test_asking_whether_a_study_is_a_pack_keeps_its_lock(study):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with study.transaction():
        assert not is_pack(study.path)
        assert (
            b"locked"
            in subprocess.run([sys.executable, "-c", script, study.path], capture_output=True).stderr
        )
