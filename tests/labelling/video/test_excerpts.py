import av
import pytest
from PIL import Image

from labelling.reviews.review import Review
from labelling.reviews.tasks import queue_free_reviews
from tests.footage_maker import frame_number, make_footage
from tests.studies import FRAME, STANDARD, at, gate_study

PICTURE = slice(0, 96), slice(160, 320)


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        yield study


def frames_of(path):
    with av.open(path) as video:
        return {frame.pts: frame.to_ndarray(format="rgb24") for frame in video.decode()}


def noon(seconds):
    return f"2026-06-14 12:00:{seconds:06.3f}"


def test_a_clip_crosses_files_and_shows_a_gap_as_a_card(run, study, tmp_path):
    run("clip", study.path, "--camera", "gate", "--from", noon(3.8), "--to", noon(20.2), "--out", "a.mp4")
    frames = frames_of(tmp_path / "a.mp4")
    card = frames.pop(105 * FRAME)
    assert card[:30].max() < 20
    assert [frame_number(each[PICTURE]) for each in frames.values()] == list(range(95, 205))
    assert list(frames)[-1] == (105 + 25 + 4) * FRAME
    first, second = (frames[time][96:].astype(int) for time in (0, FRAME))
    assert first[:, :60].max() > 200 and abs(first - second)[:, :60].max() < 60 < abs(first - second).max()


def test_a_label_gives_a_clip_and_a_still(run, study, tmp_path):
    review = Review(study, queue_free_reviews(study)[0])
    review.end_label(review.start_label(STANDARD.types[0], at(3)), at(5))
    (label,) = run("labels", "list", study.path, "--json")
    run("clip", study.path, "--label", label["id"][:8], "--out", "a.mp4")
    assert [frame_number(each[PICTURE]) for each in frames_of(tmp_path / "a.mp4").values()] == list(
        range(25, 175)
    )
    run("still", study.path, "--label", label["id"], "--out", "bare.png")
    run("still", study.path, "--label", label["id"], "--caption", "--out", "captioned.png")
    with Image.open(tmp_path / "bare.png") as bare:
        assert bare.size == (160, 96)
    assert frame_number(frames_of(tmp_path / "captioned.png")[0][PICTURE]) == 100


def test_refusals_leave_every_file_as_it_was(run, study, tmp_path):
    other = make_footage(tmp_path / "yard_20260614_120000.mp4")
    run("footage", "add", study.path, other)
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    gate = study.path, "--camera", "gate"
    clip = "clip", *gate, "--from", noon(10), "--to"
    assert "never overwritten" in run(*clip, noon(22), "--out", other, refused=True)
    assert "never overwritten" in run("still", *gate, "--at", noon(1), "--out", other, refused=True)
    assert "Nothing was recorded" in run(*clip, noon(12), "--out", "a.mp4", refused=True)
    assert "must end after" in run(*clip, noon(2), "--out", "a.mp4", refused=True)
    assert "--label, or --camera" in run("clip", *gate, "--out", "a.mp4", refused=True)
    assert "No label" in run("clip", study.path, "--label", "abc", "--out", "a.mp4", refused=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
