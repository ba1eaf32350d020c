"""Cutting clips without re-encoding, so that each frame of a clip has a known place in its source."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import compress
from pathlib import Path

import av
import numpy as np
from av.video.stream import VideoStream

from labelling.errors import Refusal
from labelling.packs.scrubbing import Scrubber
from labelling.spans import Spans, Times
from labelling.video.container import MP4_IN_TICKS, TICK, format_of, open_video, packets_of
from labelling.video.index import Index, build_index
from labelling.video.reader import Reader

_FORMATS = {".mp4": "mp4", ".mkv": "matroska", ".asf": "asf"}
"""MP4 counts microseconds and can hide frames. The others count milliseconds, and take older codings."""
_MILLISECOND = 1000


@dataclass(frozen=True)
class Cut:
    """Frames of a source, from one that needs no earlier frame, and the packets that make them."""

    frames: range
    packets: range
    origin: int
    """The source's media time at which the clip's is 0."""
    length: int


class Cutter(Reader):
    """Cuts clips from one file. `pulse` is called as it works, with the number of bytes just copied."""

    def __init__(self, path: Path, index: Index, pulse: Callable[[int], None]) -> None:
        super().__init__(path, index)
        self._pulse = pulse
        self.suffix = next(filter(self._fits, _FORMATS), "")
        if not self.suffix:
            coding = self._stream.cctx.name
            self.close()
            raise Refusal(f"{path} is coded as {coding}, which cannot be cut without re-encoding.")

    def _fits(self, suffix: str) -> bool:
        with suppress(ValueError, av.FFmpegError), av.open(BytesIO(), "w", format=_FORMATS[suffix]) as trial:
            trial.add_stream_from_template(self._stream, opaque=True)
            trial.start_encoding()
            return True
        return False

    def cuts(self, wanted: Spans) -> list[Cut]:
        """Clips that hold that media time. They leave out what is known to be damaged, and never overlap."""
        index = self._index
        # One frame alone would be a still image.
        firsts = [min(index.frame_at(start), len(index.damaged) - 2) for start in wanted.starts.tolist()]
        frames = [
            (first, max(index.frame_at(end - 1), first + 1))
            for first, (_, end) in zip(firsts, wanted, strict=True)
        ]
        for first, last in frames:
            # Without timestamps only decoding tells the frames' order, and each GOP's moves its neighbours'.
            for gop in range(
                max(index.gop_of(first) - 2, 0), min(index.gop_of(last) + 2, len(index.ordered))
            ):
                if not index.ordered[gop]:
                    self._pulse(0)
                    self._learn_order(gop)
        whole = Spans((index.keyframe(first), index.gop_end(last)) for first, last in frames)
        lost = np.flatnonzero(index.damaged)
        resumes = {*index.key_frames.tolist(), len(index.damaged)}
        # A pause within a GOP stays in its clip, where the index will find it again.
        sound = whole - Spans(run for run in Spans.from_arrays(lost, lost + 1) if run[1] in resumes)
        return [self._cut(range(*run)) for run in sound if run[1] - run[0] > 1]

    def _cut(self, frames: range) -> Cut:
        index = self._index
        making = np.flatnonzero((index.numbers >= frames.start) & (index.numbers < frames.stop))
        packets = range(int(index.key_packets[index.gop_of(frames.start)]), int(making[-1]) + 1)
        # An open GOP's last frames are built on the next keyframe, which then belongs to the clip too.
        if frames.stop in index.numbers[packets.start : packets.stop] and not index.damaged[frames.stop]:
            frames = range(frames.start, frames.stop + 1)
        origin = int(index.times[frames.start])
        return Cut(frames, packets, origin, int(index.times[frames.stop]) - origin)

    def write(self, cut: Cut, out: Path) -> None:
        """Only the pictures go in: no sound, data track, tag or user data."""
        copied = self._copied(cut)
        shown, lengths = self._times(cut)
        # An MP4 knows a frame's length only from the decoding times, and none may be later than its showing.
        decoded = np.cumsum(lengths) - lengths
        decoded -= (decoded - shown).max()
        self._start(self._index.gop_of(cut.frames.start))
        source = self._stream
        scrubber = Scrubber(source.cctx.codec.canonical_name, source.cctx.extradata or b"")
        options = {"fflags": "+bitexact"} | (MP4_IN_TICKS if self.suffix == ".mp4" else {})
        keys = set(self._index.key_packets.tolist())
        with (
            self._muxer_faults(),
            av.open(
                f"file:{out.absolute()}", "w", _FORMATS[self.suffix], container_options=options
            ) as output,
        ):
            stream = output.add_stream_from_template(source, opaque=True)
            assert isinstance(stream, VideoStream)
            stream.time_base = TICK
            stream.cctx.extradata = scrubber.header or None
            if source.sample_aspect_ratio:
                stream.cctx.sample_aspect_ratio = source.sample_aspect_ratio
            for place, original in enumerate(compress(self._packets or (), np.isin(cut.packets, copied))):
                data = bytes(original)
                clean = scrubber.scrub(data)
                packet = original if clean == data else av.Packet(clean or bytes(4))
                packet.stream, packet.time_base = stream, TICK
                packet.pts, packet.dts = int(shown[place]), int(decoded[place])
                packet.duration, packet.is_keyframe = int(lengths[place]), copied[place] in keys
                output.mux(packet)
                self._pulse(len(data))

    @contextmanager
    def _muxer_faults(self) -> Iterator[None]:
        try:
            yield
        except (av.InvalidDataError, av.ArgumentError) as error:
            raise Refusal(f"{self._path} cannot be cut without re-encoding: {error.strerror}.") from error

    def _copied(self, cut: Cut) -> Times:
        """MPEG-1's leading frames are left out. Nothing is built on them, and FFmpeg would not hide them."""
        packets = np.array(cut.packets)
        shown = self._index.numbers[packets] >= cut.frames.start
        return packets[shown] if shown[0] and self._stream.cctx.name == "mpeg1video" else packets

    def _times(self, cut: Cut) -> tuple[Times, Times]:
        """When each packet is shown in the clip, and for how long. Those never shown come before 0."""
        numbers = self._index.numbers[self._copied(cut)]
        starts, ends = (self._index.times[np.maximum(numbers, 0) + step] - cut.origin for step in (0, 1))
        hidden = numbers < cut.frames.start
        pace = max(int(np.median(ends - starts)), 1)
        starts[hidden] = np.arange(-hidden.sum(), 0) * pace
        ends[hidden] = starts[hidden] + pace
        if self.suffix != ".mp4":
            # Rounded up, a frame's time in the clip still falls within that frame in the source.
            starts, ends = (-(-times // _MILLISECOND) * _MILLISECOND for times in (starts, ends))
        return starts, ends - starts

    def check(self, cut: Cut, clip: Path) -> Index:
        """Make sure that the clip shows each packet when the source does. Gives the clip's index."""
        container, stream = open_video(clip)
        with closing(container):
            found = build_index(clip, stream, format_of(container), packets_of(container), None)
        expected = np.maximum(self._times(cut)[0], -1)
        actual = np.where(found.numbers < 0, -1, found.times[found.numbers])
        if not np.array_equal(actual, expected):
            raise Refusal(f"{self._path} cannot be cut so that every frame keeps its place.")
        return found
