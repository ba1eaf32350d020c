import shutil
import wave

import pytest

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.folders import cache_folder
from labelling.footage.reel import Reel
from labelling.video.index import load_index
from labelling.video.probe import probe
from labelling.video.stills import save_still
from tests.footage_maker import make_footage, recording_of


def test_a_file_is_described(tmp_path):
    found = probe(make_footage(tmp_path / "gate: 100% é.mp4", fps=10, created="2024-06-14T00:00:05Z"))
    assert (found.length, found.width, found.height) == (5 * SECOND, 160, 96)
    assert (found.codec, found.frame_rate, found.raw) == ("h264", 10, False)
    assert found.tagged_start == 1_718_323_205 * SECOND


def test_a_date_tag_left_at_zero_is_no_date(tmp_path):
    assert probe(make_footage(tmp_path / "a.mkv", created="2001-01-01T00:00:00Z")).tagged_start is None


def test_the_fingerprint_follows_the_content(tmp_path):
    path = make_footage(tmp_path / "a.mp4")
    copy, other = shutil.copy(path, tmp_path / "b.mp4"), make_footage(tmp_path / "c.mp4", first_number=1)
    assert probe(path).fingerprint == probe(copy).fingerprint != probe(other).fingerprint


def test_a_raw_stream_takes_the_rate_that_it_is_given(tmp_path):
    path = make_footage(tmp_path / "a.h264")
    assert (probe(path, 10).length, probe(path, 50).length, probe(path, 10).raw) == (5 * SECOND, SECOND, True)
    for fps, cause in [(None, "Give its frame rate"), (0, "Give a rate"), (float("nan"), "Give a rate")]:
        with pytest.raises(Refusal, match=cause):
            probe(path, fps)


def test_what_is_not_footage_is_refused_by_name_and_cause(tmp_path):
    video = make_footage(tmp_path / "good.mp4")
    (tmp_path / "cut.mp4").write_bytes(video.read_bytes()[:2000])
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Not a video.\n" * 500, encoding="utf-8")
    (tmp_path / "folder.mp4").mkdir()
    save_still(Reel([recording_of(video)]), 0, tmp_path / "still.png")
    make_footage(tmp_path / "photo.jpg", frames=1, codec="mjpeg", container="mjpeg")
    make_footage(tmp_path / "single.mp4", frames=1)
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    for name, cause in {
        "cut.mp4": "moov",
        "empty.mp4": "is empty",
        "notes.txt": "not a video",
        "sound.wav": "not a video",
        "folder.mp4": "not a file",
        "absent.mp4": "cannot be read",
        "still.png": "still image",
        "photo.jpg": "still image",
        "single.mp4": "still image",
    }.items():
        with pytest.raises(Refusal, match=f"{name} .*{cause}"):
            probe(tmp_path / name, 25)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_cannot_pull_in_another_file(name, text, tmp_path):
    make_footage(tmp_path / "other.ts")
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(Refusal, match="not a video"):
        probe(tmp_path / name)


def test_a_long_dropout_keeps_its_place_and_has_no_picture(tmp_path):
    times = [each / 25 + 60 * (each >= 25) for each in range(50)]
    index = load_index(make_footage(tmp_path / "a.mkv", times=times), None)
    assert index.length == 62 * SECOND
    assert index.damaged.nonzero()[0].tolist() == [25]
    assert index.times[25:27].tolist() == [SECOND, 61 * SECOND]


def test_a_spoilt_cache_is_rebuilt(tmp_path):
    path = make_footage(tmp_path / "a.ts", first_number=777)
    found = probe(path)
    (kept,) = cache_folder().rglob(f"{found.fingerprint}*")
    kept.write_bytes(kept.read_bytes()[:500])
    assert probe(path) == found
