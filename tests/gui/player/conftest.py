import pytest

from labelling.footage.reel import Reel
from tests.footage_maker import make_footage, recording_of
from tests.gui.driving import PATIENCE
from tests.gui.player.watching import START, UTC, Watched, at


@pytest.fixture(scope="module")
def reel(tmp_path_factory):
    """Frames 0 to 99 and 100 to 149 in files that touch, then a gap, then 300 to 399."""
    folder = tmp_path_factory.mktemp("reel")
    return Reel(
        recording_of(make_footage(folder / name, frames, first_number=first, b_frames=2), at(first), first)
        for name, first, frames in [("a.mp4", 0, 100), ("b.ts", 100, 50), ("c.mkv", 300, 100)]
    )


@pytest.fixture
def player(qtbot, reel):
    player = Watched(qtbot)
    qtbot.addWidget(player)
    player.resize(480, 240)
    with qtbot.waitExposed(player, timeout=PATIENCE):
        player.show()
    player.load(reel, "gate", UTC, START)
    yield player
    player.shutdown()
