"""Guesses under `unsure`, and the share of futures in which the targets hold."""

from collections import Counter

import pytest

import crowdsim
from crowdsim.scenario.loading import with_guessed_values
from crowdsim.scenario.values import distributions as laws
from crowdsim.studies.findings.futures import draw_futures

CALLS = {
    "duration": "25h",
    "warmup": "1h",
    "tasks": {"arrivals": {"per_hour": 200}},
    "predictors": {"agents": {"accuracy": {"beta": [45, 5]}, "service": {"exponential": "3min"}, "staff": 14}},
    "dispatch": {"labels_per_task": 1},
    "targets": {"started_on_time": {"share": "80%", "within": "20s"}},
}
RATE, SERVICE = "tasks.arrivals.per_hour", "predictors.agents.service"
# Ten tasks at a price each cost under 100 if the price is under 10. Nothing else matters, and there is no chance.
PRICED = {
    "replications": 2,
    "tasks": {"count": 10},
    "predictors": {"crowd": {"accuracy": 0.9, "staff": 1, "cost": {"per_label": 8}}},
    "dispatch": {"labels_per_task": 1},
    "targets": {"cost": 100},
    "unsure": {"tasks.prevalence": "20%..40%", "predictors.crowd.cost.per_label": "4..14"},
}


def test_the_share_of_futures_is_that_of_erlang_c():
    """By Erlang C, 14 people start 80% within 20 s up to 217 calls an hour, which is 62% of the way to 240."""
    result = crowdsim.run(crowdsim.load(CALLS, {"unsure": {RATE: "180..240"}}), engine="compiled", jobs=1)
    found = result.to_dict()
    assert found["futures"]["uni"]["holds"]["mean"] == pytest.approx(0.62, abs=0.05)
    assert (found["targets"]["uni"]["started_on_time"], found["futures"]["uni"]["verdict"]) == ("met", "missed")
    assert result.answer.tone == "missed" and "short of the 80%" in result.answer.headline


def test_the_guess_that_matters_comes_first(tmp_path):
    result = crowdsim.run(PRICED, engine="simpy", jobs=1)
    found = result.to_dict()["futures"]["uni"]
    assert found["holds"]["low"] < 0.6 < found["holds"]["high"] < found["holds"]["low"] + 0.1
    price, prevalence = found["guesses"]
    assert (price["key"], price["holds_if_low"], price["holds_if_high"]) == ("predictors.crowd.cost.per_label", 1, 0)
    assert prevalence["holds_if_low"] == pytest.approx(prevalence["holds_if_high"], abs=0.2)
    result.save(tmp_path)
    assert "Which guess matters most" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_chance_does_not_pass_for_doubt():
    """The error is 10% in every future. One run of 200 tasks passes 12% about one time in eight."""
    keys = {"replications": 10, "tasks.count": 200, "targets": {"error": "12%"}}
    scenario = crowdsim.load(PRICED, keys | {"unsure": {"predictors.crowd.cost.per_label": "4..14"}})
    assert crowdsim.run(scenario, engine="compiled", jobs=1).to_dict()["futures"]["uni"]["holds"]["mean"] == 1


def test_a_guess_of_a_key_that_varies_keeps_its_shape():
    scenario = crowdsim.load(CALLS, {"unsure": {SERVICE: "2min..5min", "predictors.agents.accuracy": "70%..90%"}})
    agents = with_guessed_values(scenario, {SERVICE: 240, "predictors.agents.accuracy": 0.8}).predictors["agents"]
    assert agents.service == laws.Exponential(240)
    assert (agents.accuracy.a, agents.accuracy.b) == pytest.approx((40, 10))


def test_each_whole_number_of_a_range_is_as_likely():
    futures = draw_futures(crowdsim.load(CALLS, {"unsure": {"predictors.agents.staff": "11..14"}}))
    assert Counter(future["predictors.agents.staff"] for future in futures) == dict.fromkeys((11, 12, 13, 14), 32)


@pytest.mark.parametrize(
    ("guess", "mean"),
    [
        ("180 to 240", 210),
        ({"triangular": [150, 180, 300]}, 210),
        ({"gamma": {"mean": 210, "sd": 20}}, 210),
        ({"empirical": [180, 240]}, 210),
        ({"mixture": [["75%", 200], ["25%", {"uniform": [220, 260]}]]}, 210),
    ],
)
def test_futures_follow_the_guess(guess, mean):
    futures = draw_futures(crowdsim.load(CALLS, {"unsure": {RATE: guess}}))
    assert sum(future[RATE] for future in futures) / len(futures) == pytest.approx(mean, rel=0.01)


def test_guesses_can_be_nested_set_and_removed():
    both = crowdsim.load(CALLS, {"unsure": {RATE: "180..240", SERVICE: "2min..5min"}})
    one = crowdsim.load(both, {f"unsure.{SERVICE}": None})
    assert list(one.unsure) == [RATE]
    assert crowdsim.load(one, {f"unsure.{SERVICE}": "2min..5min"}).unsure == both.unsure


@pytest.mark.parametrize(
    ("unsure", "advice"),
    [
        ({"tasks.arrivals.per_huor": "4..6"}, "Did you mean `per_hour`"),
        ({"predictors.agnets.staff": "4..6"}, "Did you mean `agents`"),
        ({RATE: "0..6"}, "Write a rate above 0"),
        ({RATE: "6..4"}, "rising order"),
        ({RATE: "4..6:1"}, "has a step"),
        ({RATE: 5}, "not a range"),
        ({SERVICE: "2..5"}, "has no unit"),
        ({"tasks.correlation": "10..40"}, "Write 10%"),
        ({"tasks.prevalence": "0.1..20%"}, "each end its sign"),
        ({"seed": "1..9"}, "not a guess"),
    ],
)
def test_a_bad_guess_is_refused_with_its_remedy(unsure, advice):
    with pytest.raises(crowdsim.InputError, match=advice):
        crowdsim.load(CALLS | {"unsure": unsure})
