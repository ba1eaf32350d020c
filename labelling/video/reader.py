"""Decoding exactly the frames asked for, from one file."""

import os
from collections.abc import Iterator, Set
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from labelling.clocks import SECOND
from labelling.video.container import (
    BROADCAST_FORMATS,
    RAW_FORMATS,
    VideoPacket,
    format_of,
    open_video,
    packets_of,
)
from labelling.video.index import Index
from labelling.video.picture import Box, Picture

_THREADS = min((os.cpu_count() or 1) + 1, 6)
_DEEPEST_DELAY = 16 + _THREADS
"""How many packets a decoder may take in before it gives back the frame of the first."""


class Reader:
    """Each packet goes in labelled with its place in the index, and its frame comes out with that label.

    So no seek or timestamp has to be trusted. Frames that fail to decode are recorded in `index.damaged`.
    """

    def __init__(self, path: Path, index: Index, threaded: bool = True) -> None:
        self._path, self._index = path, index
        self._threads = _THREADS if threaded else 1
        self._scaler = VideoReformatter()
        self._open()
        self._packets: Iterator[VideoPacket] | None = None
        self._fed = 0  # The next packet to go in.
        self._due = 0  # The next frame to come out.
        self._skipped: set[int] = set()
        self._failed_at = -_DEEPEST_DELAY
        self._last: av.VideoFrame | None = None

    def close(self) -> None:
        self._packets = None
        self._container.close()

    def picture(self, number: int) -> Picture | None:
        """One frame, or None if it is damaged."""
        while not self._index.damaged[number]:
            if found := self.advance(number, {number}).get(number):
                return found
        return None

    def advance(self, target: int, wanted: Set[int], box: Box = None) -> dict[int, Picture]:
        """Do about one frame's work towards `target`, and return any wanted frames that came out.

        Called often enough, it returns `target` or marks it damaged.
        """
        index = self._index
        gop = index.gop_of(target)
        if not index.ordered[gop]:
            self._learn_order(gop)
            return {}
        frames = index.gop_frames(gop)
        if target < frames.start:
            index.damaged[: frames.start] = True
            return {}
        passed = target < self._due or target in self._skipped
        restart = self._packets is None or passed or index.key_packets[gop] > self._fed
        if restart:
            self._start(gop)
        key = index.numbers[index.key_packets[gop]]
        alone = restart and target == key and not any(target < each <= frames.stop for each in wanted)

        decoded = self._feed(wanted)
        while not decoded and self._packets is not None:
            decoded = self._drain() if alone else self._feed(wanted)
        if alone and self._packets is not None:
            decoded += self._drain()
        found = {
            number: Picture(frame, _pixel_aspect(self._stream), box, self._scaler)
            for number, frame in self._sort(decoded)
            if number in wanted
        }
        if self._packets is None and target >= self._due and target not in self._skipped:
            if self._threads > 1:
                # One bad packet among the last few loses the frames that other threads still held.
                self._threads = 1
                self._open_again()
            else:
                self._condemn(target if alone else max(self._due, frames.start))
        return found

    def _open(self) -> None:
        self._container, self._stream = open_video(self._path)
        self._codec = self._stream.cctx
        self._codec.thread_type, self._codec.thread_count = "FRAME", self._threads

    def _open_again(self) -> None:
        self.close()
        self._open()

    def _start(self, gop: int) -> None:
        """Stand at a keyframe. Seeks land early or late, so read on until its packet is recognised."""
        index = self._index
        self._fed, self._due = int(index.key_packets[gop]), int(index.key_frames[gop])
        self._skipped, self._failed_at, self._last = set(), -_DEEPEST_DELAY, None
        landmark = self._placed_before(self._fed + 1)
        position, size = index.positions[landmark], index.sizes[landmark]
        for earlier in (gop, gop - 1, gop - 4):
            if earlier < 0 or not self._seek(earlier):
                continue
            packets = packets_of(self._container, self._stream)
            for packet in packets:
                if packet.pos == position and packet.size == size:
                    self._packets = islice(chain([packet], packets), self._fed - landmark, None)
                    return
                if (packet.pos or 0) > position:
                    break
        self._open_again()
        self._packets = islice(packets_of(self._container, self._stream), self._fed, None)

    def _placed_before(self, packet: int) -> int:
        """The nearest earlier packet whose place in the file is known. In a PS many are not."""
        return next((each for each in range(packet - 1, 0, -1) if self._index.positions[each] >= 0), 0)

    def _seek(self, gop: int) -> bool:
        index, form = self._index, format_of(self._container)
        with suppress(av.FFmpegError):
            if form in BROADCAST_FORMATS or form in RAW_FORMATS:
                packet = self._placed_before(int(index.key_packets[gop]) + 1)
                if form == "mpeg":  # Its packets start anywhere, and the first after a seek is a fragment.
                    packet = self._placed_before(packet)
                self._container.seek(max(int(index.positions[packet]), 0), unsupported_byte_offset=True)
            else:
                self._container.seek(int(index.key_stamps[gop]), stream=self._stream)
            return True
        return False

    def _feed(self, wanted: Set[int] = frozenset()) -> list[av.VideoFrame]:
        index = self._index
        packet = next(self._packets, None) if self._packets else None
        if packet is None or self._fed >= len(index.numbers):
            return self._drain()
        number = int(index.numbers[self._fed])
        # A frame on the way to a wanted one need only be decoded if others are built on it.
        skip = number not in wanted and number < max(wanted, default=-1) and not packet.is_keyframe
        skip &= self._codec.name != "mpeg4"  # One of its packets may hold two frames.
        if skip:
            self._skipped.add(number)
        self._codec.skip_frame = "NONREF" if skip else "DEFAULT"
        packet.pts, packet.dts = self._fed, None
        self._fed += 1
        return self._decode(packet)

    def _drain(self) -> list[av.VideoFrame]:
        self._packets = None
        return self._decode(None)

    def _decode(self, packet: VideoPacket | None) -> list[av.VideoFrame]:
        try:
            return self._codec.decode(packet)
        except av.FFmpegError:
            self._failed_at = self._fed
            return []

    def _sort(self, decoded: list[av.VideoFrame]) -> Iterator[tuple[int, av.VideoFrame]]:
        """The sound frames with their numbers. Whatever is broken or missing is condemned."""
        index = self._index
        for frame in decoded:
            number = -1 if frame.pts is None else int(index.numbers[frame.pts])
            if number < self._due or not index.ordered[index.gop_of(number)]:
                continue
            missing = range(self._due, number)
            lost = [each for each in missing if each not in self._skipped and not index.damaged[each]]
            if missing and self._fed - self._failed_at < _DEEPEST_DELAY:
                self._condemn(missing[0], missing[-1])
            elif len(missing) == len(lost) == 1 and self._last:
                yield lost[0], self._last  # A second field, or a packet that says "no change".
            elif lost:
                self._condemn(lost[0], lost[-1])
            if frame.is_corrupt:
                self._condemn(number)
            self._skipped.difference_update(missing, [number])
            self._due, self._last = number + 1, frame
            if not index.damaged[number]:
                yield number, frame

    def _condemn(self, first: int, last: int | None = None) -> None:
        """Later frames are built on these, so nothing can be trusted until the next keyframe."""
        self._index.damaged[first : self._index.gop_end(last or first)] = True

    def _learn_order(self, gop: int) -> None:
        """Number a GOP's packets by the order in which their frames come out."""
        index = self._index
        key = int(index.key_packets[gop])
        following = (
            int(index.key_packets[gop + 1]) if gop + 1 < len(index.key_packets) else len(index.numbers)
        )
        self._start(gop)
        order: list[int] = []
        while self._packets is not None and following not in order[-_DEEPEST_DELAY:]:
            decoded = self._feed() if self._fed < following + 2 * _DEEPEST_DELAY else self._drain()
            order += [frame.pts for frame in decoded if frame.pts is not None]
        self._packets = None
        index.ordered[gop] = True
        if key not in order:
            return
        order = order[order.index(key) : order.index(following) if following in order else None]
        index.reorder(gop, np.array(order))


def glimpse(path: Path, media_time: int) -> Picture | None:
    """A keyframe from about that time, to look at while the file is indexed."""
    container, stream = open_video(path)
    with container, suppress(av.FFmpegError):
        if stream.time_base and format_of(container) not in RAW_FORMATS:
            container.seek(
                (stream.start_time or 0) + int(media_time / SECOND / stream.time_base), stream=stream
            )
        for packet in packets_of(container, stream):
            if packet.is_keyframe:
                frames = stream.cctx.decode(packet) + stream.cctx.decode(None)
                return Picture(frames[0], _pixel_aspect(stream)) if frames else None
    return None


def _pixel_aspect(stream: VideoStream) -> float:
    return min(max(float(stream.sample_aspect_ratio or 1), 0.25), 4)
