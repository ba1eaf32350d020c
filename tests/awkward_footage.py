"""Files of the kinds that make players show the wrong frame."""

from itertools import accumulate

from labelling.video.index import load_index
from tests.footage_maker import make_footage

FRAMES = 60
WRAP = 2**33 // 90_000
UNEVEN = [0, *accumulate([40, 40, 120, 30, 500, 70][n % 6] for n in range(FRAMES - 1))]
HEVC, MPEG4 = {"codec": "libx265"}, {"codec": "mpeg4"}
B, OPEN = {"b_frames": 3}, {"b_frames": 3, "open_gop": True}

KINDS = {
    "plain.mp4": {},
    "b-frames.mp4": B,
    "b-frames.mkv": B,
    "b-frames.ts": B,
    "b-frames.avi": B,
    "b-frames.mpg": B,
    "b-frames.h264": B,
    "plain.avi": {},
    "plain.mpg": {},
    "plain.h264": {},
    "open-gop.mp4": OPEN,
    "open-gop.mkv": OPEN,
    "open-gop.ts": OPEN,
    "open-gop.h264": OPEN,
    "short-last-gop.avi": B | {"gop": 28},
    "hevc.mp4": HEVC | OPEN,
    "hevc.mkv": HEVC | B,
    "hevc.ts": HEVC | OPEN,
    "hevc.hevc": HEVC | OPEN,
    "mpeg4.avi": MPEG4 | {"b_frames": 2},
    "mpeg4.mp4": MPEG4 | {"b_frames": 2},
    "mpeg2.mpg": {"codec": "mpeg2video", "b_frames": 2},
    "mjpeg.avi": {"codec": "mjpeg"},
    "mjpeg.mkv": {"codec": "mjpeg"},
    "mjpeg.mjpeg": {"codec": "mjpeg"},
    "program-stream.mp4": {"container": "vob"},
    "fragmented.mp4": B | {"container_options": {"movflags": "frag_keyframe+empty_moov"}},
    "no-duration.mkv": {"container_options": {"live": "1"}},
    "variable.mp4": B | {"times": [each / 1000 for each in UNEVEN]},
    "variable.mkv": B | {"times": [each / 1000 for each in UNEVEN]},
    "edit-list.mp4": B | {"first_time": -0.68},
    "late-start.mkv": {"first_time": 1000},
    "wrap.ts": B | {"first_time": WRAP - 1},
    "reset.ts": B | {"first_time": 500},
    "reset.mpg": {"first_time": 10},
    "mid-gop.ts": OPEN,
    "truncated.mp4": {"container_options": {"movflags": "faststart"}},
    "truncated.mkv": {},
    "truncated.avi": {},
    "rotated.mp4": {"rotation": 90},
}


def make_awkward(kind, folder):
    """The file, and the number and the media time of each frame that it should show."""
    options = {"frames": FRAMES, "gop": 14} | KINDS[kind]
    path = make_footage(folder / kind, **options)
    numbers = range(FRAMES)
    match kind.partition(".")[0]:
        case "edit-list":
            numbers = range(17, FRAMES)
        case "reset":
            rest = make_footage(
                folder / f"rest-{kind}", **options | {"first_time": 1, "first_number": FRAMES}
            )
            path.write_bytes(path.read_bytes() + rest.read_bytes())
            numbers = range(2 * FRAMES)
        case "mid-gop":
            path.write_bytes(path.read_bytes()[load_index(path, None).positions[5] :])
            numbers = range(14, FRAMES)
        case "truncated":
            index = load_index(path, None)
            path.write_bytes(path.read_bytes()[: index.positions[40] + index.sizes[40] // 2])
            numbers = range(40)
    times = UNEVEN if "times" in options else [40 * each for each in range(len(numbers))]
    return path, numbers, [1000 * each for each in times]
