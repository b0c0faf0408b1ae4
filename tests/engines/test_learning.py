"""Hidden tests and learning from closed tasks, and a policy's hooks."""

import math
from pathlib import Path

import numpy as np
import pytest

import crowdsim
from crowdsim.engines.agents.engine import simulate
from crowdsim.world.clock import NEVER
from crowdsim.world.world import draw_world


def records_of(keys, policy="uni"):
    return simulate(draw_world(crowdsim.load(keys), 0), policy)


def mixed_team(dispatch=None, **belief):
    good, guessing = {"staff": 14, "accuracy": 0.85}, {"staff": 6, "accuracy": 0.5}
    service = {"service": {"exponential": "1min"}}
    return {
        "tasks": {"count": 3000},
        "predictors": {"good": good | service | belief, "guessing": guessing | service | belief},
        "dispatch": {"policies": ["uni"], "labels_per_task": 5} | (dispatch or {}),
    }


def test_learning_closes_most_of_the_gap_between_equal_weights_and_known_accuracies():
    teams = mixed_team(assumed_accuracy=0.75), mixed_team({"learn": True}, assumed_accuracy=0.75), mixed_team()
    runs = [crowdsim.run(team | {"replications": 20}, engine="compiled", jobs=1) for team in teams]
    equal, learnt, known = (run.summary.loc["uni", "error"]["mean"] for run in runs)
    assert (equal - learnt) / (equal - known) >= 0.8


def with_hidden_tests(**gold):
    group = {"service": "1min", "gold": {"hidden": 0.2} | gold}
    predictors = {"good": group | {"staff": 4, "accuracy": 0.95}, "bad": group | {"staff": 2, "accuracy": 0.3}}
    return {"tasks": {"count": 1000}, "predictors": predictors, "dispatch": {"labels_per_task": 2}}


def test_hidden_tests_take_their_share_of_the_time_and_show_how_good_people_are():
    records = records_of(with_hidden_tests())
    assert len(records.tests) == pytest.approx(2000 * 0.2 / 0.8, abs=6)  # at most one off for each person
    assert records.end / 60_000 == pytest.approx(2500 / 6, abs=2)
    truth = records.people["sensitivity"]
    standard_error = np.sqrt(truth * (1 - truth) / 83)
    assert (abs(records.people["believed_sensitivity"] - truth) < 4 * standard_error).all()


def test_those_clearly_below_the_mark_stop_and_the_others_go_on():
    records = records_of(with_hidden_tests(pass_mark=0.7))
    assert (records.removed_at < NEVER).tolist() == (records.people["sensitivity"] < 0.7).tolist()
    assert (records.assignments["start"] < records.removed_at[records.assignments["predictor"]]).all()
    assert len(records.assignments) == 2000


def test_the_frozen_sample_runs():
    sample = crowdsim.load(Path(__file__).parents[1] / "formats" / "scenario-1-learning.yaml")
    people = simulate(draw_world(sample, 0), "uni").people
    assert people["believed_sensitivity"][people["sensitivity"] == 0.5].max() < 0.75


@pytest.mark.parametrize(
    ("group", "dispatch", "words"),
    [({"gold": {"trials": 0}}, {}, "no questions"), ({}, {"learn": True}, "needs a first belief")],
)
def test_learning_needs_something_to_start_from(group, dispatch, words):
    predictors = {"all": {"staff": 3, "accuracy": 0.8} | group}
    with pytest.raises(crowdsim.InputError, match=words):
        crowdsim.load({"tasks": {"count": 5}, "predictors": predictors, "dispatch": {"labels_per_task": 1} | dispatch})


TWO_GROUPS = {
    "tasks": {"count": 40},
    "predictors": {
        "juniors": {"staff": 3, "accuracy": 0.7, "service": "1min"},
        "expert": {"staff": 1, "accuracy": 0.99, "service": "1min"},
    },
    "dispatch": {"confidence": 0.999999, "max_labels": 4},
}


class ExpertSettles(crowdsim.Policy):
    """Two juniors label each task, and the expert sees only those on which they differ."""

    def rank(self, task, predictor):
        is_wanted = (task.yes, task.no) == (1, 1) if predictor.group == "expert" else task.started < 2
        return task.number if is_wanted else None

    def weight(self, task, predictor, label):
        return 5.0 if predictor.group == "expert" else 1.0

    def should_close(self, task):
        return abs(task.log_odds) >= 2


def test_a_policy_keeps_tasks_for_someone_and_weighs_and_closes_them():
    records = records_of(TWO_GROUPS, ExpertSettles())
    by_expert = records.assignments[records.people["sensitivity"][records.assignments["predictor"]] > 0.9]
    has_expert = np.isin(np.arange(40), by_expert["task"])
    assert 0 < has_expert.sum() < 40
    assert abs(records.outcomes["log_odds"]).tolist() == np.where(has_expert, 5.0, 2.0).tolist()
    assert records.outcomes["labels"].tolist() == (2 + has_expert).tolist()


def test_a_policy_hears_of_every_label():
    heard = []

    class Listener(ExpertSettles):
        def on_label(self, task, predictor, label):
            heard.append((task.number, predictor.number, label))

    records = records_of(TWO_GROUPS, Listener())
    assert sorted(heard) == sorted(records.assignments[["task", "predictor", "label"]].tolist())


def test_a_weight_that_is_no_number_is_refused():
    class Broken(ExpertSettles):
        def weight(self, task, predictor, label):
            return math.nan

    with pytest.raises(crowdsim.InputError, match="as a label's weight"):
        records_of(TWO_GROUPS, Broken())


def test_ranks_that_cannot_be_ordered_are_refused():
    class Muddled(ExpertSettles):
        def rank(self, task, predictor):
            return task.number or "first"

    with pytest.raises(crowdsim.InputError, match="cannot be put in order"):
        records_of(TWO_GROUPS, Muddled())


def test_the_share_of_tests_holds_among_people_who_each_do_little():
    crowd = {"accuracy": 0.8, "arrivals": {"per_hour": 100}, "capacity": 3, "gold": {"hidden": 0.05}}
    records = records_of({"tasks": {"count": 1900}, "predictors": {"crowd": crowd}, "dispatch": {"labels_per_task": 1}})
    assert len(records.tests) == pytest.approx(100, abs=5)
