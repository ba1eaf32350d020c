"""python -m tests.benchmarks.players.window SECONDS FILE...: the review window in use while it scans.

It prints how many milliseconds each key took from falling due to being handled and painted, and the
process's peak memory in MB. TRUTHREEL_HOME must be an empty folder, so that the scan has work to do.
"""

import itertools
import json
import os
import resource
import sys
import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.review.window import ReviewWindow
from labelling.cameras import find_camera
from labelling.clocks import MINUTE
from labelling.footage.catalogue import camera_recordings
from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.footage.reel import Reel
from labelling.reviews.tasks import assign_task
from labelling.standard import EventType, Standard, save_standard
from labelling.study import Study
from tests.benchmarks.players.trials import rest, wait_for

_KEYS = "L L L L L L L L L K , , , , Right Right Z , Z Z J J J J J K Left . . Space Space"
_NAMES = {",": "Comma", ".": "Period"}


def main(seconds, paths):
    application = QApplication([])
    path = Path(os.environ["TRUTHREEL_HOME"], "a.truthreel")
    with Study.create(path, "UTC") as study:
        accept(study, propose(study, probe_files(paths), IntakeOptions("gate", "2025-06-14 02:00")))
        save_standard(study, Standard(types=(EventType(name="intrusion", top_speed=30),)))
        camera = find_camera(study, "gate")
        reel = Reel(camera_recordings(study, camera))
        assign_task(study, camera, reel.pieces[0].start, reel.pieces[-1].end)
    window = ReviewWindow(path)
    window.resize(1920, 1080)
    window.show()
    window.activateWindow()
    wait_for(lambda: window.isActiveWindow() and window.player.frame)
    waits, speeds, keys, start = [], set(), _KEYS.split(), time.perf_counter()
    window.player.speed_changed.connect(speeds.add)
    for count in itertools.count():
        lap, place = divmod(count, len(keys))
        if time.perf_counter() - start > seconds:
            break
        if place == 0:
            window.player.seek(reel.pieces[lap % len(paths)].start + MINUTE)
            window.views.grid.show_others([("yard", reel)] * 8 * (lap % 2))
        due = time.perf_counter() + 0.15
        rest(0.15)
        QTest.keyClick(window, Qt.Key[f"Key_{_NAMES.get(keys[place], keys[place])}"])
        application.processEvents()
        waits.append(1000 * (time.perf_counter() - due))
    window.close()
    assert min(speeds) <= -8 and max(speeds) >= 30, "the keys did not reach the player"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
    print(json.dumps([waits, peak]))


if __name__ == "__main__":
    main(float(sys.argv[1]), list(map(Path, sys.argv[2:])))
