"""The sentence that opens the page of a run, and its lines in the terminal."""

from collections.abc import Iterator

from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import targets_of
from crowdsim.analysis.warnings import only_checks_suffer, overload_cause
from crowdsim.report.common.description import under
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.runs import futures
from crowdsim.report.common.runs.results import telling
from crowdsim.report.common.runs.standing import named_targets, standing
from crowdsim.report.common.wording import (
    capital,
    duration,
    listed,
    mean,
    share,
)
from crowdsim.report.run import places
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy


def headline(study: RunStudy) -> str:
    """Say which policy to use or how it stands, and whether other futures tell against that."""
    is_good = study.is_measured and study.verdicts[study.featured] in ("met", None) and not study.undone
    caveat = futures.caveat(study.futures[study.featured]) if study.futures and is_good else None
    return " ".join(filter(None, (_at_stated_values(study), *study.too_few_posts, places.caveat(study), caveat)))


def _at_stated_values(study: RunStudy) -> str:
    scenario, policy = study.scenario, study.featured
    nouns, sample = scenario.nouns, study.samples[policy]
    if not study.is_measured:
        return f"No {nouns.task} arrived in the measured time, so there is no result."
    if study.undone == "overloaded":
        return _overloaded(study)
    if len(study.samples) > 1:
        return _choice(study) if study.recommendation else _no_choice(study)
    if targets_of(scenario):
        finding = f"the service {standing(scenario, study.judgements[policy])}"
    elif time := sample.estimate("time_to_find_mean"):
        finding = f"trouble is found after {mean(time, duration)} on average"
    elif error := sample.estimate("error"):
        finding = f"{mean(error, share)} of {nouns.tasks} are decided wrongly"
    else:
        finding = _on_pace(scenario, sample)
    return _opening(under(scenario, policy), f"{finding}.")


def _opening(policy: str, sentence: str) -> str:
    """Begin a sentence with its policy, if one is named."""
    return capital(f"{policy.strip()}, {sentence}" if policy else sentence)


def _on_pace(scenario: Scenario, sample: Sample) -> str:
    """With no target and no errors to tell of, say how soon the work is done."""
    tasks = scenario.nouns.tasks
    if scenario.is_batch:
        fate = "is stopped" if sample.mean("unfinished") > 0 else "is done"
        return f"the batch {fate} after {duration(sample.mean('makespan'))}"
    if sample.mean("abandoned") > 0:
        wait = duration(sample.mean("wait_mean"))
        return f"{share(sample.mean('abandoned'))} of {tasks} are abandoned, and the average wait is {wait}"
    load = f" at a load of {sample.load:.0%}" if sample.load > 0 else ""
    return f"the service keeps up{load}, and 90% of {tasks} are done within {duration(sample.mean('turnaround_p90'))}"


def _overloaded(study: RunStudy) -> str:
    """The featured policy is overloaded only if all are."""
    scenario, sample = study.scenario, study.samples[study.featured]
    policies = "under every policy" if study.rival else under(scenario, study.featured)
    cause = overload_cause(scenario, sample) + (f" under {policy_title(study.featured)}" if study.rival else "")
    classes = sample.overloaded_classes
    whose = f" of class {listed(map(str, classes))}" if len(classes) < len(scenario.task_classes) else ""
    if only_checks_suffer(scenario, sample):
        skipped = share(sample.mean("rounds_skipped"))
        return _opening(policies, f"the service is overloaded, and {skipped} of checks are skipped: {cause}.")
    tasks = scenario.nouns.tasks
    return _opening(policies, f"the service is overloaded, and {tasks}{whose} pile up: {cause}.")


def _choice(study: RunStudy) -> str:
    found, scenario = study.recommendation, study.scenario
    assert found
    title, has_targets = policy_title(found.policy), bool(targets_of(scenario))
    if found.tied:
        equals = list(map(policy_title, (found.policy, *found.tied)))
        if has_targets:
            each = "both meet every target, and neither" if len(equals) == 2 else "all meet every target, and none"
            return f"Use {listed(equals, 'or')}: {each} is clearly cheaper or less often wrong."
        runs = "These runs show" if scenario.replications > 1 else "One run shows"
        return f"{runs} no clear winner on cost or errors among {listed(equals)}."
    if found.criterion is None:
        return f"Use {title}: it is the only policy that {listed(_sole_merits(study))}."
    paid = bool(telling(["cost"], scenario, study.samples.values()))
    merit = {
        "total_cost": "costs least in pay and harm together",
        "cost": "costs least",
        "rounds_skipped": "skips the fewest checks",
        "time_to_find_mean": "finds trouble soonest" + (" among the cheapest" if paid else ""),
        "error": "is wrong least often" + (" among the cheapest" if paid else ""),
        "labels_per_task": f"needs the fewest {scenario.nouns.labels} among the "
        + ("cheapest and " if paid else "")
        + "most accurate",
    }[found.criterion]
    if has_targets:
        return f"Use {title}: of the policies that meet every target, it {merit}."
    among = "the policies that keep up" if any(one.overloaded for one in study.samples.values()) else "these policies"
    return f"No targets are set. Of {among}, {title} {merit}."


def _sole_merits(study: RunStudy) -> Iterator[str]:
    """Name what ruled out every policy but the featured one."""
    if any(sample.overloaded for sample in study.samples.values()):
        yield "keeps up"
    if study.judgements[study.featured]:
        yield f"{'is shown to meet' if 'unclear' in study.verdicts.values() else 'meets'} every target"
    own = study.futures[study.featured].verdict if study.futures else "missed"
    if own != "missed" and any(holding.verdict != own for holding in study.futures.values()):
        yield f"{'is shown to hold' if own == 'met' else 'may hold'} in enough futures"


def _no_choice(study: RunStudy) -> str:
    scenario, policy, judgements = study.scenario, study.featured, study.judgements
    by_all = [
        one
        for name, one in judgements[policy].items()
        if {own[name].verdict for own in judgements.values()} == {"missed"}
    ]
    if by_all:
        return f"No policy meets every target: all miss {named_targets(scenario, by_all)}."
    opening = "meets" if study.verdicts[policy] == "missed" else "is shown to meet"
    if any(sample.overloaded for sample in study.samples.values()):
        opening = f"both keeps up and {opening}"
    return f"No policy {opening} every target. {policy_title(policy)} {standing(scenario, judgements[policy])}."
