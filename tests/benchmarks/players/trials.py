"""python -m tests.benchmarks.players.trials PLAYER: run the trials given as JSON on stdin, on one player.

Every player gets the same requests and the same pauses, and paints 1280x720 in a Qt widget. A player has:

    seek(number), scrub(number), step_back()    return once a picture is painted
    hint(numbers)                               where the next seeks will go
    prepare(every), run(), pump(), painted      play flat out; `every` is "frame", "keyframe" or "half second"
    image(), close()

A trial gives its figure, and samples of what was painted beside the frame that each should be.
"""

import importlib
import json
import sys
import time
from contextlib import ExitStack, closing

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

SIZE = 1280, 720
FPS = 25


def rest(seconds):
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()


def wait_for(condition, seconds=15):
    """Sleeps between events, so that waiting takes no processor from the player."""
    alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    alarm.start(round(seconds * 1000))
    while not condition():
        if not alarm.isActive():
            raise TimeoutError("no picture came")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def sample(player):
    image = player.image().scaled(128, 72).convertToFormat(QImage.Format.Format_RGBX8888)
    return bytes(image.constBits()).hex()


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def jumps(player, places, pause, hinted):
    """The median, in milliseconds."""
    times, samples = [], []
    for count, number in enumerate(places):
        if hinted:
            player.hint(places[count : count + 2])
        rest(pause)
        times.append(timed(player.seek, number))
        samples.append((sample(player), number, 0))
    return np.median(times), samples


def step_back(player, start, steps, seconds):
    """A look at the frame, and then a key held down. The 95th percentile, in milliseconds."""
    player.seek(start)
    rest(0.5)
    times, samples = [], []
    while len(times) < steps and sum(times) < 1000 * seconds:
        times.append(timed(player.step_back))
        samples.append((sample(player), start - len(times), 0))
        rest(max(1 / 30 - times[-1] / 1000, 0))
    return np.percentile(times, 95), samples


def scrub(player, places, gop, seconds):
    """The pointer moves on one refresh after each picture. The median, in milliseconds."""
    times, samples = [], []
    rest(0.3)
    for number in places:
        times.append(timed(player.scrub, number, gop))
        samples.append((sample(player), number, gop - 1))
        if sum(times) > 1000 * seconds:
            break
        rest(1 / 60)
    return np.median(times), samples


def flat_out(player, every, frames_apart, seconds, most):
    """Seconds of footage for each second, with a picture painted for every `frames_apart`."""
    player.prepare(every)
    player.run()
    while not player.painted:
        player.pump()
    start, before = time.perf_counter(), player.painted
    while (took := time.perf_counter() - start) < seconds and player.painted < most:
        player.pump()
    speed = (player.painted - before) * frames_apart / FPS / took
    return speed, [(sample(player), player.painted * frames_apart, 0)] if every != "half second" else []


class Wall:
    """Nine of a peer, side by side."""

    def __init__(self, kind, path):
        self._stack = ExitStack()
        size = SIZE[0] // 3, SIZE[1] // 3
        self._players = [self._stack.enter_context(closing(kind(path, size))) for _ in range(9)]

    @property
    def painted(self):
        return np.mean([each.painted for each in self._players])

    def prepare(self, every):
        for each in self._players:
            each.prepare(every)

    def run(self):
        for each in self._players:
            each.run()

    def pump(self):
        for each in self._players if self._players[0].blocks else self._players[:1]:
            each.pump()

    def close(self):
        self._stack.close()


def main(name):
    application = QApplication([])
    module = importlib.import_module(f"tests.benchmarks.players.{name}")
    results = {}
    for case, (trial, path, options) in json.load(sys.stdin).items():
        if options.get("every") != "half second":
            player = module.Contender(path, SIZE)
        else:
            player = module.Nine(path, SIZE) if name == "ours" else Wall(module.Contender, path)
        with closing(player):
            results[case] = globals()[trial](player, **options)
    print(json.dumps(results))
    application.quit()


if __name__ == "__main__":
    main(sys.argv[1])
