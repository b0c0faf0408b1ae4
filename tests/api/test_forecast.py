"""Figures that firm up, `replications: auto`, and the player."""

import json
import math
import re

import pytest

import crowdsim

HOW = {"engine": "simpy", "jobs": 1}
DESK = {
    "duration": "1d",
    "replications": 6,
    "tasks": {"arrivals": {"per_hour": 2}},
    "predictors": {"clerks": {"accuracy": 0.8, "staff": 2, "service": "20min", "cost": {"per_hour": 10}}},
    "dispatch": {"policies": "uni", "labels_per_task": 1},
    "targets": {"error": "50%", "on_time": {"share": "50%", "within": "1h"}},
}
MORE = {"predictors.clerks.staff": 3}
# The error is 20%, so no number of runs settles a target of 20%.
CLEAR, NEVER_CLEAR = ({"replications": "auto", "targets.error": limit} for limit in ("50%", "20%"))


def test_the_last_forecast_is_the_run_and_its_changes_are_the_comparisons():
    proposal = crowdsim.load(DESK, MORE)
    rough, *_, last = crowdsim.Forecaster(DESK, **HOW).forecasts(proposal)
    assert (rough.runs, rough.is_settled, last.runs, last.is_settled) == (4, False, 6, True)
    assert last.result.to_json() == crowdsim.run(proposal, **HOW).to_json()
    assert last.changes["Cost a week"].text == "1,680 more"  # one post of 168 hours, at 10
    assert last.today["Cost a week"] == "3,360"
    assert last.hours.present[:24] == [3] * 24 and last.hours.present[24] is None
    assert last.hours.lateness[0].allowed == 0.5
    assert last.changes["Decided on time"].note in crowdsim.compare([DESK, proposal], **HOW).to_html()


def test_no_change_is_given_where_the_two_are_not_measured_alike():
    def changes(overrides):
        return list(crowdsim.Forecaster(DESK, **HOW).forecasts(crowdsim.load(DESK, overrides)))[-1].changes

    assert changes({}) is None and changes({"duration": "2d"}) is None
    assert "Decided on time" not in changes({"targets.on_time.within": "2h"})
    assert changes({"seed": 5})["Wrong decisions"].text == "the same"


@pytest.mark.parametrize(("settings", "runs"), [(CLEAR, 20), (NEVER_CLEAR, 100)])
def test_auto_stops_when_clear_or_at_its_cap_and_equals_that_many_runs(settings, runs):
    auto = crowdsim.load(DESK, settings)
    assert "replications: auto" in crowdsim.load(auto, {"seed": 0}).to_yaml()
    assert (
        crowdsim.run(auto, **HOW).to_json()
        == crowdsim.run(crowdsim.load(auto, {"replications": runs}), **HOW).to_json()
    )


def test_auto_stops_sooner_for_more_policies():
    rules = {"dispatch.policies": ["uni", "us", "oldest"], "dispatch.max_labels": 1}
    assert len(crowdsim.run(crowdsim.load(DESK, NEVER_CLEAR | rules), **HOW).replications) == 3 * 50


def test_compare_and_sweep_take_auto_too():
    compared = crowdsim.compare([crowdsim.load(DESK, CLEAR), crowdsim.load(DESK, NEVER_CLEAR)], **HOW).to_dict()
    assert {one["scenario"]["replications"] for one in compared["scenarios"].values()} == {100}
    swept = crowdsim.sweep(crowdsim.load(DESK, CLEAR), {"targets.error": [0.5, 0.2]}, **HOW)
    assert re.search(r"20\D{1,9}100 runs", swept.to_html())


def played(html):
    return json.loads(re.search(r'id="player-data">(.*?)</script>', html)[1])


def test_the_player_holds_the_days_own_records():
    one = crowdsim.simulate(crowdsim.load("medical", {"duration": "4d"}), "us", engine="simpy")
    data, tasks = played(one.player(3)), one.tasks
    start, end = 3 * 86400, 4 * 86400
    that_day = tasks[(tasks.arrived < end) & (tasks.closed >= start)]
    assert set(that_day.task) <= set(data["tasks"]["number"]) and data["sinceMonday"] == start
    last_chance = dict(enumerate(data["tasks"]["chance"]))
    last_chance |= {
        task: own for task, own in zip(data["labels"]["task"], data["labels"]["chance"], strict=True) if own >= 0
    }
    for task in that_day[that_day.closed < end].itertuples():
        assert last_chance[data["tasks"]["number"].index(task.task)] == round(1000 / (1 + math.exp(-task.log_odds)))
    with pytest.raises(crowdsim.InputError, match="no Monday"):
        one.player(0)


@pytest.mark.parametrize("settings", [{}, {"tasks.count": 20_000, "dispatch.labels_per_task": 1}])
def test_the_player_of_a_busy_day_stays_under_300_kb(settings):
    html = crowdsim.simulate(crowdsim.load("crowd", settings), "uni", engine="simpy").player()
    data = played(html)
    assert len(html.encode()) < 300_000 and len(data["labels"]["task"]) > 500
    assert len(data["tasks"]["number"]) + sum(data["untouched"]) == settings.get("tasks.count", 2000)
