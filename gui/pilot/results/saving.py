"""Saving a row's footage, to show to somebody else."""

import re
from collections.abc import Callable
from pathlib import Path
from zoneinfo import ZoneInfo

from PySide6.QtWidgets import QWidget

from gui.pilot.forms import choose_paths
from gui.work import with_progress
from labelling.clocks import show_time
from labelling.errors import Progress
from labelling.footage.reel import Reel
from metrics.findings import Finding
lazy from labelling.video import excerpts


def save_clip(parent: QWidget, reel: Reel, row: Finding, zone: ZoneInfo) -> None:
    def write(out: Path, progress: Progress) -> None:
        excerpts.save_clip(reel, row.camera, zone, row.to_watch, out, progress)

    _save(parent, "clip", f"{row.camera} {show_time(row.start, zone)}", ".mp4", write)


def save_still(parent: QWidget, reel: Reel, row: Finding, zone: ZoneInfo, time: int) -> None:
    def write(out: Path, progress: Progress) -> None:
        excerpts.save_captioned_still(reel, row.camera, zone, time, out)

    _save(parent, "still", f"{row.camera} {show_time(time, zone)}", ".png", write)


def _save(
    parent: QWidget, kind: str, name: str, suffix: str, write: Callable[[Path, Progress], None]
) -> None:
    def chosen(paths: list[Path]) -> None:
        with_progress(
            parent, f"Saving the {kind}…", lambda progress: write(paths[0], progress), lambda _: None
        )

    choose_paths(parent, f"Save a {kind}", chosen, f"*{suffix}", save_as=re.sub(r"\W+", "-", name) + suffix)
