import numpy as np
import pytest

from labelling.cameras import ensure_cameras
from labelling.clocks import DAY
from labelling.errors import Refusal
from labelling.standard import Change, EventType, Standard, save_standard
from metrics.intervals import proportion, rate
from metrics.plan.vendors import declare_version
from metrics.systems import ensure_system, set_live_threshold
from metrics.trend.comparing import exceeds
from metrics.trend.excerpt import gather_trend
from metrics.trend.history import Concern, load_history
from metrics.trend.model import Figure
from metrics.trend.notes import note_change, set_interval, withdraw_change
from metrics.trend.records import wordings
from metrics.trend.section import trend_section
from tests.metrics.trend.earlier import add, record
from tests.studies import NOON, STANDARD


def series(study, day=1):
    (only,) = load_history(study, today=NOON + day * DAY).series
    return only


def flagged(study, concern, day=1):
    return [each.words for each in series(study, day).flags if each.concern is concern]


def stormy_month(draw, recall, false_alarms, pooled=False):
    """Thirty days whose weather moves both figures."""
    events = draw.poisson(10, 30)
    detected = draw.binomial(events, draw.beta(recall * 6, (1 - recall) * 6, 30))
    false, exposure = draw.poisson(10 * false_alarms * draw.gamma(1, size=30)), np.full(30, 10)
    counts = [each.sum() if pooled else each for each in (detected, events, false, exposure)]
    return Figure.of(proportion(*counts[:2])), Figure.of(rate(*counts[2:]))


def share_flagged(recall, false_alarms, pooled=False, trials=1000):
    draw = np.random.default_rng(7)
    pairs = [
        (stormy_month(draw, 0.85, 1, pooled), stormy_month(draw, recall, false_alarms, pooled))
        for _ in range(trials)
    ]
    return np.mean([(exceeds(was[0], now[0]), exceeds(now[1], was[1])) for was, now in pairs], axis=0)


def test_weather_alone_is_seldom_called_a_drop():
    assert max(share_flagged(0.85, 1)) < 0.03
    assert min(share_flagged(0.85, 1, pooled=True)) > 0.06


def test_a_real_drop_is_usually_found():
    assert min(share_flagged(0.6, 3)) > 0.9


def test_drops_are_flagged_and_gains_are_not(study):
    add(study, record(-60), record(-30, 70, 100), record(0, 95, 20))
    assert flagged(study, Concern.DROP) == [
        "Recall fell from 90% (15 April 2026) to 70% (15 May 2026), by more than chance explains.",
        "False alarms a camera-day rose from 0.50 (15 April 2026) to 1.0 (15 May 2026), "
        "by more than chance explains.",
    ]


def test_a_slow_decline_shows_against_the_first(study):
    add(study, record(-60, 92), record(-30, 85), record(0, 78))
    (words,) = flagged(study, Concern.DROP)
    assert "from 92%" in words and "to 78%" in words


@pytest.mark.parametrize(
    ("day", "other", "reason"),
    [
        (0, {"rules": {"before": 5, "after": 2}}, "another matching rule"),
        (0, {"standard": "1" * 64}, "another standard"),
        (0, {"source": "staged"}, "another source of evidence"),
        (0, {"cameras": ("gate", "yard")}, "other cameras"),
        (-20, {}, "overlapping footage"),
    ],
)
def test_what_is_not_comparable_is_no_drop(study, day, other, reason):
    add(study, record(-30), record(day, 40, **other))
    (words,) = flagged(study, Concern.NOT_COMPARABLE)
    assert words.endswith(f": {reason}.") and not flagged(study, Concern.DROP)


def test_a_new_version_and_threshold_are_marked_and_compared(study):
    add(study, record(-30), record(0, 40, version="2", threshold=0.7))
    assert [each.words for each in series(study).changes] == [
        "Model: version 2",
        "Threshold: from 0.5 to 0.7",
    ]
    assert [each.concern for each in series(study).flags] == [Concern.DROP]


def test_the_next_is_due_after_the_interval_or_at_a_change(study):
    add(study, record(0))
    set_interval(study, 30)
    assert series(study).due == NOON + 30 * DAY and not series(study, 30).flags
    assert "overdue by 5 days" in flagged(study, Concern.OVERDUE, 35)[0]
    note_change(study, NOON - 20 * DAY, "process", "Before the footage")
    note_change(study, NOON + 10 * DAY, "lighting", "Floodlights")
    assert series(study).due == NOON + 10 * DAY and not series(study, 9).flags
    assert "(Lighting: Floodlights)" in flagged(study, Concern.OUTDATED, 11)[0]
    withdraw_change(study, 2)
    assert not series(study, 11).flags


def test_the_study_marks_its_own_changes(study):
    add(study, record(-3000))
    with study.edit("import alerts") as edit:
        system = ensure_system(study, edit, "acme")
        ensure_cameras(study, edit, [("Gate", True)])
    set_live_threshold(study, system, 0.5)
    save_standard(study, STANDARD.with_types([EventType(name="fight")]))
    assert series(study).changes == []
    declare_version(study, system, "2", NOON)
    set_live_threshold(study, system, 0.8)
    save_standard(study, Standard(types=(EventType(name="fall", definition="Any stumble"),)))
    with study.edit("add footage") as edit:
        ensure_cameras(study, edit, [("yard", True)])
    assert {each.words for each in series(study).changes} == {
        "Model: version 2",
        "Threshold: from 0.5 to 0.8",
        "Standard: the definition changed",
        "Camera: added 'yard'",
    }


def test_a_change_to_an_unknown_system_is_refused(study):
    with pytest.raises(Refusal, match="no system called 'Acne'"):
        note_change(study, NOON, "model", "Retrained", "Acne")


def test_a_vendors_section_names_no_rival(study):
    add(study, *(record(day, system=name) for day in (-30, 0) for name in ("Acme", "Zenith")))
    note_change(study, NOON - 20 * DAY, "camera", "Moved at Zenith's request")
    own, both = (
        trend_section(gather_trend(study, names).series([], study.zone, NOON))
        for names in (["Acme"], ["Acme", "Zenith"])
    )
    assert "Zenith" not in repr(own) and own.grids[-1].rows[0][0] == "1. Camera"
    assert "Zenith's request" in both.grids[-1].rows[0][0]


@pytest.mark.parametrize("amendment", [Change.REWORDS, Change.WIDENS])
def test_rewording_alone_keeps_the_standard(study, amendment):
    add(study, record(-3000))
    save_standard(
        study, Standard(types=(EventType(name="fall", definition="To the floor"),)), {"fall": amendment}
    )
    assert bool(series(study).changes) == (amendment is Change.WIDENS)
    standard, *reworded = wordings(study, "fall")
    add(study, record(-2900, standard=standard, reworded=reworded))
    assert bool(flagged(study, Concern.NOT_COMPARABLE)) == (amendment is Change.WIDENS)


def test_free_review_that_is_reported_again_is_no_trend(study):
    add(study, *(record(0, detected, source="free", period=None) for detected in (80, 81)))
    section = trend_section(load_history(study).series)
    assert section.title == "The next evaluation" and not section.grids
    assert "not comparable" not in " ".join(section.cautions)
