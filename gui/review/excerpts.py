"""Saving a clip or a still with one key, into a folder beside the study."""

import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QWidget

from gui.review.marking import Marking
from gui.work import Job
from labelling.clocks import show_time
from labelling.errors import Progress
from labelling.reviews.labels import Label
from labelling.reviews.review import Review
from labelling.video.shown import Frame
lazy from labelling.video.excerpts import around, save_captioned_still, save_clip


def save_label_clip(window: QWidget, marking: Marking) -> None:
    review = marking.review

    def save(label: Label) -> None:
        def write(out: Path, progress: Progress) -> None:
            span = around(label.start, label.end)
            save_clip(review.reel, review.task.blind_name, review.study.zone, span, out, progress)

        _save(window, marking, _free_path(review, label.start, ".mp4"), write)

    marking.edit_selected(save)


def save_frame(window: QWidget, marking: Marking) -> None:
    review = marking.review

    def save(frame: Frame) -> None:
        def write(out: Path, _: Progress) -> None:
            save_captioned_still(review.reel, review.task.blind_name, review.study.zone, frame.time, out)

        _save(window, marking, _free_path(review, frame.time, ".png"), write)

    marking.in_turn(save)


def _save(window: QWidget, marking: Marking, out: Path, write: Callable[[Path, Progress], None]) -> None:
    say = marking.said.emit
    say("Saving…", "")
    Job(
        window,
        lambda progress: write(out, progress),
        lambda _: say(f"Saved {out.name} beside the study, in {out.parent.name}.", "good"),
        lambda refusal: say(str(refusal), "warn"),
    )


def _free_path(review: Review, time: int, suffix: str) -> Path:
    study = review.study
    name = re.sub(r"\W+", "-", f"{review.task.blind_name[:60]} {show_time(time, study.zone)}")
    folder = study.path.with_name(f"{study.path.stem}-excerpts")
    paths = (folder / f"{name}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())
