"""Taking what is not picture out of coded video. A camera may hide its own detections there."""

import re
from collections.abc import Callable, Iterator

_START_CODE = b"\0\0\1"
_KEPT_SEI = frozenset({0, 1, 6, 45, 47, 137, 144, 147})
"""Buffering, timing, recovery points, frame packing, orientation and HDR: what a decoder has use for."""
_ENCODER_NAME = re.compile(rb"\xb2(DivX[\dbp]+|DivX\d+Build\d+p?|XviD\d+C?|Lavc[\d.]+)\0*")
"""An MPEG-4 decoder works round the faults of the encoder that is named in the user data."""
_HVCC_HEADER = 23


class Scrubber:
    """Knows H.264, H.265, MPEG-1, 2 and 4, and JPEG. Other codings pass as they are."""

    def __init__(self, codec: str, header: bytes) -> None:
        self._codec = codec
        self._unit: Callable[[bytes], bytes] | None = {
            "h264": _h264_unit,
            "hevc": _hevc_unit,
            **dict.fromkeys(("mpeg1video", "mpeg2video", "mpeg4"), _mpeg_unit),
        }.get(codec)
        # In an MP4 or MKV each unit follows its length. Elsewhere it follows a start code.
        counted = codec in ("h264", "hevc") and header[:1] == b"\1"
        self._length_size = (header[4 if codec == "h264" else 21] & 3) + 1 if counted else 0
        self.header = (_hvcc(header) if codec == "hevc" else header) if counted else self.scrub(header)

    def scrub(self, data: bytes) -> bytes:
        if self._unit is None:
            return _jpeg(data) if self._codec == "mjpeg" else data
        if not (size := self._length_size):
            before, *units = data.split(_START_CODE)
            return _START_CODE.join([before, *filter(None, map(self._unit, filter(None, units)))])
        kept, place = [], 0
        while place < len(data):
            end = place + size + int.from_bytes(data[place : place + size])
            if not place + size < end <= len(data):
                kept.append(data[place:])  # Damage stays, so that the decoder finds it as in the source.
                break
            if unit := self._unit(data[place + size : end]):
                kept += [len(unit).to_bytes(size), unit]
            place = end
        return b"".join(kept)


def _h264_unit(unit: bytes) -> bytes:
    kind = unit[0] & 31
    return _sei(unit, 1) if kind == 6 else b"" if kind in (0, 12) or kind >= 24 else unit


def _hevc_unit(unit: bytes) -> bytes:
    kind = unit[0] >> 1 & 63
    return _sei(unit, 2) if kind in (39, 40) else b"" if kind >= 38 else unit


def _mpeg_unit(unit: bytes) -> bytes:
    return b"" if unit[0] == 0xB2 and not _ENCODER_NAME.fullmatch(unit) else unit


def _sei(unit: bytes, header_size: int) -> bytes:
    body = unit[header_size:].rstrip(b"\0").replace(b"\0\0\3", b"\0\0")
    kept = b"".join(message for kind, message in _messages(body) if kind in _KEPT_SEI)
    return kept and unit[:header_size] + re.sub(rb"\0\0(?=[\0-\3])", b"\0\0\3", kept + b"\x80")


_MESSAGE_HEAD = re.compile(rb"(\xff*+.)(\xff*+.)", re.DOTALL)
"""Its type and its size, each the sum of its bytes."""


def _messages(body: bytes) -> Iterator[tuple[int, bytes]]:
    place = 0
    while (head := _MESSAGE_HEAD.match(body, place)) and (end := head.end() + sum(head[2])) < len(body):
        yield sum(head[1]), body[place:end]
        place = end


def _hvcc(header: bytes) -> bytes:
    """H.265's header holds arrays of units, and may have SEI among them."""
    arrays, place = [], _HVCC_HEADER
    for _ in range(header[_HVCC_HEADER - 1]):
        end = place + 3
        for _ in range(int.from_bytes(header[place + 1 : end])):
            end += 2 + int.from_bytes(header[end : end + 2])
        if int.from_bytes(header[place : place + 1]) & 63 in (32, 33, 34):
            arrays.append(header[place:end])
        place = end
    return header[: _HVCC_HEADER - 1] + bytes([len(arrays)]) + b"".join(arrays)


def _jpeg(data: bytes) -> bytes:
    """Without comments and application segments, but for JFIF's and Adobe's, which tell the colours."""
    kept, place = [data[:2]], 2
    while len(data) >= place + 4 and data[place] == 0xFF and (marker := data[place + 1]) not in (0xDA, 0xFF):
        end = place + 2 + int.from_bytes(data[place + 2 : place + 4])
        if marker <= 0xE0 or marker == 0xEE:
            kept.append(data[place:end])
        place = end
    return b"".join([*kept, data[place:]])
