import random
from contextlib import closing

import pytest

from labelling.video.index import load_index
from labelling.video.probe import probe
from labelling.video.reader import Reader, glimpse
from tests.awkward_footage import KINDS, make_awkward
from tests.footage_maker import frame_number, make_footage


def number_in(picture):
    return frame_number(picture.yuv.to_ndarray(format="rgb24"))


@pytest.mark.parametrize("kind", KINDS)
def test_every_seek_gives_the_right_frame_at_the_right_time(kind, tmp_path):
    path, numbers, times = make_awkward(kind, tmp_path)
    index = load_index(path, 25)
    assert index.times[:-1].tolist() == times
    assert probe(path, 25).length == index.length
    order = list(range(len(numbers)))
    shuffled = random.Random(1).sample(order, len(order))
    with closing(Reader(path, index)) as reader:
        for each in shuffled + order + order[::-1]:
            assert number_in(reader.picture(each)) == numbers[each]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.mpg", "a.h264"])
@pytest.mark.parametrize("b_frames", [0, 2])
def test_damage_never_gives_a_wrong_frame_and_the_rest_plays(name, b_frames, tmp_path):
    path = make_footage(tmp_path / name, frames=200, gop=20, size=(320, 192), b_frames=b_frames)
    sound = load_index(path, 25)
    placed = sound.positions[sound.positions >= 0]
    start, end = placed[len(placed) * 43 // 100] + 20, placed[len(placed) * 47 // 100] + 20
    data = bytearray(path.read_bytes())
    data[start:end] = bytes(end - start)
    path.write_bytes(data)
    index = load_index(path, 25)
    with closing(Reader(path, index)) as reader:
        pictures = [reader.picture(each) for each in range(len(index.damaged))]
    found = {int(index.times[n]) // 40_000: number_in(each) for n, each in enumerate(pictures) if each}
    assert {0, 50, 150, 199} <= set(found.values())
    assert len(found) < 200
    if name == "a.mpg":  # Small frames share a timestamp, so those beside the damage are placed roughly.
        found = {slot: number for slot, number in found.items() if not 60 < number < 110}
    if name != "a.h264":  # A raw stream cannot tell how much is missing.
        assert list(found) == list(found.values())


def test_a_glimpse_needs_no_index(tmp_path):
    path = make_footage(tmp_path / "a.mp4", frames=100, gop=25)
    assert number_in(glimpse(path, 2_200_000)) == 50


def test_the_public_footage_decodes_from_end_to_end(shared):
    paths = [*(shared / "footage").glob("*/*.m??"), *(shared / "falls/footage").glob("*.mp4")]
    assert len(paths) > 10
    for path in paths:
        index = load_index(path, None)
        assert probe(path).length == index.length
        count = len(index.damaged)
        with closing(Reader(path, index)) as reader:
            for number in [*range(min(count, 60)), *range(60, count, 37), count - 1, 0]:
                assert reader.picture(number), (path.name, number)
        assert not index.damaged.any()
