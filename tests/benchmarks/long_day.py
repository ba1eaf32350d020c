"""python -m tests.benchmarks.long_day FOLDER CLIP TASKS: play, label and sign off that many copies.

It prints a census after each task. It reads /proc, and so needs Linux.
"""

import gc
import json
import multiprocessing
import os
import sys
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from gui.application import run
from gui.review.window import ReviewWindow
from labelling.cameras import find_camera
from labelling.clocks import HOUR, SECOND
from labelling.footage.catalogue import camera_recordings
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.reviews.recheck import ORDINARY_SPEED
from labelling.reviews.reference import build_reference
from labelling.reviews.tasks import assign_task
from labelling.standard import TOP_CREDITED_SPEED, EventType, Standard, save_standard
from labelling.study import Study
from tests.benchmarks.heartbeat import Heartbeat, Step, press

_LABELLING = (
    "Right 1 . . . Right 1 U , O Ctrl+Z Ctrl+Shift+Z Shift+Right 1 Right 1 [ ] Del Ctrl+Z N x Return "
    "A Esc Z Z Z B B B V Left V ? Esc S Esc"
)
_LABELS_A_TASK = 2


def make_study(folder, clip, tasks):
    """Each task has a file of its own, with a second camera beside it. The last is never reviewed."""
    (folder / "footage").mkdir()
    for number in range(tasks + 1):
        day, hour = divmod(number, 24)
        for camera in ("yard", "dock"):
            padding = b"\0\0\0\x10free" + f"{camera}{number:04}".encode()
            file = folder / "footage" / f"{camera}_202606{day + 10}_{hour:02}0000.mp4"
            file.write_bytes(clip.read_bytes() + padding)
    with Study.create(folder / "day.truthreel", "UTC") as study:
        accept(study, propose(study, probe_files([folder / "footage"]), IntakeOptions()))
        save_standard(study, Standard(types=(EventType(name="presence", top_speed=TOP_CREDITED_SPEED),)))
        yard = find_camera(study, "yard")
        for recording in camera_recordings(study, yard):
            assign_task(study, yard, recording.start, recording.end)
    return study.path


def keys(window, pressed):
    for key in pressed.split():
        yield Step(key, press(window, key), lambda: window.player.frame is not None, quiet=0.02)


def do_a_task(window):
    review, player = window.review, window.player
    yield from keys(window, _LABELLING)
    while window.review is review:
        if review.unwatched() or review.to_recheck():
            yield from keys(window, "G K")
            while player.speed < (ORDINARY_SPEED if review.to_recheck() else TOP_CREDITED_SPEED):
                speed = player.speed
                press(window, "L")()
                if player.speed <= speed:
                    break
            yield Step("playing", until=lambda: not player.speed or not review.unwatched())
        yield from keys(window, "Return")


def census(window):
    gc.collect()
    pages = [
        int(Path(f"/proc/{each}/statm").read_text().split()[1])
        for each in ("self", *(child.pid for child in multiprocessing.active_children()))
    ]
    megabytes = os.sysconf("SC_PAGE_SIZE") / 1e6
    return {
        "memory": pages[0] * megabytes,
        "workers' memory": sum(pages[1:]) * megabytes,
        "handles": len(list(Path("/proc/self/fd").iterdir())),
        "threads": len(list(Path("/proc/self/task").iterdir())),
        "Qt objects": len(window.findChildren(QObject)) + len(QApplication.topLevelWidgets()),
    }


def script(window, tasks, censuses):
    yield Step("opening", until=lambda: window.isActiveWindow() and window.player.frame)
    for _ in range(tasks):
        yield from do_a_task(window)
        yield Step("resting", quiet=0.2)
        censuses.append(census(window))
    window.close()


def main(folder, clip, tasks):
    path, censuses, beats = make_study(folder, clip, tasks), [], []

    def make_window():
        window = ReviewWindow(path)
        beats.append(Heartbeat(script(window, tasks, censuses)))
        return window

    run(make_window)
    with Study(path) as study:
        reference, each = (
            build_reference(study),
            camera_recordings(study, find_camera(study, "yard"))[0].length,
        )
    reviewed = (reference.reviewed["end"] - reference.reviewed["start"]).sum()
    assert reviewed > tasks * (each - SECOND) and len(reference.events) == _LABELS_A_TASK * tasks
    print(
        f"{reviewed / HOUR:.2f} hours were signed off, with {len(reference.events)} labels.", file=sys.stderr
    )
    print(json.dumps(censuses))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
