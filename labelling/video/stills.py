"""One frame as a picture file."""

from contextlib import closing
from pathlib import Path

import av

from labelling.errors import Refusal
from labelling.footage.reel import Reel
from labelling.video.clip import Clip
from labelling.video.reader import Reader
from labelling.video.route import as_meant


def save_still(reel: Reel, time: int, out: Path) -> None:
    """Write the frame that is on screen at `time` as a PNG: full size, upright and in square pixels."""
    time = as_meant(reel, time)
    recording = reel.at(time)
    if recording is None:
        raise Refusal("Nothing was recorded at that time.")
    if out.exists() and any(each.recording.path.resolve() == out.resolve() for each in reel.pieces):
        raise Refusal(f"{out} is footage, which is never overwritten. Choose another name.")
    clip = Clip(recording)
    clip.prepare()
    if clip.refusal:
        raise clip.refusal
    with closing(Reader(recording.path, clip.index)) as reader:
        picture = reader.picture(clip.index.frame_at(time - recording.start))
    if picture is None:
        raise Refusal(f"{recording.path} is damaged at that time, and has no picture.")
    encoder = av.CodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = picture.width, picture.height, "rgb24"
    rgb = picture.yuv.reformat(picture.width, picture.height, "rgb24", interpolation="BICUBIC")
    try:
        out.write_bytes(b"".join(map(bytes, encoder.encode(rgb) + encoder.encode(None))))
    except OSError as error:
        raise Refusal(f"{out} cannot be written: {error.strerror}.") from error
