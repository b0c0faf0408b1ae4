"""What is worked out once for a scenario never reaches another, and cannot be changed by a caller."""

from crowdsim import load
from crowdsim.scenario.remembering import MOST_KEPT


def with_staff(count):
    desk = {"accuracy": 0.9, "staff": count}
    return load({"tasks": {"count": 5}, "predictors": {"desk": desk}, "dispatch": {"labels_per_task": 1}})


def test_each_scenario_has_its_own_answer_though_addresses_are_reused():
    counts = range(1, 4 * MOST_KEPT)
    assert [with_staff(count).headcount for count in counts] == list(counts)


def test_a_copy_with_other_keys_is_worked_out_afresh():
    three = with_staff(3)
    assert three.headcount == 3
    assert three.model_copy(update={"predictors": with_staff(5).predictors}).headcount == 5


def test_changing_a_list_that_was_returned_changes_nothing():
    scenario = with_staff(3)
    scenario.teams.clear()
    assert len(scenario.teams) == 1
