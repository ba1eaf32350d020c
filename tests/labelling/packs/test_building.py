import shutil
import sqlite3
from contextlib import closing

import av
import numpy as np
import pytest

from labelling.cameras import find_camera, list_cameras
from labelling.clocks import MINUTE, SECOND
from labelling.errors import Cancelled, Refusal
from labelling.footage.catalogue import load_reel
from labelling.packs.building import build_pack, start_pack
from labelling.packs.choosing import order_pack
from labelling.packs.opening import open_pack
from labelling.packs.register import find_pack, recall_pack, standings
from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks, queue
from labelling.scan.previews import PREVIEW_GAP, preview_at
from labelling.study import Study
from labelling.video.preview_clip import PreviewClip, PreviewReader
from tests.footage_maker import frame_number, make_footage, scan_recording
from tests.pack_maker import assign, finish, make_pack, mark, reviewing
from tests.studies import at, gate_study, write_table


@pytest.fixture
def study(tmp_path, monkeypatch):
    # A pack carries whatever previews the cache holds, and other tests scan the same footage.
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path / "home"))
    with gate_study(tmp_path / "site") as study:
        yield study


def with_tags_sound_and_subtitles(plain, path, words):
    with av.open(plain) as source, av.open(path, "w") as output:
        output.metadata["title"] = words
        video = output.add_stream_from_template(source.streams.video[0])
        video.metadata["title"] = words
        sound = output.add_stream("pcm_u8", rate=8000, layout="mono")
        output.add_attachment("alerts.txt", "text/plain", words.encode())
        samples = np.frombuffer(words.encode() * 100, np.uint8)[None]
        frame = av.AudioFrame.from_ndarray(samples, format="u8", layout="mono")
        frame.sample_rate, frame.pts = 8000, 0
        output.mux(sound.encode(frame))
        for packet in source.demux():
            if packet.size:
                packet.stream = video
                output.mux(packet)


def test_planted_text_is_in_no_byte_or_file_name_of_a_pack(run, tmp_path):
    site = tmp_path / "MARKER-folder"
    site.mkdir()
    path = site / "MARKER-study.truthreel"
    run("new", path, "--tz", "UTC")
    run("standard", "add", path, "fall")
    plain = make_footage(tmp_path / "plain.mp4", frames=200)
    with_tags_sound_and_subtitles(plain, site / "MARKER-export.mkv", "MARKER-tag")
    run("footage", "add", path, site / "MARKER-export.mkv", "--camera", "gate", "--start", "2026-06-14 12:00")
    run("footage", "add", path, make_footage(site / "MARKER-fall.mp4", first_number=500))
    alerts = write_table(
        site / "MARKER.csv", "camera,type,start,comment", ("gate", "fall", 2, "MARKER-alert")
    )
    run("alerts", "import", path, alerts, "--system", "MARKER-system")
    run("tasks", "queue", path)
    with Study(path, "MARKER-person") as study:
        for task in list_tasks(study):
            review = Review(study, task)
            review.describe(mark(review, task.start, task.start + SECOND), note="MARKER-note")
    run("pack", "create", path, "--reviewer", "Ana", "--out", "pack")

    files = [each for each in (tmp_path / "pack").rglob("*") if each.is_file()]
    assert sum(each.suffix == ".mp4" for each in files) == 2
    for file in files:
        content = str(file.relative_to(tmp_path / "pack")).encode() + file.read_bytes()
        assert not any("marker".encode(code) in content.lower() for code in ("ascii", "utf-16-le")), file
        if file.suffix == ".mp4":
            with av.open(file) as clip:
                assert [each.type for each in clip.streams] == ["video"]
                assert clip.metadata.keys() <= {"major_brand", "minor_version", "compatible_brands"}
    with closing(sqlite3.connect(open_pack(tmp_path / "pack").file)) as db:
        assert db.execute("SELECT DISTINCT person FROM log").fetchall() == [("Ana",)]
        assert not db.execute("SELECT name FROM sqlite_master WHERE name LIKE '%alert%'").fetchall()


def test_tasks_are_shuffled_and_numbered_afresh(study, tmp_path):
    assign(study, *((second / 4, second / 4 + 0.2) for second in range(30)))
    with Study(make_pack(study, tmp_path / "pack", count=20)) as pack:
        tasks = list_tasks(pack)
    assert [task.id for task in tasks] == list(range(1, 21))
    assert tasks != sorted(tasks, key=lambda task: task.start)


def test_a_clip_holds_the_task_and_its_margin_and_little_else(run, tmp_path):
    run("new", "a.truthreel", "--tz", "UTC")
    run("standard", "add", "a.truthreel", "fall")
    run(
        "footage",
        "add",
        "a.truthreel",
        make_footage(tmp_path / "gate_20260614_120000.mp4", 1200, fps=1, gop=10),
    )
    with Study(tmp_path / "a.truthreel") as study:
        assign(study, (505, 565))
    shown = run("pack", "create", "a.truthreel", "--reviewer", "Ana", "--out", "pack")
    assert shown.startswith("1 task, 60 s to review, about 1 MB.")
    with reviewing(tmp_path / "pack") as review:
        assert list(review.reel.recorded) == [(at(500) - 5 * MINUTE, at(570) + 5 * MINUTE)]


def test_a_task_is_in_one_pack_or_queue_at_a_time_until_it_is_recalled(study, tmp_path):
    assign(study, (0, 2), (2, 4), (4, 6), (6, 8))
    make_pack(study, tmp_path / "ana", share=0.5)
    make_pack(study, tmp_path / "ben", "Ben")
    assert sorted(find_pack(study, 1).tasks + find_pack(study, 2).tasks) == [1, 2, 3, 4]
    assert queue(study) == []
    with pytest.raises(Refusal, match="No task is left for Cy"):
        order_pack(study, "Cy")
    recall_pack(study, find_pack(study, 1))
    assert [task.id for task in queue(study)] == sorted(find_pack(study, 1).tasks)
    assert [each.state for each in standings(study)] == ["recalled", "out"]


def test_examples_and_the_zones_of_its_own_cameras_travel(study, tmp_path):
    assign(study, (0, 2))
    with study.edit("draw") as edit:
        edit.put("examples", {"id": 1, "type": "fall", "counts": True, "caption": "", "picture": b"still"})
        edit.put("zones", {"id": 1, "camera": 1, "name": "ramp", "picture": b"frame"})
        edit.put("zones", {"id": 2, "camera": 2, "name": "dock"})
    file = make_pack(study, tmp_path / "pack")
    with Study(file).blindfold() as pack:
        assert pack.rows("SELECT picture FROM examples") == [{"picture": b"still"}]
        assert pack.db.execute("SELECT camera, name, picture FROM zones").fetchall() == [(1, "ramp", None)]


def test_a_second_review_goes_to_someone_else_who_is_not_told_what_it_is(study, tmp_path):
    first, second = assign(study, (0, 2), (0, 2))
    with study.edit("second opinion") as edit:
        edit.change("tasks", second.id, second_of=first.id)
    files = [make_pack(study, tmp_path / "ana")]
    with pytest.raises(Refusal, match="No task is left"):
        order_pack(study, "ANA")
    files.append(make_pack(study, tmp_path / "ben", "Ben"))
    for file in files:
        with Study(file) as pack:
            assert pack.rows("SELECT second_of FROM tasks") == [{"second_of": None}]


def test_asking_for_the_size_changes_nothing(study, run, tmp_path):
    content = study.path.read_bytes()
    shown = run("pack", "create", study.path, "--reviewer", "Ana", "--out", "pack", "--dry-run")
    assert shown == "1 task, 24 s to review, about 1 MB.\n"
    assert study.path.read_bytes() == content
    assert not (tmp_path / "pack").exists()


def test_tasks_whose_files_are_away_are_left_out_and_counted(study):
    assign(study, (0, 2), (20, 22))
    (study.path.parent / "gate_20260614_120020.mp4").unlink()
    order = order_pack(study, "Ana")
    assert [task.start for task in order.tasks] == [at(0)]
    assert "Left out for want of footage: 1 open task" in order.describe()


def test_a_file_that_has_changed_costs_only_its_own_task(study, run, tmp_path):
    assign(study, (0, 2), (20, 22))
    make_footage(study.path.parent / "gate_20260614_120020.mp4")
    shown = run("pack", "create", study.path, "--reviewer", "Ana", "--out", "pack")
    assert "has changed since" in shown
    assert "back in the queue: 1 task" in shown
    assert find_pack(study, 1).tasks == [row["id"] for row in study.rows("SELECT id FROM tasks_out")] == [1]
    finish(tmp_path / "pack")
    assert "1 signed off" in run("pack", "merge", study.path, "pack")


def test_a_task_that_the_reviewer_has_begun_here_stays_here(study):
    begun, _ = assign(study, (0, 2), (20, 22))
    mark(Review(study, begun), at(1), at(1.5))
    assert len(order_pack(study, "FIRST").tasks) == 1
    assert len(order_pack(study, "Ana").tasks) == 2


def test_an_interrupted_build_carries_on_without_cutting_again(study, run, tmp_path):
    folder = tmp_path / "pack"

    def stop_after_one(done, total):
        if list(folder.glob("clips/*.mp4")) and list(folder.glob("clips/*.draft")):
            raise Cancelled

    with pytest.raises(Cancelled):
        build_pack(study, start_pack(study, order_pack(study, "Ana"), folder), stop_after_one)
    (first,) = folder.glob("clips/*.mp4")
    cut_at = first.stat().st_mtime_ns
    assert standings(study)[0].state == "unfinished"
    assert "not a Truthreel pack" in run("pack", "merge", study.path, folder, refused=True)
    assert "Carrying on" in run("pack", "create", study.path, "--reviewer", "ana", "--out", folder)
    assert first.stat().st_mtime_ns == cut_at
    assert sorted(each.suffix for each in folder.glob("clips/*")) == [".mp4"] * 3
    assert [each.state for each in standings(study)] == ["out"]
    finish(folder)


def test_unmerged_work_is_never_overwritten(study, run, tmp_path):
    assign(study, (0, 2), (2, 4))
    file = make_pack(study, tmp_path / "pack", count=1)
    finish(file)
    content, entry = file.read_bytes(), study.last_entry()
    for out in (file.parent, file, study.path.parent):
        assert "overwritten" in run(
            "pack", "create", study.path, "--reviewer", "Ana", "--out", out, refused=True
        )
    assert (file.read_bytes(), study.last_entry()) == (content, entry)


def test_a_pack_carries_previews_to_a_computer_with_an_empty_cache(run, tmp_path, monkeypatch):
    run("new", "a.truthreel", "--tz", "UTC")
    run("standard", "add", "a.truthreel", "fall")
    run(
        "footage",
        "add",
        "a.truthreel",
        make_footage(tmp_path / "gate_20260614_120000.mp4", 1300, fps=5, gop=7),
    )
    with Study(tmp_path / "a.truthreel") as study:
        scan_recording(load_reel(study, find_camera(study, "gate")).pieces[0].recording)
        assign(study, (100, 230))
        make_pack(study, tmp_path / "pack")
    monkeypatch.setenv("TRUTHREEL_HOME", str(tmp_path / "laptop"))
    with Study(open_pack(shutil.move(tmp_path / "pack", tmp_path / "moved")).file) as pack:
        (piece,) = load_reel(pack, list_cameras(pack)[0]).pieces
    for time in (0, 2 * MINUTE):
        preview = preview_at(piece.recording, time)
        assert preview.times[0] <= preview.start
        assert preview.ends[-1] >= preview.end
        assert np.diff(preview.times).max() <= PREVIEW_GAP
        assert len(preview.activity) == -((preview.start - preview.end) // SECOND)
        with closing(PreviewReader(PreviewClip(preview.path, preview.times))) as reader:
            for number, shown in enumerate(preview.times):
                picture = reader.advance(number, {number})[number].yuv.to_ndarray(format="rgb24")
                assert frame_number(picture) == (piece.start + shown - at(0)) * 5 // SECOND


def tamper(file, *statements):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(";".join(statements))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE recordings_history SET path = '../site/gate_20260614_120000.mp4'",
        "UPDATE recordings_history SET path = 'clips/../../site/gate_20260614_120000.mp4'",
        "UPDATE recordings_history SET fingerprint = '../../elsewhere'",
        "UPDATE recordings_history SET fps = '/../../elsewhere'",
        "CREATE TRIGGER planted AFTER INSERT ON log BEGIN DELETE FROM labels_history; END",
        "DROP VIEW recordings; CREATE VIEW recordings AS SELECT 1 AS id, '../other.mp4' AS path",
    ],
)
def test_a_pack_that_points_outside_its_folder_is_not_opened(statement, study, run, tmp_path):
    tamper(make_pack(study, tmp_path / "pack"), statement)
    assert "altered" in run(tmp_path / "pack", refused=True)


@pytest.mark.parametrize("pattern", ["clips", "clips/*.mp4", "*.truthreel"])
def test_a_pack_with_a_link_in_it_is_not_opened(pattern, study, tmp_path):
    folder = make_pack(study, tmp_path / "pack").parent
    inside = next(folder.glob(pattern))
    inside.symlink_to(inside.rename(tmp_path / "outside"))
    with pytest.raises(Refusal, match="is a link"):
        open_pack(folder)


def test_a_pack_that_was_copied_in_part_says_so(study, tmp_path):
    file = make_pack(study, tmp_path / "pack")
    with pytest.raises(Refusal, match="no clips beside it"):
        open_pack(shutil.copy(file, tmp_path / file.name))
    next(file.parent.glob("clips/*")).unlink()
    with pytest.raises(Refusal, match="is missing"):
        open_pack(file)


def test_a_journal_that_names_another_file_is_not_played(study, tmp_path):
    file = make_pack(study, tmp_path / "pack")
    file.with_name(f"{file.name}-journal").write_bytes(b"name" + bytes.fromhex("d9d505f920a163d7"))
    with pytest.raises(Refusal, match="its journal"):
        open_pack(file)
