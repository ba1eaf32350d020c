"""Episodes drawn over a backdrop and encoded, and MP4 files spliced from the encoded frames."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from resources.demo.backdrop import Backdrop, Pixels
from resources.demo.episodes import GOP_SECONDS, Episode
from resources.demo.figures import FPS, Pose
from resources.demo.shapes import FINE, HEIGHT, WIDTH, Shape

Frame = NDArray[np.uint8]  # Planar YUV 4:2:0.

GOP = GOP_SECONDS * FPS
_TICK = Fraction(1, FPS)
_BT601 = np.array([[0.257, -0.148, 0.439], [0.504, -0.291, -0.368], [0.098, 0.439, -0.071]], np.float32)
_BLACK = np.array([16, 128, 128], np.float32)
# A fixed quantiser and no B-frames make every group of pictures fit after any other.
_X264 = (
    "qp=28:ipratio=0.9:bframes=0:scenecut=0:stitchable=1:"
    "weightp=0:subme=0:trellis=1:psy=0:dct-decimate=0:colormatrix=smpte170m"
)


def shoot(backdrop: Backdrop, cast: list[Episode]) -> tuple[list[bytes], dict[Episode, list[bytes]]]:
    """The encoded frames of one quiet group of pictures, and of each episode."""
    empty = np.zeros((HEIGHT * 3 // 2, WIDTH), dtype=np.uint8)
    _blend(empty, 0, 0, backdrop.picture, np.ones((HEIGHT, WIDTH), dtype=np.float32))
    # The first group also carries the encoder's banner, which need not be stored thousands of times.
    quiet = _encode([empty] * 2 * GOP)[GOP:]
    return quiet, {episode: _encode(_frames(backdrop, empty, episode)) for episode in cast}


def write_mp4(path: Path, frames: list[bytes]) -> None:
    with av.open(path, "w") as container:
        container.metadata["title"] = f"Synthetic footage {path.stem}"
        stream = container.add_mux_stream("h264", FPS, width=WIDTH, height=HEIGHT)
        for number, frame in enumerate(frames):
            packet = av.Packet(frame)
            packet.stream, packet.time_base = stream, _TICK
            packet.pts = packet.dts = number
            packet.duration, packet.is_keyframe = 1, number % GOP == 0
            container.mux_one(packet)


def _encode(frames: Iterable[Frame]) -> list[bytes]:
    encoder = av.CodecContext.create("libx264", "w")
    assert isinstance(encoder, av.VideoCodecContext)
    encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
    encoder.time_base, encoder.framerate, encoder.gop_size, encoder.thread_count = _TICK, 1 / _TICK, GOP, 1
    encoder.options = {"preset": "superfast", "tune": "zerolatency", "x264-params": _X264}
    packets = []
    for number, pixels in enumerate(frames):
        frame = av.VideoFrame.from_numpy_buffer(pixels, format="yuv420p")
        frame.pts = number
        packets += encoder.encode(frame)
    return [bytes(packet) for packet in packets + encoder.encode(None)]


def _frames(backdrop: Backdrop, empty: Frame, episode: Episode) -> Iterator[Frame]:
    for pose in episode.poses:
        frame = empty.copy()
        if episode.shapes:
            _draw_figure(frame, backdrop, pose, episode.shapes(pose))
        else:
            _draw_beams(frame, backdrop, pose)
        yield frame
    yield from [empty] * (episode.seconds * FPS - len(episode.poses))


def _draw_figure(frame: Frame, backdrop: Backdrop, pose: Pose, shapes: list[Shape]) -> None:
    view, shade = backdrop.site.view, (0, 0, 8, 45 if backdrop.night else 80)
    outlines = view.outlines([shape.shadow(shade) for shape in shapes] + shapes)
    across, down = zip(*(point for outline in outlines for point in outline.points), strict=True)
    margin = max(outline.width for outline in outlines) / 2 + 1
    left, right = _even_span(min(across) - margin, max(across) + margin, WIDTH)
    top, bottom = _even_span(min(down) - margin, max(down) + margin, HEIGHT)
    if left >= right or top >= bottom:
        return
    sprite = Image.new("RGBa", ((right - left) * FINE, (bottom - top) * FINE))
    pen = ImageDraw.Draw(sprite)
    for outline in outlines:
        outline.draw(pen, outline.colour, left, top)
    pixels = np.asarray(sprite.reduce(FINE), dtype=np.float32)
    window = np.s_[top:bottom, left:right]
    shown = 1 - backdrop.cover[window] * (backdrop.depth[window] < view.depth(pose.x, pose.y) - 0.3)
    colours = np.minimum(pixels[..., :3] @ backdrop.tint(pose.x, pose.y), pixels[..., 3:])
    _blend(frame, left, top, colours * shown[..., None], pixels[..., 3] * shown / 255)


def _draw_beams(frame: Frame, backdrop: Backdrop, pose: Pose) -> None:
    """The two long pools of light from a vehicle that turns behind the camera."""
    x, y = backdrop.floor
    distance = math.hypot(pose.x, pose.y)
    along, aside = (x * pose.x + y * pose.y) / distance, (x * pose.y - y * pose.x) / distance
    width = 0.3 + along / 22
    pools = sum(np.exp(-(((aside + lamp) / width) ** 2)) for lamp in (-0.95, 0.95))
    gain = np.float32(1.7) * pools * np.exp(-(((along - 13) / 7) ** 2))
    lit = np.asarray(Image.fromarray(gain).resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR))
    frame[:HEIGHT] = np.minimum(235, frame[:HEIGHT] + lit * (20 + 0.6 * frame[:HEIGHT].astype(np.float32)))


def _even_span(low: float, high: float, limit: int) -> tuple[int, int]:
    return max(0, 2 * math.floor(low / 2)), min(limit, 2 * math.ceil(high / 2))


def _blend(frame: Frame, left: int, top: int, premultiplied: Pixels, alpha: Pixels) -> None:
    rows, columns = alpha.shape
    yuv = premultiplied @ _BT601 + alpha[..., None] * _BLACK
    luma = frame[top : top + rows, left : left + columns]
    luma[:] = luma * (1 - alpha) + yuv[..., 0] + 0.5
    planes = frame[HEIGHT:].reshape(2, HEIGHT // 2, WIDTH // 2)
    chroma = planes[:, top // 2 : (top + rows) // 2, left // 2 : (left + columns) // 2]
    chroma[:] = chroma * (1 - _halve(alpha)) + _halve(yuv[..., 1:]).transpose(2, 0, 1) + 0.5


def _halve(pixels: Pixels) -> Pixels:
    rows = pixels[::2] + pixels[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2]) / 4, dtype=np.float32)
