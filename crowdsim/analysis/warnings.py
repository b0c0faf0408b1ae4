"""Sentences on why a scenario that runs cannot work, or should not be trusted."""

from collections.abc import Iterator, Mapping

import numpy as np

from crowdsim.analysis.measuring.backlog import growth_lag
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import NOTICEABLE, is_cleared_too_late
from crowdsim.engines.run_length import is_hopeless
from crowdsim.errors import listed
from crowdsim.estimate.scenario_warnings import scenario_warnings as scenario_warnings
from crowdsim.estimate.workload import FULL_LOAD, Workload
from crowdsim.scenario.model import POLICIES, Scenario
from crowdsim.scenario.usage import Reader, no_estimate
from crowdsim.scenario.values.units import DAY, HOUR, WEEK

MANY_DROPPED = 0.05
MUCH_OVERRUN = 0.05  # of a group's work


def warnings_for(scenario: Scenario, samples: Mapping[str, Sample]) -> list[str]:
    """Those on the scenario, then those on its runs. Policies with the same fault share a sentence."""
    faults: dict[str, list[str]] = {}
    for policy, sample in samples.items():
        for fault in _faults(scenario, policy, sample):
            faults.setdefault(fault, []).append(policy)
    sentences = scenario_warnings(scenario)
    for fault, who in faults.items():
        is_named = scenario.has_choice_of_policy or list(samples) != list(scenario.policies)
        sentences.append(f"Under {_listed(who)}, {fault}" if is_named else fault[0].upper() + fault[1:])
    if not scenario.is_batch and (declined := no_estimate(scenario, Reader.LOAD, "the load")):
        sentences.append(f"{declined} Only a growing backlog can show an overload, so simulate several weeks.")
    if any(len(sample) == 1 for sample in samples.values()):
        sentences.append("One replication gives no intervals, so no target can be confirmed. Run 20 or more.")
    if any(sample.mean("tasks") == 0 for sample in samples.values()):
        task = scenario.nouns.task
        sentences.append(f"No {task} arrived after the warm-up, so nothing was measured. Lengthen `duration`.")
    return sentences


def _faults(scenario: Scenario, policy: str, sample: Sample) -> Iterator[str]:
    nouns = scenario.nouns

    def share(measure: str) -> str:
        return f"{_rounded(100 * sample.mean(measure))}% of {nouns.tasks}"

    skipped = f"{_rounded(100 * sample.mean('rounds_skipped'))}% of checks"
    if sample.overloaded:
        whose = "no target on time is met"
        if len(sample.overloaded_classes) < len(scenario.task_classes):
            whose = f"no target on time is met for {listed(map(str, sample.overloaded_classes))}"
        remedy = f"Add people, or ask for fewer {nouns.labels}." if scenario.has_accuracy else "Add people."
        effect = f"waits depend on how long the run lasts, and {whose}. {remedy}"
        if only_checks_suffer(scenario, sample):
            effect = f"{skipped} are skipped. Add people, or lengthen `every`."
        yield f"the service is overloaded: {overload_cause(scenario, sample)}, so {effect}"
    if sample.mean("rounds_skipped") > NOTICEABLE and not only_checks_suffer(scenario, sample):
        yield (
            f"{skipped} are skipped, because the site's last was still open when they fell due. "
            "Lengthen `every`, or add people in the hours when rounds fall behind."
        )
    if sample.mean("by_deadline") > MANY_DROPPED:
        yield (
            f"{share('by_deadline')} reach the `decide_by` deadline and are decided on the {nouns.labels} "
            "they have, which can hide an overloaded service. Add people, or allow more time."
        )
    if sample.mean("below_quota") > 0 or sample.mean("exhausted") > NOTICEABLE:
        yield (
            f"{share('exhausted')} close as exhausted, with too few people to finish them: all who "
            f"may give the next {nouns.label} have seen the {nouns.task}, failed the test or reached their capacity."
        )
    if sample.mean("unfinished") > 0:
        yield f"{share('unfinished')} are unfinished when the run ends: {nouns.fill(_why_unfinished(scenario, policy))}"
    if sample.mean("never_labelled") > NOTICEABLE:
        yield f"{share('never_labelled')} get no {nouns.label}{_decided_unseen(scenario)}."
    yield from (sentence[0].lower() + sentence[1:] for sentence in on_opening_backlog(scenario, sample))
    yield from _starved_classes(scenario, sample)
    yield from _lost_staff(scenario, sample)
    for name in scenario.predictors:
        if (overrun := sample.overrun(name)) > MUCH_OVERRUN:
            yield (
                f"{_rounded(100 * overrun)}% of the work of {name} runs into breaks or past the end of a shift, since "
                f"nobody puts down {nouns.a_task} half done. The load and the waits rely on that, so check that people "
                "would do it."
            )


def _lost_staff(scenario: Scenario, sample: Sample) -> Iterator[str]:
    """Empty posts cost nothing, which must not pass for a saving."""
    for name, group in scenario.predictors.items():
        if group.removes_people and not group.arrivals:
            removed = sample.groups[name].mean("removed_rightly") + sample.groups[name].mean("removed_wrongly")
            if removed:
                yield (
                    f"hidden tests remove an average of {_rounded(removed)} from the group {name}. Nobody replaces "
                    "them and their pay stops, so the figures are for a group that shrinks."
                )


def only_checks_suffer(scenario: Scenario, sample: Sample) -> bool:
    """Tell whether the service is overloaded, but in such a way that checks are skipped and nothing piles up."""
    checks = {one.name for one in scenario.task_classes if one.checks_sites}
    return sample.overloaded and checks >= set(sample.overloaded_classes)


def _decided_unseen(scenario: Scenario) -> str:
    if not scenario.has_accuracy:
        return ""
    if scenario.answers:
        return ", and are given the commonest answer"
    return f", and are decided on the {'score' if scenario.machine else 'prevalence'} alone"


def on_opening_backlog(scenario: Scenario, sample: Sample) -> Iterator[str]:
    """Say when the opening backlog is cleared, and whether that figure can be trusted."""
    if not scenario.opening_backlog or scenario.is_batch:
        return
    cleared, tasks = sample.values("backlog_cleared"), scenario.nouns.tasks
    if np.isnan(cleared).any():
        yield "The opening backlog is not cleared before the run ends. Add people, or lengthen `duration`."
    elif is_cleared_too_late(scenario, sample):
        yield (
            f"The opening backlog is cleared only after new {tasks} have stopped coming, at the end of `duration`, "
            "so in real life it may take much longer. Lengthen `duration` to see when."
        )


def on_needed_overrun(sample: Sample) -> Iterator[str]:
    """Say so if the service would be overloaded without the work that is done in breaks and overtime."""
    if sample.overloaded:
        return
    for load in sorted(sample.loads, key=lambda one: -one.ratio):
        overrun = sample.overrun(*load.groups)
        if FULL_LOAD * (1 - overrun) <= load.ratio < FULL_LOAD:
            yield (
                f"The service keeps up only because {_rounded(100 * overrun)}% of the work of "
                f"{listed(sample.at_work(load.groups))} is finished in breaks or after the end of a shift."
            )
            return


def on_growth(workload: Workload | None) -> Iterator[str]:
    """Say in which week growth uses up the capacity, if it does so within a few years."""
    if workload and workload.runs_out:
        week, load = workload.runs_out
        yield f"As demand grows, the capacity of {listed(load.groups)} runs out in about week {week:,}."
        if week * WEEK > (workload.scenario.duration or 0) + WEEK:
            yield "That is after the end of this run, and waits will lengthen well before then."


def overload_cause(scenario: Scenario, sample: Sample) -> str:
    """Say in a clause what shows that a service is overloaded: its load, or else its backlog."""
    if sample.beyond_capacity:
        load = max(sample.beyond_capacity, key=lambda one: one.ratio)
        work = f"the work for {listed(load.groups)} is {load.ratio:.0%} of what they can do"
        if week := sample.runs_out:
            return f"as demand grows, capacity runs out in about week {week:,}, and by the end {work}"
        return work
    # If everyone is short, the tasks that a later group will see pile up too, through no fault of that group.
    parts = {f" of {name}": own for name, own in sample.classes.items()}
    parts = {f" for {name}": sample.groups[name] for name in sample.swamped} | parts
    whose = "" if sample.is_growing else next(name for name, own in parts.items() if own.is_clearly_growing)
    a_second = parts.get(whose, sample).mean("backlog_growth") / (growth_lag(scenario) or 1)
    unit, size = ("an hour", HOUR) if a_second * HOUR >= 1 else ("a day", DAY)
    return f"the backlog{whose} grows by about {_rounded(a_second * size)} {scenario.nouns.tasks} {unit}"


def _why_unfinished(scenario: Scenario, policy: str) -> str:
    if is_hopeless(scenario, policy):
        return "{labels} that tell nothing never reach the `confidence`."
    if scenario.is_batch and scenario.duration:
        return "`duration` stops the batch before its people get through it."
    return "too few people came who could take them."


def _starved_classes(scenario: Scenario, sample: Sample) -> Iterator[str]:
    """A class starves when its people keep up with more urgent ones, which leave no time for it."""
    neglect = {name: max(own.mean("unfinished"), own.mean("never_labelled")) for name, own in sample.classes.items()}
    behind = set(sample.overloaded_classes)
    suspects = [one for one in scenario.task_classes if one.name in neglect]
    suspects = [one for one in suspects if one.name in behind or neglect[str(one.name)] > NOTICEABLE]
    ordered = sorted(scenario.task_classes, key=lambda one: one.priority) if suspects else []
    for own in suspects:
        groups = [group for group in scenario.predictors.values() if group.skill(own.name)]
        first = next(one for one in ordered if any(group.skill(one.name) for group in groups))
        if first.priority < own.priority:
            is_behind = own.name in behind and first.name not in behind
            neglected, of_first = neglect[str(own.name)], neglect[str(first.name)]
            if is_behind or (neglected > NOTICEABLE and not neglected <= of_first):
                yield f"the class {own.name} starves: more urgent classes go first, and leave too little time for it."


def _listed(policies: list[str]) -> str:
    return listed(policy.upper() if policy in POLICIES else policy for policy in policies)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"
