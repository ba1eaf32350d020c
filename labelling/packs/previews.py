"""A clip's previews, made from those that its source has. That is far quicker than scanning the clip."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress

import numpy as np

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.footage.reel import Recording
from labelling.scan.previews import (
    FLAGS,
    PIECE,
    Preview,
    piece_numbers,
    piece_span,
    preview_at,
    scan_folder,
    store,
)
from labelling.scan.scanner import PreviewWriter, piece_files
from labelling.spans import Spans
from labelling.video.index import Index
from labelling.video.picture import Picture
from labelling.video.preview_clip import PreviewClip, PreviewReader
from labelling.video.reader import Reader


def preview_bytes(recording: Recording, spans: Spans) -> int:
    folder, total = scan_folder(recording), 0
    for number in {number for span in spans for number in piece_numbers(*span)}:
        start, end = piece_span(recording, number)
        with suppress(OSError):
            total += (
                (folder / f"{number}.mp4").stat().st_size * spans.crop(start, end).length // (end - start)
            )
    return total


def carry_previews(
    source: Recording, origin: int, clip: Recording, index: Index, pulse: Callable[[int], None]
) -> None:
    """Pieces that the source lacks, or that hold damage, are left to the scan on the reviewer's computer."""
    for number in piece_numbers(0, clip.length):
        start, end = piece_span(clip, number)
        wanted = piece_numbers(origin + start, origin + end)
        found = [each for n in wanted if (each := preview_at(source, n * PIECE)) and not each.damaged]
        if len(found) < len(wanted):
            continue
        clip.path.with_suffix(".previews").mkdir(exist_ok=True)
        if not preview_at(clip, start):
            with suppress(Refusal), closing(Reader(clip.path, index)) as reader:
                files = _piece(found, origin, number, range(start, end), index, reader)
                store(clip, files)
                pulse(sum(map(len, files.values())))


def _piece(
    sources: list[Preview], origin: int, number: int, span: range, index: Index, reader: Reader
) -> dict[str, bytes]:
    first, last = index.frame_at(span.start), index.frame_at(span.stop)
    frames: list[int] = []
    with closing(PreviewWriter()) as writer:

        def add(frame: int, picture: Picture | None) -> None:
            if picture is None:
                raise Refusal("The footage is damaged here.")
            if not frames or frame > frames[-1]:
                frames.append(frame)
                writer.add(picture, int(index.times[frame]))

        # A piece begins and ends with the frames at its edges, which the source's previews may not hold.
        add(first, reader.picture(first))
        for time, picture in _pictures(
            sources, origin + int(index.times[first]), origin + int(index.times[last])
        ):
            # A clip's times may have been rounded up.
            add(int(index.times.searchsorted(time - origin)), picture)
        add(last, reader.picture(last))

    levels = np.concatenate([each.activity for each in sources])
    seconds = np.arange(span.start, span.stop, SECOND) + origin - sources[0].start
    activity = np.maximum(*(levels.take((seconds + step) // SECOND, mode="clip") for step in (0, SECOND - 1)))
    flags = {
        name: Spans.union(getattr(each, name) for each in sources).shift(-origin).crop(span.start, span.stop)
        for name in FLAGS
    }
    return piece_files(number, writer, index, frames, activity, flags)


def _pictures(sources: list[Preview], start: int, end: int) -> Iterator[tuple[int, Picture]]:
    for source in sources:
        with closing(PreviewReader(PreviewClip(source.path, source.times))) as reader:
            for number in range(*source.times.searchsorted([start, end])):
                yield int(source.times[number]), reader.advance(number, {number})[number]
