"""Folding pictures into a trail. Only workers import this: on macOS, OpenCV and PyAV each bring an FFmpeg."""

from collections.abc import Sequence
from typing import Any

import av
import cv2
import numpy as np
from numpy.typing import NDArray

from labelling.errors import Refusal
from labelling.scan.trails import SHORTEST, Strip, Trail
from labelling.video.container import open_video

Planes = NDArray[Any]
"""A picture as YUV 4:2:0: the rows of luma, and below them those of the two colour planes."""

_SAMPLES_FOR_MEDIAN = 11
_LEAST_DIFFERENCE = 7
_MOST_NOISE = 14
_EDGE_NOISE = 0.15
"""Sharp edges shimmer with compression and shake, by up to this share of their contrast."""
_BUSY = 0.12
_CROWDED = 0.2
"""Shares of the picture: above the first a trail is halved, and above the second it is not trusted."""

cv2.setNumThreads(1)


def fold(strip: Strip) -> list[Trail]:
    """One trail, or several if it is busy. None if the preview cannot be read: that time must be played."""
    stamps = (strip.times - strip.origin).tolist()
    frames = []
    try:
        container, stream = open_video(strip.video, header_only=True)
        with container:
            container.seek(stamps[0], stream=stream)
            for frame in container.decode(stream):
                if frame.pts in stamps and not frame.is_corrupt:
                    frames.append(frame)
                if frame.pts == stamps[-1]:
                    break
    except Refusal, av.FFmpegError:
        return []
    if [frame.pts for frame in frames] != stamps:
        return []
    return _fold(strip, [frame.to_ndarray() for frame in frames], frames[0])


def _fold(strip: Strip, pictures: Sequence[Planes], like: av.VideoFrame) -> list[Trail]:
    sources, differences, contrast = _furthest_from_median(pictures)
    noise = min(max(2.5 * float(np.median(differences[::4, ::4])), _LEAST_DIFFERENCE), _MOST_NOISE)
    differences[differences <= noise + contrast * _EDGE_NOISE] = 0
    covered = int(np.count_nonzero(differences)) / differences.size
    if covered > _BUSY and strip.end - strip.start >= 2 * SHORTEST:
        middle = (strip.start + strip.end) // 2
        trails = []
        for half in (strip.cut(strip.start, middle), strip.cut(middle, strip.end)):
            first = int(strip.times.searchsorted(half.times[0]))
            trails += _fold(half, pictures[first : first + len(half.times)], like)
        return trails

    chroma = sources[::2, ::2].reshape(-1)
    picks = np.concatenate([sources.reshape(-1), chroma, chroma]).reshape(pictures[0].shape)
    folded = np.take_along_axis(np.stack(pictures), picks[None], axis=0)[0]
    frame = av.VideoFrame.from_ndarray(folded, format=like.format.name)
    frame.colorspace, frame.color_range = like.colorspace, like.color_range
    around = cv2.dilate(differences, _disc(4)) > 0
    outline = (cv2.dilate(around.astype(np.uint8), _disc(2)) > 0) & ~around
    pixels = np.ascontiguousarray(frame.to_ndarray(format="rgb24"), np.uint8)
    return [Trail(strip, pixels, sources, differences, outline, covered > _CROWDED)]


def _furthest_from_median(pictures: Sequence[Planes]) -> tuple[Planes, Planes, Planes]:
    """For each pixel, the picture in which it is furthest from the usual in light or colour; how far; and the
    usual scene's contrast there.
    """
    height, width = pictures[0].shape[0] * 2 // 3, pictures[0].shape[1]
    samples = np.linspace(0, len(pictures) - 1, _SAMPLES_FOR_MEDIAN).round().astype(int)
    usual = [_blurred(plane) for plane in _split(_median([pictures[each] for each in samples]))]
    furthest, sources = np.zeros((height, width), np.uint8), np.zeros((height, width), np.uint16)
    for number, picture in enumerate(pictures):
        luma, blue, red = map(cv2.absdiff, map(_blurred, _split(picture)), usual, strict=True)
        colour = cv2.resize(cv2.max(blue, red), (width, height), interpolation=cv2.INTER_NEAREST)
        difference = cv2.max(luma, colour)
        np.copyto(sources, number, where=difference > furthest)
        np.maximum(furthest, difference, out=furthest)
    return sources, furthest, cv2.morphologyEx(usual[0], cv2.MORPH_GRADIENT, _disc(2))


def _median(pictures: list[Planes]) -> Planes:
    """By sorting whole pictures against each other, which is many times faster than sorting each pixel."""
    for unsorted in range(len(pictures) - 1, len(pictures) // 2 - 1, -1):
        for place in range(unsorted):
            pair = pictures[place : place + 2]
            pictures[place : place + 2] = np.minimum(*pair), np.maximum(*pair)
    return pictures[len(pictures) // 2]


def _split(picture: Planes) -> list[Planes]:
    height = picture.shape[0] * 2 // 3
    return [picture[:height], *picture[height:].reshape(2, height // 2, -1)]


def _blurred(plane: Planes) -> Planes:
    return cv2.GaussianBlur(plane, (3, 3), 0)


def _disc(radius: int) -> Planes:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
