"""Which way of computing finishes soonest. The figures are rough seconds on one core; only their ratios matter."""

import math
from collections.abc import Sequence

import numpy as np

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.dispatch.setup import stopping_rule
from crowdsim.engines.compiled import compiling, kernel
from crowdsim.errors import InputError, Problem
from crowdsim.estimate.size import expected_visits, least_labels
from crowdsim.execution.chunks import WHEN_READY
from crowdsim.execution.compute import Compute
from crowdsim.scenario import limits
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, declined_keys
from crowdsim.world.people import Recruits
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import expected_tasks

PER_LABEL = {"simpy": 30e-6, "compiled": 0.5e-6}
PER_TASK_SCANNED = {"simpy": 2.5e-6, "compiled": 0.015e-6}  # on a map, each label looks at the whole line
PER_RUN = 1e-3
UNKNOWN_LABELS = 10_000.0  # in a run whose size has no estimate
FEW_LABELS = 3  # on a task: not worth a closer estimate
LOADING, COMPILING = 0.3, 15.0  # the compiled engine
STARTING_WORKERS = 2.0
WORTH_SHARING = 0.05  # among workers that are running already


def seconds_a_replication(scenario: Scenario, policies: Sequence[str | Policy]) -> dict[str, float]:
    """On each engine."""
    if declined_keys(scenario, Reader.SIZE):
        work = [(policy, UNKNOWN_LABELS) for policy in policies]
    else:
        visits = expected_visits(scenario)
        work = [(policy, likely_labels(scenario, policy_name(policy)) + visits / 2) for policy in policies]
    line = _likely_line(scenario)
    pace = {engine: PER_LABEL[engine] + line * PER_TASK_SCANNED[engine] for engine in PER_LABEL}
    return {engine: sum(PER_RUN + labels * pace[_for(policy, engine)] for policy, labels in work) for engine in pace}


def _likely_line(scenario: Scenario) -> float:
    """Count the tasks that a person on a map chooses among. Of those that come together, half are left on average."""
    if scenario.map is None:
        return 0.0
    together = sum(demand.count or 0 for demand in scenario.tasks.demands)
    return (together + len(scenario.check_intervals) + scenario.opening_backlog) / 2


def likely_labels(scenario: Scenario, policy: str) -> float:
    """In one run."""
    dispatch, each = scenario.dispatch, least_labels(scenario, policy)
    if scenario.has_budget:
        each = sum(one.share * (one.dispatch.labels_per_task or 0) for one in scenario.task_classes)
    elif dispatch.confidence and not (is_uniform(policy) or dispatch.agree or dispatch.steps):
        most = min(dispatch.max_labels or math.inf, scenario.most_labellers)
        each = max(each, most if most <= FEW_LABELS else min(most, _labels_to_be_sure(scenario)))
    return min(expected_tasks(scenario) * each, max(limits.LABELS, expected_tasks(scenario) * FEW_LABELS))


def _labels_to_be_sure(scenario: Scenario) -> float:
    """Wald's estimate: the log-odds to be covered, over the mean step of the best group's labels."""
    drift = 0.0
    for group in scenario.predictors.values():
        people = Recruits(0, group, False, Stream(("pace",))).draw(50)
        believed = people["believed_sensitivity"] * people["believed_specificity"]
        doubted = (1 - people["believed_sensitivity"]) * (1 - people["believed_specificity"])
        power = people["sensitivity"] + people["specificity"] - 1
        drift = max(drift, abs(float(np.mean(power * np.log(believed / doubted)))) / 2)
    rule = stopping_rule(scenario, "us")
    return 1 + (rule.sure_positive - rule.sure_negative) / 2 / drift if drift else FEW_LABELS


def _for(policy: str | Policy, engine: str) -> str:
    return engine if isinstance(policy, str) else "simpy"


def twin_can_run(scenario: Scenario, policies: Sequence[str | Policy], compute: Compute) -> bool:
    """Where it cannot, `auto` falls back to SimPy and `compiled` is refused."""
    keys = declined_keys(scenario, Reader.COMPILED)
    lacking = [f"`{key}`" for key in keys] + [f"the policy {p.name}" for p in policies if isinstance(p, Policy)]
    if lacking and compute.engine == "compiled":
        cause = f"Only the SimPy engine can run {' and '.join(lacking)}."
        raise InputError(Problem(cause, "Choose the engine auto or simpy.", scenario.file, key="engine"))
    return not keys


def foresee(compute: Compute, scenario: Scenario, policy: str | Policy, runs: int) -> None:
    """About so many runs like this are to come, though each order alone will look too small to compile for."""
    for engine, seconds in seconds_a_replication(scenario, [policy]).items():
        compute.seconds_foreseen[engine] = compute.seconds_foreseen.get(engine, 0.0) + runs * seconds


def choose_engine(seconds: dict[str, float], longest_run: float, compute: Compute) -> str:
    """Return "simpy", "compiled", or WHEN_READY while a background process compiles.

    `seconds` is the work's length on each engine, and `longest_run` that of one replication on SimPy. Earlier work
    counts too, as a sign of how much is still to come.
    """
    if compute.engine != "auto":
        return compute.engine
    known = seconds | {"simpy": seconds["simpy"] + compute.seconds_so_far}
    work = max(known, compute.seconds_foreseen, key=lambda each: each.get("simpy", 0.0))
    saving = _sharing(work["simpy"], compute) - _sharing(work["compiled"], compute)
    if saving <= (0 if kernel.is_loaded() else LOADING):
        return "simpy"
    if kernel.is_compiled() or longest_run > COMPILING:  # a run cannot change engines half way
        return "compiled"
    if not compute.cluster and compiling.fill_in_background():
        return WHEN_READY
    return "compiled" if saving > COMPILING else "simpy"


def choose_jobs(seconds: float, compute: Compute) -> int:
    if compute.jobs:
        return min(compute.jobs, 2 * cores())  # more would only take memory
    work = seconds + compute.seconds_so_far
    return cores() if seconds > WORTH_SHARING and _sharing(work, compute) < work else 1


def _sharing(seconds: float, compute: Compute) -> float:
    """How long this work takes, if it is shared whenever that pays."""
    if seconds <= STARTING_WORKERS:
        return seconds
    return min(seconds, STARTING_WORKERS + seconds / (compute.jobs or cores()))


def cores() -> int:
    from joblib import cpu_count

    return cpu_count()
