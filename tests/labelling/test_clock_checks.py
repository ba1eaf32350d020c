from zoneinfo import ZoneInfo

import pytest

from labelling.clock_checks import Check, Clock
from labelling.clocks import DAY, HOUR, SECOND
from labelling.errors import Refusal
from tests.studies import NOON


def check(days, ahead, reset=False):
    return Check(NOON + days * DAY, NOON + days * DAY + ahead * SECOND, reset)


def test_drift_runs_between_checks_and_is_held_beyond_them():
    clock = Clock([check(10, 30), check(0, 10)])
    shown = [check(*each).showed for each in ((-5, 10), (5, 20), (20, 30))]
    assert clock.true_times(shown).tolist() == [NOON - 5 * DAY, NOON + 5 * DAY, NOON + 20 * DAY]
    assert clock.remarks() == ["", "gaining 2 s a day"]


def test_no_drift_is_drawn_across_a_reset():
    clock = Clock([check(0, 60), check(10, 0, reset=True), check(20, -10)])
    shown = [check(9, 60).showed, check(15, -5).showed]
    assert clock.true_times(shown).tolist() == [NOON + 9 * DAY, NOON + 15 * DAY]


def test_a_clock_that_fell_back_years_and_was_set_again():
    years = -26 * 365 * 86400
    clock = Clock([check(3, years, reset=True), check(6, 0, reset=True)])
    shown = [check(*each).showed for each in ((1, 0), (4, years), (7, 0))]
    assert clock.true_times(shown).tolist() == [NOON + days * DAY for days in (1, 4, 7)]


def test_a_step_is_not_taken_for_drift():
    with pytest.raises(Refusal, match="reset"):
        Clock([check(0, 0), check(1, HOUR // SECOND)]).validate(ZoneInfo("UTC"))
    assert "more like a reset" in Clock([check(0, 0), check(60, HOUR // SECOND)]).remarks()[1]
