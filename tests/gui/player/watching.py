"""A player that keeps what it reports, and the times of the tests' footage."""

from zoneinfo import ZoneInfo

from gui.player.player import Player
from labelling.clocks import SECOND
from labelling.spans import Spans
from tests.footage_maker import number_on_screen
from tests.gui.driving import PATIENCE, settle

UTC = ZoneInfo("UTC")
START = 1_750_000_000 * SECOND
FRAME = 40_000


def at(number):
    return START + number * FRAME


class Watched(Player):
    """Keeps what it reports, and the number read from the picture at each move."""

    def __init__(self, qtbot):
        super().__init__()
        self.qtbot = qtbot
        self.stretches, self.holes, self.seen = [], [], set()
        self.shown.connect(self.stretches.append)
        self.damaged.connect(lambda *span: self.holes.append(span))
        self.moved.connect(lambda: self.picture().isNull() or self.seen.add(number_on_screen(self)))

    def settle(self):
        return settle(self.qtbot, self)

    def play_out(self, speed):
        with self.qtbot.waitSignal(self.ended, timeout=PATIENCE):
            self.play(speed)

    @property
    def covered(self):
        return Spans((each.start, each.end) for each in self.stretches)
