"""The arguments that the calls share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypedDict

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem, shown
from crowdsim.execution.compute import Compute, Progress
from crowdsim.scenario.conflicts import STOPPING_RULES
from crowdsim.scenario.loading import Source, load
from crowdsim.scenario.model import POLICIES, Scenario

ScenarioLike = Scenario | Source
PolicyLike = str | Policy | type[Policy]


class ComputeOptions(TypedDict, total=False):
    """The keyword arguments on how to compute, which never change a result."""

    engine: str  # auto, simpy or compiled
    jobs: int | None  # by default all cores, when that pays
    cluster: str | None  # the address of a Dask scheduler
    limits: bool  # False lifts the limits on a simulation's size


_progress: ContextVar[Callable[[], Progress]] = ContextVar("progress", default=Progress)


@contextmanager
def watched_by(progress: Progress) -> Iterator[None]:
    """Calls made inside report to this, which is how the command line gets its bar."""
    token = _progress.set(lambda: progress)
    try:
        yield
    finally:
        _progress.reset(token)


def current_progress() -> Progress:
    return _progress.get()()


def compute_for(how: ComputeOptions) -> Compute:
    return Compute(**how, progress=current_progress())


def with_policies(
    source: ScenarioLike, policies: PolicyLike | Sequence[PolicyLike] | None
) -> tuple[Scenario, list[str | Policy]]:
    """The scenario, checked for these policies, and the policies as names and instances."""
    scenario = load(source)
    if policies is None:
        return scenario, list(scenario.policies)
    chosen = [_one(policy) for policy in (policies if isinstance(policies, list | tuple) else [policies])]
    names = [policy_name(policy) for policy in chosen]
    own = [policy.name for policy in chosen if isinstance(policy, Policy)]
    if not names or len({name.lower() for name in names}) < len(names) or {n.lower() for n in own} & set(POLICIES):
        remedy = f"Give one or more, and your own a `name` other than {', '.join(POLICIES)}."
        raise InputError(Problem(f"Each policy needs a name of its own, but they are {names}.", remedy, key="policies"))
    if own and not scenario.has_stopping_rule:
        raise InputError(Problem(f"Under {own[0]} nothing ends a task.", STOPPING_RULES, scenario.file, key="dispatch"))
    built_in = [policy for policy in chosen if isinstance(policy, str)]
    if built_in and not own:
        return load(scenario, {"dispatch.policies": built_in}), chosen
    if built_in:  # checked as if the user's own were one more adaptive policy
        load(scenario, {"dispatch.policies": [*built_in, "us"]})
    return scenario, chosen


def _one(policy: object) -> str | Policy:
    if isinstance(policy, type) and issubclass(policy, Policy):
        return policy()
    if isinstance(policy, Policy):
        return policy
    if isinstance(policy, str):
        return policy.strip().lower()
    remedy = f"Give one of {', '.join(POLICIES)}, or a subclass of crowdsim.Policy."
    raise InputError(Problem(f"{shown(policy)} is not a policy.", remedy, key="policies"))
