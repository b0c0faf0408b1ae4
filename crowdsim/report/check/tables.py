"""Demand against capacity, and what each pattern of votes leads to, in tables of plain text."""

import math

from crowdsim.estimate.demand import Demand, Outlook, window
from crowdsim.estimate.votes import Pattern
from crowdsim.report.check.figures import amount, percent, policies_of
from crowdsim.report.common.description import period
from crowdsim.report.common.names import Nouns
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import capital, counted, listed, number, share, stated_duration
from crowdsim.scenario.model import Scenario

VOTES_HEADING = "What each pattern of votes leads to"
VOTES_NOTE = (
    "For people of average accuracy: a stronger or weaker one moves the chance further or less far. "
    "The chance is the dispatcher's own reckoning. Orders that end alike are shown once."
)


def capacity_tables(scenario: Scenario, outlook: Outlook) -> list[Table]:
    """What each team can give, then the demand on each group and from each class, where those differ."""
    if not outlook.teams:
        return []
    nouns = scenario.nouns
    open_for = window(scenario)
    span = "in the time allowed" if scenario.is_batch and open_for else "a week"
    rows = [
        [listed(filter(None, (one.team.group_name, one.team.shift_name)), "/"), amount(labels)]
        for one, labels in outlook.teams
    ]
    if scenario.is_batch and not open_for:
        for row, (one, _) in zip(rows, outlook.teams, strict=True):
            row[1] = row[1] if math.isinf(one.lifetime) else f"{amount(one.lifetime)} in all"
    elif len(rows) > 1:
        rows.append(["Everyone", amount(sum(labels for _, labels in outlook.teams))])
    note = (
        "This is what they could do if work were always waiting. "
        "It allows for absence, lateness, breaks, other duties and each person's limit."
    )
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
    return f"{title}: {policies_of(demand)}" if scenario.has_choice_of_policy else title


def _by_band(scenario: Scenario, demand: Demand) -> Table | None:
    rows = [
        [listed(band.groups), amount(band.load.needed), amount(band.load.available), percent(band.load)]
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
    columns[f"{capital(nouns.tasks)} {period(scenario)}"] = [amount(one.tasks) for one in classes]
    if scenario.has_accuracy:
        columns[nouns.fill("{Labels} per {task}")] = [number(float(one.needs.labels.sum()), 2) for one in classes]
    columns["Load"] = [percent(one.load) for one in classes]
    if demand.short_hours:
        columns["Short hours a week"] = [str(len(one.short_hours)) for one in classes]
    note = "A class's load includes the work that it may have to wait for, which is as urgent or more so."
    rows = list(map(list, zip(*columns.values(), strict=True)))
    title = _titled(scenario, demand, "Demand from each class")
    return Table(title, list(columns), rows, note, words=1 + scenario.has_skills)


def _by_step(scenario: Scenario, demand: Demand) -> Table | None:
    nouns, span = scenario.nouns, period(scenario)
    rows = [[step.name, share(step.reached), amount(step.labels), amount(step.hours)] for step in demand.steps]
    head = ["Step", f"{capital(nouns.tasks)} that reach it", f"{capital(nouns.labels)} {span}", f"Hours {span}"]
    note = nouns.fill("These figures come from a sample of {tasks}. The hours include other duties after each {label}.")
    return Table("Demand from each step", head, rows, note) if rows else None


def vote_tables(scenario: Scenario, outlook: Outlook) -> list[Table]:
    """'yes, yes: closed as positive', for each stopping rule and class."""
    nouns = scenario.nouns
    return [
        Table(
            policies_of(demand) + ("" if kind.name is None else f", class {kind.name}"),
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
