import json

import pytest

import crowdsim
from crowdsim.analysis.targets import Target
from crowdsim.report.common.description import target_limit
from crowdsim.report.common.said_back.scenario import flattering_defaults

OVERLOADED = {
    "duration": "2w",
    "tasks": {"arrivals": {"per_hour": 12}},
    "predictors": {"one": {"accuracy": 0.8, "staff": 1, "service": "6min"}},
    "dispatch": {"labels_per_task": 1, "policies": "uni"},
}
FALLIBLE = {"predictors.readers.accuracy": 0.8, "predictors.readers.assumed_accuracy": None}
DISAGREE = 2 * 0.8 * 0.2
SAMPLING = 4 * (DISAGREE * (1 - DISAGREE) / 8000) ** 0.5  # four standard errors of the 8,000 tasks that are followed


def test_twelve_an_hour_overload_one_person_who_does_ten():
    result = crowdsim.check(OVERLOADED)
    assert result.summary.loc["uni", ["needed", "available", "load"]].tolist() == pytest.approx([2016, 1680, 1.2])
    assert ["overloaded" in warning for warning in result.warnings] == [True]
    assert crowdsim.check(crowdsim.load(OVERLOADED, {"predictors.one.staff": 2})).warnings == []


@pytest.mark.parametrize("readers_may_go_on", [False, True])
def test_seniors_are_reached_when_two_readers_differ(clinic, readers_may_go_on):
    keys = FALLIBLE | ({"predictors.readers.to_label": None} if readers_may_go_on else {})
    demand = crowdsim.check(crowdsim.load(clinic, keys)).to_dict()["demand"]["oldest"]
    assert demand["reached"] == {"seniors": pytest.approx(DISAGREE, abs=SAMPLING)}
    assert demand["labels_per_task"] == pytest.approx(2 + DISAGREE, abs=SAMPLING)
    assert demand["exhausted"] == 0


def test_without_a_senior_a_disagreement_has_nowhere_to_go(clinic):
    result = crowdsim.check(crowdsim.load(clinic, FALLIBLE | {"predictors.seniors": None}))
    assert result.to_dict()["demand"]["oldest"]["exhausted"] == pytest.approx(DISAGREE, abs=SAMPLING)
    assert result.answer.tone == "unclear"


@pytest.mark.parametrize(("target", "warnings"), [("59min", 1), ("61min", 0)])
def test_a_batch_is_held_against_its_finishing_time(target, warnings):
    batch = {"tasks": {"count": 10}, "duration": None, "targets.makespan": target}
    result = crowdsim.check(crowdsim.load(OVERLOADED, batch))
    assert result.to_dict()["demand"]["uni"]["finish"] == pytest.approx(3600, abs=1)
    assert result.to_dict()["demand"]["uni"]["load"] is None
    assert len(result.warnings) == warnings


def test_work_with_no_end_gets_no_estimate():
    endless = {"dispatch": {"policies": "us"}, "tasks.decide_by": "1h"}
    assert crowdsim.check(crowdsim.load(OVERLOADED, endless)).summary.loc["us", ["needed", "load"]].isna().all()


def test_the_command_says_it_all_and_writes_nothing(command, tmp_path):
    done = command("check", "screening")
    said = " ".join(done.stdout.split())
    for expected in (
        "Shift day: 3 people, 10:00 to 15:00 (5 h), Monday to Friday, with a break from 12:30 to 13:30 for all",
        "or 700 a week, which is 140 on the busiest day",
        "Decided on time, symptomatic: at least 90% within 3 days.",
        "yes, yes closed as positive",
        "yes, no needs another",
        "readers 1,400 1,620 86%",  # 3 people x 90% x 4 h x 5 days x 30 an hour
        "get as far as opinion 3, the first that seniors may give",
    ):
        assert expected in said
    assert (done.exit_code, list(tmp_path.iterdir())) == (0, [])


def test_the_target_on_time_is_not_quoted_at_a_limit_that_some_tasks_do_not_have():
    def limit(within):
        scenario = crowdsim.load("screening", {"targets.on_time": {"share": 0.9, "within": "3d"}} | within)
        return target_limit(scenario, Target("on_time", 0.9, 3 * 86400))

    assert limit({}) == "at least 90% within their own class's time"
    assert limit({"tasks.classes.routine.on_time": None}) == "at least 90% within 3 days"


@pytest.mark.parametrize(
    ("keys", "words"), [({"predictors.seniors.cost": None}, "(seniors on review). Set cost"), ({"warmup": 0}, "warmup")]
)
def test_an_omission_that_flatters_is_flagged(keys, words):
    before, after = (flattering_defaults(crowdsim.load("screening", own)) for own in ({}, keys))
    assert [words in sentence for sentence in after if sentence not in before] == [True]


def test_json_and_refusals(command):
    assert list(json.loads(command("check", "crowd", "--json").stdout)["demand"]) == ["uni", "us", "ig"]
    vast = ("check", "crowd", "--set", "tasks.count=2000000", "--set", "dispatch.policies=uni")
    assert (command(*vast).exit_code, command(*vast, "--no-limits").exit_code) == (2, 0)


def test_the_page(read, open_page):
    page = read(crowdsim.check("screening"))
    assert page.row("seniors / review") == ["90"]  # 3 days x 2 h x 15 an hour
    open_page(page.html)
