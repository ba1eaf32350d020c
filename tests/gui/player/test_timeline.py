from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from gui.player.axis import ticks
from gui.player.timeline import Band, Lane, Levels, Marks, Timeline
from labelling.clocks import DAY, HOUR, SECOND, from_datetime
from labelling.spans import Spans

BERLIN = ZoneInfo("Europe/Berlin")
START = from_datetime(datetime(2025, 3, 30, tzinfo=BERLIN))
LEFT = Qt.MouseButton.LeftButton
RED, GREEN = "#ff0000", "#00ff00"


def at(seconds):
    return START + round(seconds * SECOND)


@pytest.fixture
def timeline(qtbot):
    timeline = Timeline()
    qtbot.addWidget(timeline)
    marks = Marks(
        [at(60), at(10), at(20), at(80)],
        [at(70), at(30), at(40), at(80)],
        RED,
        ["locked", "upper", "lower", "tick"],
        editable=[False, True, True, True],
    )
    timeline.set_lanes([Lane("footage", [Band(Spans([(at(0), at(50))]), GREEN)]), Lane("marks", [marks])])
    timeline.set_extent(at(0), at(100), BERLIN)
    timeline.resize(1000, timeline.height())
    timeline.show()
    timeline.heard = []
    timeline.seek_requested.connect(lambda time: timeline.heard.append(round((time - START) / SECOND)))
    timeline.mark_clicked.connect(timeline.heard.append)
    timeline.edge_dragged.connect(
        lambda key, edge, time: timeline.heard.append((key, edge, round((time - START) / SECOND)))
    )
    return timeline


def point(timeline, seconds, lane, depth=0.5):
    box = list(timeline.lane_boxes())[lane][1]
    return QPoint(round(timeline.scale.x(at(seconds))), round(box.top() + depth * box.height()))


def drag(qtbot, timeline, start, end):
    qtbot.mousePress(timeline, LEFT, pos=start)
    qtbot.mouseMove(timeline, end)
    qtbot.mouseRelease(timeline, LEFT, pos=end)


def wheel(timeline, where, notches, keys=Qt.KeyboardModifier.NoModifier):
    rest = Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        timeline, QWheelEvent(QPointF(where), QPointF(), QPoint(), QPoint(0, 120 * notches), *rest)
    )


def test_bands_and_marks_are_painted_where_they_belong(timeline):
    image = timeline.grab().toImage()
    places = [(25, 0), (75, 0), (65, 1), (55, 1), (80, 1)]
    colours = [image.pixelColor(point(timeline, *each) * image.devicePixelRatio()).name() for each in places]
    assert [each if each in (RED, GREEN) else None for each in colours] == [GREEN, None, RED, None, RED]


def test_pressing_and_dragging_scrubs(timeline, qtbot):
    drag(qtbot, timeline, point(timeline, 5, 0), point(timeline, 45, 0))
    assert timeline.heard == [5, 45]


def test_overlapping_marks_and_ticks_can_each_be_clicked(timeline, qtbot):
    for place in [(25, 1, 0.25), (25, 1, 0.75), (80, 1)]:
        qtbot.mouseClick(timeline, LEFT, pos=point(timeline, *place))
    assert timeline.heard == ["upper", "lower", "tick"]


def test_only_an_editable_edge_drags_and_never_past_the_other(timeline, qtbot):
    drag(qtbot, timeline, point(timeline, 40, 1, 0.75), point(timeline, 50, 1))
    drag(qtbot, timeline, point(timeline, 10, 1, 0.25), point(timeline, 90, 1))
    drag(qtbot, timeline, point(timeline, 70, 1), point(timeline, 75, 1))
    assert timeline.heard == [
        "lower",
        50,
        ("lower", "end", 50),
        "upper",
        30,
        ("upper", "start", 30),
        "locked",
        75,
    ]


def test_the_wheel_zooms_about_the_pointer_within_limits(timeline):
    where = point(timeline, 30, 0)
    wheel(timeline, where, 5)
    assert timeline.scale.end - timeline.scale.start < 20 * SECOND
    assert point(timeline, 30, 0).x() == pytest.approx(where.x(), abs=3)
    wheel(timeline, where, 50)
    assert timeline.scale.end - timeline.scale.start == pytest.approx(SECOND / 5, abs=2)
    wheel(timeline, where, -50)
    assert (timeline.scale.start, timeline.scale.end) == (at(0), at(100))


def test_the_axis_and_the_shifted_wheel_pan(timeline, qtbot):
    timeline.show_range(at(40), at(60))
    drag(qtbot, timeline, QPoint(point(timeline, 55, 0).x(), 8), QPoint(point(timeline, 45, 0).x(), 8))
    assert timeline.scale.start == pytest.approx(at(50), abs=SECOND / 10)
    wheel(timeline, point(timeline, 60, 0), -100, Qt.KeyboardModifier.ShiftModifier)
    assert (timeline.scale.start, timeline.scale.end, timeline.heard) == (at(80), at(100), [])


def test_the_view_follows_the_playhead(timeline):
    timeline.show_range(at(0), at(10))
    timeline.set_playhead(at(50))
    assert (timeline.scale.start, timeline.scale.end) == (at(49), at(59))


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 30)), min_size=1, max_size=20))
def test_a_column_is_coloured_exactly_when_something_lies_in_it(pairs):
    starts, lengths = np.array(pairs).T
    edges = np.arange(-10, 250, 7)
    spans = Spans.from_arrays(starts, starts + np.maximum(lengths, 1))
    inside = [spans.crop(start, start + 7).length for start in edges[:-1]]
    band = Band(spans, GREEN).columns(edges) >> 24
    assert [(each > 0, each == 255) for each in band] == [(each > 0, each == 7) for each in inside]
    assert (Marks(starts, starts + lengths, RED).columns(edges) > 0).tolist() == [each > 0 for each in inside]


def test_ticks_keep_to_the_wall_when_the_clocks_change():
    def labels(start, length, most):
        return [label for _, label in ticks(start, start + length, most, BERLIN, clock=True)]

    assert labels(START, 3 * HOUR, 4) == ["30 Mar", "01:00", "03:00", "04:00"]
    assert labels(START, DAY, 4) == ["30 Mar", "06:00", "12:00", "18:00", "31 Mar"]
    assert labels(START, 90 * DAY, 4) == ["Apr 2025", "May 2025", "Jun 2025"]
    assert [label for _, label in ticks(0, 60 * SECOND, 2, BERLIN, clock=False)] == ["0:00", "0:30", "1:00"]


def test_levels_show_the_highest_value_in_each_column():
    chance = np.random.default_rng(1)
    cuts = np.sort(chance.choice(1000, 120, replace=False))
    starts, ends, values = cuts[::2], cuts[1::2], chance.random(60).astype(np.float32)
    for levels, count in [(Levels(starts, ends, values, "red"), 60), (Levels([], [], [], "red"), 0)]:
        for edges in (np.arange(-100, 1200, 90), np.arange(400, 500, 2), np.arange(0, 700, 35)):
            overlaps = (starts[:count] < edges[1:, None]) & (ends[:count] > edges[:-1, None])
            assert (levels.peaks(edges) == (overlaps * values[:count]).max(axis=1, initial=0)).all()
    lit = Levels([0, 10, 20], [10, 20, 30], [0, 0.001, 1], "red").pixels(np.arange(0, 40, 10), 8) > 0
    assert (lit.sum(axis=0).tolist(), lit[-1].tolist()) == ([0, 1, 8], [False, True, True])
