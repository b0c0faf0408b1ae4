"""Sentences on why a scenario that runs cannot work, or should not be trusted."""

import math
from collections.abc import Iterator, Mapping

from crowdsim.analysis.measures import overload_lag
from crowdsim.analysis.sample import Sample
from crowdsim.core.terms import is_hopeless
from crowdsim.scenario.model import POLICIES, Scenario
from crowdsim.scenario.slips import likely_slips
from crowdsim.scenario.units import DAY, HOUR

MANY_BY_DEADLINE = 0.05
NOTICEABLE = 0.01


def warnings_for(scenario: Scenario, samples: Mapping[str, Sample]) -> list[str]:
    """Those on the scenario, then those on its runs. Policies with the same fault share a sentence."""
    faults: dict[str, list[str]] = {}
    for policy, sample in samples.items():
        for fault in _faults(scenario, policy, sample):
            faults.setdefault(fault, []).append(policy)
    sentences = scenario_warnings(scenario) + [f"Under {_listed(who)}, {fault}" for fault, who in faults.items()]
    if any(len(sample) == 1 for sample in samples.values()):
        sentences.append("One replication gives no intervals, so no target can be confirmed. Run 20 or more.")
    if any(sample.mean("tasks") == 0 for sample in samples.values()):
        sentences.append("No task arrived after the warm-up, so nothing was measured. Lengthen `duration`.")
    return sentences


def scenario_warnings(scenario: Scenario) -> list[str]:
    """What can be seen without simulating."""
    return [*_on_later_labels(scenario), *_on_headcount(scenario), *_on_beliefs(scenario), *likely_slips(scenario)]


def _on_later_labels(scenario: Scenario) -> Iterator[str]:
    groups = [team.group for team in scenario.teams if team.can_come]
    gaps = [g.to_label + 1 for g in groups if g.to_label and not any(h.may_give(g.to_label + 1) for h in groups)]
    if gaps and min(gaps) <= _most_labels(scenario):
        yield (
            f"Nobody may give a task's label number {min(gaps)}, so a task that needs it closes as exhausted. "
            "Check `from_label` and `to_label`, and that those groups have staff."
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


def _on_headcount(scenario: Scenario) -> Iterator[str]:
    teams, dispatch = [team for team in scenario.teams if team.can_come], scenario.dispatch
    if any(team.one_time for team in teams):
        return
    people = sum(team.headcount for team in teams)
    quotas = {"labels_per_task": math.ceil(dispatch.labels_per_task or 0) if "uni" in scenario.policies else 0}
    if set(scenario.policies) != {"uni"}:
        quotas |= {"min_labels": dispatch.min_labels, "agree": dispatch.agree or 0}
    key = max(quotas, key=lambda key: quotas[key])
    if quotas[key] > people:
        yield (
            f"There are too few people: `{key}` asks for {quotas[key]} labels on a task, nobody labels a task twice, "
            f"and only {people} can ever come. Add people, or lower `{key}`."
        )


def _on_beliefs(scenario: Scenario) -> Iterator[str]:
    if any(is_hopeless(scenario, policy) for policy in scenario.policies):
        yield (
            "The dispatcher takes every label for a guess (an accuracy of 50%), so no task can ever reach the "
            "`confidence`. Check `accuracy`, or set `max_labels`."
        )
    for load in scenario.caseloads:
        if load.prevalence in (0, 1):
            yield (
                f"At a `prevalence` of {load.prevalence:.0%} the answer is known before anyone looks. "
                "If one in a hundred was meant, write 1%."
            )
            break
    sure, threshold = scenario.dispatch.confidence, scenario.dispatch.positive_above
    if sure and not 1 - sure.negative < threshold < sure.positive:
        yield (
            "`positive_above` lies beyond `confidence`, so a task can close as sure of one answer and be decided "
            "the other way. Raise `confidence`."
        )


def _faults(scenario: Scenario, policy: str, sample: Sample) -> Iterator[str]:
    if sample.overloaded:
        lag, growth = overload_lag(scenario), sample.mean("backlog_growth")
        unit, size = ("an hour", HOUR) if growth / lag * HOUR >= 1 else ("a day", DAY)
        yield (
            f"the service is overloaded: the backlog grows by about {_rounded(growth / lag * size)} tasks {unit}, "
            "so waits depend on how long the run lasts, and no target on time is met. "
            "Add people, or ask for fewer labels."
        )
    if sample.mean("by_deadline") > MANY_BY_DEADLINE:
        yield (
            f"{_percent(sample, 'by_deadline')} of tasks reach the `decide_by` deadline and are decided on the labels "
            "they have, which can hide an overloaded service. Add people, or allow more time."
        )
    if sample.mean("below_quota") > 0 or sample.mean("exhausted") > NOTICEABLE:
        yield (
            f"{_percent(sample, 'exhausted')} of tasks close as exhausted, with too few people to finish them: all who "
            "may give the next label have labelled the task, failed the test or reached their capacity."
        )
    if sample.mean("unfinished") > 0:
        why = _why_unfinished(scenario, policy)
        yield f"{_percent(sample, 'unfinished')} of tasks are unfinished when the run ends: {why}"
    if sample.mean("never_labelled") > NOTICEABLE:
        yield f"{_percent(sample, 'never_labelled')} of tasks get no label, and are decided on the prevalence alone."
    yield from _starved_classes(sample)


def _why_unfinished(scenario: Scenario, policy: str) -> str:
    if is_hopeless(scenario, policy):
        return "labels that tell nothing never reach the `confidence`."
    if scenario.is_batch and scenario.duration:
        return "`duration` stops the batch before its people get through it."
    return "too few people came who could label them."


def _starved_classes(sample: Sample) -> Iterator[str]:
    """A class starves when more urgent ones leave it no time."""
    classes = list(sample.classes.items())
    for name, own in classes[1:]:
        neglected, of_first = (max(one.mean("unfinished"), one.mean("never_labelled")) for one in (own, classes[0][1]))
        if own.overloaded or (neglected > NOTICEABLE and not neglected <= of_first):
            yield f"the class {name} starves: more urgent classes go first, and leave too little time for it."


def _listed(policies: list[str]) -> str:
    *others, last = (policy.upper() if policy in POLICIES else policy for policy in policies)
    return f"{', '.join(others)} and {last}" if others else last


def _percent(sample: Sample, measure: str) -> str:
    return _rounded(100 * sample.mean(measure)) + "%"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"
