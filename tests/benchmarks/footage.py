"""Generated 1080p25 footage at about 4 Mb/s: a textured scene, figures that cross it, and sensor noise.

Ten seconds are encoded once, and their packets are looped. Each frame's top left corner spells its number
within the loop, in the stripes that `tests.footage_maker.frame_number` reads.
"""

import os
from contextlib import contextmanager

import av
import numpy as np

from tests.benchmarks.harness import inputs_folder
from tests.footage_maker import frame_number, numbered_picture

FPS = 25
LOOP_FRAMES = 250
WIDTH, HEIGHT = 1920, 1080

KINDS = {"h264-2s": ("libx264", 50), "h264-10s": ("libx264", 250), "h265-2s": ("libx265", 50)}
"""Each kind's encoder, and its GOP in frames."""


def footage(kind="h264-2s", seconds=120):
    """The path of an MP4 of that kind and length, made on first use."""
    path = inputs_folder() / f"{kind}-{seconds}s.mp4"
    if path.exists():
        return path
    with av.open(_loop(kind)) as source, _drafted(path) as output:
        original = source.streams.video[0]
        stream = output.add_stream_from_template(original)
        packets = [(bytes(p), p.pts, p.dts, p.duration, p.is_keyframe) for p in source.demux() if p.size]
        for number in range(seconds * FPS):
            lap, place = divmod(number, LOOP_FRAMES)
            data, pts, dts, duration, key = packets[place]
            packet, shift = av.Packet(data), lap * original.duration
            packet.stream, packet.time_base, packet.is_keyframe = stream, original.time_base, key
            packet.pts, packet.dts, packet.duration = pts + shift, dts + shift, duration
            output.mux(packet)
    return path


def number_in(rgb):
    """The number within the loop that a whole picture carries, at any scale."""
    return frame_number(rgb[: rgb.shape[0] // 6, : rgb.shape[1] // 4])


@contextmanager
def _drafted(path):
    draft = path.with_suffix(f".{os.getpid()}.draft")
    with av.open(draft, "w", format="mp4") as output:
        yield output
    draft.replace(path)


def _loop(kind):
    path = inputs_folder() / f"{kind}-loop.mp4"
    if path.exists():
        return path
    codec, gop = KINDS[kind]
    tuning = f"keyint={gop}:min-keyint={gop}:scenecut=0:open-gop=0:vbv-maxrate=4400:vbv-bufsize=8000"
    options = {
        "libx264": {"preset": "veryfast", "x264-params": tuning},
        "libx265": {"preset": "ultrafast", "x265-params": f"{tuning}:log-level=none"},
    }[codec]
    with _drafted(path) as output:
        stream = output.add_stream(codec, rate=FPS, options=options)
        stream.cctx.width, stream.cctx.height, stream.cctx.bit_rate = WIDTH, HEIGHT, 4_000_000
        for number, planes in enumerate(_pictures()):
            frame = av.VideoFrame.from_ndarray(planes, format="yuv420p")
            frame.pts = number
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def _pictures():
    chance = np.random.default_rng(1)

    def texture(grain, strength):
        coarse = chance.integers(0, 256, (HEIGHT // grain, WIDTH // grain, 3), dtype=np.uint8)
        frame = av.VideoFrame.from_ndarray(coarse, format="rgb24")
        return (frame.reformat(WIDTH, HEIGHT, interpolation="BICUBIC").to_ndarray() - 128.0) * strength

    rgb = 120 + texture(120, 0.4) + sum(texture(grain, grain / 200)[..., :1] for grain in (40, 15, 6))
    scene = av.VideoFrame.from_ndarray(rgb.clip(20, 235).astype(np.uint8), format="rgb24")
    scene = scene.reformat(format="yuv420p").to_ndarray()
    # Grain two pixels wide, as a camera's noise is after its own filtering. An encoder drops any finer.
    noise = chance.normal(0, 2.5, (HEIGHT, WIDTH // 2)).round().astype(np.int8).view(np.uint8)
    noise = noise.repeat(2, 0).repeat(2, 1)
    figures = [chance.integers(30, 200, (20, 8), np.uint8).repeat(10, 0).repeat(10, 1) for _ in range(5)]
    for number in range(LOOP_FRAMES):
        planes = scene.copy()
        for row, figure in enumerate(figures):
            top, left = 220 + 150 * row, (400 * row + number * (3 + row)) % (WIDTH - 80)
            planes[top : top + 200, left : left + 80] = figure
        planes[: HEIGHT // 6, : WIDTH // 4] = numbered_picture(number, (WIDTH // 4, HEIGHT // 6))[..., 1]
        offset = chance.integers(HEIGHT)
        planes[:HEIGHT] += noise[offset : offset + HEIGHT]
        yield planes
