"""When a task has had enough labels, and how it is decided, in words."""

from collections.abc import Iterator, Sequence

from crowdsim.report.common.names import Nouns
from crowdsim.report.common.said_back.answers import confidence_text
from crowdsim.report.common.said_back.steps import about_steps, by_evidence, condition_text
from crowdsim.report.common.wording import (
    capital,
    counted,
    listed,
    stated,
)
from crowdsim.scenario.model import (
    Confidence,
    Dispatch,
    Scenario,
    TaskClass,
)
from crowdsim.scenario.policies import is_uniform

_MOST_RULES = 3  # in one paragraph


def stopping_rule(scenario: Scenario, policy: str) -> str:
    """Say when a task has had enough labels under this policy, so that the advice to use it can be acted on.

    It is empty for plain work without accuracy, where there is nothing to say.
    """
    nouns, classes = scenario.nouns, scenario.task_classes
    if not scenario.has_accuracy and not scenario.has_steps:
        return ""
    by_rule: dict[str, list[str]] = {}
    for one in (one for one in classes if one.checks_sites or not scenario.trouble):
        by_rule.setdefault(_in_brief(scenario, one.dispatch, policy, nouns), []).append(str(one.name))
    if len(by_rule) == 1:
        return capital(next(iter(by_rule)))
    if len(by_rule) > _MOST_RULES:
        return "Each class is settled by its own rule."
    return " ".join(f"For {listed(names)}, {rule}" for rule, names in by_rule.items())


def _in_brief(scenario: Scenario, rules: Dispatch, policy: str, nouns: Nouns) -> str:
    if rules.steps:
        steps = (f"“{name}” {condition_text(step.conditions, nouns)}".rstrip() for name, step in rules.steps.items())
        return f"{nouns.a_task} goes through these steps: {'; '.join(steps)}."
    if is_uniform(policy):
        return f"each {nouns.task} gets {counted(rules.labels_per_task or 0, nouns.label)}."
    stops = _stops(rules, nouns)
    if scenario.has_budget:
        stops.append(f"the budget of {counted(rules.labels_per_task or 0, nouns.label)} for each {nouns.task} is spent")
    if any(task_class.decide_by for task_class in scenario.task_classes):
        stops.append("its deadline comes")
    least = f" It first gets at least {counted(rules.min_labels, nouns.label)}." if rules.min_labels > 1 else ""
    return f"{nouns.a_task} is settled once {', or once '.join(stops)}.{least}"


def _stops(rules: Dispatch, nouns: Nouns) -> list[str]:
    stops = []
    if rules.agree == 1:
        stops.append(f"it has {nouns.a_label}")
    elif rules.agree:
        stops.append(f"{counted(rules.agree, nouns.label)} say the same")
    if rules.confidence:
        stops.append(f"the dispatcher is {_sure(rules.confidence)}")
    if rules.max_labels:
        stops.append(f"it has {counted(rules.max_labels, nouns.label)}")
    return stops


def _sure(sure: Confidence) -> str:
    return confidence_text(sure, "sure of")


def about_rules(scenario: Scenario, policies: Sequence[str], nouns: Nouns) -> Iterator[str]:
    """Say the rules of the classes that have none of their own."""
    if scenario.has_accuracy:
        yield f"A dispatcher hands out the {nouns.tasks}, and weighs each {nouns.label} by its giver's accuracy."
        if scenario.dispatch.learn:
            yield nouns.fill("It learns that accuracy as {tasks} close, from how each {label} stands with the others.")
    else:
        yield f"{capital(nouns.tasks)} of one priority are taken in order of arrival."
    if scenario.map:
        yield "Of those that are otherwise level, a person takes the nearest. Of several free people, the nearest goes."
    judged = [one for one in scenario.task_classes if one.checks_sites or not scenario.trouble]
    usual = [one for one in judged if not has_own_rule(scenario, one)]
    if usual:
        yield from about_rule(scenario, usual[0].dispatch, policies, nouns)
    if len(judged) < len(scenario.task_classes):
        yield f"That is for checks. Any other {nouns.task} gets one {nouns.label}."
    if scenario.has_accuracy or scenario.has_steps:
        yield f"Nobody sees the same {nouns.task} twice."


def has_own_rule(scenario: Scenario, task_class: TaskClass) -> bool:
    keys = (scenario.tasks.classes or {}).get(task_class.name or "")
    return bool(keys and keys.dispatch)


def about_rule(scenario: Scenario, rules: Dispatch, policies: Sequence[str], nouns: Nouns) -> Iterator[str]:
    """Say how many labels a task gets by one rule, and how it is decided."""
    if rules.steps:
        yield from about_steps(scenario, rules, nouns)
        if rules.confidence:
            yield f"The dispatcher counts as sure when it is {_sure(rules.confidence)}, but that skips no sign-off."
        return
    has_uniform, adaptive = any(map(is_uniform, policies)), not all(map(is_uniform, policies))
    if not scenario.has_accuracy:
        labels = rules.labels_per_task if has_uniform else rules.max_labels
        yield f"Each gets {counted(labels or 1, nouns.label)}."
        return
    if rules.labels_per_task and has_uniform:
        yield f"The fixed quota is {counted(rules.labels_per_task, nouns.label)} for each {nouns.task}."
    if adaptive and scenario.has_budget:
        yield f"No policy may use more than {stated(rules.labels_per_task or 0)} for each {nouns.task} on average."
    if adaptive and (stops := _stops(rules, nouns)):
        scope = "Under any other policy, " if has_uniform else ""
        yield capital(f"{scope}{nouns.a_task} is settled once {', or once '.join(stops)}.")
    if adaptive and rules.min_labels:
        yield f"It first gets at least {counted(rules.min_labels, nouns.label)}."
    elif adaptive and scenario.machine and rules.confidence:
        yield "If the machine's score alone makes the dispatcher that sure, no person sees it."
    otherwise = "Without agreement, the" if adaptive and rules.agree else "The"
    yield f"{otherwise} decision {by_evidence(scenario, rules)}."
