"""How large a run will be, before any memory is spent on it."""

import math

from crowdsim.core.arrivals import expected_arrivals
from crowdsim.core.tasks import expected_tasks
from crowdsim.scenario import limits
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.problems import InputError, Problem
from crowdsim.scenario.units import WEEK

TYPICAL_LABELS = 3  # for a task under an adaptive policy with no budget


def refuse_if_too_large(scenario: Scenario, policies: tuple[str, ...] | None = None) -> None:
    tasks = expected_tasks(scenario)
    labels = tasks * max(_least_labels(scenario, policy) for policy in policies or scenario.policies)
    people = sum(team.headcount for team in scenario.teams)
    sizes = (
        ("replications", scenario.replications, limits.REPLICATIONS, "replications", "Ask for fewer"),
        ("tasks", tasks, limits.TASKS, "tasks in one replication", "Simulate fewer tasks, in more replications"),
        (
            "predictors",
            people,
            limits.RECURRING_PEOPLE,
            "recurring people",
            "Lower `staff`, or leave out a vast `pool`",
        ),
        (
            "dispatch",
            labels,
            limits.LABELS,
            "labels in one replication",
            "Simulate fewer tasks, or fewer labels on each",
        ),
        ("predictors", expected_visits(scenario), limits.VISITS, "visits in one replication", "Shorten `duration`"),
    )
    problems = [
        Problem(
            f"{size:,.0f} {things} is over the limit of {limit:,}.",
            f"{way}, or pass --no-limits.",
            scenario.file,
            key=key,
        )
        for key, size, limit, things, way in sizes
        if size > limit
    ]
    if problems:
        raise InputError(*problems)


def expected_visits(scenario: Scenario) -> float:
    """While tasks arrive. A batch's end is unknown, so its visits are counted as it runs."""
    duration = 0 if scenario.is_batch else scenario.duration or 0
    walk_ins = [group.arrivals for group in scenario.predictors.values() if group.arrivals]
    shifts = sum(team.headcount * len(team.shift.days) for team in scenario.teams if team.shift)
    return sum(expected_arrivals(each, scenario.starts, duration) for each in walk_ins) + shifts * duration / WEEK


def likely_labels(scenario: Scenario, policy: str) -> float:
    """A guess at one run's labels, good enough to choose an engine by."""
    dispatch = scenario.dispatch
    typical = min(TYPICAL_LABELS, dispatch.max_labels or math.inf) if policy != "uni" and not scenario.has_budget else 0
    budget = dispatch.labels_per_task or 0 if scenario.has_budget else 0
    return expected_tasks(scenario) * max(_least_labels(scenario, policy), typical, budget)


def _least_labels(scenario: Scenario, policy: str) -> float:
    """What a task gets for sure, given the time."""
    dispatch = scenario.dispatch
    budget = dispatch.labels_per_task or 0 if scenario.has_budget else math.inf
    if policy == "uni":
        wanted = dispatch.labels_per_task or 0
    elif dispatch.confidence or not (dispatch.agree or dispatch.max_labels or scenario.has_budget):
        wanted = min(max(dispatch.min_labels, 1), budget)
    else:
        wanted = min(max(dispatch.min_labels, dispatch.agree or dispatch.max_labels or math.inf), budget)
    teams = [team for team in scenario.teams if team.can_come]
    return wanted if any(team.one_time for team in teams) else min(wanted, sum(team.headcount for team in teams))
