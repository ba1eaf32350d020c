"""Stills of misses, false alarms and the standard. They show people, so a report has them only on request."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from labelling.cameras import Camera
from labelling.clocks import show_time
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.illustrations import list_examples, list_zones
from labelling.study import Study
from labelling.video.excerpts import save_captioned_still
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.report.blocks import LONGEST_LIST, Block, Heading, Picture, Text
from metrics.report.lists import errors_of

_MOST_OF_A_LIST = 6
_LARGEST = (960, 720)


def stills_of(ground: Ground, evaluations: Sequence[Evaluation]) -> Iterator[Block]:
    cameras, lacking = {each.camera.name: each.camera for each in ground.times}, 0
    yield Heading("Stills")
    for evaluation in evaluations:
        for name in evaluation.scorecard.by_type:
            for what, rows in errors_of(evaluation, name).items():
                for camera, start, end in rows[["camera", "start", "end"]].head(_MOST_OF_A_LIST).to_numpy():
                    time = (start + end) // 2 if what == "missed event" else start
                    try:
                        jpeg = _still(ground, cameras[camera], time)
                    except Refusal:
                        lacking += 1
                        continue
                    when = show_time(time, ground.study.zone)
                    yield Picture(
                        f"{evaluation.system.title}, {name}: {what} on {camera}, {when}.", jpeg=jpeg
                    )
    note = f"The middle of a miss, or the moment of a false alarm: the first {_MOST_OF_A_LIST} of each list."
    yield Text(note + f" The footage for {lacking:,} of them could not be read." * bool(lacking), "note")
    if pictures := list(_of_the_standard(ground.study)):
        yield Heading("The standard's pictures")
        yield from pictures


def _of_the_standard(study: Study) -> Iterator[Picture]:
    for example in list_examples(study):
        yield Picture(f"{example.type}. {example.title}", jpeg=example.picture)
    for zone in list_zones(study)[:LONGEST_LIST]:
        if zone.picture:
            with Image.open(io.BytesIO(zone.picture)) as picture:
                corners = [(x * picture.width, y * picture.height) for x, y in zone.corners]
                # Yellow on black shows on any scene, and in greyscale.
                for colour, share in (("black", 0.012), ("yellow", 0.006)):
                    width = max(round(share * picture.width), 1)
                    ImageDraw.Draw(picture).line([*corners, *corners[:2]], colour, width, joint="curve")
                yield Picture(f"The zone {zone.name}, on {zone.camera.name}.", jpeg=_as_jpeg(picture))


def _still(ground: Ground, camera: Camera, time: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "still.png")
        save_captioned_still(load_reel(ground.study, camera), camera.name, ground.study.zone, time, path)
        with Image.open(path) as picture:
            return _as_jpeg(picture)


def _as_jpeg(picture: Image.Image) -> bytes:
    picture.thumbnail(_LARGEST)
    picture.convert("RGB").save(written := io.BytesIO(), "JPEG", quality=85)
    return written.getvalue()
