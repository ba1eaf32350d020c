"""What a video file holds, found out cheaply enough for thousands of files."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from labelling.clocks import SECOND, from_datetime
from labelling.errors import Refusal
from labelling.video.container import (
    RAW_FORMATS,
    STILL_IMAGE,
    VideoPacket,
    fingerprint,
    format_of,
    open_video,
    packets_of,
)
from labelling.video.index import NEEDS_RATE, build_index, load_index

VIDEO_SUFFIXES = frozenset(
    f".{suffix}"
    for family in (
        "mp4 m4v mov 3gp mkv webm avi asf wmv flv dav mxf ogv",
        "ts mts m2ts mpg mpeg ps vob",
        "h264 264 avc h265 265 hevc mjpeg mjpg",
    )
    for suffix in family.split()
)

_TAIL_FRAMES = 10
"""Enough to hold the frame shown last, which need not be the one read last."""
_FIRST_REAL_YEAR = 2002
"""Writers with no date to give leave the zero of their format: 1904, 1970 or 2001."""


@dataclass(frozen=True, slots=True)
class Probe:
    length: int
    """From the first frame shown to the end of the last, whatever the header claims."""
    width: int
    height: int
    codec: str
    frame_rate: float
    tagged_start: int | None
    """The container's date tag, which is often the day of an edit."""
    fingerprint: str
    raw: bool


def probe(path: Path, fps: float | None = None) -> Probe:
    """`fps` is needed for a raw stream, and ignored for a file that has timestamps."""
    mark = fingerprint(path)
    with suppress(Refusal, av.FFmpegError):
        container, stream = open_video(path, header_only=True)
        with container:
            if (
                stream.cctx.width
                and stream.average_rate
                and (length := _length_from_ends(path, container, stream))
            ):
                return _describe(container, stream, length, float(stream.average_rate), mark)
    container, stream = open_video(path)
    with container:
        raw = format_of(container) in RAW_FORMATS
        if raw and fps is not None and not 0.01 <= fps <= 1000:
            raise Refusal(f"{path} cannot have {fps:g} frames a second. Give a rate from 0.01 to 1,000.")
        if raw and fps is None:
            moving = len(list(islice(packets_of(container, stream), 2))) == 2
            raise Refusal(f"{path} {NEEDS_RATE if moving else STILL_IMAGE}")
        index = load_index(path, fps if raw else None)
        return _describe(container, stream, index.length, len(index.damaged) * SECOND / index.length, mark)


def _describe(container: InputContainer, stream: VideoStream, length: int, rate: float, mark: str) -> Probe:
    coding, raw = stream.cctx, format_of(container) in RAW_FORMATS
    name, start = coding.codec.canonical_name, _tagged_start(container)
    return Probe(length, coding.width, coding.height, name, rate, start, mark, raw)


def _length_from_ends(path: Path, container: InputContainer, stream: VideoStream) -> int | None:
    """The length by the first and last packets, if the header agrees. If not, the whole file must be read."""
    form, tick = format_of(container), stream.time_base
    if form not in ("mov", "matroska", "avi") or not container.duration or not tick:
        return None
    claimed = round(stream.duration * tick * SECOND) if stream.duration else container.duration

    def ends() -> Iterator[VideoPacket]:
        shown, reached = 0, -1
        for packet in packets_of(container, stream):
            yield packet
            shown, reached = shown + (not packet.is_discard), packet.pos or 0
            if shown == 4:
                break
        tail = claimed / SECOND - _TAIL_FRAMES / (stream.average_rate or 1)
        container.seek((stream.start_time or 0) + int(max(tail, 0) / tick), stream=stream, any_frame=True)
        yield from (packet for packet in packets_of(container, stream) if (packet.pos or 0) > reached)

    length = build_index(path, stream, form, ends(), None).length
    return length if abs(length - claimed) <= 2000 else None  # Matroska counts whole milliseconds.


def _tagged_start(container: InputContainer) -> int | None:
    try:
        moment = datetime.fromisoformat(container.metadata.get("creation_time", ""))
    except ValueError:
        return None
    if moment.year < _FIRST_REAL_YEAR:
        return None
    return from_datetime(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
