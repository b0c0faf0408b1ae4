"""Whether there are enough people, in sentences."""

import math
from collections.abc import Iterator

from crowdsim.analysis.hours import as_parts
from crowdsim.analysis.warnings import on_growth
from crowdsim.estimate.workload import Load, has_growth
from crowdsim.report.check.figures import amount, percent, policies_of
from crowdsim.report.common.backlog import on_catching_up
from crowdsim.report.common.description import period
from crowdsim.report.common.names import Nouns, week_time
from crowdsim.report.common.wording import capital, counted, duration, listed, number, share, stated_duration
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import HOUR
from crowdsim.studies.check import CheckStudy, Finding, Shortage

ESTIMATE_NOTE = "This is an estimate from averages, which leaves out queues. To simulate, use crowdsim run."
_MOST_SPANS = 4  # of hours, in one sentence
_HEADLINES = {
    "short_hours": "The scenario is valid. On average it has enough people, but not at every hour.",
    "unknown": "The scenario is valid. Only a simulation can tell whether it has enough people.",
    "ends_early": "The scenario is valid, but some work will end before its stopping rule is met.",
    "tight": "The scenario is valid. On average it has enough people, but only just.",
    "enough": "The scenario is valid, and on average it has enough people for its work.",
}


def verdicts(study: CheckStudy) -> list[str]:
    """A paragraph for each stopping rule: are there enough people?"""
    scenario, paragraphs = study.scenario, []
    for finding in study.findings:
        opening = f"{policies_of(finding.demand)}: " if scenario.has_choice_of_policy else ""
        paragraphs.append(capital(opening + " ".join(_verdict(scenario, finding, scenario.nouns))))
    return paragraphs


def shortages(study: CheckStudy) -> list[str]:
    """A warning for each stopping rule that asks for more than the people can give."""
    scenario, labels = study.scenario, study.scenario.nouns.labels
    remedy = f"Add people, or ask for fewer {labels}." if scenario.has_accuracy else "Add people."
    return [
        (f"Under {policies_of(one.demand)}, the" if scenario.has_choice_of_policy else "The")
        + f" work needs more {labels} than the people can give, so {_consequence(scenario, one.shortage)}. {remedy}"
        for one in study.findings
        if one.shortage
    ]


def _consequence(scenario: Scenario, shortage: Shortage) -> str:
    tasks = scenario.nouns.tasks
    backlog = f"the backlog of {listed(shortage.classes)}" if shortage.classes else "its backlog"
    return {
        "unfinished": "the batch will not be finished in time",
        "cut_short": f"the deadline will cut some {tasks} short",
        "abandoned": f"some {tasks} will leave before anyone begins them",
        "piles_up": f"the service is overloaded and {backlog} will keep growing",
    }[shortage.fate]


def headline(study: CheckStudy) -> str:
    """Say whether there are enough people, in one sentence."""
    if study.staffing != "short":
        return _HEADLINES[study.staffing]
    short = [finding.demand for finding in study.findings if finding.shortage]
    scope = f" under {policies_of(short[0])}" if len(short) < len(study.findings) else ""
    if runs_out := short[0].workload.runs_out:
        scope += f" from about week {runs_out[0]:,}"
    return f"The scenario is valid, but{scope} it asks for more {study.scenario.nouns.labels} than its people can give."


def why_no_estimate(study: CheckStudy) -> str | None:
    """Say why demand is not held against capacity, if it is not."""
    if study.no_estimate and study.scenario.map:
        return (
            "On a map, the load cannot be worked out in advance, because the time lost in travel depends on who goes "
            "where. To measure it, use crowdsim run."
        )
    return study.no_estimate


def _verdict(scenario: Scenario, finding: Finding, nouns: Nouns) -> Iterator[str]:
    demand = finding.demand
    if not demand.most_labels:
        yield f"nobody can give {nouns.a_label}. Check pass_mark and from_label."
        return
    if demand.open_ended:
        yield (
            f"{nouns.a_task} may take {nouns.labels} until its deadline, or until nobody is left to ask, so the work "
            "fills whatever time there is. Set max_labels to put a limit on it."
        )
        return
    each = f"about {number(float(demand.labels_per_task), 2)} {nouns.labels} for each {nouns.task}"
    when = " at the busier end of the run" if has_growth(scenario) else ""
    if scenario.has_accuracy or abs(demand.labels_per_task - 1) > 1e-9:
        yield f"{each}, or {amount(demand.load.needed)} {period(scenario)}{when}."
    else:
        yield f"there are {amount(demand.load.needed)} {nouns.tasks} {period(scenario)}{when}."
    if demand.exhausted:
        yield (
            f"There are too few people for the rule: about {share(demand.exhausted)} of {nouns.tasks} need more than "
            f"{counted(demand.most_labels, nouns.label)}, and nobody is left who may give another."
        )
    if demand.finish is not None:
        yield _finish(demand.finish, demand.allowed, nouns)
    elif math.isinf(demand.load.available) and not demand.tightest:
        yield "Nothing in the scenario limits how many the people can give."
    else:
        yield from _load(scenario, finding)
    for name, reach in demand.reach.items():
        first = f"{nouns.label} {scenario.predictors[name].from_label}"
        yield f"About {share(reach)} of {nouns.tasks} get as far as {first}, the first that {name} may give."


def _finish(finish: float, allowed: float | None, nouns: Nouns) -> str:
    if math.isinf(finish):
        return "The people cannot give that many, so the batch will not be finished. Add people, or raise capacity."
    if not finish:
        return f"Nothing in the scenario limits how fast the {nouns.labels} come."
    text = f"At full pace that takes about {duration(finish)}"
    if allowed and finish > allowed:
        return f"{text}, but only {stated_duration(allowed)} is allowed. Add people, or allow longer."
    return text + "."


def _load(scenario: Scenario, finding: Finding) -> Iterator[str]:
    demand, band = finding.demand, finding.bottleneck
    if math.isfinite(demand.load.available) and not (band and scenario.has_skills):  # idle people may be no help
        yield f"That is {percent(demand.load)} of what the people can give."
    if band:
        who = "groups are" if len(band.groups) > 1 else "group is"
        yield f"The tightest {who} {listed(band.groups)}, at a load of {percent(band.load)}."
    if finding.shortage:
        yield f"There are not enough people: {_consequence(scenario, finding.shortage)}."
    elif finding.is_tight:
        yield "That leaves little time to spare, so expect queues."
    elif not demand.exhausted:
        yield "On average there are enough people."
    yield from on_growth(demand.workload)
    if finding.shortage:
        return
    yield from on_catching_up(demand.workload)
    short = finding.most_pressing
    if short and short.short_hours.keys() != demand.short_hours.keys():
        first, *others = _short_hours(short.short_hours)
        yield from (f"For the class {short.name}, {first[0].lower()}{first[1:]}", *others)
    else:
        yield from _short_hours(demand.short_hours)


def _short_hours(loads: dict[int, Load]) -> Iterator[str]:
    """Name the hours in which nobody can work, then those in which too few can."""
    empty = [hour for hour, load in loads.items() if not load.available]
    if empty:
        yield f"Work arrives while nobody is there: {_named(empty)}."
    if staffed := [hour for hour in loads if hour not in empty]:
        worst = max(staffed, key=lambda hour: loads[hour].ratio)
        count = f"{len(staffed)} of the week's 168 hours"
        yield f"In {count}, more work arrives than those present can do: {_named(staffed)}."
        yield f"The worst is {week_time(worst * HOUR)}, when the work is {percent(loads[worst])} of what they can do."


def _named(hours: list[int]) -> str:
    parts = sorted(as_parts(hours), key=lambda part: -len(part.hours))
    left = sum(len(part.hours) for part in parts[_MOST_SPANS:])
    return "; ".join(
        [part.name for part in parts[:_MOST_SPANS]] + ([f"and {counted(left, 'more hour')}"] if left else [])
    )
