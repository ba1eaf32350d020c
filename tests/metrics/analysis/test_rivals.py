"""A system against silence, chance and other systems."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score

from metrics.analysis.baselines import baselines
from metrics.analysis.comparison import compare, mcnemar, sign_flip
from metrics.analysis.settings import Settings
from metrics.scoring import Rules, score
from tests.metrics.scoring.made_up import MARCH_2, evidence

DAY = 86_400


def at(times, lasting=0, camera="gate"):
    return [(camera, "fall", MARCH_2 + time, MARCH_2 + time + lasting) for time in times]


def card(events, alerts, days=1, **more):
    return score(evidence(events, alerts, [("gate", "", MARCH_2, MARCH_2 + days * DAY)], **more), Rules())


def held(*tables, **more):
    return baselines(card(*tables, **more), "fall", Settings())


def test_random_alerts_once_a_minute_are_seldom_taken_for_skill():
    random = np.random.default_rng(0)
    found = [held(at(random.uniform(0, DAY, 100), 50), at(random.uniform(0, DAY, 1440))) for _ in range(20)]
    assert np.mean([each.recall for each in found]) == pytest.approx(0.66, abs=0.03)
    assert np.mean([each.chance_recall for each in found]) == pytest.approx(0.66, abs=0.02)
    assert sum(each.verdict.startswith("No better than chance") for each in found) >= 18


def test_a_real_detector_beats_chance_the_same_way_each_time():
    events = at(np.random.default_rng(0).uniform(0, DAY, 20))
    assert held(events, events[:15]).beats_chance
    assert held(events, events[:15]) == held(events[::-1], events[:15][::-1])


def test_alerts_move_between_clips_as_they_cannot_within_one():
    falls = np.random.default_rng(0).choice(200, 20, replace=False)
    events = [(f"clip {each}", "fall", 2, 4) for each in falls]
    tables = evidence(events, events, [(f"clip {each}", "", 0, 6) for each in range(200)])
    found = baselines(score(tables, Rules()), "fall", Settings())
    assert found.beats_chance and found.chance_recall < 0.2


def test_a_system_that_always_says_the_same_is_called_so():
    silent, stuck = held(at([600]), []), held(at([600]), at([0], DAY) + at([600]))
    assert "always says the same: it raised no alert" in silent.verdict
    assert "always says the same: it is in alarm" in stuck.verdict
    assert not silent.beats_chance and not stuck.beats_chance
    assert silent.accuracy == silent.silent_accuracy == pytest.approx(1439 / 1440)
    assert "1,440 bins of 60 s" in silent.sentences()[1]


def test_accuracy_over_bins_agrees_with_scikit_learn():
    actual, said = np.random.default_rng(0).random((2, 1440)) < 0.1
    found = held(*(at(np.flatnonzero(each) * 60, 60) for each in (actual, said)))
    assert found.accuracy == pytest.approx(accuracy_score(actual, said))
    assert found.silent_accuracy == pytest.approx(accuracy_score(actual, np.zeros(1440)))


def test_mcnemar_agrees_with_scipy():
    assert mcnemar(15, 5) == pytest.approx(0.041, abs=5e-4)
    assert mcnemar(0, 0) == 1
    for first, second in ((15, 5), (0, 7), (4, 4), (900, 1000)):
        assert mcnemar(first, second) == pytest.approx(stats.binomtest(first, first + second).pvalue)


@pytest.mark.parametrize(("days", "tolerance"), [(2, 1e-9), (12, 1e-9), (60, 0.015)])
def test_the_sign_flip_test_agrees_with_scipy(days, tolerance):
    differences = np.random.default_rng(days).integers(-5, 8, days)
    theirs = stats.permutation_test(
        [differences], np.sum, permutation_type="samples", n_resamples=20_000, rng=0
    )
    assert sign_flip(differences) == pytest.approx(theirs.pvalue, abs=tolerance)


def test_systems_are_paired_on_the_time_that_they_share():
    events = at(range(1000, 20 * DAY, DAY // 3))
    noise = at(range(5000, 20 * DAY, DAY))
    # B's export ends on day 10, and it knows a camera that A does not.
    a = card(events, events[:15] + events[20:25] + events[30:] + noise, 20)
    b = card(events, events[15:25] + at([7], camera="annexe"), 10, outages=[("gate", MARCH_2, MARCH_2 + DAY)])
    (pair,) = compare({"A": a, "B": b}, "FALL")
    found = pair.to_json()
    assert [found[key] for key in ("common_hours", "both", "only_first", "only_second", "neither")] == [
        240,
        5,
        15,
        5,
        5,
    ]
    assert (found["false_alarms"], found["false_alarms_p"]) == ([9, 0], 2 / 2**9)
    assert pair.caught[2].events.tolist() == [15, 16, 17, 18, 19]
    assert [each.split(":")[0] for each in pair.sentences()] == [
        "A catches more",
        "B raises fewer false alarms",
    ]
    # Among three pairs, p = 0.041 is no longer enough.
    assert compare({"A": a, "B": b, "C": a}, "fall")[0].sentences()[0].startswith("No clear difference")


def test_an_event_that_is_uncertain_for_one_system_is_left_out_whichever_comes_first():
    """That happens to one that outran the footage before this system had alerted."""
    (event,) = at([600])
    cards = {"A": card([event], [event]), "B": card([(*event, False)], [])}
    for order in (cards, dict(reversed(cards.items()))):
        (pair,) = compare(order, "fall")
        assert [each.size for each in pair.caught] == [0, 0, 0, 0]


def test_only_pairs_with_time_in_common_share_the_level():
    events = at(range(600, 6000, 600))
    later = score(evidence(events, [], [("gate", "", MARCH_2 + DAY, MARCH_2 + 2 * DAY)]), Rules())
    systems = {"A": card(events, events), "B": card(events, events[:3]), "Later": later}
    assert {each.level for each in compare(systems, "fall")} == {0.05}
    first, *_ = compare(systems | {"C": card(events, [])}, "fall")
    assert first.level == pytest.approx(0.05 / 3) and "p ≤ 0.017" in first.sentences()[-1]
