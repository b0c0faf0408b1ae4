"""A fit's tables."""

from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.forecasting.backtest import Vote
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import counted, duration, number, share

_PEOPLE_LISTED = 50


def votes(fitted: Fitted) -> Grid:
    """List the forecast error of each odd size of vote, beside the real one where that is known."""
    head, tested = ["Vote of", "Forecast", "If independent"], fitted.backtest
    if tested is None:
        rows = [
            [Cell(counted(each.labels, "label")), Cell(share(each.error)), Cell(share(each.if_independent))]
            for each in fitted.forecasts
            if each.labels % 2
        ]
        return Grid("Wrong decisions", list(map(Cell, head)), rows)
    rows = [
        [Cell(counted(vote.labels, "label")), *_tested(vote)]
        for vote in tested.majority
        if vote.labels % 2 or vote.verdict == "missed"
    ]
    rows.append([Cell("All labels, weighted", f"{number(tested.weighted.labels)} a task"), *_tested(tested.weighted)])
    note = (
        "A forecast has missed when it lies outside the real error's 95% interval and is off by more than a tenth. "
        "It is unclear when the real error could be twice as high. The weighted vote is the scenario's own rule: a "
        "label counts for more when its giver is more accurate."
    )
    return Grid("Wrong decisions", list(map(Cell, [*head, "Real error", "Tasks"])), rows, note)


def _tested(vote: Vote) -> list[Cell]:
    forecast = Cell(share(vote.forecast), verdict=None if vote.verdict == "met" else vote.verdict)
    return [forecast, Cell(share(vote.if_independent)), Cell.of(vote.real, share), Cell(number(vote.tasks))]


def people(fitted: Fitted) -> Grid:
    """List the busiest people, with their rates."""
    rows = [
        [
            Cell(person.name, person.group if _is_grouped(fitted) else ""),
            Cell(number(person.labels)),
            Cell.of(person.sensitivity, share),
            Cell.of(person.specificity, share),
        ]
        for person in fitted.people[:_PEOPLE_LISTED]
    ]
    note = (
        "With 95% intervals. Where two people's intervals overlap, the labels may not show which is better. "
        "people.csv has the full list."
    )
    return Grid("", list(map(Cell, ["Person", "Labels", "Sensitivity", "Specificity"])), rows, note)


def groups(fitted: Fitted) -> Grid:
    """List the scenario's groups, unless each person is one."""
    head = ["Group", "People", "Labels", "Sensitivity", "Specificity"]
    rows = [
        [one.name, number(len(one.people)), number(one.labels), share(one.sensitivity), share(one.specificity)]
        for one in fitted.groups
        if _is_grouped(fitted)
    ]
    return Grid("Its groups of similar people", list(map(Cell, head)), [list(map(Cell, row)) for row in rows])


def _is_grouped(fitted: Fitted) -> bool:
    return len(fitted.groups) < fitted.export.labels.workers


def pace(fitted: Fitted) -> list[tuple[str, str]]:
    """Say how long labels and visits took, as far as the file tells."""
    facts = {}
    if service := fitted.service:
        facts["A label"] = (
            f"Takes {duration(service.mean)} of work on average, and half take under {duration(service.median)} "
            f"({counted(service.labels, 'timed label')})."
        )
    if visits := fitted.visits:
        facts["A visit"] = (
            f"Gives {number(visits.labels_each)} labels and lasts {duration(visits.seconds_each)} on average "
            f"({counted(visits.count, 'visit')}). Half an hour's pause ends one."
        )
        facts["Arrivals"] = f"{number(visits.per_hour)} visits an hour, from the first label to the last."
    return list(facts.items())
