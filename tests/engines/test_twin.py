"""The two engines write the same records, bit for bit."""

import pytest
from hypothesis import given

import crowdsim
from crowdsim.engines.agents import engine as agents
from crowdsim.engines.compiled import engine as twin
from crowdsim.scenario.usage import ALL, KEYS, UNDERSTOOD_BY, Reader, declined_keys, used_keys
from crowdsim.world.world import draw_world
from tests.strategies import repeatably, scenarios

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


def assert_twins(scenario):
    if declined_keys(scenario, Reader.TWIN):
        return  # it runs on SimPy alone
    for policy in scenario.policies:
        one, other = (engine.simulate(draw_world(scenario, 1), policy) for engine in (agents, twin))
        assert one.end == other.end
        assert one.left.tolist() == other.left.tolist()
        for table in ("outcomes", "assignments", "duties"):
            for column in getattr(one, table).dtype.names:
                assert getattr(one, table)[column].tobytes() == getattr(other, table)[column].tobytes(), (table, column)


def test_random_scenarios_that_use_every_key_of_the_twin():
    """Keys that reach no engine need not be drawn. Nor do those that SimPy alone runs, which the referee checks."""
    drawn = set()

    @repeatably(300)
    @given(scenarios().filter(lambda scenario: not declined_keys(scenario, Reader.TWIN)))
    def compare(scenario):
        assert_twins(scenario)
        drawn.update((key.section, key.name) for key in used_keys(scenario))

    compare()
    of_twin = [keys for keys in KEYS if keys.reach_an_engine and Reader.TWIN in keys.understood_by]
    assert {(keys.section, name) for keys in of_twin for name in keys.names.split()} - drawn == set()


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
    monkeypatch.setitem(UNDERSTOOD_BY, ("Tasks", "prevalence"), ALL & ~Reader.TWIN)
    monkeypatch.setattr(twin.kernel, "load", None)
    keys = {"tasks": {"count": 9000, "prevalence": 0.3}, "predictors": UNEQUAL_STAFF, "dispatch": {"max_labels": 1}}
    assert len(crowdsim.simulate(keys, "us").assignments) == 9000
    with pytest.raises(crowdsim.InputError, match=r"Only the SimPy engine can run `tasks\.prevalence`"):
        crowdsim.simulate(keys, "us", engine="compiled")
