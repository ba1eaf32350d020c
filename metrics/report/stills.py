"""Stills of misses and false alarms. They show people, so a report has them only on request."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from labelling.cameras import Camera
from labelling.clocks import show_time
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.video.excerpts import save_captioned_still
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.report.blocks import Block, Heading, Picture, Text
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


def _still(ground: Ground, camera: Camera, time: int) -> bytes:
    written = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "still.png")
        save_captioned_still(load_reel(ground.study, camera), camera.name, ground.study.zone, time, path)
        with Image.open(path) as picture:
            picture.thumbnail(_LARGEST)
            picture.convert("RGB").save(written, "JPEG", quality=85)
    return written.getvalue()
