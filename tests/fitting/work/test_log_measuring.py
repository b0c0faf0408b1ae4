"""Each estimator against a case whose answer is known."""

import math

import numpy as np
import pytest

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.work.forecasting.checks import Check
from crowdsim.fitting.work.forecasting.erlang_a import erlang_a
from crowdsim.fitting.work.measuring import durations
from crowdsim.fitting.work.measuring.rota import MOST_SHIFTS, Shift, draw_up, posts_by_slot
from crowdsim.scenario.values.distributions import Empirical, Exponential, Lognormal, Mixture
from crowdsim.week import HOUR

CASES = 20_000


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_patience_allows_for_those_who_were_served_first(random):
    patience, offered = random.exponential(300, CASES), random.exponential(60, CASES)
    found = durations.patience(np.minimum(patience, offered), patience < offered)
    assert isinstance(found.law, Exponential)
    assert found.law.mean == pytest.approx(300, rel=4 / math.sqrt(found.cases))  # those who left waited 50 s


def test_patience_that_is_not_exponential_becomes_a_table(random):
    patience, offered = random.uniform(100, 200, CASES), random.exponential(150, CASES)
    found = durations.patience(np.minimum(patience, offered), patience < offered)
    assert isinstance(found.law, Mixture)
    gone = {part.high: total for part, total in zip(found.law.parts, np.cumsum(found.law.weights), strict=True)}
    for seconds, share in gone.items():
        assert share == pytest.approx(min(seconds / 100 - 1, 1), abs=0.025)


def test_time_away_is_recovered_from_gaps_that_hide_it(random):
    away, next_arrival = random.exponential(40, CASES), random.exponential(80, CASES)
    gap = np.maximum(away, next_arrival)
    found = durations.time_away(np.where(away > next_arrival, gap, 0), gap)
    assert found.law.mean == pytest.approx(40, rel=0.05)  # the gaps average 93, and those seen exactly 67


def test_a_fixed_time_away_is_recovered_exactly():
    assert durations.time_away(np.full(50, 180.0), np.full(50, 180.0)).law.mean == pytest.approx(180)


def test_service_takes_the_simplest_form_that_fits_and_keeps_its_mean(random):
    two_kinds = np.append(random.normal(20, 2, CASES), random.normal(400, 20, CASES))
    for times, form in (
        (random.exponential(60, CASES), Exponential),
        (random.lognormal(4, 0.6, CASES), Lognormal),
        (two_kinds, Empirical),
    ):
        law = durations.service_time(times).law
        assert isinstance(law, form)
        assert law.mean == pytest.approx(times.mean(), rel=1e-4)


def test_a_rota_is_recovered_from_the_people_present_and_their_handovers(random):
    every_day, weekdays = tuple(range(7)), tuple(range(5))
    rota = [Shift(every_day, hour * HOUR, 8 * HOUR, 2) for hour in (7, 15, 23)] + [
        Shift(weekdays, 9 * HOUR, 8 * HOUR, 3)
    ]
    present = posts_by_slot(rota) + random.normal(0, 0.1, (7, 48))
    assert draw_up(present, HOUR * np.array([7.0, 7, 15, 15, 23, 23, 9])) == sorted(rota)


def test_ragged_attendance_still_gives_few_shifts_and_the_same_hours(random):
    present = 40 * np.sin(np.linspace(0, np.pi, 48)) ** 2 * random.uniform(0.8, 1.2, (7, 48))
    shifts = draw_up(present, np.zeros(1))
    assert len(shifts) <= MOST_SHIFTS
    assert max(shift.length for shift in shifts) <= 12.5 * HOUR
    assert posts_by_slot(shifts).sum() == pytest.approx(present.sum(), rel=0.03)


def test_erlang_a_agrees_with_the_birth_and_death_chain():
    rate, posts, handling, patience = 1 / 40, 5, 200, 300
    present = np.arange(1, 400)
    deaths = np.minimum(present, posts) / handling + np.maximum(present - posts, 0) / patience
    chances = np.cumprod(rate / deaths)
    queue = chances @ np.maximum(present - posts, 0) / (1 + chances.sum())
    found = erlang_a(np.array([rate]), np.array([posts]), handling, patience).figures(0)
    assert found.wait_mean == pytest.approx(queue / rate, rel=1e-3)
    assert found.abandoned == pytest.approx(queue / rate / patience, rel=1e-3)
    assert found.started_on_time == pytest.approx((1 + chances[: posts - 1].sum()) / (1 + chances.sum()), rel=1e-3)


def test_without_patience_it_is_erlang_c():
    """In M/M/1 at a load of a half, a wait exceeds t services with the chance exp(-t / 2) / 2."""
    found = erlang_a(np.array([0.005]), np.array([1]), 100, math.inf).figures(100)
    assert found == pytest.approx((100, 1 - math.exp(-0.5) / 2, 200 * math.log(5), 0), rel=0.015)
    assert erlang_a(np.array([0.02]), np.array([1]), 100, math.inf).figures(100) == (math.inf, 0, math.inf, 0)


@pytest.mark.parametrize(
    ("measure", "real", "forecast", "chance", "verdict"),
    [
        ("wait_mean", 100, 114, 0, "met"),
        ("wait_mean", 100, 86, 0, "missed"),
        ("wait_mean", 100, 86, 20, "unclear"),
        ("started_on_time", 0.90, 0.99, 0, "missed"),
        ("abandoned", 0.002, 0.008, 0, "met"),
    ],
)
def test_verdicts(measure, real, forecast, chance, verdict):
    assert Check(measure, Estimate(real, None, None), forecast, 1.15, 0.01, chance).verdict == verdict
