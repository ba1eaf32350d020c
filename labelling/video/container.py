"""Opening a video file. Every container is opened here, so that none can reach beyond its own bytes."""

import hashlib
import mimetypes
import os
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import Container, InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from labelling.clocks import SECOND
from labelling.errors import Refusal

type VideoPacket = av.Packet[Any]

RAW_FORMATS = frozenset({"h264", "hevc", "m4v", "mjpeg", "jpeg_pipe", "mpegvideo"})
"""Bare streams, which have no timestamps."""

BROADCAST_FORMATS = frozenset({"mpegts", "mpeg"})
"""TS and PS, which have no table of contents, and whose clock may wrap or be reset."""

TICK = Fraction(1, SECOND)
MP4_IN_TICKS = {"movie_timescale": str(SECOND), "video_track_timescale": str(SECOND)}
"""The options by which an MP4 that we write keeps our times exactly."""

STILL_IMAGE = "is a still image, not a video."

# Playlists and scripts (HLS, DASH, concat, SDP, image patterns) name other files or hosts, and are left out.
_FORMATS = RAW_FORMATS | BROADCAST_FORMATS | {"mov", "matroska", "avi", "asf", "flv", "dhav", "mxf", "ogg"}
_OPTIONS = {
    "format_whitelist": ",".join(sorted(_FORMATS)),
    "protocol_whitelist": "file",
    "fflags": "-genpts",  # A guessed timestamp is worse than a missing one.
}
_HEADER_ONLY = {"codec_whitelist": "none", "probesize": "32"}
_SAMPLE = 32 * 1024


def open_video(path: Path, *, header_only: bool = False) -> tuple[InputContainer, VideoStream]:
    """The file and its main video stream. The caller closes the container.

    `header_only` is five times as fast, and learns only what the container itself states.
    """
    try:
        container = av.open(
            f"file:{path.absolute()}",
            container_options=(_OPTIONS | _HEADER_ONLY) if header_only else _OPTIONS,
            options={"skip_frame": "all"},  # Headers tell enough, and decoding would be most of the cost.
        )
    except av.FFmpegError as error:
        raise Refusal(f"{path} {_why_unopened(path)}") from error
    streams = [each for each in container.streams.video if not each.disposition & Disposition.attached_pic]
    decodable = [each for each in streams if each.cctx is not None]
    if not decodable:
        container.close()
        cause = "holds video in a coding that cannot be decoded" if streams else "holds no video"
        raise Refusal(f"{path} {cause}.")
    stream = max(decodable, key=lambda each: each.cctx.width * each.cctx.height)
    stream.cctx.options = {}
    return container, stream


def format_of(container: Container) -> str:
    return container.format.name.partition(",")[0]


def packets_of(container: InputContainer, stream: VideoStream | None = None) -> Iterator[VideoPacket]:
    """One stream's packets, or every stream's, from where the file stands to where it stops making sense."""
    # PyAV raises IndexError at the end of a file in which a new stream turned up.
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux() if stream is None else container.demux(stream):
            if packet.size:
                yield packet


def fingerprint(path: Path) -> str:
    """Tells files apart by their size and both ends, wherever they are moved."""
    try:
        if path.exists() and not path.is_file():
            raise Refusal(f"{path} is not a file.")
        with path.open("rb") as file:
            head = file.read(_SAMPLE)
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - _SAMPLE, 0))
            return hashlib.sha256(b"%d " % size + head + file.read(_SAMPLE)).hexdigest()[:32]
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error


def _why_unopened(path: Path) -> str:
    try:
        with path.open("rb") as file:
            head = file.read(8)
    except OSError as error:
        return f"cannot be read: {error.strerror}."
    if not head:
        return "is empty."
    if (mimetypes.guess_type(path.name)[0] or "").startswith("image/"):
        return STILL_IMAGE
    if head[4:] == b"ftyp":
        return "is an MP4 whose index (moov) is missing, as when a copy is cut short. Export it again."
    return "is not a video in a format that Truthreel reads."
