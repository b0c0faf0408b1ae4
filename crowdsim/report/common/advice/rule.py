"""The policy and the stopping rule of a recommendation, as clauses of its sentence."""

from collections.abc import Iterator

from crowdsim.report.common.description import under
from crowdsim.report.common.said_back.answers import confidence_text
from crowdsim.report.common.wording import counted, listed, stated_share
from crowdsim.scenario.keys.dispatch import Dispatch
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform


def stopping_rule(scenario: Scenario, policy: str) -> str:
    """', stopping at 95% confidence or after 5 opinions'. Classes with different rules are named."""
    if not under(scenario, policy) and not scenario.has_steps:
        return ""
    classes: dict[str, list[str]] = {}
    for one in (one for one in scenario.task_classes if one.checks_sites or not scenario.trouble):
        classes.setdefault(", ".join(_clauses(scenario, one.dispatch, policy)), []).append(one.name or "")
    if len(classes) == 1:
        return "".join(f", {rule}" for rule in classes if rule)
    return ", " + "; ".join(f"for {listed(names)}, {rule or 'until the deadline'}" for rule, names in classes.items())


def _clauses(scenario: Scenario, rules: Dispatch, policy: str) -> Iterator[str]:
    nouns = scenario.nouns
    if rules.steps:
        yield f"following the {'steps' if len(rules.steps) > 1 else 'step'} {listed(rules.steps)}"
        return
    quota = f"{counted(rules.labels_per_task or 0, nouns.label)} per {nouns.task}"
    if is_uniform(policy):
        yield f"with {quota}" + (" on average" if (rules.labels_per_task or 0) % 1 else "")
    elif scenario.has_budget:
        yield f"with a budget of {quota}"
    if not is_uniform(policy) and (stops := list(_stops(rules, nouns.label))):
        at_least = f", but not before {counted(rules.min_labels, nouns.label)}" if rules.min_labels > 1 else ""
        yield f"stopping {listed(stops, 'or')}{at_least}"
    if rules.positive_above != 0.5:
        yield f"deciding positive where that is over {stated_share(rules.positive_above)} likely"


def _stops(rules: Dispatch, label: str) -> Iterator[str]:
    if sure := rules.confidence:
        yield f"at {confidence_text(sure, 'confidence in')}"
    if rules.agree:
        yield f"once {rules.agree} agree" if rules.agree > 1 else f"after one {label}"
    if rules.max_labels:
        yield f"after {counted(rules.max_labels, label)}"
