"""How large a run will be, before any memory is spent on it."""

import math
from collections.abc import Iterator

from crowdsim.engines.run_length import LONGEST_BATCH
from crowdsim.errors import InputError, Problem
from crowdsim.scenario import limits
from crowdsim.scenario.model import Dispatch, Group, Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, declined_keys
from crowdsim.scenario.values.distributions import Distribution, Empirical, Fixed, Mixture, Triangular, Uniform
from crowdsim.scenario.values.units import HOUR, WEEK
from crowdsim.world.arrivals import expected_arrivals
from crowdsim.world.places import expected_trouble
from crowdsim.world.tasks import expected_tasks

MOST_VISITS_IN_VAIN = 10_000  # fewer are quick to simulate, and end in a warning


def refuse_if_too_large(scenario: Scenario, policies: tuple[str, ...] | None = None) -> None:
    """Raise InputError for each limit that a run would pass. Sizes with no estimate are left to the run to count."""
    tasks = labels = visits = 0.0
    in_vain: list[Problem] = []
    if not declined_keys(scenario, Reader.SIZE):
        tasks = expected_tasks(scenario)
        labels = tasks * max(least_labels(scenario, policy) for policy in policies or scenario.policies)
        visits, in_vain = expected_visits(scenario, labels), list(_in_vain(scenario))
    people = scenario.headcount
    each = "in one replication"
    fewer_visits = "Check `arrivals` and `pass_mark`, set a shorter `duration`"
    sizes = (
        ("replications", scenario.replications, limits.REPLICATIONS, "replications", "Ask for fewer"),
        ("trouble", expected_trouble(scenario), limits.LABELS, f"troubles {each}", "Lower `per_day`"),
        ("tasks", tasks, limits.TASKS, f"tasks {each}", "Simulate fewer tasks, in more replications"),
        (
            "predictors",
            people,
            limits.RECURRING_PEOPLE,
            "recurring people",
            "Lower `staff`, or leave out a vast `pool`",
        ),
        ("predictors", len(scenario.teams), limits.SHIFTS, "groups and shifts", "Join those that are alike"),
        ("dispatch", labels, limits.LABELS, f"labels {each}", "Simulate fewer tasks, or fewer labels on each"),
        ("predictors", visits, limits.VISITS, f"visits {each}", fewer_visits),
    )
    problems = [
        Problem(
            f"{size:,.0f} {things} is over the limit of {limit:,}.",
            f"{way}, or pass --no-limits.",
            scenario.file,
            key=key,
        )
        for key, size, limit, things, way in sizes
        if round(size) > limit
    ]
    if problems := in_vain or problems:
        raise InputError(*problems)


def _in_vain(scenario: Scenario) -> Iterator[Problem]:
    """A batch would wait for years while newcomers fail the test one by one."""
    teams = [team for team in scenario.teams if team.can_come]
    if scenario.is_batch and all(team.one_time for team in teams):
        visits = expected_visits(scenario, labels=1)
        if visits > MOST_VISITS_IN_VAIN and visits * max(_best_chance_to_pass(team.group) for team in teams) < 0.01:
            yield Problem(
                f"Practically nobody passes the test, so the batch would see {visits:,.0f} visits and no label.",
                "Lower `pass_mark`, check `accuracy`, or pass --no-limits.",
                scenario.file,
                key=f"predictors.{teams[0].group_name}.gold.pass_mark",
            )


def expected_visits(scenario: Scenario, labels: float = 0) -> float:
    """While tasks arrive, or in the least time that a batch of so many labels lasts. It counts more as it runs."""
    duration = _shortest_batch(scenario, labels) if scenario.is_batch else scenario.duration or 0
    walk_ins = [group.arrivals for group in scenario.predictors.values() if group.arrivals]
    shifts = sum(team.headcount * len(team.shift.days) for team in scenario.teams if team.shift)
    return sum(expected_arrivals(each, scenario.starts, duration) for each in walk_ins) + shifts * duration / WEEK


def _shortest_batch(scenario: Scenario, labels: float) -> float:
    """Seconds: one label's time, or where everyone comes only once, until enough of them have passed the test."""
    teams = [team for team in scenario.teams if team.can_come]
    seconds = max(min(stage.service(team.group).mean for stage in scenario.stages for team in teams), 0.001)
    if all(team.one_time for team in teams):
        an_hour = sum(_most_labels_an_hour(team.group, round(expected_tasks(scenario))) for team in teams)
        seconds = max(seconds, labels / an_hour * HOUR if an_hour else math.inf)
    deadline = max(load.decide_by or math.inf for load in scenario.task_classes)
    return min(seconds, deadline, scenario.duration or LONGEST_BATCH)


def _most_labels_an_hour(group: Group, tasks: int) -> float:
    a_visit = min(math.ceil(group.capacity.mean) if group.capacity else tasks, tasks)
    return (group.arrivals.hourly if group.arrivals else 0) * a_visit * _best_chance_to_pass(group)


def _best_chance_to_pass(group: Group) -> float:
    """That of the most accurate person whom the group can hold."""
    if not group.gold or not group.gold.pass_mark or not group.gold.trials:
        return 1.0
    from scipy.special import betainc  # slow to import, and seldom needed

    best = max(_highest(law) for law in group.laws.values())
    needed = max(math.ceil(group.gold.pass_mark * group.gold.trials - 1e-9), 1)
    return float(betainc(needed, group.gold.trials - needed + 1, best))  # the binomial's upper tail


def _highest(rate: Distribution) -> float:
    match rate:
        case Fixed(high) | Uniform(_, high) | Triangular(_, _, high):
            return high
        case Empirical(values):
            return max(values)
        case Mixture(_, parts):
            return max(map(_highest, parts))
    return 1.0


def least_labels(scenario: Scenario, policy: str) -> float:
    """Return what the average task gets for sure, given the time."""
    has_budget = scenario.has_budget
    wanted = sum(one.share * _least_wanted(one.dispatch, policy, has_budget) for one in scenario.task_classes)
    return min(wanted, scenario.most_labellers)


def _least_wanted(dispatch: Dispatch, policy: str, has_budget: bool) -> float:
    if dispatch.steps:
        return max(sum(step.labels for step in dispatch.steps.values() if step.when is None), 1)
    if is_uniform(policy):
        return dispatch.labels_per_task or 0
    budget = dispatch.labels_per_task or 0 if has_budget else math.inf
    if dispatch.confidence or not (dispatch.agree or dispatch.max_labels or has_budget):
        return min(max(dispatch.min_labels, 1), budget)
    return min(max(dispatch.min_labels, dispatch.agree or dispatch.max_labels or math.inf), budget)
