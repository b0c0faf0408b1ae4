"""Warnings that need no simulation: keys that are each sound, but together will not do what was meant."""

import math
from collections.abc import Iterator

from crowdsim.dispatch import evidence
from crowdsim.engines.run_length import is_hopeless
from crowdsim.errors import listed
from crowdsim.estimate.span import presence_bias, tasks_bias
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.nouns import NOUNS, Nouns
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, no_estimate
from crowdsim.scenario.value_warnings import likely_slips

BIAS = 0.02  # in a figure for a week
_MOST_FOLLOWED = 100  # labels on one task


def scenario_warnings(scenario: Scenario) -> list[str]:
    """List the warnings. A check that does not understand the scenario says so in place of its own."""
    nouns = NOUNS[scenario.domain]
    checks = (_on_later_labels, _on_signing_early, _on_headcount, _on_beliefs, _on_unheard_labels)
    declined = no_estimate(scenario, Reader.WARNINGS, "whether the people and the rules suit each other")
    found = [declined] if declined else [one for check in checks for one in check(scenario, nouns)]
    if declined := no_estimate(scenario, Reader.SIZE, "a run's size"):
        found.append(declined)
    return [*scenario.file_warnings, *found, *_on_span(scenario, nouns), *likely_slips(scenario)]


def _on_later_labels(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    groups = [team.group for team in scenario.teams if team.can_come]
    gaps = [g.to_label + 1 for g in groups if g.to_label and not any(h.may_give(g.to_label + 1) for h in groups)]
    if gaps and min(gaps) <= _most_labels(scenario):
        yield (
            f"Nobody may give {nouns.a_task}'s {nouns.label} number {min(gaps)}, so one that needs it closes as "
            "exhausted. Check `from_label` and `to_label`, and that those groups have staff."
        )


def _on_signing_early(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    """Labels within the quota are handed out at once, so a later one may be given before an earlier one has landed."""
    dispatch, groups = scenario.dispatch, scenario.predictors
    quota = max(
        dispatch.labels_per_task or 0 if is_uniform(name) else dispatch.min_labels for name in scenario.policies
    )
    for name, group in groups.items():
        earlier = [other for other, peer in groups.items() if peer.from_label < group.from_label and peer.service.mean]
        if earlier and group.from_label <= math.ceil(quota):
            yield (
                f"The group {name} may give {nouns.a_task}'s {nouns.label} number {group.from_label} before those of "
                f"{listed(earlier)} have landed, so turnarounds are too short if it must wait for them. "
                "For work in a set order, such as a sign-off, use `steps`."
            )


def _most_labels(scenario: Scenario) -> float:
    """The most that any policy may want for one task."""
    dispatch = scenario.dispatch
    settled = (
        max(2 * dispatch.agree - 1, dispatch.min_labels + 1 - dispatch.min_labels % 2) if dispatch.agree else math.inf
    )
    adaptive = min(dispatch.max_labels or math.inf, settled)
    return max(
        math.ceil(dispatch.labels_per_task or 0) if policy == "uni" else adaptive for policy in scenario.policies
    )


def _on_headcount(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    people, dispatch = scenario.most_labellers, scenario.dispatch
    quotas = {"labels_per_task": math.ceil(dispatch.labels_per_task or 0) if "uni" in scenario.policies else 0}
    if set(scenario.policies) != {"uni"}:
        quotas |= {"min_labels": dispatch.min_labels, "agree": dispatch.agree or 0}
    key = max(quotas, key=lambda key: quotas[key])
    if quotas[key] > people:
        yield (
            f"There are too few people: `{key}` asks for {quotas[key]} {nouns.labels} on {nouns.a_task}, nobody sees "
            f"one twice, and only {people} can ever come. Add people, or lower `{key}`."
        )


def _on_beliefs(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    if any(is_hopeless(scenario, policy) for policy in scenario.policies):
        yield nouns.fill(
            "The dispatcher takes every {label} for a guess (an accuracy of 50%), so no {task} can ever reach the "
            "`confidence`. Check `accuracy`, or set `max_labels`."
        )
    for load in scenario.task_classes:
        if load.prevalence in (0, 1):
            yield (
                f"At a `prevalence` of {load.prevalence:.0%} the answer is known before anyone looks. "
                "If one in a hundred was meant, write 1%."
            )
            break
    sure, threshold = scenario.dispatch.confidence, scenario.dispatch.positive_above
    if sure and not 1 - sure.negative < threshold < sure.positive:
        yield nouns.fill(
            "`positive_above` lies beyond `confidence`, so {a_task} can close as sure of one answer and be decided "
            "the other way. Raise `confidence`."
        )


def _on_unheard_labels(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    """Where positives are rare, one reader's yes does not outweigh the prevalence, and every positive is missed."""
    dispatch, limits = scenario.dispatch, {}
    if "uni" in scenario.policies:
        limits["labels_per_task"] = math.ceil(dispatch.labels_per_task or 0)
    if set(scenario.policies) != {"uni"} and dispatch.max_labels and not dispatch.agree:
        limits["max_labels"] = dispatch.max_labels
    for key, most in limits.items():
        for load in scenario.task_classes:
            gap = evidence.logit(dispatch.positive_above) - evidence.logit(load.prevalence)
            side = 1 if gap > 0 else -1
            if most > _MOST_FOLLOWED or load.prevalence in (0, 1):
                continue
            if 0 < _furthest(scenario, most, side) < abs(gap) - evidence.TOLERANCE:
                vote, decision, move = ("yes", "negative", "lower") if side > 0 else ("no", "positive", "raise")
                task = nouns.a_task if load.name is None else f"{nouns.a_task} of class {load.name}"
                yield (
                    f"With `{key}` at {most}, {task} is decided {decision} even if every {nouns.label} says {vote}, "
                    f"from people of average accuracy: that does not outweigh the `prevalence`. To let the "
                    f"{nouns.labels} decide, {move} `positive_above`, or use the policy oldest with `agree`."
                )


def _furthest(scenario: Scenario, labels: int, side: int) -> float:
    """How far so many labels can move the log-odds up (side 1) or down (-1), each from the best group for it."""
    groups = [team.group for team in scenario.teams if team.can_come]
    moves = [(group, max(side * evidence.step(vote, *_believed(group)) for vote in (0, 1))) for group in groups]
    return sum(max((move for g, move in moves if g.may_give(n)), default=0) for n in range(1, labels + 1))


def _believed(group: Group) -> list[float]:
    """The sensitivity and specificity that the dispatcher takes an average member to have."""
    laws = (group.sensitivity or group.accuracy, group.specificity or group.accuracy)
    rates = [law.mean if group.assumed_accuracy is None else group.assumed_accuracy for law in laws if law]
    return [min(max(rate, evidence.TOLERANCE), 1 - evidence.TOLERANCE) for rate in rates]


def _on_span(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    if declined := no_estimate(scenario, Reader.SPAN, "whether the measured time is a typical week"):
        yield declined
        return
    biases = {f"the number of {nouns.tasks}": tasks_bias(scenario)}
    biases |= {f"the presence of {name}": presence_bias(scenario, name) for name in scenario.predictors}
    what = max(biases, key=lambda what: abs(biases[what]))
    if abs(bias := biases[what]) > BIAS:
        cycles = "rounds and of weeks" if scenario.tasks.every else "weeks"
        yield (
            f"The measured time is not a typical week: it puts {what} {abs(bias):.0%} too "
            f"{'high' if bias > 0 else 'low'}, so costs and counts for a week are off. "
            f"Make `duration` a whole number of {cycles} longer than `warmup`."
        )
