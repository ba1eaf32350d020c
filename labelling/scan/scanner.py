"""Scanning one piece of a recording: a single decode gives its preview, its activity and its flags."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from labelling.footage.reel import Recording
from labelling.scan.activity import ACTIVITY_GAP, Meter
from labelling.scan.previews import PREVIEW_GAP, PREVIEW_SIZE, piece_span
from labelling.spans import Spans
from labelling.video.clip import Clip
from labelling.video.container import MP4_IN_TICKS, TICK
from labelling.video.index import Index
from labelling.video.picture import Picture
from labelling.video.reader import Reader

_LOOK_AHEAD = 32
"""Frames: more than a decoder ever holds back."""
_BOX = PREVIEW_SIZE, PREVIEW_SIZE
_ENCODING = {
    "preset": "superfast",
    "tune": "fastdecode",
    "crf": "26",
    "x264-params": "keyint=4:scenecut=0:bframes=0:threads=1",
}


def scan_piece(recording: Recording, number: int) -> dict[str, bytes]:
    """The piece's files by name, for `store`. It may run on any computer that sees the footage."""
    clip = Clip(recording)
    clip.prepare()
    if clip.refusal:
        raise clip.refusal
    index = clip.index
    start, end = piece_span(recording, number)
    frames = range(index.frame_at(start), index.frame_at(end) + 1)
    known = -1
    # Damage that only decoding finds changes which frames are wanted, so the piece is then begun again.
    while known != (known := int(index.damaged[frames.start : frames.stop].sum())):
        shown, measured = _spaced(index, frames, PREVIEW_GAP), _spaced(index, frames, ACTIVITY_GAP)
        meter = Meter(start, end)
        with closing(PreviewWriter()) as writer, closing(Reader(recording.path, index)) as reader:
            for frame, picture in pictures_of(reader, index, sorted(shown | measured), _BOX):
                if picture and frame in shown:
                    writer.add(picture, int(index.times[frame]))
                if picture and frame in measured:
                    meter.add(picture, int(index.times[frame]))
    lost = frames.start + np.flatnonzero(index.damaged[frames.start : frames.stop])
    damaged = Spans.from_arrays(index.times[lost], index.times[lost + 1])
    flags = {"damaged": damaged, "black": meter.black() - damaged, "frozen": meter.frozen() - damaged}
    return piece_files(number, writer, index, sorted(shown), meter.levels, flags)


def piece_files(
    number: int,
    writer: PreviewWriter,
    index: Index,
    frames: Sequence[int],
    activity: NDArray[np.float32],
    flags: Mapping[str, Spans],
) -> dict[str, bytes]:
    """What `preview_at` reads. `frames` are those that the writer was given."""
    table, kept = io.BytesIO(), np.array(frames, dtype=np.int64)
    edges = {name: np.array([spans.starts, spans.ends]) for name, spans in flags.items()}
    times, ends = index.times[kept], index.times[kept + 1]
    np.savez(table, allow_pickle=False, times=times, ends=ends, activity=activity, **edges)
    video = {f"{number}.mp4": writer.file.getvalue()} if frames else {}
    return video | {f"{number}.npz": table.getvalue()}


def _spaced(index: Index, frames: range, gap: int) -> set[int]:
    """The fewest frames that are no further apart than `gap`, with both ends of every sound run."""
    sound = frames.start + np.flatnonzero(~index.damaged[frames.start : frames.stop])
    chosen = set()
    for first, stop in Spans.from_arrays(sound, sound + 1):
        frame = first
        while frame < stop - 1:
            chosen.add(frame)
            frame = max(index.frame_at(int(index.times[frame]) + gap), frame + 1)
        chosen.add(stop - 1)
    return chosen


def pictures_of(
    reader: Reader, index: Index, frames: Sequence[int], box: tuple[int, int] | None = None
) -> Iterator[tuple[int, Picture | None]]:
    """These frames in order, in one pass through the file. A damaged one has no picture."""
    ready: dict[int, Picture] = {}
    for place, frame in enumerate(frames):
        while frame not in ready and not index.damaged[frame]:
            ready |= reader.advance(frame, set(frames[place : place + _LOOK_AHEAD]), box)
        yield frame, ready.pop(frame, None)


class PreviewWriter:
    """The preview's MP4, in memory."""

    def __init__(self) -> None:
        self.file = io.BytesIO()
        self._output = av.open(self.file, "w", format="mp4", container_options=MP4_IN_TICKS)
        self._stream = self._output.add_stream("libx264", rate=2, options=_ENCODING)
        self._scaler = VideoReformatter()
        self._begun = False

    def add(self, picture: Picture, time: int) -> None:
        stream, codec = self._stream, self._stream.cctx
        if not self._begun:
            scale = min(PREVIEW_SIZE / max(picture.width, picture.height), 1)
            codec.width, codec.height = (
                2 * max(round(side * scale / 2), 1) for side in (picture.width, picture.height)
            )
            codec.pix_fmt, codec.time_base = "yuv420p", TICK
            codec.colorspace, codec.color_range = picture.yuv.colorspace, picture.yuv.color_range
            self._begun = True
        frame = self._scaler.reformat(
            picture.yuv, codec.width, codec.height, "yuv420p", interpolation="AREA", threads=1
        )
        frame.pts, frame.time_base = time, TICK
        self._output.mux(stream.encode(frame))

    def close(self) -> None:
        if self._begun:
            self._output.mux(self._stream.encode())
        self._output.close()
