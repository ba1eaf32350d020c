import numpy as np
import pytest
from scipy import special, stats

from metrics.intervals import proportion, rate

PILOTS = 2000


def coverage(estimates, truth):
    return np.mean([each.low <= truth <= each.high for each in estimates])


def weather(random, days, spread):
    """For each pilot and day, a site-wide factor with a mean of 1."""
    return random.lognormal(-(spread**2) / 2, spread, (PILOTS, days))


def test_check_values():
    assert proportion(27, 30).interval == pytest.approx([0.735, 0.979], abs=5e-4)
    assert proportion(3, 3).interval == pytest.approx([0.292, 1], abs=5e-4)
    assert rate([1] * 51, [180 / 51] * 51).interval == pytest.approx([0.211, 0.373], abs=5e-4)
    assert rate([0] * 90, [2] * 90).interval == pytest.approx([0, 0.0205], abs=5e-5)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (0, 40), (13, 40), (40, 40), (999_000, 10**6)])
def test_without_dates_the_intervals_are_scipys_exact_ones(count, total):
    assert proportion(count, total).interval == pytest.approx(
        list(stats.binomtest(count, total).proportion_ci())
    )
    low = stats.chi2.ppf(0.025, 2 * count) if count else 0
    assert rate(count, 0.5).interval == pytest.approx([low, stats.chi2.ppf(0.975, 2 * count + 2)])


def test_clustered_intervals_follow_their_formulas():
    hits, trials = np.array([9, 2, 10, 7, 1, 10, 8, 9]), np.full(8, 10)
    # With equal days, the sandwich is the plain variance of the mean of the days.
    effective = 0.7 * 0.3 / stats.sem(hits / 10) ** 2 * (stats.t.ppf(0.975, 79) / stats.t.ppf(0.975, 7)) ** 2
    assert proportion(hits, trials).low == pytest.approx(
        stats.beta.ppf(0.025, 0.7 * effective, 0.3 * effective + 1)
    )
    phi = (stats.t.ppf(0.975, 7) / stats.norm.ppf(0.975)) ** 2 * hits.var(ddof=1) / hits.mean()
    assert rate(hits, trials).high == pytest.approx(stats.gamma.ppf(0.975, 56 / phi + 1) * phi / 80)


@pytest.mark.parametrize("estimate", [proportion, rate])
def test_days_widen_an_interval_from_the_seventh_and_never_narrow_it(estimate):
    six, seven = estimate([20] + [0] * 5, [20] * 6), estimate([20] + [0] * 6, [20] * 7)
    assert six == estimate(20, 120)
    assert six.method.startswith("exact")
    assert "7 days" in seven.method
    assert seven.high > 2 * estimate(20, 140).high
    assert estimate([5] * 30, [10] * 30).interval == pytest.approx(estimate(150, 300).interval)


@pytest.mark.parametrize("estimate", [proportion, rate])
def test_nothing_under_a_ratio_is_not_measurable(estimate):
    for empty in (estimate([], []), estimate([0] * 9, [0] * 9)):
        assert (empty.value, empty.interval, empty.method) == (None, None, "not measurable")


@pytest.mark.parametrize(
    ("days", "events_a_day", "spread"),
    [(3, 10, 0), (42, 0.3, 0), (42, 2, 1), (42, 30, 1), (14, 10, 1), (90, 5, 2)],
)
def test_a_proportion_is_covered(days, events_a_day, spread):
    random = np.random.default_rng(days)
    chances = special.expit(random.normal(1.5, spread, (PILOTS, days)))
    trials = random.poisson(events_a_day, chances.shape)
    estimates = map(proportion, random.binomial(trials, chances), trials, strict=True)
    assert coverage(estimates, chances.mean()) >= 0.9


@pytest.mark.parametrize(
    ("days", "truth", "spread"),
    [(3, 2, 0), (42, 0.01, 0), (42, 0.1, 0.8), (42, 2, 0.8), (14, 2, 0.5), (90, 2, 1)],
)
def test_a_rate_is_covered(days, truth, spread):
    random = np.random.default_rng(days)
    exposures = random.uniform(5, 40, (PILOTS, days))
    counts = random.poisson(truth * exposures * weather(random, days, spread))
    assert coverage(map(rate, counts, exposures, strict=True), truth) >= 0.9


def test_weather_defeats_the_plain_poisson_interval():
    random = np.random.default_rng(0)
    counts = random.poisson(2 * 40 * weather(random, 42, 0.8))
    assert coverage((rate(daily.sum(), 42 * 40) for daily in counts), 2) < 0.5
