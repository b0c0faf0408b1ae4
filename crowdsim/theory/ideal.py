"""A scenario's idealised twin: the same mix of accuracies, in the world that the theory assumes."""

import math
from collections.abc import Mapping

import numpy as np

from crowdsim.scenario.model import Gold, Group, Scenario
from crowdsim.scenario.usage import Reader, require
from crowdsim.theory import population
from crowdsim.theory.accuracies import Accuracies, midpoint, tabulate
from crowdsim.theory.constants import Panel
from crowdsim.theory.population import Population


def twin(scenario: Scenario, shares: Mapping[str, float]) -> Population | None:
    """The groups, mixed by their `shares` of the labels. None if nobody gives any. It may raise NoEstimateError."""
    require(scenario, Reader.THEORY, "the error in theory")
    groups = [(share, workers_of(scenario.predictors[name])) for name, share in shares.items() if share > 0]
    working = [(share, workers) for share, workers in groups if workers]
    return population.mixed([share for share, _ in working], [workers for _, workers in working]) if working else None


def committee(scenario: Scenario) -> Panel | None:
    """The scenario's people, if they are `staff` who each label every task under UNI, as an ensemble does."""
    groups = [group for group in scenario.predictors.values() if group.staff != 0]
    if scenario.has_skills or scenario.has_patience:
        return None
    if any(not group.staff or group.capacity or (group.gold and group.gold.pass_mark) for group in groups):
        return None
    panel = [(workers, group.staff) for group in groups if group.staff and (workers := workers_of(group))]
    return panel if sum(staff for _, staff in panel) == scenario.dispatch.labels_per_task else None


def accuracies_of(group: Group) -> Accuracies:
    """Each person's accuracy, or the mean of their two rates, before any gold test."""
    rates = _rates(group)
    return rates["accuracy"] if "accuracy" in rates else midpoint(*rates.values())


def pass_score(gold: Gold) -> int:
    """The fewest right answers that meet the pass mark."""
    return math.ceil((gold.pass_mark or 0) * gold.trials - 1e-9)


def rates_of_passers(group: Group, gold: Gold) -> dict[str, Accuracies]:
    """The group's accuracy, or each of its two rates, among those who pass the test. Somebody must."""
    rates = {key: rate.thinned(500) for key, rate in _rates(group).items()}
    if len(rates) == 1:
        chances = [population.pass_chance(rates["accuracy"].values, gold.trials, pass_score(gold))]
    else:
        first, second = rates.values()
        both = population.pass_chance(np.add.outer(first.values, second.values) / 2, gold.trials, pass_score(gold))
        chances = [both @ second.masses, first.masses @ both]
    return {
        key: Accuracies(rate.values, rate.masses * chance / (rate.masses @ chance))
        for (key, rate), chance in zip(rates.items(), chances, strict=True)
    }


def _rates(group: Group) -> dict[str, Accuracies]:
    given = {"accuracy": group.accuracy, "sensitivity": group.sensitivity, "specificity": group.specificity}
    return {key: tabulate(rate) for key, rate in given.items() if rate is not None}


def workers_of(group: Group) -> Population | None:
    """The group as the theory sees it. None if nobody passes its gold test."""
    accuracies, gold = accuracies_of(group), group.gold
    if group.assumed_accuracy is not None:
        return population.assumed(accuracies, group.assumed_accuracy)
    if gold is None:
        return population.known(accuracies)
    if population.pass_rate(accuracies, gold.trials, pass_score(gold)) < 1e-200:
        return None
    return population.tested(accuracies, gold.trials, gold.prior, pass_score(gold))
