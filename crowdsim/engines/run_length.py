"""How long a run may last, in milliseconds."""

from crowdsim.dispatch.gain import NO_GAIN
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.values.distributions import Fixed
from crowdsim.scenario.values.units import HOUR, YEAR, milliseconds
from crowdsim.world.tasks import expected_tasks

LONGEST_BATCH = 10 * YEAR
HOPELESS_VISITS_PER_TASK = 10


def earliest_end(scenario: Scenario) -> int:
    """Paid time is measured up to here, even if the tasks run out sooner."""
    return 0 if scenario.is_batch else milliseconds(scenario.duration or 0)


def latest_end(scenario: Scenario, policy: str) -> int:
    if scenario.duration:
        return milliseconds(scenario.duration) * (1 if scenario.is_batch else 2)
    newcomers = sum(team.group.arrivals.hourly for team in scenario.teams if team.one_time and team.group.arrivals)
    if newcomers and is_hopeless(scenario, policy):
        # Ten years of labels that move nothing would take long to simulate, and end the same way.
        visits = HOPELESS_VISITS_PER_TASK * expected_tasks(scenario)
        return milliseconds(min(visits / newcomers * HOUR, LONGEST_BATCH)) + 1
    return milliseconds(LONGEST_BATCH)


def is_hopeless(scenario: Scenario, policy: str) -> bool:
    """Return whether only `confidence` ends a task, while no label moves the log-odds."""
    if is_uniform(policy) or scenario.has_budget or scenario.classes_with_own_accuracy or scenario.answers:
        return False
    for task_class in scenario.task_classes:
        rule = task_class.dispatch
        if task_class.decide_by or rule.agree or rule.max_labels or rule.steps:
            return False
    return all(_tells_nothing(team.group) for team in scenario.teams if team.can_come)


def _tells_nothing(group: Group) -> bool:
    if group.assumed_accuracy is not None:
        return abs(2 * group.assumed_accuracy - 1) < NO_GAIN
    rates = (group.sensitivity or group.accuracy, group.specificity or group.accuracy)
    fixed = [rate.value for rate in rates if isinstance(rate, Fixed)]
    return not group.gold and len(fixed) == 2 and abs(sum(fixed) - 1) < NO_GAIN
