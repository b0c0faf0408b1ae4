"""The two engines write the same records, bit for bit."""

import pytest
from hypothesis import given

import crowdsim
from crowdsim.engines.compiled import engine as twin
from crowdsim.scenario.usage import ALL, UNDERSTOOD_BY, Reader
from tests.strategies import repeatably, scenarios
from tests.twins import assert_twins

UNEQUAL_STAFF = {f"takes {s}s": {"accuracy": 0.7, "staff": 1, "service": f"{s}s"} for s in (1, 3, 20)}
RATES = {"sensitivity": {"uniform": [0.5, 0.7]}, "specificity": {"uniform": [0.5, 0.9]}}
# Each outgrows the arrays that a run starts with, or makes people skip many tasks.
LARGE = {
    "a small team of unequal speed": (600, UNEQUAL_STAFF, {"labels_per_task": 3}),
    "more who skip than there are marks": (
        60,
        {"all": RATES | {"staff": 90, "service": {"lognormal": {"mean": "1min", "sd": "3min"}}}},
        {"labels_per_task": 90},
    ),
    "strangers who stay long": (
        80,
        {"all": RATES | {"arrivals": {"per_hour": 9}, "service": "1min", "capacity": 70, "patience": "5min"}},
        {"labels_per_task": 50},
    ),
    "hundreds at work at once": (
        300,
        {"all": RATES | {"arrivals": {"per_hour": 900}, "service": "1h", "other_work": "1min", "capacity": 3}},
        {"confidence": 0.99},
    ),
}


@repeatably(25)
@given(scenarios().filter(lambda scenario: scenario.tasks.count))
def test_random_scenarios_with_long_lines(scenario):
    assert_twins(crowdsim.load(scenario, {"tasks.count": 150}))


@pytest.mark.parametrize("name", ["medical", "patrol", "crowd", "screening"])
def test_shipped_scenarios(name):
    assert_twins(crowdsim.load(name))


@pytest.mark.parametrize("case", LARGE)
def test_large_scenarios(case):
    count, predictors, dispatch = LARGE[case]
    policies = ["us", "ig", "oldest"] + ["uni"] * ("labels_per_task" in dispatch)
    keys = {"tasks": {"count": count}, "predictors": predictors, "dispatch": dispatch | {"policies": policies}}
    assert_twins(crowdsim.load(keys))


def test_a_key_that_the_twin_lacks_falls_back_or_is_refused(monkeypatch):
    monkeypatch.setitem(UNDERSTOOD_BY, ("Tasks", "prevalence"), ALL & ~Reader.COMPILED)
    monkeypatch.setattr(twin.kernel, "load", None)
    keys = {"tasks": {"count": 9000, "prevalence": 0.3}, "predictors": UNEQUAL_STAFF, "dispatch": {"max_labels": 1}}
    assert len(crowdsim.simulate(keys, "us").assignments) == 9000
    with pytest.raises(crowdsim.InputError, match=r"Only the SimPy engine can run `tasks\.prevalence`"):
        crowdsim.simulate(keys, "us", engine="compiled")
