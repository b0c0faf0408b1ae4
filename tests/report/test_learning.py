"""Hidden tests and learning, as a planner meets them in check, run and plan."""

import pytest

import crowdsim

# Four people, 6 minutes a label: 40 turns an hour, of which a fifth are tests. 24 labels are asked for.
WARD = {
    "duration": "1w",
    "replications": 2,
    "tasks": {"arrivals": {"per_hour": 24}},
    "predictors": {"team": {"accuracy": 0.9, "staff": 4, "service": "6min", "gold": {"trials": 4, "hidden": "20%"}}},
    "dispatch": {"policies": ["uni"], "labels_per_task": 1},
}
GOLD = {"trials": 0, "prior": [6, 2], "hidden": "25%", "pass_mark": "70%"}
PAID = {"service": "1min", "gold": GOLD, "cost": {"per_label": 2, "per_hour": 60}}
MIXED = {
    "replications": 2,
    "tasks": {"count": 300},
    "predictors": {"good": PAID | {"accuracy": 1, "staff": 3}, "bad": PAID | {"accuracy": 0, "staff": 2}},
    "dispatch": {"policies": ["uni"], "labels_per_task": 1},
}


def words(result):
    answer = result.answer
    topics = [sentence for one in answer.details for sentence in getattr(one, "sentences", ())]
    return " ".join([answer.headline, *answer.sentences, *topics, *result.warnings])


def test_tests_take_their_share_of_the_capacity():
    assert "75%" in words(crowdsim.check(WARD))  # 24 of 32
    assert crowdsim.run(WARD, engine="simpy", jobs=1).to_dict()["load"]["uni"] == pytest.approx(24 / 32, abs=0.01)


def test_people_who_are_removed_no_longer_count_as_capacity():
    team = {"service": "6min", "gold": GOLD}
    groups = {"good": team | {"accuracy": 1, "staff": 3}, "bad": team | {"accuracy": 0, "staff": 3}}
    result = crowdsim.run(WARD | {"predictors": groups, "duration": "2d"}, engine="simpy", jobs=1)
    assert result.to_dict()["load"]["uni"] == pytest.approx(24 / (30 * 0.75), abs=0.02)
    assert result.to_dict()["overloaded"]["uni"]
    assert "remove an average of 3 from the group bad" in words(result)


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"predictors.team.gold.pass_mark": "70%"}, "how many people the hidden tests remove"),
        ({"dispatch.policies": "us", "dispatch.confidence": "95%"}, "still learning reaches its `confidence`"),
    ],
)
def test_check_declines_what_only_a_run_can_tell(keys, reason):
    assert reason in words(crowdsim.check(crowdsim.load(WARD, keys)))


def test_a_start_from_nothing_is_said_back_and_warned_of():
    said = words(crowdsim.check(crowdsim.load(WARD, {"predictors.team.gold.trials": 0, "dispatch.learn": True})))
    assert "At first, the dispatcher treats them all as 50" in said
    assert "Hidden tests make up 20%" in said
    assert "It learns that accuracy" in said
    assert "taken for a guesser" in said


def test_the_page_shows_removals_and_the_cost_of_tests():
    result = crowdsim.run(MIXED, engine="simpy", jobs=1)
    good, bad = (
        {name: one["mean"] for name, one in own.items()} for own in result.to_dict()["learning"]["uni"].values()
    )
    assert (bad["removed_rightly"], bad["kept_below_mark"], good["removed_wrongly"]) == (2, 0, 0)
    assert bad["tests"] == 2 * 3  # none right of n is clearly below 70% once 6.64 / (n + 6.64) is
    assert good["tests"] == pytest.approx((300 - 12) / 3, abs=3)
    assert good["test_cost"] == pytest.approx(good["tests"] * (2 + 1), abs=3)
    assert good["first_belief_gap"] == pytest.approx(0.25)
    assert good["last_belief_gap"] == pytest.approx(2 / (8 + good["tests"] / 3), abs=0.005)
    assert "People removed rightly" in result.to_html()


def test_a_page_without_learning_says_nothing_of_it():
    plain = crowdsim.load(MIXED, {f"predictors.{name}.gold": None for name in ("good", "bad")})
    assert "What the dispatcher learnt" not in crowdsim.run(plain, engine="simpy", jobs=1).to_html()
