"""Conflicts over how well people label, and which classes they take."""

from collections.abc import Iterator

from crowdsim.errors import suggest
from crowdsim.scenario.keys.people import Rates
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.text.document import Conflict, KeyPath

_GIVE_RATES = (
    "Give either `accuracy`, or both `sensitivity` and `specificity`; with named answers, `accuracy` or `confusion`."
)
_ABOUT_ERRORS = (
    *("machine", "confidence", "agree", "error", "missed", "false_alarms", "gold", "assumed_accuracy"),
    *("disagree", "any_positive", "all_negative", "trouble", "answers", "learn"),
)


def in_skills(scenario: Scenario) -> Iterator[Conflict]:
    for name, group in scenario.predictors.items():
        yield from _in_takes(("predictors", name, "takes"), group, list(scenario.tasks.classes or ()))
        if scenario.has_accuracy:
            yield from _in_accuracy(("predictors", name), group)
            yield from _in_learning(("predictors", name), group, bool(scenario.dispatch.learn))
    if not scenario.has_accuracy:
        yield from _needing_accuracy(scenario)


def _in_takes(path: KeyPath, group: Group, classes: list[str]) -> Iterator[Conflict]:
    if group.takes and not classes:
        yield Conflict(path, "`takes` names classes, and the tasks have none.", "Add `classes` under tasks.")
        return
    for name in group.takes or ():
        if name not in classes:
            yield Conflict((*path, name), f"There is no class called {name} under `classes`.", suggest(name, classes))


def _in_accuracy(path: KeyPath, group: Group) -> Iterator[Conflict]:
    """A group needs no rates of its own if it states them for every class that it takes, and has no test."""
    skills = group.takes or {}
    is_stated_by_class = bool(skills) and all(map(_is_complete, skills.values())) and not group.gold
    if _is_given_twice(group):
        yield Conflict(path, "The group's accuracy is given twice.", _GIVE_RATES)
    elif not _is_complete(group) and (group.has_rates or not is_stated_by_class):
        yield Conflict(path, "The group's accuracy is missing or incomplete.", _GIVE_RATES)
    for name, skill in skills.items():
        if _is_given_twice(skill):
            yield Conflict((*path, "takes", name), "The accuracy for this class is given twice.", _GIVE_RATES)
    if group.gold and group.assumed_accuracy is not None:
        cause = "The dispatcher cannot both test the group and assume its accuracy."
        yield Conflict((*path, "assumed_accuracy"), cause, "Keep either `gold` or `assumed_accuracy`.")


def _in_learning(path: KeyPath, group: Group, learns: bool) -> Iterator[Conflict]:
    if group.gold and not group.gold.trials and not group.gold.hidden:
        remedy = "Give `trials` above 0, or mix questions into the work with `hidden`."
        yield Conflict((*path, "gold", "trials"), "This test has no questions.", remedy)
    if learns and not group.gold and group.assumed_accuracy is None:
        cause = "`learn` needs a first belief to start from, and the dispatcher knows this group's true accuracy."
        yield Conflict(path, cause, "Give the group `gold` or `assumed_accuracy`.")


def _is_complete(rates: Rates) -> bool:
    return (rates.accuracy or rates.confusion) is not None or None not in (rates.sensitivity, rates.specificity)


def _is_given_twice(rates: Rates) -> bool:
    return [rates.accuracy, rates.sensitivity or rates.specificity, rates.confusion].count(None) < 2


def _needing_accuracy(scenario: Scenario) -> Iterator[Conflict]:
    """With no accuracy anywhere, a scenario is about capacity. A key about errors shows that it was forgotten."""
    classes, groups = (scenario.tasks.classes or {}).values(), scenario.predictors.values()
    sections: list[object] = [scenario, scenario.dispatch, scenario.targets, scenario.prices, scenario.tasks]
    sections += [*classes, *groups]
    sections += [keys.dispatch for keys in classes]
    sections += [skill for group in groups for skill in (group.takes or {}).values()]
    sections += [stage.step.when for stage in scenario.stages if stage.step]
    used = [key for section in sections for key in _ABOUT_ERRORS if getattr(section, key, None)]
    if used:
        cause = f"The group's accuracy is missing, and `{used[0]}` needs it."
        for name in scenario.predictors:
            yield Conflict(("predictors", name), cause, _GIVE_RATES)
