import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest

from labelling.cameras import find_camera
from labelling.errors import Cancelled
from labelling.folders import cache_folder
from labelling.footage.catalogue import camera_recordings
from labelling.reviews.tasks import assign_task
from labelling.scan.cache import trim_cache
from labelling.scan.plan import pieces_of_study
from labelling.scan.previews import claim, preview_at, scan_folder
from labelling.scan.runner import scan_pieces
from labelling.scan.workers import Workers
from tests.studies import at, gate_study


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        yield study


@pytest.fixture
def recordings(study):
    return camera_recordings(study, find_camera(study, "gate"))


def scan(study, step=lambda outcome: None):
    with ThreadPoolExecutor(1) as executor:
        return scan_pieces(pieces_of_study(study), executor, 1, step)


def in_cache(recordings):
    return [(scan_folder(each) / "0.npz").exists() for each in recordings]


def test_open_tasks_come_first_and_a_stopped_scan_resumes(study, recordings):
    def stop_after_one(outcome):
        if outcome.pieces:
            raise Cancelled

    assign_task(study, find_camera(study, "gate"), at(21), at(23))
    with pytest.raises(Cancelled):
        scan(study, stop_after_one)
    assert in_cache(recordings) == [False, False, True]
    assert scan(study).summary() == "Scanned 8 s of footage. 4 s had been scanned already."


def test_a_site_larger_than_the_cache_does_not_thrash(study, recordings, monkeypatch):
    scan(study)
    size = claim(recordings[0], 0)
    trim_cache(0)
    assert not list(cache_folder().glob("*/*"))
    monkeypatch.setenv("TRUTHREEL_CACHE_GB", str(2.4 * size / 1e9))
    first, second = scan(study), scan(study)
    assert first.full and first.made and second.full and (second.made, second.found) == (0, first.made)
    assert in_cache(recordings) == [True, True, False]


def test_the_least_recently_used_goes(study, recordings):
    scan(study)
    files = [path for path in cache_folder().rglob("*") if path.is_file()]
    for path in files:
        os.utime(path, (1000, 1000) if path.parent.name == "scans" else (2000, 2000))
    used = claim(recordings[1], 0)
    trim_cache(used)
    assert in_cache(recordings) == [False, True, False]
    assert not list(cache_folder().glob("indexes/*"))


def test_a_spoilt_piece_is_scanned_again(study, recordings):
    scan(study)
    (scan_folder(recordings[0]) / "0.npz").write_bytes(b"PK half")
    (scan_folder(recordings[1]) / "0.mp4").unlink()
    assert preview_at(recordings[0], 0) is preview_at(recordings[1], 0) is None
    assert scan(study).made == at(8) - at(0)


def test_the_command_leaves_out_an_offline_file_and_no_process(run, study, recordings):
    recordings[1].path.unlink()
    output = run("scan", study.path)
    assert "Scanned 8 s" in output and recordings[1].path.name in output
    assert in_cache(recordings) == [True, False, True]
    assert not multiprocessing.active_children()


def test_a_cluster_fills_this_computers_cache(run, study, recordings, tmp_path):
    distributed = pytest.importorskip("distributed")
    elsewhere = {"TRUTHREEL_HOME": str(tmp_path / "elsewhere")}
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        env=elsewhere,
    ) as cluster:
        assert "Scanned 12 s" in run("scan", study.path, "--scheduler", cluster.scheduler_address)
    assert all(preview_at(each, 0) for each in recordings)
    assert len(list((tmp_path / "elsewhere").glob("cache/indexes/*"))) == 3


def test_without_dask_the_command_says_what_to_install(run, study, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "truthreel[cluster]" in run("scan", study.path, "--scheduler", "unused", refused=True)


def test_workers_outlive_a_crash():
    with Workers(1, urgent=True) as workers:
        with pytest.raises(BrokenExecutor):
            workers.submit(os._exit, 1).result()
        assert workers.submit(abs, -1).result() == 1


def test_workers_end_when_the_app_is_killed():
    script = (
        "import os, time; from labelling.scan.workers import Workers; w = Workers(1, urgent=True);"
        "w.submit(abs, 1).result(); w.submit(time.sleep, 600); os._exit(0)"
    )
    # The pipes close only when every process that shares them has gone.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode == 0


def test_workers_end_even_while_a_result_is_half_sent():
    reading_stopped = threading.Event()

    def stop_reading(_):
        reading_stopped.set()
        time.sleep(0.6)

    with Workers(1, urgent=True) as workers:
        workers.submit(time.sleep, 0.1).add_done_callback(stop_reading)
        workers.submit(bytes, 1_000_000)  # More than a pipe holds.
        assert reading_stopped.wait(30)
        time.sleep(0.3)
    assert not multiprocessing.active_children()
