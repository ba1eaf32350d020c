"""Tiny pilots are full of empty sets and ties, and every result must still be stated and drawn."""

import json
from functools import partial

import pytest
from matplotlib.figure import Figure

from metrics.analysis.baselines import baselines
from metrics.analysis.comparison import compare
from metrics.analysis.figures import all_figures
from metrics.analysis.projection import from_measured
from metrics.analysis.settings import Settings
from metrics.analysis.slices import Slicer
from metrics.analysis.tradeoff import tradeoff
from metrics.charts.curve import draw_curve
from metrics.charts.day import draw_day
from metrics.charts.slices import draw_slices
from metrics.charts.style import ON_WHITE
from metrics.scoring import Rules, score
from tests.metrics.scoring.made_up import crowded_pilot, evidence


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [None, *range(10), 93])
def test_every_result_is_stated(seed):
    tables, rules = (evidence(reviewed=(), types=["fall"]), Rules()) if seed is None else crowded_pilot(seed)
    card, settings = score(tables, rules), Settings(position=(0, 0))
    figures, slicer = all_figures(card, "fall", settings), Slicer(card, "fall", settings)
    projection, curve = from_measured(figures, 10, settings), tradeoff(card, "fall", 0.5)
    (pair,) = compare({"one": card, "same": card}, "fall")
    worded = [pair, baselines(card, "fall", settings), *map(slicer.by, slicer.ways)]
    json.dumps([each.to_json() for each in (figures, projection, *worded)], allow_nan=False)
    said = [*(each.sentences() for each in worded), *(each.cells() for each in figures.rows)]
    assert "nan" not in str(said)
    assert pair.recall_p == pair.false_alarms_p == 1
    for each in figures.rows:
        if each.reading.interval:
            assert each.reading.low - 1e-9 <= each.reading.value <= each.reading.high + 1e-9, each.key

    charts = [partial(draw_day, projection)]
    charts += [partial(draw_curve, curve)] * (not curve.obstacle)
    charts += [partial(draw_slices, slicer.by("camera"))] * bool(slicer.by("camera").slices)
    for chart in charts:
        chart(figure := Figure(layout="constrained"), ON_WHITE)
        assert figure.axes
