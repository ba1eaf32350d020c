import shutil
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from labelling.errors import Refusal
from labelling.packs.cutting import Cutter
from labelling.packs.scrubbing import Scrubber
from labelling.spans import Spans
from labelling.video.index import load_index
from labelling.video.reader import Reader
from tests.awkward_footage import KINDS, make_awkward
from tests.footage_maker import frame_number, make_footage


def pictures(path, index):
    with closing(Reader(path, index)) as reader:
        return [reader.picture(number) for number in range(len(index.damaged))]


def numbers_in(path, index):
    return [each and frame_number(each.yuv.to_ndarray(format="rgb24")) for each in pictures(path, index)]


def cut_out(path, start, end):
    """Each clip's cut, path and length."""
    with closing(Cutter(path, load_index(path, 25), lambda copied: None)) as cutter:
        for cut in cutter.cuts(Spans([(start, end)])):
            clip = path.with_name(f"clip-{start}-{cut.origin}{cutter.suffix}")
            cutter.write(cut, clip)
            yield cut, clip, cutter.check(cut, clip).length


@pytest.mark.parametrize("kind", KINDS)
def test_each_frame_of_a_clip_lies_on_the_same_frame_of_its_source(kind, tmp_path):
    path, numbers, times = make_awkward(kind, tmp_path)
    whole, count = load_index(path, 25).length, len(times)
    for start, end in ((0, whole), (times[count * 5 // 9], times[count * 2 // 3]), (times[-2], whole)):
        ((cut, clip, length),) = cut_out(path, start, end)
        assert cut.origin <= start
        assert cut.origin + length >= end
        index = load_index(clip, None)
        assert index.length == length
        assert (index.times[:-1] + cut.origin).tolist() == times[cut.frames.start : cut.frames.stop]
        assert numbers_in(clip, index) == list(numbers[cut.frames.start : cut.frames.stop])


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "msmpeg4"), ("a.wmv", "wmv2"), ("a.flv", "flv")])
def test_a_coding_that_mp4_cannot_hold_keeps_its_frames(name, codec, tmp_path):
    path = make_footage(tmp_path / name, frames=60, gop=14, fps=30000 / 1001, codec=codec)
    source = load_index(path, None)
    ((cut, clip, _),) = cut_out(path, 1_000_000, 1_500_000)
    index = load_index(clip, None)
    assert clip.suffix != ".mp4"
    assert numbers_in(clip, index) == [source.frame_at(cut.origin + time) for time in index.times[:-1]]


def test_open_gop_mpeg1_is_cut_from_the_middle(tmp_path):
    path = make_footage(tmp_path / "a.mpg", frames=60, gop=15, codec="mpeg1video", b_frames=2)
    ((cut, clip, _),) = cut_out(path, 1_300_000, 1_500_000)
    assert numbers_in(clip, load_index(clip, None)) == list(cut.frames) == list(range(30, 46))


def test_rotation_and_the_shape_of_pixels_are_kept(tmp_path):
    path = make_footage(tmp_path / "a.mp4", rotation=90, pixel_aspect=Fraction(4, 3))
    ((_, clip, _),) = cut_out(path, 1_000_000, 2_000_000)
    before, after = (pictures(each, load_index(each, None))[0] for each in (path, clip))
    assert (after.width, after.height) == (before.width, before.height) != (160, 96)


def test_a_long_pause_keeps_its_place(tmp_path):
    times = [number / 25 + 30 * (number >= 33) for number in range(60)]
    path = make_footage(tmp_path / "a.mp4", gop=25, times=times)
    ((cut, clip, _),) = cut_out(path, 1_200_000, 31_500_000)
    index = load_index(clip, None)
    shown = dict(zip(numbers_in(clip, index), (index.times + cut.origin).tolist(), strict=False))
    assert (shown[32], shown[None], shown[33]) == (1_280_000, 1_320_000, 31_320_000)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi"])
@pytest.mark.parametrize("b_frames", [0, 2])
def test_damage_gives_no_wrong_frame_and_costs_no_sound_one(name, b_frames, tmp_path):
    path = make_footage(tmp_path / name, frames=200, gop=20, size=(320, 192), b_frames=b_frames)
    placed, data = load_index(path, None).positions, bytearray(path.read_bytes())
    data[placed[86] + 20 : placed[94] + 20] = bytes(placed[94] - placed[86])
    path.write_bytes(data)
    found = {}
    for cut, clip, length in cut_out(path, 0, 8_000_000):
        index = load_index(clip, None)
        for time, number in zip(index.times, numbers_in(clip, index), strict=False):
            if number is not None and time < length:
                found[(cut.origin + time) // 40_000] = number
    assert list(found) == list(found.values())
    assert {*range(80), *range(120, 200)} <= found.keys() != set(range(200))


def test_a_clip_whose_frames_have_moved_is_refused(tmp_path):
    path = make_footage(tmp_path / "a.mp4")
    other = make_footage(tmp_path / "b.mp4", fps=24)
    with closing(Cutter(path, load_index(path, None), lambda copied: None)) as cutter:
        (cut,) = cutter.cuts(Spans([(0, 2_000_000)]))
        with pytest.raises(Refusal, match="keeps its place"):
            cutter.check(cut, other)


@pytest.mark.parametrize(
    ("name", "codec", "words"),
    [
        ("a.mp4", "libx264", b"x264"),
        ("a.ts", "libx264", b"x264"),
        ("a.mp4", "libx265", b"x265"),
        ("a.ts", "libx265", b"x265"),
        ("a.avi", "mjpeg", b"Lavc"),
    ],
)
def test_what_an_encoder_wrote_beside_the_pictures_is_taken_out(name, codec, words, tmp_path):
    path = make_footage(tmp_path / name, codec=codec)
    ((_, clip, _),) = cut_out(path, 0, 2_000_000)
    assert words in path.read_bytes()
    assert words not in clip.read_bytes()


def test_user_data_goes_and_a_recovery_point_beside_it_stays():
    recovery, user_data = b"\x06\x03\0\0\3\1", b"\x05\xff\x05" + b"fall" * 65
    start, picture, private = b"\0\0\1", b"\x65picture", b"\x1efall"
    packet = start.join([b"", b"\x06" + user_data + recovery + b"\x80", private, picture])
    assert Scrubber("h264", b"").scrub(packet) == start.join([b"", b"\x06" + recovery + b"\x80", picture])


def test_the_public_footage_is_cut_to_the_same_pixels(shared, tmp_path):
    paths = sorted((shared / "footage").glob("*/*.m??"))
    assert len(paths) > 4
    for original in paths:
        path = Path(shutil.copy(original, tmp_path))
        source = load_index(path, None)
        ((cut, clip, _),) = cut_out(path, source.length // 2, source.length // 2 + 1)
        last = len(cut.frames) - 1
        with closing(Reader(path, source)) as whole, closing(Reader(clip, load_index(clip, None))) as part:
            for number in (0, last):
                pair = whole.picture(cut.frames[number]), part.picture(number)
                assert np.array_equal(*(each.yuv.to_ndarray() for each in pair))
