"""Real video files whose frames carry their own number, and ways to read that number back."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from labelling.footage.reel import Recording
from labelling.scan.previews import claim, piece_numbers, store
from labelling.scan.scanner import scan_piece
from labelling.video.probe import probe

BITS = 16


def numbered_picture(number, size=(160, 96)):
    """Stripes that spell the number in binary, above their negative, above a bar that moves."""
    width, height = size
    bits = (number >> (np.arange(width) * BITS // width)) & 1
    picture = np.full((height, width, 3), (40, 70, 110), dtype=np.uint8)
    picture[: height // 3] = (30 + 190 * bits)[:, None]
    picture[height // 3 : 2 * height // 3] = (220 - 190 * bits)[:, None]
    picture[2 * height // 3 :, number % width : number % width + width // 16] = (230, 160, 60)
    return picture


def frame_number(rgb):
    """The number in a whole picture, at any scale."""
    height, width = rgb.shape[:2]
    columns = ((np.arange(BITS) + 0.5) * width / BITS).astype(int)
    contrast = rgb[height // 6, columns, 1].astype(int) - rgb[height // 2, columns, 1]
    assert (abs(contrast) > 40).all(), "the picture carries no number"
    return int(((contrast > 0) << np.arange(BITS)).sum())


def pixels_of(image):
    """A QImage as an RGB array."""
    image = image.convertToFormat(image.Format.Format_RGBX8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width(), :3].copy()


def number_on_screen(player):
    return frame_number(pixels_of(player.picture()))


def make_footage(
    path,
    frames=50,
    fps=25,
    gop=25,
    size=(160, 96),
    first_number=0,
    codec="libx264",
    *,
    b_frames=0,
    open_gop=False,
    times=None,
    first_time=0,
    container=None,
    container_options=None,
    rotation=0,
    pixel_aspect=None,
    created=None,
):
    """Write a video, in the container that the suffix names, and return its path.

    `times` gives each frame's time in seconds, for a variable rate. `first_time` shifts every timestamp; in
    an MP4 a negative one makes an edit list. `rotation` is how far a player must turn it, anticlockwise.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    rate = Fraction(fps).limit_denominator(1001)
    tick = 1 / rate if times is None else Fraction(1, 1000)
    times = [number / rate for number in range(frames)] if times is None else times
    tuning = f"keyint={gop}:min-keyint={gop}:scenecut=0:bframes={b_frames}:b-adapt=0:open-gop={int(open_gop)}"
    options = {
        "libx264": {"preset": "ultrafast", "x264-params": f"{tuning}:b-pyramid=normal"},
        "libx265": {"preset": "ultrafast", "x265-params": f"{tuning}:log-level=none"},
        "mjpeg": {"qmax": "4"},
    }.get(codec, {"g": str(gop), "bf": str(b_frames), "qmax": "4", "sc_threshold": "1000000000"})
    with av.open(f"file:{path}", "w", format=container, container_options=container_options) as output:
        if created:
            output.metadata["creation_time"] = created
        stream = output.add_stream(codec, rate=rate, options=options)
        stream.cctx.width, stream.cctx.height = size[::-1] if rotation % 180 else size
        stream.cctx.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.cctx.time_base = tick
        if rotation:
            stream.set_display_rotation(rotation)
        if pixel_aspect:
            stream.cctx.sample_aspect_ratio = pixel_aspect
        for number, time in enumerate(times, first_number):
            picture = np.ascontiguousarray(np.rot90(numbered_picture(number, size), -rotation // 90))
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24")
            frame.pts, frame.time_base = round((time + first_time) / tick), tick
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def recording_of(path, start=0, id=1, fps=None):
    """A file as the catalogue would hold it."""
    found = probe(path, fps)
    return Recording(id, path, found.fingerprint, start, found.length, fps)


def scan_recording(recording):
    """Scan whatever of it is not in the cache yet, here and now."""
    for number in piece_numbers(0, recording.length):
        if not claim(recording, number):
            store(recording, scan_piece(recording, number))
