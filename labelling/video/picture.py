"""A decoded frame, kept compact, and turned into pixels for a screen."""

from functools import cache
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Box = tuple[int, int] | None
"""The most pixels across and down that a view can show, or None for all that there are."""

_PLANAR = ("yuv420p", "yuvj420p", "yuv444p", "yuvj444p")


class Region(NamedTuple):
    """Part of a picture, in shares of its width and height."""

    left: float = 0
    top: float = 0
    width: float = 1
    height: float = 1


WHOLE = Region()


class Picture:
    """Upright YUV. `width` and `height` are the frame's, in square pixels. `yuv` is shrunk to fit the box.

    Shrinking it once, off the window's thread, makes it quick to paint and lets a cache hold more.
    """

    def __init__(
        self,
        frame: av.VideoFrame,
        pixel_aspect: float,
        box: Box = None,
        scaler: VideoReformatter | None = None,
        preview: bool = False,
    ) -> None:
        self.preview = preview
        turns = round(frame.rotation / 90) % 4
        upright = -1 if turns % 2 else 1
        self.width, self.height = (round(frame.width * pixel_aspect), frame.height)[::upright]
        width, height = self.size_in(box)[::upright] if box else (frame.width, frame.height)
        self._shrunk = width * height < frame.width * frame.height
        form = frame.format.name if frame.format.name in _PLANAR else "yuv420p"
        if self._shrunk:
            frame = (scaler or VideoReformatter()).reformat(frame, width, height, form, threads=1)
        elif form != frame.format.name:
            frame = frame.reformat(format=form)
        if turns or not self._shrunk:
            # A copy, because one frame kept from a decoder keeps its whole pool of buffers alive.
            frame = _frame_from([np.rot90(plane, turns) for plane in _planes(frame)], frame)
        self.yuv = frame
        self.bytes = sum(plane.buffer_size for plane in frame.planes)

    def size_in(self, box: tuple[int, int]) -> tuple[int, int]:
        scale = min(box[0] / self.width, box[1] / self.height)
        return even(self.width * scale), even(self.height * scale)

    def sharp_in(self, box: Box) -> bool:
        """Whether it has all the detail that decoding it for that box would give."""
        return not self._shrunk or (box is not None and self.size_in(box)[0] <= self.yuv.width)


def even(pixels: float) -> int:
    """Even sizes take the fast path from YUV."""
    return max(round(pixels / 2), 1) * 2


class Renderer:
    """Scaling in YUV and then converting is faster than doing both at once. For one thread only."""

    def __init__(self) -> None:
        self._scaler, self._converter = VideoReformatter(), VideoReformatter()

    def render(
        self, picture: Picture, width: int, height: int, region: Region = WHOLE, gamma: float = 1
    ) -> av.VideoFrame:
        """The region as BGRA. A gamma above 1 lifts the shadows."""
        frame = picture.yuv if region == WHOLE else _crop(picture.yuv, region)
        frame = self._scaler.reformat(frame, width, height, threads=1)
        if gamma != 1:
            luma, *chroma = _planes(frame)
            frame = _frame_from([_lift(gamma, frame.color_range).take(luma), *chroma], frame)
        return self._converter.reformat(frame, format="bgra", threads=1)


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    return [
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def _frame_from(planes: list[Pixels], like: av.VideoFrame) -> av.VideoFrame:
    height, width = planes[0].shape
    frame = av.VideoFrame(width, height, like.format.name)
    frame.colorspace, frame.color_range = like.colorspace, like.color_range
    for target, source in zip(_planes(frame), planes, strict=True):
        target[:] = source
    return frame


def _crop(frame: av.VideoFrame, region: Region) -> av.VideoFrame:
    def within(start: float, extent: float, whole: int) -> tuple[int, int]:
        # Even numbers, so that the colour planes are cut at the same place.
        count = min(max(round(extent * whole / 2), 1), whole // 2)
        first = min(round(start * whole / 2), whole // 2 - count)
        return 2 * first, 2 * (first + count)

    left, right = within(region.left, region.width, frame.width)
    top, bottom = within(region.top, region.height, frame.height)
    parts = []
    for plane in _planes(frame):
        shift = int(plane.shape[1] < frame.width)
        parts.append(plane[top >> shift : bottom >> shift, left >> shift : right >> shift])
    return _frame_from(parts, frame)


@cache
def _lift(gamma: float, colour_range: int) -> Pixels:
    black, white = (0, 255) if colour_range == ColorRange.JPEG else (16, 235)
    levels = np.clip((np.arange(256) - black) / (white - black), 0, 1)
    return np.asarray(np.round(black + (white - black) * levels ** (1 / gamma)), dtype=np.uint8)
