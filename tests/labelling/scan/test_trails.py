import time

import numpy as np
import pytest

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.previews import PREVIEW_GAP
from labelling.scan.survey import Survey
from labelling.scan.trails import LONGEST, Deck
from labelling.scan.workers import Workers
from labelling.spans import Spans
from tests.footage_maker import recording_of, scan_recording
from tests.scenes import Figure, make_yard


@pytest.fixture(scope="module")
def workers():
    with Workers(1, urgent=True) as workers:
        yield workers


def trails_of(workers, path, before_folding=lambda survey: None):
    recording = recording_of(path, start=1000 * SECOND)
    scan_recording(recording)
    reel, deck, trails = Reel([recording]), Deck(workers), []
    survey = Survey(reel, recording.start, recording.end)
    before_folding(survey)
    deck.deal(survey, reel.recorded)
    while (sheet := deck.next_sheet(reel.recorded)) != []:
        trails += sheet or []
        time.sleep(0.01)
    return trails


def test_short_small_figures_all_leave_a_trace_that_plays_their_moment(workers, tmp_path):
    chance = np.random.default_rng(3)
    starts = [0, 59, *chance.uniform(0, 59, 22)]
    figures = [
        Figure(
            start, start + 1, 20 + 50 * (n % 6), 20 + 40 * (n // 6), shade=(-20, 20, -40)[n % 3], size=(3, 7)
        )
        for n, start in enumerate(starts)
    ]
    trails = trails_of(workers, make_yard(tmp_path / "yard.mp4", 60, figures))
    assert Spans((each.strip.start, each.strip.end) for each in trails) == Spans(
        [(1000 * SECOND, 1060 * SECOND)]
    )
    assert all(each.strip.gap <= PREVIEW_GAP and not each.crowded for each in trails)
    for figure in figures:
        middle = round((1000.5 + figure.start) * SECOND)
        (trail,) = (each for each in trails if each.strip.start <= middle < each.strip.end)
        place = np.s_[figure.top + 1 : figure.top + 6, figure.left : figure.left + 9]
        around = np.s_[figure.top - 8 : figure.top + 15, figure.left - 8 : figure.left + 17]
        assert trail.differences[place].any() and trail.outline[around].any(), figure
        moment = trail.moment_at((figure.left + 4) / 320, (figure.top + 3) / 180)
        assert figure.start <= moment / SECOND - 1000 < figure.end, figure


def test_a_figure_is_in_the_pixels_and_an_empty_yard_looks_empty(workers, tmp_path):
    figure = Figure(70, 71, 100, 92, pace=0)
    empty, *rest = trails_of(workers, make_yard(tmp_path / "yard.mp4", 120, [figure]))
    assert empty.strip.end - empty.strip.start > LONGEST / 2 and not empty.outline.any()
    (visited,) = (each for each in rest if each.outline.any())
    darker = empty.pixels.astype(int) - visited.pixels
    assert darker[93:100, 101:103].mean() > 30 and abs(darker[:80]).mean() < 4


def test_a_busy_scene_gets_short_trails_that_are_not_trusted(workers, tmp_path):
    trails = trails_of(workers, make_yard(tmp_path / "yard.mp4", 60, storm=(30, 42)))
    crowded = Spans((each.strip.start, each.strip.end) for each in trails if each.crowded)
    assert not Spans([(1030 * SECOND, 1042 * SECOND)]) - crowded and crowded.length < 28 * SECOND
    assert all(each.strip.end - each.strip.start < 8 * SECOND for each in trails if each.crowded)


def test_a_preview_that_has_gone_gives_no_trail(workers, tmp_path):
    path = make_yard(tmp_path / "yard.mp4", 5)
    assert trails_of(workers, path, lambda survey: survey.parts[0].preview.path.unlink()) == []
