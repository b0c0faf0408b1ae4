"""Any two features work together in each command, or are refused with the reason."""

import json
from itertools import combinations

import pytest

import crowdsim

pytestmark = [pytest.mark.filterwarnings("ignore::crowdsim.InputWarning"), pytest.mark.usefixtures("rough_studies")]

TEAM = "predictors.team"
SERVICE = {
    "duration": "1d",
    "warmup": "0s",
    "replications": 2,
    "tasks": {"arrivals": {"per_hour": 2}},
    "predictors": {"team": {"accuracy": 0.9, "staff": 3, "service": "5min"}},
    "dispatch": {"policies": ["oldest"], "max_labels": 2},
    "targets": {"on_time": {"share": 0.5, "within": "12h"}},
}
CLASSES = {"tasks.classes": {"urgent": {"share": 0.3}, "usual": {"share": 0.7}}}
MAP = {"map.sites": {"gate": [0, 0], "yard": [400, 300]}, f"{TEAM}.speed": "5km/h"}
ROTA = {f"{TEAM}.staff": None, f"{TEAM}.shifts.day": {"start": "00:00", "end": "20:00", "staff": 3}}
FEATURES = {
    "skills": CLASSES | {f"{TEAM}.takes": {"urgent": {"accuracy": 0.95}, "usual": {"after": "10min"}}},
    "backlog": {"tasks.backlog": 5, "targets.backlog_cleared": "1d"},
    "patience": {"tasks.patience": "20min", "targets.abandoned": 0.5},
    "growth": {"tasks.arrivals.growth": "20%", "tasks.arrivals.day_to_day": 0.1},
    "no accuracy": {f"{TEAM}.accuracy": None, "dispatch.max_labels": 1},
    "steps": {
        "dispatch.max_labels": None,
        "dispatch.steps": {"first": {"by": "team", "labels": 2}, "third": {"by": "team", "when": "disagree"}},
    },
    "machine": {"machine.auc": 0.9, "dispatch.confidence": 0.95},
    "contract": ROTA | {f"{TEAM}.contract.hours": 40, f"{TEAM}.at_least": 0},
    "shift choices": ROTA | {f"{TEAM}.shift_choices": {"lengths": ["12h"], "start_every": "12h"}},
    "prices": {"prices.late": 50, f"{TEAM}.cost.per_hour": 10},
    "unsure": {"unsure": {"tasks.arrivals.per_hour": "1..3"}},
    "map": MAP,
    "trouble": MAP | {"trouble.per_day": 2, "tasks.arrivals": None, "tasks.every": "2h"},
    "answers": {"tasks.answers": {"cat": 0.5, "dog": 0.3, "fox": 0.2}},
    "hidden tests": {f"{TEAM}.gold.hidden": 0.2},
    "learning": {"dispatch.learn": True, f"{TEAM}.assumed_accuracy": 0.8},
}
HERE = {"engine": "compiled", "jobs": 1}


def try_each_command(overrides):
    """Return how many refused."""
    try:
        scenario = crowdsim.load(SERVICE, overrides)
    except crowdsim.InputError as error:
        assert all(problem.cause and problem.remedy for problem in error.problems)
        return 5
    team = scenario.predictors["team"]
    staff = {f"{TEAM}.shifts.day.staff" if team.shifts else f"{TEAM}.staff": [3, 4]}
    commands = [
        lambda: crowdsim.check(scenario),
        lambda: crowdsim.run(scenario, **HERE),
        lambda: crowdsim.compare([scenario, scenario], **HERE),
        lambda: crowdsim.sweep(scenario, staff, **HERE),
        lambda: crowdsim.plan(scenario, None if team.shift_choices else staff, **HERE),
    ]
    refusals = 0
    for command in commands:
        try:
            result = command()
        except crowdsim.InputError as error:
            assert all(problem.cause and problem.remedy for problem in error.problems)
            refusals += 1
        else:
            assert result.answer.headline and json.loads(result.to_json())
    return refusals


@pytest.mark.parametrize("feature", FEATURES)
def test_each_works_alone(feature):
    assert try_each_command(FEATURES[feature]) == 0


@pytest.mark.parametrize(("one", "other"), list(combinations(FEATURES, 2)))
def test_two_work_in_every_command_or_are_refused_on_loading(one, other):
    assert try_each_command(FEATURES[one] | FEATURES[other]) in (0, 5)
