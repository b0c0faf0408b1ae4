"""The assumptions of the theory that a scenario breaks."""

from enum import StrEnum

from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.values.distributions import Fixed


class Departure(StrEnum):
    """A way in which a scenario differs from its twin."""

    TWO_RATES = "two_rates"
    PREVALENCE = "prevalence"
    THRESHOLD = "threshold"
    CORRELATION = "correlation"
    COLLISIONS = "collisions"
    CONCURRENCY = "concurrency"
    ARRIVALS = "arrivals"
    STOPPING_RULE = "stopping_rule"
    DEADLINES = "deadlines"
    CLASSES = "classes"
    ROUTING = "routing"
    SKILLS = "skills"
    ABANDONMENT = "abandonment"


def departures(scenario: Scenario) -> list[Departure]:
    groups = [team.group for team in scenario.teams if team.can_come]
    rules, loads = scenario.dispatch, scenario.task_classes
    one_label_each = all(group.capacity == Fixed(1) and not group.pool and not group.shifts for group in groups)
    takes_time = any(stage.service(group).mean for stage in scenario.stages for group in groups)
    applies = {
        Departure.TWO_RATES: not all(map(_is_symmetric, groups)),
        Departure.PREVALENCE: any(load.prevalence != 0.5 for load in loads),
        Departure.THRESHOLD: rules.positive_above != 0.5,
        Departure.CORRELATION: scenario.tasks.correlation > 0,
        Departure.COLLISIONS: not one_label_each,
        Departure.CONCURRENCY: takes_time or not all(group.arrivals for group in groups),
        Departure.ARRIVALS: not scenario.is_batch,
        Departure.STOPPING_RULE: rules.confidence or rules.agree or rules.min_labels or rules.max_labels,
        Departure.DEADLINES: any(load.decide_by for load in loads) or (scenario.is_batch and scenario.duration),
        Departure.CLASSES: len(loads) > 1,
        Departure.ROUTING: any(group.from_label > 1 or group.to_label for group in groups),
        Departure.SKILLS: any(group.takes for group in groups),
        Departure.ABANDONMENT: any(load.patience for load in loads),
    }
    return [departure for departure, found in applies.items() if found]


def knows_accuracies(scenario: Scenario) -> bool:
    groups = [team.group for team in scenario.teams if team.can_come]
    return all(group.gold is None and group.assumed_accuracy is None for group in groups)


def _is_symmetric(group: Group) -> bool:
    """Whether each person is as often right on positive tasks as on negative ones."""
    return group.accuracy is not None or (
        isinstance(group.sensitivity, Fixed) and group.sensitivity == group.specificity
    )
