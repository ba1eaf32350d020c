import math

import av
import numpy as np
import pytest

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.previews import PIECE, PREVIEW_GAP, preview_at
from labelling.scan.survey import ACTIVE_SPEED, Survey
from labelling.spans import Spans
from labelling.video.index import load_index
from tests.footage_maker import frame_number, make_footage, recording_of, scan_recording
from tests.scenes import Figure, make_yard


def scanned(path):
    recording = recording_of(path)
    scan_recording(recording)
    return recording


def pictures(preview):
    with av.open(preview.path) as video:
        return {frame.pts: frame.to_ndarray(format="rgb24") for frame in video.decode()}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("turned.mp4", {"rotation": 90, "b_frames": 2, "fps": 29.97}),
        ("unstamped.avi", {"codec": "mpeg4", "b_frames": 2}),
        ("open.ts", {"b_frames": 3, "open_gop": True, "first_time": 5000}),
        ("full-range.mkv", {"codec": "mjpeg"}),
        ("wide.mp4", {"size": (1280, 96)}),
    ],
)
def test_each_picture_is_stamped_with_its_own_frame(tmp_path, name, options):
    recording = scanned(make_footage(tmp_path / name, frames=80, **options))
    preview, index = preview_at(recording, 0), load_index(recording.path, None)
    shown = pictures(preview)
    assert list(shown) == preview.times.tolist()
    assert [index.times[frame_number(each)] for each in shown.values()] == list(shown)
    assert (preview.times[0], preview.ends[-1]) == (0, recording.length)
    assert np.diff(preview.times).max() <= PREVIEW_GAP
    assert shown[0].shape[1] <= 640


def test_neighbouring_pieces_share_a_picture(tmp_path):
    recording = scanned(make_footage(tmp_path / "slow.mp4", frames=130, fps=0.9))
    first, second = preview_at(recording, PIECE - 1), preview_at(recording, PIECE)
    assert first.times[-1] == second.times[0] <= PIECE < second.ends[0]
    assert len(first.times) + len(second.times) == 131


def test_damage_is_not_hidden(tmp_path):
    path = make_footage(tmp_path / "torn.mp4", frames=100)
    index, data = load_index(path, None), bytearray(path.read_bytes())
    start, size = int(index.positions[30]), int(index.sizes[30])
    data[start : start + size] = b"\xff" * size
    path.write_bytes(data)
    preview = preview_at(scanned(path), 0)
    assert list(preview.damaged) == [(30 * SECOND // 25, 2 * SECOND)]
    numbers = {frame_number(each) for each in pictures(preview).values()}
    assert {29, 50} <= numbers and numbers.isdisjoint(range(30, 50))


def test_activity_sets_the_pace_and_a_quiet_scene_is_not_frozen(tmp_path):
    walker = Figure(30, 33, 100, 90, pace=12)
    recording = scanned(make_yard(tmp_path / "yard.mp4", 75, [walker], black=(40, 44), frozen=(48, 75)))
    survey = Survey(Reel([recording]), 0, recording.length)
    paces = [survey.pace(round(second * SECOND)) for second in (10, 25, 29.5, 32, 37, 60)]
    assert paces == [math.inf, math.inf, ACTIVE_SPEED, ACTIVE_SPEED, math.inf, math.inf]
    assert survey.black == Spans([(40 * SECOND, 44 * SECOND)])
    ((start, end),) = survey.frozen
    assert 47 * SECOND < start < 53 * SECOND and end > 74 * SECOND
