"""Conflicts among the policies and the stopping rule."""

from collections.abc import Iterator

from crowdsim.errors import listed
from crowdsim.scenario.conflicts.steps import dispatch_path
from crowdsim.scenario.keys.dispatch import ConfidenceByAnswer
from crowdsim.scenario.model import Scenario, TaskClass
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.text.document import Conflict

STOPPING_RULES = (
    "Set `confidence`, `agree`, `max_labels`, `decide_by`, `steps` or, for a batch or uni, `labels_per_task`."
)


def in_policies(scenario: Scenario) -> Iterator[Conflict]:
    policies, classes, path = scenario.policies, scenario.task_classes, ("dispatch", "policies")
    adaptive = [policy for policy in policies if not is_uniform(policy)]
    endless = _of([one for one in classes if not one.has_an_end], classes)
    if not policies:
        yield Conflict(("dispatch",), f"Nothing says when a task{endless} has had enough labels.", STOPPING_RULES)
    if len(adaptive) < len(policies):
        if scenario.has_steps:
            yield Conflict(path, "`uni` gives a fixed number of labels, and cannot follow `steps`.", "Use oldest.")
        elif unset := [one for one in classes if one.dispatch.labels_per_task is None]:
            cause = f"`uni` gives every task{_of(unset, classes)} the same number of labels, but none is set."
            yield Conflict(path, cause, "Add `labels_per_task` under dispatch.")
    if adaptive and not scenario.has_stopping_rule:
        yield Conflict(path, f"Under {' and '.join(adaptive)} nothing ends a task{endless}.", STOPPING_RULES)
    for one in classes if policies and not adaptive else ():
        if one.dispatch.agree:
            cause = "`agree` has no effect under uni, the only one of the `policies`."
            remedy = "Add an adaptive policy such as oldest, or remove `agree`."
            yield Conflict(dispatch_path(scenario, one.name, "agree"), cause, remedy)


def in_stopping_rule(scenario: Scenario) -> Iterator[Conflict]:
    for one in scenario.task_classes:
        rule = one.dispatch
        for key, least in (("min_labels", rule.min_labels), ("agree", rule.agree or 0)):
            if rule.max_labels is not None and least > rule.max_labels:
                cause = f"`{key}` ({least}) is above `max_labels` ({rule.max_labels})."
                yield Conflict(dispatch_path(scenario, one.name, key), cause, "Lower the first, or raise the second.")
    for one in scenario.task_classes:
        if conflict := _sure_unseen(scenario, one):
            yield conflict
            return


def _sure_unseen(scenario: Scenario, task_class: TaskClass) -> Conflict | None:
    confidence = task_class.dispatch.confidence
    if isinstance(confidence, ConfidenceByAnswer):
        shares = task_class.answers or {}
        likeliest = max(shares, key=lambda answer: shares[answer], default="")
        if shares.get(likeliest, 0) < confidence.by_answer.get(likeliest, 1) - 1e-12:
            return None
        cause = f"By its `answers`, a task is {shares[likeliest] * 100:g}% sure to be {likeliest} before anyone looks."
        remedy = f"Give each answer its own confidence, and {likeliest} one above that."
        return Conflict(dispatch_path(scenario, task_class.name, "confidence"), cause, remedy)
    for side, prior in (("positive", task_class.prevalence), ("negative", 1 - task_class.prevalence)):
        if confidence and prior >= getattr(confidence, side) - 1e-12:
            tasks = f"a task of class {task_class.name}" if task_class.name else "a task"
            cause = f"At this `prevalence`, {tasks} is {prior * 100:g}% sure to be {side} before anyone looks."
            remedy = f"Set the {side} confidence above that, as confidence: {{positive: ..., negative: ...}}."
            if prior == 1:
                remedy = "Write a prevalence between 0 and 1: one in a hundred is 1%."
            return Conflict(dispatch_path(scenario, task_class.name, "confidence"), cause, remedy)
    return None


def _of(some: list[TaskClass], classes: list[TaskClass]) -> str:
    """Name these classes, unless they are all that there are."""
    return f" of class {listed((one.name or '' for one in some), 'or')}" if 0 < len(some) < len(classes) else ""
