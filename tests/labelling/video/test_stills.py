from fractions import Fraction

import av
import pytest

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.video.stills import save_still
from tests.footage_maker import frame_number, make_footage, recording_of


@pytest.mark.parametrize(
    ("options", "shape"),
    [
        ({}, (96, 160)),
        ({"rotation": 90}, (96, 160)),
        ({"rotation": 180}, (96, 160)),
        ({"rotation": -90}, (96, 160)),
        ({"pixel_aspect": Fraction(2)}, (96, 320)),
        ({"codec": "mjpeg", "size": (161, 97)}, (97, 161)),
    ],
)
def test_a_still_is_the_frame_on_screen_upright_and_full_size(options, shape, tmp_path):
    reel = Reel([recording_of(make_footage(tmp_path / "a.mp4", **options), start=10 * SECOND)])
    save_still(reel, 11_510_000, tmp_path / "still.png")
    with av.open(tmp_path / "still.png") as still:
        rgb = next(still.decode(video=0)).to_ndarray(format="rgb24")
    assert (frame_number(rgb), rgb.shape[:2]) == (37, shape)


def test_a_still_is_refused_in_a_gap_over_footage_and_from_an_offline_file(tmp_path):
    path = make_footage(tmp_path / "a.mp4")
    reel = Reel([recording_of(path)])
    with pytest.raises(Refusal, match="Nothing was recorded"):
        save_still(reel, 2 * SECOND, tmp_path / "still.png")
    with pytest.raises(Refusal, match="never overwritten"):
        save_still(reel, 0, path)
    path.unlink()
    with pytest.raises(Refusal, match="cannot be read"):
        save_still(reel, 0, tmp_path / "still.png")
