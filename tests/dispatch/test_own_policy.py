import pytest
from hypothesis import given

import crowdsim
from tests.strategies import repeatably, scenarios

KEYS = {
    "replications": 3,
    "tasks": {"count": 4},
    "predictors": {"one": {"accuracy": 0.8, "staff": 1, "assumed_accuracy": 0.6}},
    "dispatch": {"max_labels": 1},
}


class Newest(crowdsim.Policy):
    def rank(self, task, predictor):
        return -task.number


class Doubtful(crowdsim.Policy):
    """US, as a user would write it."""

    def rank(self, task, predictor):
        return (0, task.arrived, task.started) if task.started < task.quota else (1, round(abs(task.log_odds), 9), 0)


def test_its_order_is_followed():
    assert crowdsim.simulate(KEYS, Newest).assignments["task"].tolist() == [3, 2, 1, 0]


class Lottery(crowdsim.Policy):
    def rank(self, task, predictor):
        return self.random.random()


def test_its_chance_is_seeded_by_the_run():
    keys = KEYS | {"tasks": {"count": 30}}
    first, again, other = (crowdsim.simulate(keys, Lottery, n).assignments["task"].tolist() for n in (0, 0, 1))
    assert first == again != other


@repeatably(25)
@given(scenarios("plain").filter(lambda one: not any(keys.dispatch for keys in (one.tasks.classes or {}).values())))
def test_a_copy_of_us_does_as_us_does(scenario):
    """On a map, US also weighs the way there. With named answers, it measures doubt in another way."""
    scenario = crowdsim.load(scenario, {"dispatch.positive_above": 0.5})
    assert crowdsim.simulate(scenario, Doubtful).assignments.equals(crowdsim.simulate(scenario, "us").assignments)


def test_it_sees_beliefs_and_never_the_truth():
    seen = []

    class Spy(crowdsim.Policy):
        def rank(self, task, predictor):
            seen.append((task, predictor))
            return 0

    crowdsim.simulate(KEYS, Spy)
    task, predictor = seen[0]
    assert (predictor.sensitivity, predictor.specificity) == (0.6, 0.6)
    assert not {"truth", "key", "hardness", "coin"} & set(task._fields)


def test_it_is_compared_with_the_built_in_ones_under_its_name():
    assert list(crowdsim.run(KEYS, ["us", Newest]).to_dict()["differences"]) == ["Newest-us"]


def test_the_compiled_engine_refuses_it():
    with pytest.raises(crowdsim.InputError, match="Only the SimPy engine can run the policy Newest"):
        crowdsim.run(KEYS, Newest, engine="compiled")
