import mir_eval
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from metrics.scoring import match_windows
from metrics.scoring.axis import Rows
from metrics.scoring.overlaps import Overlaps
from metrics.scoring.windows import Windows


def most_pairs(allowed):
    return int((maximum_bipartite_matching(csr_array(allowed)) >= 0).sum())


def random_spans(random, most, longest):
    start = np.sort(random.integers(0, 1000, random.integers(1, most)))
    return Rows(
        np.arange(len(start)), start, start + random.integers(0, longest, len(start)), np.ones(len(start))
    )


@pytest.mark.parametrize("seed", range(40))
def test_matching_agrees_with_mir_eval(seed):
    random = np.random.default_rng(seed)
    events, alerts = (random.integers(0, 2000, random.integers(1, 300)) for _ in range(2))
    window = int(random.integers(0, 40))
    paired = match_windows(events - window, events + window, alerts)
    found = paired >= 0
    assert len(set(paired[found])) == found.sum() == len(mir_eval.util.match_events(events, alerts, window))
    assert (abs(events[found] - alerts[paired[found]]) <= window).all()


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("by_overlap", [False, True])
def test_dense_links_serve_the_earliest_and_are_maximum_at_every_threshold(seed, by_overlap):
    random = np.random.default_rng(seed)
    longest = random.choice([8, 40, 600])
    events, alerts = random_spans(random, 200, longest), random_spans(random, 200, longest)
    start, end = events.start[:, None], events.end[:, None]
    if by_overlap:
        links = Overlaps.between(events, alerts, 0.25)
        union = np.maximum(end, alerts.end) - np.minimum(start, alerts.start)
        allowed = 4 * (np.minimum(end, alerts.end) - np.maximum(start, alerts.start)) > union
    else:
        links = Windows.over(events.start, events.end, alerts.start)
        allowed = (start <= alerts.start) & (alerts.start <= end)

    paired = links.match()
    served = np.flatnonzero(paired >= 0)
    assert allowed[served, paired[served]].all()
    assert len(set(paired[served])) == len(served) == most_pairs(allowed)
    scores = random.integers(0, 20, len(alerts)) / 20
    detections = links.detection_scores(scores)
    for cut in range(10, 200, 20):
        assert (served < cut).sum() == most_pairs(allowed[:cut])
        assert (paired[served] < cut).sum() == most_pairs(allowed[:, :cut])
        assert (detections >= cut // 10 / 20).sum() == most_pairs(allowed & (scores >= cut // 10 / 20))


def test_nothing_to_match():
    none, one = np.array([], dtype=np.int64), np.array([5])
    assert match_windows(none, none, one).tolist() == []
    assert match_windows(one, one, none).tolist() == [-1]


def test_windows_that_all_overlap_need_no_list_of_pairs():
    turn = np.arange(100_000)
    # Each lies inside the last, and the alerts run out as the innermost closes: five thousand million pairs.
    paired = match_windows(turn - len(turn), len(turn) - 1 - turn, turn)
    assert paired.tolist() == turn[::-1].tolist()


def test_a_long_chain_of_overlaps_is_followed_without_recursion():
    start = np.arange(20_000) * 10
    events = Rows(np.arange(len(start)), start, start + 10, np.ones(len(start)))
    alerts = Rows(events.row, start - 5, start + 5, events.score)
    # The first alert has the lowest score, and to seat it every other must move along.
    scores = np.append(0, np.linspace(1, 0.5, len(start) - 1))
    assert (Overlaps.between(events, alerts, 0.2).detection_scores(scores) >= 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_hundreds_of_groups_of_windows_give_the_matching_at_each_threshold(seed):
    random = np.random.default_rng(seed)
    opens, times = (np.sort(random.integers(0, 100_000, size)) for size in (6_000, 12_000))
    # A few are wide, and those are worked through in another way.
    closes = opens + np.where(random.random(len(opens)) < 0.003, 600, random.integers(0, 40, len(opens)))
    scores = random.integers(0, 8, len(times)).astype(float)
    detections = Windows.over(opens, closes, times).detection_scores(scores)
    for threshold in range(8):
        paired = match_windows(opens, closes, times[scores >= threshold])
        assert np.count_nonzero(detections >= threshold) == np.count_nonzero(paired >= 0)
