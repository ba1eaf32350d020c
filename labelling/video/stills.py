"""One frame as a picture file."""

from contextlib import closing
from pathlib import Path
from typing import Literal

import av

from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.video.clip import Clip
from labelling.video.reader import Reader
from labelling.video.route import as_meant

_JPEG_COARSENESS = 2
"""On FFmpeg's scale of 1 to 31."""


def save_still(reel: Reel, time: int, out: Path) -> None:
    """Write the frame that is on screen at `time` as a PNG."""
    if out.exists() and any(each.recording.path.resolve() == out.resolve() for each in reel.pieces):
        raise Refusal(f"{out} is footage, which is never overwritten. Choose another name.")
    png = _encode(frame_at(reel, time), "png")
    try:
        out.write_bytes(png)
    except OSError as error:
        raise Refusal(f"{out} cannot be written: {error.strerror}.") from error


def frame_at(reel: Reel, time: int) -> av.VideoFrame:
    """In RGB: full size, upright and in square pixels."""
    time = as_meant(reel, time)
    recording = reel.at(time)
    if recording is None:
        raise Refusal("Nothing was recorded at that time.")
    clip = Clip(recording)
    clip.prepare()
    if clip.refusal:
        raise clip.refusal
    with closing(Reader(recording.path, clip.index)) as reader:
        picture = reader.picture(clip.index.frame_at(time - recording.start))
    if picture is None:
        raise Refusal(f"{recording.path} is damaged at that time, and has no picture.")
    return picture.yuv.reformat(picture.width, picture.height, "rgb24", interpolation="BICUBIC")


def as_jpeg(rgb: av.VideoFrame, longest_side: int) -> bytes:
    scale = min(longest_side / max(rgb.width, rgb.height), 1)
    width, height = (max(round(side * scale), 1) for side in (rgb.width, rgb.height))
    small = rgb.reformat(
        width, height, "yuvj444p", interpolation="AREA", dst_colorspace="ITU601", dst_color_range="JPEG"
    )
    return _encode(small, "mjpeg", qmin=str(_JPEG_COARSENESS), qmax=str(_JPEG_COARSENESS))


def _encode(frame: av.VideoFrame, codec: Literal["png", "mjpeg"], **options: str) -> bytes:
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, frame.format.name
    encoder.thread_count, encoder.options = 1, {**options}  # In slices, a narrow JPEG comes out corrupt.
    return b"".join(map(bytes, encoder.encode(frame) + encoder.encode(None)))
