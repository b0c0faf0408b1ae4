from math import exp, log, prod, sqrt

import pytest
from hypothesis import given, settings, strategies as st

from crowdsim.scenario.values import distributions as dist
from crowdsim.theory import population
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.bounds import BOUNDS, UNI_BOUNDS, is_broken, log_bound, panel_log_bound
from crowdsim.theory.constants import constants
from crowdsim.theory.uni import panel_log_error, uni_log_error
from crowdsim.theory.us import COARSE_STATES, us_curve

CELLS = 2**16
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

rates = st.sampled_from([0.0, 0.5, 1.0, 0.999]) | st.integers(1, 99).map(lambda percent: percent / 100)
shapes = st.floats(0.3, 60)
simple = st.one_of(
    st.builds(dist.Fixed, rates),
    st.builds(dist.Beta, shapes, shapes),
    st.lists(rates, min_size=2, max_size=2, unique=True).map(lambda ends: dist.Uniform(*sorted(ends))),
    st.lists(rates, min_size=3, max_size=3, unique=True).map(lambda points: dist.Triangular(*sorted(points))),
    st.builds(dist.Lognormal, st.floats(0.3, 1), st.floats(0.01, 0.3)),
    st.builds(dist.Empirical, st.lists(rates, min_size=1, max_size=5).map(tuple)),
)
tables = (simple | st.builds(dist.Mixture, st.just((0.9, 0.1)), st.tuples(simple, simple))).map(tabulate)
trials = st.integers(1, 30)
groups = st.one_of(
    tables.map(population.known),
    st.builds(population.assumed, tables, rates),
    st.builds(population.tested, tables, trials, st.tuples(shapes, shapes), st.integers(0, 1)),
    st.builds(lambda a, b, n: population.tested(tabulate(dist.Beta(a, b)), n, (a, b)), shapes, shapes, trials),
)
populations = groups | st.builds(population.mixed, st.just((2, 1)), st.tuples(groups, groups))


@seeded
@given(populations, st.integers(1, 60) | st.floats(0.05, 12))
def test_the_exact_error_lies_between_the_bounds_whose_assumptions_hold(workers, labels):
    exact = {
        "uni": uni_log_error(workers, labels, CELLS),
        "us": us_curve(workers, labels, COARSE_STATES).log_error(labels),
    }
    assert max(exact.values()) <= 0
    for key, bound in BOUNDS.items():
        value = log_bound(key, workers, labels)
        if value is None or key == "us_upper_paper" or (key == "us_lower_paper" and not workers.calibrated):
            continue
        assert not is_broken(key, value, exact[bound.policy]), (key, value, exact)
    assert not is_broken("any_policy_lower", log_bound("any_policy_lower", workers, labels), exact["uni"])


@seeded
@given(populations.filter(lambda workers: workers.calibrated))
def test_theorems_7_and_13_the_adaptive_rate_is_at_least_double(workers):
    found = constants(workers)
    assert found.c_ada >= 2 * found.c_uni >= 0
    assert (found.c_info, found.rate_uni) == pytest.approx((found.c_ada, found.c_uni), rel=1e-6, abs=1e-12)


@seeded
@given(st.lists(st.tuples(rates, st.none() | rates), min_size=1, max_size=6))
def test_bounds_hold_for_fixed_workers_and_theorem_1_beats_equation_5(workers):
    tables = [tabulate(dist.Fixed(p)) for p, _ in workers]
    panel = [
        (population.known(table) if q is None else population.assumed(table, q), 1)
        for table, (_, q) in zip(tables, workers, strict=True)
    ]
    exact = panel_log_error(panel, CELLS)
    values = {key: value for key in UNI_BOUNDS if (value := panel_log_bound(key, panel)) is not None}
    assert not [key for key, value in values.items() if is_broken(key, value, exact)]
    assert values.get("thm1_upper", 0) <= values.get("eq5_upper", 0)  # Theorem 2


def test_the_forms_for_fixed_workers_worked_by_hand():
    def bounds(panel):
        return {key: exp(value) for key in UNI_BOUNDS if (value := panel_log_bound(key, panel)) is not None}

    first, second = tabulate(dist.Fixed(0.9)), tabulate(dist.Fixed(0.8))
    product, norm = prod([0.6, 0.8]), sqrt(log(9) ** 2 + log(4) ** 2)
    theorem_3 = 0.36 * product * exp(-norm / 2)
    assert bounds([(population.known(first), 1), (population.known(second), 1)]) == pytest.approx(
        {
            "eq5_upper": 9**-0.2 * 4**-0.15,
            "eq6_upper": product,
            "eq7_lower": product / 4 * exp(-norm),
            "thm1_upper": product / 2,
            "thm3_lower": theorem_3,
        }
    )
    swapped = [(population.assumed(first, 0.8), 1), (population.assumed(second, 0.9), 1)]
    assert bounds(swapped) == pytest.approx(
        {
            "thm3_lower": theorem_3,
            "thm8_upper": (0.9 / 0.8 + 0.5) * 0.4 * (0.8 / 0.9 + 2) * 0.3,
            "thm10_lower": 0.36 * (0.5 * 0.8) * (0.8 / 0.9 * 0.6) * exp(-norm / 2),
        }
    )


def test_a_bound_is_broken_only_beyond_the_numerical_slack():
    assert [is_broken("thm1_upper", log(0.1), log(error)) for error in (0.09, 0.1004, 0.101)] == [False, False, True]
    assert [is_broken("thm3_lower", log(0.1), log(error)) for error in (0.11, 0.0996, 0.099)] == [False, False, True]
