"""Conflicts among the policies and the stopping rule."""

from collections.abc import Iterator

from crowdsim.scenario.document import Conflict
from crowdsim.scenario.model import Scenario


def in_policies(scenario: Scenario) -> Iterator[Conflict]:
    rules, policies = scenario.dispatch, scenario.policies
    if not policies:
        yield Conflict(("dispatch",), "Nothing says when a task has had enough labels.", STOPPING_RULES)
    if "uni" in policies and rules.labels_per_task is None:
        cause = "`uni` gives every task the same number of labels, but none is set."
        yield Conflict(("dispatch", "policies"), cause, "Add `labels_per_task` under dispatch.")
    adaptive = [policy for policy in policies if policy != "uni"]
    if adaptive and not scenario.has_stopping_rule:
        yield Conflict(("dispatch", "policies"), f"Under {' and '.join(adaptive)} nothing ends a task.", STOPPING_RULES)
    if rules.agree and not adaptive:
        cause = "`agree` has no effect under uni, the only one of the `policies`."
        yield Conflict(("dispatch", "agree"), cause, "Add an adaptive policy such as oldest, or remove `agree`.")


STOPPING_RULES = "Set `confidence`, `agree`, `max_labels`, `decide_by` or, for a batch or uni, `labels_per_task`."


def in_stopping_rule(scenario: Scenario) -> Iterator[Conflict]:
    rules = scenario.dispatch
    for key, least in (("min_labels", rules.min_labels), ("agree", rules.agree or 0)):
        if rules.max_labels is not None and least > rules.max_labels:
            cause = f"`{key}` ({least}) is above `max_labels` ({rules.max_labels})."
            yield Conflict(("dispatch", key), cause, "Lower the first, or raise the second.")
    if rules.confidence is None:
        return
    for load in scenario.task_classes:
        for side, prior in (("positive", load.prevalence), ("negative", 1 - load.prevalence)):
            if prior >= getattr(rules.confidence, side) - 1e-12:
                tasks = f"a task of class {load.name}" if load.name else "a task"
                cause = f"At this `prevalence`, {tasks} is {prior * 100:g}% sure to be {side} before anyone looks."
                remedy = f"Set the {side} confidence above that, as confidence: {{positive: ..., negative: ...}}."
                if prior == 1:
                    remedy = "Write a prevalence between 0 and 1: one in a hundred is 1%."
                yield Conflict(("dispatch", "confidence"), cause, remedy)
                return
