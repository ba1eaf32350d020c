import threading

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtWidgets import QApplication, QLabel

from gui.player.grid import Grid
from gui.player.thumbnail import Thumbnail
from gui.player.timeline import Lane, Timeline
from labelling.footage.reel import Reel
from labelling.video.shown import NOT_RECORDED
from tests.footage_maker import frame_number, make_footage, pixels_of, recording_of, scan_recording
from tests.gui.driving import PATIENCE
from tests.gui.player.watching import UTC, at


def number_in(view):
    image = view.image()
    return None if image.isNull() else frame_number(pixels_of(image))


def camera(folder, first_number, start=0):
    return Reel(
        [
            recording_of(
                make_footage(folder / f"{first_number}.mp4", 100, first_number=first_number), at(start)
            )
        ]
    )


@pytest.fixture
def grid(qtbot, player):
    grid = Grid(player)
    grid.resize(900, 600)
    with qtbot.waitExposed(grid, timeout=PATIENCE):
        grid.show()
    yield grid
    grid.close()
    player.setParent(None)


def test_the_others_show_the_exact_frame_or_say_why_not(grid, player, qtbot, tmp_path):
    offline = camera(tmp_path, 4000)
    offline.pieces[0].recording.path.unlink()
    reels = [camera(tmp_path, 1000), camera(tmp_path, 2000, 30), camera(tmp_path, 3000, 90), offline]
    grid.show_others([("<b>yard</b>", reel) for reel in reels])
    for number in (77, 78, 31):
        player.seek(at(number))
        expected = [1000 + number, 1970 + number, None, None]
        qtbot.waitUntil(
            lambda expected=expected: list(map(number_in, grid.views)) == expected, timeout=PATIENCE
        )
    assert grid.views[2]._content == NOT_RECORDED
    qtbot.waitUntil(lambda: "offline" in grid.views[3]._content, timeout=PATIENCE)
    titles = [each.text() for each in grid.findChildren(QLabel, "title") if each.isVisible()]
    assert titles == ["Under review", *["<b>yard</b>"] * 4]


def test_while_playing_the_others_show_previews_or_keyframes(grid, player, reel, qtbot, tmp_path):
    scanned, unscanned = camera(tmp_path, 6000), camera(tmp_path, 7000)
    scan_recording(scanned.pieces[0].recording)
    player.seek(at(40))
    player.play(0.25)
    grid.show_others([("yard", scanned), ("dock", unscanned)])
    qtbot.waitUntil(lambda: None not in map(number_in, grid.views), timeout=PATIENCE)
    assert list(map(number_in, grid.views)) in ([6036, 7025], [6048, 7025], [6048, 7050])
    player.play_out(8)
    assert player.covered == reel.recorded.crop(at(40), at(400))


def test_every_count_of_cameras_has_room_and_none_gives_it_back(grid, player, qtbot, tmp_path):
    reel = camera(tmp_path, 1000)
    player.settle()
    threads = threading.active_count()
    for count in [*range(1, 10), 0]:
        grid.show_others([("yard", reel)] * count)
        qtbot.waitUntil(lambda: all(number_in(view) == 1000 for view in grid.views), timeout=PATIENCE)
        QApplication.processEvents()
        boxes = [each.parentWidget().geometry() for each in (player, *grid.views)]
        assert len(boxes) == 1 + min(count, 8)
        assert not any(one.intersects(other) for n, one in enumerate(boxes) for other in boxes[:n])
    assert player.size() == grid.size()
    assert threading.active_count() == threads


def test_hovering_over_the_timeline_shows_a_thumbnail(qtbot, reel):
    timeline = Timeline()
    qtbot.addWidget(timeline)
    timeline.resize(900, 60)
    timeline.set_lanes([Lane("Footage", [])])
    timeline.set_extent(at(0), at(400), UTC)
    with qtbot.waitExposed(timeline, timeout=PATIENCE):
        timeline.show()
    thumbnail = timeline.findChild(Thumbnail)

    def hover(number):
        qtbot.mouseMove(timeline, QPoint(round(timeline.scale.x(at(number))), 30))
        QApplication.processEvents()

    hover(10)
    assert not thumbnail.isVisible()
    timeline.set_thumbnails(reel)
    for number, keyframe in [(60, 50), (340, 325)]:
        hover(number)
        qtbot.waitUntil(lambda keyframe=keyframe: number_in(thumbnail.view) == keyframe, timeout=PATIENCE)
    hover(200)
    assert not thumbnail.isVisible()
    hover(60)
    assert thumbnail.isVisible()
    QApplication.sendEvent(timeline, QEvent(QEvent.Type.Leave))
    assert not thumbnail.isVisible()
