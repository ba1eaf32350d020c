"""A file's frames: when each is shown, and which packets make it."""

import os
import threading
import zipfile
from array import array
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from av.video.stream import VideoStream
from numpy.typing import NDArray

from labelling.clocks import MINUTE, SECOND
from labelling.errors import Cancelled, Refusal
from labelling.folders import cache_folder
from labelling.spans import Times
from labelling.video.container import (
    BROADCAST_FORMATS,
    RAW_FORMATS,
    STILL_IMAGE,
    TICK,
    VideoPacket,
    fingerprint,
    format_of,
    open_video,
    packets_of,
)

Flags = NDArray[np.bool_]

NEEDS_RATE = "is a raw stream, which has no timestamps. Give its frame rate."

_VERSION = 4
_AVI_CHUNK_HEADER = 8
_PLACEHOLDER_BYTES = 19
"""DivX and Xvid pack two frames together and follow them with an empty one, which may claim to be a key."""
_ABSENT = -(2**62)
_CLOCK_JUMP = 5 * MINUTE
"""A longer leap in a TS or PS is a clock being set. A shorter one is a dropout, and keeps its place."""
_LONGEST_HOLD = 10 * SECOND


@dataclass(frozen=True)
class Index:
    """Frames are numbered as shown, and packets as read. A GOP runs from one keyframe to the next."""

    times: Times
    """Each frame's media time, and then the end of the last."""
    damaged: Flags
    """For each frame, whether it is known to have no picture. Decoding finds more."""
    numbers: Times
    """Each packet's frame, or -1 if it is never shown."""
    slots: Times
    """`numbers` as it was before any `reorder`."""
    positions: Times
    """Each packet's place in the file, or -1."""
    sizes: Times
    key_packets: Times
    key_frames: Times
    """The first frame that decoding from each keyframe shows."""
    key_stamps: Times
    """What to ask the container for, to reach each keyframe."""
    ordered: Flags
    """For each GOP, whether `numbers` is final. Without timestamps, only decoding tells the order."""

    @property
    def length(self) -> int:
        return int(self.times[-1])

    def frame_at(self, media_time: int) -> int:
        """The frame on screen then, or the nearest."""
        return min(max(int(self.times.searchsorted(media_time, "right")) - 1, 0), len(self.damaged) - 1)

    def gop_of(self, number: int) -> int:
        return max(int(self.key_frames.searchsorted(number, "right")) - 1, 0)

    def keyframe(self, number: int) -> int:
        """The frame from which that one is decoded."""
        return min(int(self.key_frames[self.gop_of(number)]), number)

    def gop_frames(self, gop: int) -> range:
        end = self.key_frames[gop + 1] if gop + 1 < len(self.key_frames) else len(self.damaged)
        return range(int(self.key_frames[gop]), int(end))

    def gop_end(self, number: int) -> int:
        """The first frame of the next GOP, or one past the last frame."""
        return self.gop_frames(self.gop_of(number)).stop

    def reorder(self, gop: int, packets: Times) -> None:
        """Take the order in which a GOP's packets are shown, from its keyframe up to the next.

        In an open GOP some frames are read after a keyframe and shown before it. They belong to the GOP
        before, and move that keyframe later.
        """
        key, last = int(self.key_packets[gop]), gop + 1 == len(self.key_packets)
        following = len(self.numbers) if last else int(self.key_packets[gop + 1])
        as_read = np.sort(packets[packets >= key])
        leading = int(np.append(as_read[1:], following).min()) - key - 1
        slots = self.slots[np.append(key + leading, as_read[1:] - (as_read[1:] > following))]
        self.numbers[packets[packets >= key]] = slots
        self.key_frames[gop] = slots[0]
        if not gop or not self.ordered[gop - 1]:
            self.numbers[key + 1 : key + 1 + leading] = -1
        if not last:
            shown_at = self.slots[max(following, int(as_read[-1]))]
            self.numbers[following] = self.key_frames[gop + 1] = shown_at


def load_index(path: Path, fps: float | None, stop: threading.Event | None = None) -> Index:
    """From the cache, or else by reading the whole file once. Setting `stop` raises `Cancelled`."""
    kept = cache_folder() / "indexes" / f"{fingerprint(path)}-{path.stat().st_mtime_ns}-{fps}-{_VERSION}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), np.load(kept) as saved:
        os.utime(kept)  # The cache is trimmed of what was used longest ago.
        return Index(**{field.name: saved[field.name] for field in fields(Index)})
    container, stream = open_video(path)
    with container:
        index = build_index(path, stream, format_of(container), packets_of(container), fps, stop)
    with suppress(OSError):  # A full disk costs only speed.
        kept.parent.mkdir(exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}-{threading.get_ident()}.npz")
        np.savez(draft, **vars(index))
        draft.replace(kept)
    return index


def build_index(
    path: Path,
    stream: VideoStream,
    form: str,
    packets: Iterable[VideoPacket],
    fps: float | None,
    stop: threading.Event | None = None,
) -> Index:
    pts, dts, durations, positions, sizes, others, key, hidden, corrupt = _tabulate(stream, packets, stop)
    if stream.cctx.name == "mpeg4":
        key[sizes <= _PLACEHOLDER_BYTES] = 0
    key_packets = np.flatnonzero(key)
    if not len(key_packets):
        raise Refusal(f"{path} holds no complete picture.")
    lost = _lost_after(positions, sizes, others, corrupt)
    if form == "mpeg":
        # A PS stamps one frame in each of its own packets. The stamps of the others are guesses.
        guessed = (positions < 0) | (positions == np.append(positions[1:], [-1]))
        pts[guessed] = dts[guessed] = _ABSENT
    elif form == "avi" and lost.any():
        # An AVI is timed by counting frames, so after a loss only its table of contents is right.
        listed = {entry.pos + _AVI_CHUNK_HEADER: entry.timestamp for entry in stream.index_entries}
        dts = np.array([listed.get(*each) for each in zip(positions.tolist(), dts.tolist(), strict=True)])
    timed = form not in RAW_FORMATS and form != "avi" and bool((pts != _ABSENT).all())
    if form in RAW_FORMATS:
        if fps is None:
            raise Refusal(f"{path} {NEEDS_RATE}")
        times = np.round(np.arange(len(pts) + 1) * (SECOND / fps)).astype(np.int64)
        times, durations = times[:-1], np.diff(times)
    else:
        times = _times(pts if timed else dts, dts, key, stream)
        durations = np.round(durations * _tick(stream)).astype(np.int64) * (form != "avi")

    # Nothing before the first keyframe can be decoded, whether it is read or only shown before it.
    shown = (hidden == 0) & (times >= times[key_packets[0]])
    shown[: key_packets[0]] = False
    starts = np.unique(times[shown])
    if len(starts) < 2:
        raise Refusal(f"{path} {STILL_IMAGE}")
    holds = np.diff(starts)
    usual = int(np.sort(holds)[(len(holds) - 1) // 2])
    end = starts[-1] + (durations[shown & (times == starts[-1])].max() or holds[-1])

    # A frame held for long is a slow camera, unless bytes went missing there or it is held beyond reason.
    broken = np.zeros(len(holds), dtype=bool)
    if lost.any():
        reached = np.maximum.accumulate(times)[lost]
        for near in range(-4, 3):
            broken[np.clip(starts.searchsorted(reached) + near, 0, len(holds) - 1)] = True
    broken &= holds > 2.5 * usual
    empty = broken | (holds > max(_LONGEST_HOLD, 10 * usual))
    blanks = starts[:-1][empty] + usual
    starts = np.sort(np.concatenate([starts, blanks]))
    key_frames = np.maximum.accumulate(starts.searchsorted(times[key_packets]))
    damaged = np.zeros(len(starts), dtype=bool)
    for first, smeared in zip(starts.searchsorted(blanks), broken[empty], strict=True):
        # What follows a loss is built on pictures that never came, up to the next keyframe.
        until = np.append(key_frames, len(starts))[key_frames.searchsorted(first)] if smeared else 0
        damaged[first : max(until, first + 1)] = True

    numbers = np.where(shown, starts.searchsorted(times), -1)
    return Index(
        times=np.append(starts, end) - starts[0],
        damaged=damaged,
        numbers=numbers,
        slots=numbers.copy(),
        positions=positions,
        sizes=sizes,
        key_packets=key_packets,
        key_frames=key_frames,
        key_stamps=np.where((pts == _ABSENT) | (form == "avi"), dts, pts)[key_packets],
        ordered=np.full(len(key_packets), timed or not stream.cctx.has_b_frames),
    )


def _tabulate(stream: VideoStream, packets: Iterable[VideoPacket], stop: threading.Event | None) -> Times:
    """A column for each of the stream's packets."""
    table, others, wanted = array("q"), 0, stream.index
    for packet in packets:
        if stop and stop.is_set():
            raise Cancelled
        if packet.stream_index != wanted:
            others += packet.size
            continue
        pts, dts, position = packet.pts, packet.dts, packet.pos
        table.extend(
            (
                _ABSENT if pts is None else pts,
                _ABSENT if dts is None else dts,
                packet.duration or 0,
                -1 if position is None else position,
                packet.size,
                others,
                packet.is_keyframe,
                packet.is_discard,
                packet.is_corrupt,
            )
        )
    if table and table[-1]:
        del table[-9:]  # The file was cut short inside its last packet.
    return np.array(table, dtype=np.int64).reshape(-1, 9).T


def _times(stamps: Times, dts: Times, key: Times, stream: VideoStream) -> Times:
    """Each packet's time in microseconds, on a clock that never goes back."""
    known = np.flatnonzero(stamps != _ABSENT)
    if len(known) < 2:
        return np.arange(len(stamps)) * round(SECOND / (stream.guessed_rate or 25))
    tick, broadcast = _tick(stream), format_of(stream.container) in BROADCAST_FORMATS
    times = (stamps[known] - stamps[known[0]]) * tick
    if broadcast:
        steps = np.diff(np.where(dts == _ABSENT, stamps, dts)[known]) * tick
        resets = (steps < 0) | (steps > _CLOCK_JUMP)
    else:
        resets = (np.diff(times) < 0) & (key[known[1:]] == 1)
    paces = np.diff(np.sort(times)) if len(known) == len(stamps) else np.diff(times) / np.diff(known)
    edges = [0, *(np.flatnonzero(resets) + 1), len(times)]
    if len(edges) > 2 and len(known) == len(stamps):
        paces = np.concatenate([np.diff(np.sort(part)) for part in np.split(times, edges[1:-1])])
    pace = float(np.median(paces[paces > 0])) if len(edges) > 2 and (paces > 0).any() else paces[-1]
    for before, first, after in zip(edges, edges[1:], edges[2:], strict=False):
        resumes = times[before:first].max() + pace * (known[first] - known[first - 1])
        times[first:after] += resumes - times[first:after].min()
    # Packets without a stamp are spaced evenly between those that have one.
    every = np.arange(len(stamps))
    beyond = every - np.clip(every, known[0], known[-1])
    return np.asarray(np.round(np.interp(every, known, times) + beyond * pace), dtype=np.int64)


def _tick(stream: VideoStream) -> float:
    return float((stream.time_base or TICK) * SECOND)


def _lost_after(positions: Times, sizes: Times, others: Times, corrupt: Times) -> Flags:
    """For each packet, whether the container passed over bytes that it could not read before the next."""
    read = sizes[:-1] + np.diff(others)
    skipped = (np.diff(positions) > 1.25 * read + 1024) & (positions[:-1] >= 0)
    return np.asarray(np.append(skipped, False) | (corrupt == 1))
