import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from labelling.spans import Spans

pairs = st.lists(st.tuples(st.integers(-5, 40), st.integers(-5, 40)), max_size=6)


def moments(spans):
    return {time for start, end in spans for time in range(start, end)}


@given(pairs, pairs)
def test_algebra_agrees_with_sets_of_moments(first, second):
    a, b = Spans(first), Spans(second)
    assert moments(a) == moments(first)
    assert moments(a | b) == moments(a) | moments(b)
    assert moments(a & b) == moments(a) & moments(b)
    assert moments(a - b) == moments(a) - moments(b)
    assert Spans.union([a, b]) == a | b and a.meets(10, 20) == bool(a.crop(10, 20)) and not a.meets(9, 9)
    assert a.length == len(moments(first))
    assert a.covers(range(-6, 42)).tolist() == [time in moments(a) for time in range(-6, 42)]
    assert a.covers_sorted(np.arange(-6, 42).repeat(2)).tolist() == a.covers(range(-6, 42)).repeat(2).tolist()
    assert a.length_before([7, 30]).tolist() == [a.crop(-9, 7).length, a.crop(-9, 30).length]
    assert moments(a.crop(10, 20)) == moments(a) & set(range(10, 20)) and not a.crop(10, 10)


def test_touching_spans_merge():
    assert list(Spans([(5, 9), (0, 5)])) == [(0, 9)]


def test_bridge_fills_only_short_gaps():
    assert list(Spans([(0, 5), (7, 9), (12, 14)]).bridge(2)) == [(0, 9), (12, 14)]
