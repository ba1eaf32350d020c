import numpy as np
import pytest
from PIL import Image

from labelling.cameras import find_camera, list_cameras
from labelling.clock_checks import Check
from labelling.clocks import HOUR, MINUTE, SECOND
from labelling.errors import Refusal
from labelling.footage.catalogue import all_recordings, load_reel
from labelling.footage.corrections import Correction, check_camera_clocks, correct, stretch
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.footage.reel import Recording, Reel
from labelling.footage.triggered import looks_triggered
from labelling.reviews.counts import load_counts
from labelling.reviews.labels import load_labels
from labelling.reviews.reference import build_reference
from labelling.reviews.review import Review
from labelling.reviews.tasks import assign_task, list_tasks, queue_free_reviews
from labelling.spans import Spans
from labelling.video.stills import save_still
from tests.footage_maker import frame_number, make_footage
from tests.studies import NOON, STANDARD, at, gate_study, watch

FILES = [1, 2, 3]


@pytest.fixture
def study(tmp_path):
    """With a label from frame 51 to frame 133, a count on frame 77, and frames 25 to 174 signed off."""
    with gate_study(tmp_path) as study:
        review = Review(study, queue_free_reviews(study)[0])
        review.end_label(review.start_label(STANDARD.types[0], at(2.04)), at(5.32))
        review.set_count(at(3.08), "people", 3)
        watch(review, 1, 7)
        review.sign_off()
        yield study


def assert_on_its_frames(study):
    [camera], [label], [count], [task] = (
        list_cameras(study),
        load_labels(study, STANDARD),
        load_counts(study),
        list_tasks(study),
    )
    reviewed = build_reference(study).reviewed
    assert {label.camera, count.camera, task.camera.id} == {camera.id}
    assert set(reviewed["camera"]) == {camera.name}
    reel, picture, frames = load_reel(study, camera), study.path.with_name("still.png"), []
    edges = reviewed["start"].min(), reviewed["end"].max() - 2000, task.start, task.end - 2000
    for time in (label.start, label.end, count.time, *edges):
        save_still(reel, int(time), picture)
        frames.append(frame_number(np.array(Image.open(picture).convert("RGB"))))
    assert frames == [51, 133, 77, 25, 174, 0, 299]
    return label.start


def test_a_clock_check_moves_the_footage_with_its_work_and_holds_for_later_files(study, tmp_path):
    check_camera_clocks(study, list_cameras(study), Check(NOON, NOON + 90 * SECOND))
    assert assert_on_its_frames(study) == at(2.04 - 90)
    make_footage(tmp_path / "gate_20260614_130000.mp4", first_number=500)
    proposal = propose(study, probe_files([tmp_path]), IntakeOptions())
    assert len(proposal.known) == 3
    accept(study, proposal)
    assert all_recordings(study)[1][-1].start == at(3600 - 90)


@pytest.mark.parametrize(
    ("correction", "moved"),
    [
        (Correction(start="2026-06-15 12:00"), 24 * HOUR),
        (Correction(zone="Asia/Kolkata"), -330 * MINUTE),
        (Correction(camera="yard"), 0),
    ],
)
def test_corrections_keep_work_on_its_frames(study, correction, moved):
    correct(study, find_camera(study, "gate"), FILES, correction)
    assert assert_on_its_frames(study) == at(2.04) + moved


def test_stretching_again_and_again_keeps_work_on_its_frames(study):
    for factor in (0.3337, 0.9, 0.5):
        stretch(study, {1: factor, 2: 1 / factor, 3: 4.01})
        assert assert_on_its_frames(study) == pytest.approx(at(2.04 * factor), abs=2, rel=0)


def test_a_change_that_would_tear_work_apart_is_refused_whole(study):
    gate, before = find_camera(study, "gate"), study.last_entry()
    with pytest.raises(Refusal, match="another camera"):
        correct(study, gate, [2], Correction(camera="yard"))
    with pytest.raises(Refusal, match="end before it starts"):
        correct(study, gate, [2], Correction(start="2026-06-14 11:00"))
    assert (study.last_entry(), assert_on_its_frames(study)) == (before, at(2.04))


def test_a_sampled_task_stays_in_true_time(study):
    task = assign_task(study, find_camera(study, "gate"), at(20), at(24))
    check_camera_clocks(study, [task.camera], Check(NOON, NOON + SECOND))
    assert list_tasks(study)[-1] == task


def test_a_clip_that_is_given_a_start_gains_a_clock(run):
    run("new", "s.truthreel", "--tz", "UTC")
    run("footage", "add", "s.truthreel", make_footage("door.mp4"))
    run("footage", "correct", "s.truthreel", "--camera", "door", "--start", "2026-06-14 12:00")
    assert run("footage", "list", "s.truthreel", "--json")[0]["start"] == "2026-06-14T12:00:00+00:00"


def test_what_looks_triggered():
    def reel(every, length):
        return Reel(Recording(n, None, "", NOON + n * every, length) for n in range(40))

    bursts = reel(20 * MINUTE, MINUTE)
    assert looks_triggered(bursts.recorded, Spans())
    assert not looks_triggered(bursts.recorded, bursts.recorded.shift(10 * SECOND))
    assert not looks_triggered(reel(MINUTE, 52 * SECOND).recorded, Spans())
    assert not looks_triggered(reel(24 * HOUR, 8 * HOUR).recorded, Spans())
