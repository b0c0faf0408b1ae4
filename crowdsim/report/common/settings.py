"""A scenario's dotted keys and their values, in a planner's words."""

from collections.abc import Mapping
from typing import Any

from crowdsim.report.common.wording import capital, counted, stated, stated_share
from crowdsim.scenario.model import Scenario, Shift
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.searching.rules import is_interval
from crowdsim.studies.variations import as_typed

_NAMES = {
    "dispatch.labels_per_task": "{labels} per {task}",
    "dispatch.confidence": "confidence",
    "dispatch.confidence.positive": "confidence in a positive",
    "dispatch.confidence.negative": "confidence in a negative",
    "dispatch.positive_above": "threshold for a positive",
    "dispatch.min_labels": "fewest {labels}",
    "dispatch.max_labels": "most {labels}",
    "dispatch.agree": "{labels} that must agree",
    "tasks.count": "{tasks}",
    "tasks.arrivals.per_hour": "{tasks} an hour",
    "tasks.arrivals.per_day": "{tasks} a day",
}
_BY_ANSWER = ("answers", "confusion", "confidence", "missed", "false_alarms")
_SHARES = {
    "lure",
    *("confidence", "positive", "negative", "positive_above", "prevalence", "share", "absence", "pass_mark"),
    *("shared_errors", "day_to_day", "growth", "score_above", "score_below", "sample", "flags", "first_above"),
    *("accuracy", "assumed_accuracy", "sensitivity", "specificity", "error", "missed", "false_alarms", "utilisation"),
}


def setting_name(scenario: Scenario, key: str) -> str:
    """'physicians on night', 'opinions per case'. It may start with a user's own name, so it gets no capital."""
    if is_interval(key) and scenario.check_intervals and _checks_sites(scenario, key):
        return "time between checks"
    if scenario.answers and key.startswith(prefix := "dispatch.confidence."):
        return f"confidence in “{key.removeprefix(prefix)}”"
    if key in _NAMES:
        return scenario.nouns.fill(_NAMES[key])
    for name in sorted(scenario.tasks.classes or (), key=len, reverse=True):
        if key.startswith(prefix := f"tasks.classes.{name}."):
            own = key.removeprefix(prefix)
            return f"{setting_name(scenario, own if own.startswith('dispatch.') else f'tasks.{own}')} for {name}"
    if team := staffed_teams(scenario).get(key):
        return f"{team.group_name} on {team.shift_name}" if team.shift else team.group_name
    for name in sorted(scenario.predictors, key=len, reverse=True):
        if key.startswith(prefix := f"predictors.{name}."):
            return f"{name}: {_spaced(key.removeprefix(prefix).removeprefix('shifts.'))}"
    return _spaced(key.removeprefix("tasks.").removeprefix("dispatch.").removeprefix("steps."))


def setting_title(scenario: Scenario, key: str) -> str:
    """For a heading or an axis."""
    return setting_name(scenario, key) if key.startswith("predictors.") else capital(setting_name(scenario, key))


def setting_value(key: str, value: Any) -> str:
    if type(value) in (int, float):
        is_of_an_answer = any(f".{name}." in key for name in _BY_ANSWER)
        return (stated_share if is_of_an_answer or key.rpartition(".")[2] in _SHARES else stated)(value)
    if key.endswith(".shifts") and isinstance(value, dict):
        shifts = map(Shift.model_validate, value.values())
        return f"{counted(sum(shift.staff * shift.hours_a_week for shift in shifts), 'hour')} a week"
    return "none" if value is None else as_typed(value)


def settings_text(scenario: Scenario, settings: Mapping[str, Any]) -> str:
    """'physicians on night 3, confidence 95%', with = between each name and its value."""
    return ", ".join(f"{setting_name(scenario, key)} = {setting_value(key, value)}" for key, value in settings.items())


def _checks_sites(scenario: Scenario, key: str) -> bool:
    name = key.removeprefix("tasks.classes.").removesuffix(".every")
    return (scenario.tasks.classes or {}).get(name, scenario.tasks).checks_sites


def _spaced(key: str) -> str:
    return key.replace(".", " ").replace("_", " ")
