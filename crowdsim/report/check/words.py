"""Demand against capacity, and what each pattern of votes leads to, in words and tables of plain text."""

import math
from collections.abc import Iterator

from crowdsim.analysis.hours import as_parts
from crowdsim.analysis.warnings import on_growth
from crowdsim.estimate.demand import ClassDemand, Demand, Outlook, window
from crowdsim.estimate.votes import Pattern
from crowdsim.estimate.workload import FULL_LOAD, Load, has_growth
from crowdsim.report.common.backlog import on_catching_up
from crowdsim.report.common.description import period
from crowdsim.report.common.names import Nouns, policy_title, week_time
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import capital, counted, duration, listed, number, share, stated_duration
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import HOUR
from crowdsim.studies.check import CheckStudy, is_tight

VOTES_HEADING = "What each pattern of votes leads to"
VOTES_NOTE = (
    "For people of average accuracy: a stronger or weaker one moves the chance further or less far. "
    "The chance is the dispatcher's own reckoning. Orders that end alike are shown once."
)
ESTIMATE_NOTE = "This is an estimate from averages, which leaves out queues. To simulate, use crowdsim run."
_MOST_SPANS = 4  # of hours, in one sentence
_HEADLINES = {
    "short_hours": "The scenario is valid. On average it has enough people, but not at every hour.",
    "unknown": "The scenario is valid. Only a simulation can tell whether it has enough people.",
    "ends_early": "The scenario is valid, but some work will end before its stopping rule is met.",
    "tight": "The scenario is valid. On average it has enough people, but only just.",
    "enough": "The scenario is valid, and on average it has enough people for its work.",
}


def verdicts(scenario: Scenario, outlook: Outlook) -> list[str]:
    """A paragraph for each stopping rule: are there enough people?"""
    nouns = scenario.nouns
    return [
        capital(f"{_under(demand)}: " * scenario.has_choice_of_policy + " ".join(_verdict(scenario, demand, nouns)))
        for demand in outlook.demands
    ]


def shortages(scenario: Scenario, outlook: Outlook) -> list[str]:
    """A warning for each stopping rule that asks for more than the people can give."""
    labels = scenario.nouns.labels
    remedy = f"Add people, or ask for fewer {labels}." if scenario.has_accuracy else "Add people."
    return [
        (f"Under {_under(demand)}, the" if scenario.has_choice_of_policy else "The")
        + f" work needs more {labels} than the people can give, so {_consequence(scenario, demand)}. {remedy}"
        for demand in outlook.demands
        if demand.is_short
    ]


def _consequence(scenario: Scenario, demand: Demand) -> str:
    tasks = scenario.nouns.tasks
    if scenario.is_batch:
        return "the batch will not be finished in time"
    pairs = zip(scenario.task_classes, demand.classes, strict=True)
    short = [task_class for task_class, own in pairs if own.load.ratio >= FULL_LOAD] or scenario.task_classes
    if all(one.decide_by for one in short):
        return f"the deadline will cut some {tasks} short"
    if all(one.decide_by or one.patience for one in short):
        return f"some {tasks} will leave before anyone begins them"
    if len(short) < len(demand.classes):
        names = listed(str(one.name) for one in short)
        return f"the service is overloaded and the backlog of {names} will keep growing"
    return "the service is overloaded and its backlog will keep growing"


def headline(study: CheckStudy) -> str:
    """Say whether there are enough people, in one sentence."""
    if study.staffing != "short":
        return _HEADLINES[study.staffing]
    demands, labels = study.outlook.demands, study.scenario.nouns.labels
    short = [demand for demand in demands if demand.is_short]
    scope = f" under {_under(short[0])}" if len(short) < len(demands) else ""
    if runs_out := short[0].workload.runs_out:
        scope += f" from about week {runs_out[0]:,}"
    return f"The scenario is valid, but{scope} it asks for more {labels} than its people can give."


def why_no_estimate(study: CheckStudy) -> str | None:
    """Say why demand is not held against capacity, if it is not."""
    if study.no_estimate and study.scenario.map:
        return (
            "On a map, the load cannot be worked out in advance, because the time lost in travel depends on who goes "
            "where. To measure it, use crowdsim run."
        )
    return study.no_estimate


def _under(demand: Demand) -> str:
    return listed(map(policy_title, demand.policies))


def _verdict(scenario: Scenario, demand: Demand, nouns: Nouns) -> Iterator[str]:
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
        yield f"{each}, or {_labels(demand.load.needed)} {period(scenario)}{when}."
    else:
        yield f"there are {_labels(demand.load.needed)} {nouns.tasks} {period(scenario)}{when}."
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
        yield from _load(scenario, demand, nouns)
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


def _load(scenario: Scenario, demand: Demand, nouns: Nouns) -> Iterator[str]:
    band = max(demand.bands, key=lambda band: band.load.ratio, default=None)
    is_uneven = band is not None and band.load.ratio > demand.load.ratio + 0.005
    if math.isfinite(demand.load.available) and not (is_uneven and scenario.has_skills):  # idle people may be no help
        yield f"That is {_percent(demand.load)} of what the people can give."
    if band and is_uneven:
        who = "groups are" if len(band.groups) > 1 else "group is"
        yield f"The tightest {who} {listed(band.groups)}, at a load of {_percent(band.load)}."
    if demand.is_short:
        yield f"There are not enough people: {_consequence(scenario, demand)}."
    elif is_tight(demand):
        yield "That leaves little time to spare, so expect queues."
    elif not demand.exhausted:
        yield "On average there are enough people."
    yield from on_growth(demand.workload)
    if demand.is_short:
        return
    yield from on_catching_up(demand.workload)
    short = _most_pressing(scenario, demand)
    if short and short.short_hours.keys() != demand.short_hours.keys():
        first, *others = _short_hours(short.short_hours)
        yield from (f"For the class {short.name}, {first[0].lower()}{first[1:]}", *others)
    else:
        yield from _short_hours(demand.short_hours)


def _most_pressing(scenario: Scenario, demand: Demand) -> ClassDemand | None:
    """Of the classes with short hours, choose the one that can wait least, and then the one with most such hours."""
    waits = [one.on_time.within if one.on_time else math.inf for one in scenario.task_classes]
    short = [(wait, own) for wait, own in zip(waits, demand.classes, strict=True) if own.short_hours]
    return min(short, key=lambda one: (one[0], -len(one[1].short_hours)))[1] if short else None


def _short_hours(loads: dict[int, Load]) -> Iterator[str]:
    """Name the hours in which nobody can work, then those in which too few can."""
    empty = [hour for hour, load in loads.items() if not load.available]
    if empty:
        yield f"Work arrives while nobody is there: {_named(empty)}."
    if staffed := [hour for hour in loads if hour not in empty]:
        worst = max(staffed, key=lambda hour: loads[hour].ratio)
        count = f"{len(staffed)} of the week's 168 hours"
        yield f"In {count}, more work arrives than those present can do: {_named(staffed)}."
        yield f"The worst is {week_time(worst * HOUR)}, when the work is {_percent(loads[worst])} of what they can do."


def _named(hours: list[int]) -> str:
    parts = sorted(as_parts(hours), key=lambda part: -len(part.hours))
    left = sum(len(part.hours) for part in parts[_MOST_SPANS:])
    return "; ".join(
        [part.name for part in parts[:_MOST_SPANS]] + ([f"and {counted(left, 'more hour')}"] if left else [])
    )


def _labels(count: float) -> str:
    return "no limit" if math.isinf(count) else number(round(count) if count >= 10 else float(count), 2)


def _percent(load: Load) -> str:
    return "more than all" if math.isinf(load.ratio) else f"{100 * load.ratio:,.0f}%"


def capacity_tables(scenario: Scenario, outlook: Outlook) -> list[Table]:
    """What each team can give, then the demand on each group and from each class, where those differ."""
    if not outlook.teams:
        return []
    nouns = scenario.nouns
    open_for = window(scenario)
    span = "in the time allowed" if scenario.is_batch and open_for else "a week"
    rows = [
        [listed(filter(None, (one.team.group_name, one.team.shift_name)), "/"), _labels(labels)]
        for one, labels in outlook.teams
    ]
    if scenario.is_batch and not open_for:
        for row, (one, _) in zip(rows, outlook.teams, strict=True):
            row[1] = row[1] if math.isinf(one.lifetime) else f"{_labels(one.lifetime)} in all"
    elif len(rows) > 1:
        rows.append(["Everyone", _labels(sum(labels for _, labels in outlook.teams))])
    note = (
        "This is what they could do if work were always waiting. It allows for absence, lateness, breaks, other duties "
    )
    note += "and each person's limit."
    if open_for and not scenario.is_batch:
        note += f" Only the {stated_duration(open_for)} for which a round is open count."
    tables = [Table("What the people can give", ["Who", f"{capital(nouns.labels)} {span}"], rows, note)]
    if scenario.is_batch and not open_for:
        return tables
    for demand in outlook.demands:
        if not demand.open_ended:
            tables += filter(None, (table(scenario, demand) for table in (_by_band, _by_class, _by_step)))
    return tables


def _titled(scenario: Scenario, demand: Demand, title: str) -> str:
    return f"{title}: {_under(demand)}" if scenario.has_choice_of_policy else title


def _by_band(scenario: Scenario, demand: Demand) -> Table | None:
    rows = [
        [listed(band.groups), _labels(band.load.needed), _labels(band.load.available), _percent(band.load)]
        for band in demand.bands
    ]
    head = ["Who", f"{capital(scenario.nouns.labels)} needed", "Can give", "Load"]
    note = "Each row counts the work that no other group may take, and these groups' part of the more urgent work."
    return Table(_titled(scenario, demand, "Demand on each group"), head, rows, note) if rows else None


def _by_class(scenario: Scenario, demand: Demand) -> Table | None:
    if not scenario.tasks.classes:
        return None
    nouns, classes = scenario.nouns, demand.classes
    columns = {"Class": [str(one.name) for one in classes]}
    if scenario.has_skills:
        columns["Tightest groups"] = [listed(one.groups) for one in classes]
    columns[f"{capital(nouns.tasks)} {period(scenario)}"] = [_labels(one.tasks) for one in classes]
    if scenario.has_accuracy:
        columns[nouns.fill("{Labels} per {task}")] = [number(float(one.needs.labels.sum()), 2) for one in classes]
    columns["Load"] = [_percent(one.load) for one in classes]
    if demand.short_hours:
        columns["Short hours a week"] = [str(len(one.short_hours)) for one in classes]
    note = "A class's load includes the work that it may have to wait for, which is as urgent or more so."
    rows = list(map(list, zip(*columns.values(), strict=True)))
    title = _titled(scenario, demand, "Demand from each class")
    return Table(title, list(columns), rows, note, words=1 + scenario.has_skills)


def _by_step(scenario: Scenario, demand: Demand) -> Table | None:
    nouns, span = scenario.nouns, period(scenario)
    rows = [[step.name, share(step.reached), _labels(step.labels), _labels(step.hours)] for step in demand.steps]
    head = ["Step", f"{capital(nouns.tasks)} that reach it", f"{capital(nouns.labels)} {span}", f"Hours {span}"]
    note = nouns.fill("These figures come from a sample of {tasks}. The hours include other duties after each {label}.")
    return Table("Demand from each step", head, rows, note) if rows else None


def vote_tables(scenario: Scenario, outlook: Outlook) -> list[Table]:
    """'yes, yes: closed as positive', for each stopping rule and class."""
    nouns = scenario.nouns
    return [
        Table(
            _under(demand) + ("" if kind.name is None else f", class {kind.name}"),
            [capital(nouns.labels), "What happens", "Chance it is positive"],
            [[_votes(pattern), _outcome(pattern, nouns), share(pattern.chance)] for pattern in kind.needs.patterns],
            words=2,
        )
        for demand in outlook.demands
        for kind in demand.classes
        if kind.needs.patterns
    ]


def _votes(pattern: Pattern) -> str:
    yes, size = sum(pattern.votes), len(pattern.votes)
    return ", ".join("yes" if vote else "no" for vote in pattern.votes) if size <= 6 else f"{yes} yes, {size - yes} no"


def _outcome(pattern: Pattern, nouns: Nouns) -> str:
    if pattern.reason is None:
        return "needs another"
    text = {1: "closed as positive", 0: "closed as negative", None: "closed on the toss of a coin"}[pattern.decision]
    limit = f"at the limit of {counted(len(pattern.votes), nouns.label)}"
    why = {"max_labels": limit, "exhausted": "as nobody is left to ask"}.get(pattern.reason)
    return f"{text}, {why}" if why else text
