"""A clip or a still to pass on, with the camera and the time beneath the picture."""

import importlib.util
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import chain
from pathlib import Path
from zoneinfo import ZoneInfo

import av
from PIL import Image, ImageDraw, ImageFont

from labelling.clocks import HOUR, SECOND, show_duration, show_time
from labelling.errors import Progress, Refusal, as_refusal, ignore_progress
from labelling.footage.reel import Piece, Reel
from labelling.scan.scanner import pictures_of
from labelling.study import new_id
from labelling.video.clip import Clip
from labelling.video.container import TICK
from labelling.video.picture import Picture
from labelling.video.reader import Reader
from labelling.video.route import as_meant

LABEL_MARGIN = 2 * SECOND
LONGEST_CLIP = HOUR

_NARROWEST = 480
"""Smaller footage gets a margin, so that the caption can be read."""
_ENCODING = {"preset": "veryfast", "crf": "18", "bf": "0"}
_BT_601 = 6
"""What the conversion from RGB uses. Players would guess otherwise for a large picture."""


@dataclass(frozen=True)
class _Shot:
    time: int
    length: int
    content: Picture | str
    """Or why there is none."""


def around(start: int, end: int | None) -> tuple[int, int]:
    """The span of a label's clip."""
    return max(start - LABEL_MARGIN, 0), (end or start) + LABEL_MARGIN


def save_clip(
    reel: Reel,
    camera: str,
    zone: ZoneInfo,
    span: tuple[int, int],
    out: Path,
    progress: Progress = ignore_progress,
) -> None:
    """Write every frame of the span as an H.264 MP4. A gap or damage becomes a card of at most a second."""
    start, end = span
    if end <= start:
        raise Refusal("A clip must end after it starts.")
    if (length := reel.recorded.crop(start, end).length) > LONGEST_CLIP:
        raise Refusal(f"That is {show_duration(length)} of footage. A clip holds up to an hour.")
    with _new_file(out, ".mp4") as draft:
        shots = _shots(reel, as_meant(reel, start), end)
        first = _first_picture(shots)
        canvas = _Canvas(first[-1], camera, zone)
        options = {"movflags": "+faststart", "video_track_timescale": str(SECOND)}
        with av.open(f"file:{draft.absolute()}", "w", format="mp4", container_options=options) as output:
            rate = Fraction(SECOND, first[-1].length).limit_denominator(1001)
            stream = output.add_stream("libx264", rate=rate, options=_ENCODING)
            stream.cctx.width, stream.cctx.height = canvas.size
            stream.cctx.pix_fmt, stream.cctx.time_base = "yuv420p", TICK
            stream.cctx.colorspace = _BT_601
            played = 0
            for shot in chain(first, shots):
                progress(max(shot.time - start, 0) * 1000 // (end - start), 1000)
                frame = av.VideoFrame.from_image(canvas.draw(shot))
                frame.pts, frame.time_base = played, TICK
                output.mux(stream.encode(frame))
                played += min(shot.length, SECOND) if isinstance(shot.content, str) else shot.length
            output.mux(stream.encode())


def save_captioned_still(reel: Reel, camera: str, zone: ZoneInfo, time: int, out: Path) -> None:
    """Write the frame that is on screen at `time` as a PNG."""
    time = as_meant(reel, time)
    with _new_file(out, ".png") as draft, closing(_shots(reel, time, time + 1)) as shots:
        shot = _first_picture(shots)[-1]
        _Canvas(shot, camera, zone).draw(shot).save(draft, "PNG")


@contextmanager
def _new_file(out: Path, suffix: str) -> Iterator[Path]:
    """It appears whole or not at all. Any file that is there already may be somebody's footage."""
    if out.suffix.lower() != suffix:
        raise Refusal(f"{out} must have a name that ends in {suffix}.")
    if out.exists():
        raise Refusal(f"{out} already exists, and is never overwritten. Choose another name.")
    draft = out.with_name(f".{new_id()}.draft")
    with as_refusal():
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.rename(out)
        finally:
            draft.unlink(missing_ok=True)


def _first_picture(shots: Iterator[_Shot]) -> list[_Shot]:
    """The shots up to the first that has a picture."""
    taken = []
    for shot in shots:
        taken.append(shot)
        if isinstance(shot.content, Picture):
            return taken
    raise Refusal(
        "The footage is damaged there, and has no picture." if taken else "Nothing was recorded then."
    )


def _shots(reel: Reel, start: int, end: int) -> Generator[_Shot]:
    reached = None
    for piece in reel.cut(start, end):
        if reached is not None and (gap := piece.start - reached) >= SECOND:
            yield _Shot(reached, gap, f"Nothing was recorded for {show_duration(gap)}")
        yield from _shots_of(piece)
        reached = piece.end


def _shots_of(piece: Piece) -> Iterator[_Shot]:
    clip, origin = Clip(piece.recording), piece.recording.start
    clip.prepare()
    if clip.refusal:
        raise clip.refusal
    index = clip.index
    frames = range(index.frame_at(piece.start - origin), index.frame_at(piece.end - 1 - origin) + 1)
    told_of_damage = False
    with closing(Reader(piece.recording.path, index)) as reader:
        for number, picture in pictures_of(reader, index, frames):
            time, end = index.times[number : number + 2].tolist()
            if picture:
                yield _Shot(origin + time, end - time, picture)
            elif not told_of_damage:
                yield _Shot(origin + time, SECOND, "The footage is damaged here")
            told_of_damage = picture is None


class _Canvas:
    """Sized for the first picture. The caption has a strip of its own, and so hides nothing."""

    def __init__(self, first: _Shot, camera: str, zone: ZoneInfo) -> None:
        assert isinstance(first.content, Picture)
        self._camera, self._zone = " ".join(camera.split()), zone
        width, height = max(first.content.width, _NARROWEST), first.content.height
        self._font = _font(width // 52 + 4)
        self._strip = 2 * int(self._font.size)
        self.size = width + width % 2, height + height % 2 + self._strip

    def draw(self, shot: _Shot) -> Image.Image:
        image, font = Image.new("RGB", self.size), self._font
        pen = ImageDraw.Draw(image)
        width, height = self.size[0], self.size[1] - self._strip
        if isinstance(picture := shot.content, str):
            pen.text((width / 2, height / 2), picture, "#bbbbbb", font, "mm")
        else:
            scale = min(width / picture.width, height / picture.height, 1)
            across, down = round(picture.width * scale), round(picture.height * scale)
            rgb = picture.yuv.reformat(across, down, "rgb24", interpolation="BICUBIC").to_ndarray()
            image.paste(Image.fromarray(rgb), ((width - across) // 2, (height - down) // 2))
        margin, middle = self._strip // 3, height + self._strip / 2
        time = show_time(shot.time, self._zone, exact=True)
        pen.text((margin, middle), self._camera, "white", font, "lm")
        # A long name gives way to the time.
        pen.rectangle((width - 2 * margin - font.getlength(time), height, width, self.size[1]), "black")
        pen.text((width - margin, middle), time, "white", font, "rm")
        return image


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """Matplotlib's, which spells far more alphabets than Pillow's own. Importing it would take a second."""
    package = importlib.util.find_spec("matplotlib")
    assert package and package.origin
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
