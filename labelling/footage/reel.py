"""One camera's recordings, laid on its timeline."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from labelling.spans import Spans


@dataclass(frozen=True, slots=True)
class Recording:
    """A video file. Media time counts microseconds from its first frame, which is shown at `start`."""

    id: int
    file: str | Path
    """A study may have a million recordings, and making a `Path` for each takes seconds."""
    fingerprint: str
    start: int
    length: int
    fps: float | None = None
    """The rate that the user gave for a raw stream, which has no timestamps of its own."""
    stretch: float = 1.0
    """What the file's own times are multiplied by, where it plays faster or slower than life."""
    pixels: int = 0
    overlay: bool = False
    """Whether the detector's boxes are burned into the picture."""

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def folder(self) -> str:
        return os.path.dirname(self.file)  # noqa: PTH120

    @property
    def end(self) -> int:
        return self.start + self.length


@dataclass(frozen=True, slots=True)
class Piece:
    """The stretch of the timeline for which one recording is played."""

    start: int
    end: int
    recording: Recording


class Reel:
    """Recordings in order. Where two overlap, the larger picture plays, or else the earlier one to its end.

    recordings   [--a-----)         [--c--)
                       [--b-----)
    pieces       [--a-----)[-b--)   [--c--)
    """

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self.pieces: list[Piece] = []
        every = sorted(recordings, key=lambda each: (each.start, -each.length, each.id))
        best = max((each.pixels for each in every), default=0)
        for recording in (each for each in every if each.pixels == best):
            start = max(recording.start, self.pieces[-1].end) if self.pieces else recording.start
            if recording.end > start:
                self.pieces.append(Piece(start, recording.end, recording))
        if lesser := [each for each in every if each.pixels < best]:
            gaps, fallback = ~Spans((piece.start, piece.end) for piece in self.pieces), Reel(lesser)
            self.pieces += [piece for gap in gaps for piece in fallback.cut(*gap)]
            self.pieces.sort(key=lambda piece: piece.start)
        self._ends = [piece.end for piece in self.pieces]
        self.recorded = Spans.from_arrays([piece.start for piece in self.pieces], self._ends)

    def position(self, time: int) -> int:
        """Where in `pieces` the piece that holds `time` is, or else the next one; past the end, `len`."""
        return bisect_right(self._ends, time)

    def at(self, time: int) -> Recording | None:
        """The recording on screen at `time`, or None in a gap."""
        return next((piece.recording for piece in self.cut(time, time + 1)), None)

    def cut(self, start: int, end: int) -> Iterator[Piece]:
        """The pieces from `start` to `end`, trimmed to fit."""
        for position in range(self.position(start), len(self.pieces)):
            piece = self.pieces[position]
            if piece.start >= end:
                return
            yield Piece(max(piece.start, start), min(piece.end, end), piece.recording)
