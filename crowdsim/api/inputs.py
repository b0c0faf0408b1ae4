"""The arguments that the calls share."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec, TypedDict, TypeVar, get_args

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem, UnknownArgument, shown, suggest
from crowdsim.execution.compute import Compute
from crowdsim.scenario.conflicts import STOPPING_RULES
from crowdsim.scenario.loading import Source, load
from crowdsim.scenario.model import POLICIES, Scenario

ScenarioLike = Scenario | Source
PolicyLike = str | Policy | type[Policy]
Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")


class ComputeOptions(TypedDict, total=False):
    """The keyword arguments on how to compute, which never change a result."""

    engine: str  # auto, simpy or compiled
    jobs: int | None  # by default all cores, when that pays
    cluster: str | None  # the address of a Dask scheduler
    limits: bool  # False lifts the limits on a simulation's size


def compute_for(how: ComputeOptions) -> Compute:
    """Return the way to compute one call's runs."""
    return Compute(**how)


def refusing_unknown(call: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Make a call that ends in `**options: Unpack[...]` refuse, by name, any keyword argument that it does not take."""
    *named, options = inspect.signature(call).parameters.values()
    (declared,) = get_args(options.annotation)
    known = [*(parameter.name for parameter in named if parameter.name != "self"), *declared.__annotations__]
    called = call.__qualname__.removesuffix(".__init__")

    @wraps(call)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Found:
        problems = [_unknown(name, called, known) for name in keywords if name not in known]
        if problems:
            raise UnknownArgument(*problems)
        return call(*arguments, **keywords)

    return checked


def _unknown(name: str, call: str, known: list[str]) -> Problem:
    remedy = suggest(name, known)
    if name in Scenario.model_fields and "scenario" in known:
        remedy = f'It is a key of the scenario: pass load(scenario, {{"{name}": ...}}).'
    return Problem(f"`{call}` takes no such argument.", remedy, key=name)


def with_policies(
    source: ScenarioLike, policies: PolicyLike | Sequence[PolicyLike] | None
) -> tuple[Scenario, list[str | Policy]]:
    """The scenario, checked for these policies, and the policies as names and instances."""
    scenario = load(source)
    if policies is None:
        return scenario, list(scenario.policies)
    chosen = distinct_policies(policies if isinstance(policies, list | tuple) else [policies])
    own = [policy for policy in chosen if isinstance(policy, Policy)]
    endless = [one.name for one in own if type(one).should_close is Policy.should_close]
    if endless and not scenario.has_stopping_rule:
        raise InputError(
            Problem(f"Under {endless[0]} nothing ends a task.", STOPPING_RULES, scenario.file, key="dispatch")
        )
    built_in = [policy for policy in chosen if isinstance(policy, str)]
    if built_in and not own:
        return load(scenario, {"dispatch.policies": built_in}), chosen
    if built_in:  # checked as if the user's own were one more adaptive policy
        load(scenario, {"dispatch.policies": [*built_in, "us"]})
    return scenario, chosen


def distinct_policies(policies: Sequence[object]) -> list[str | Policy]:
    """Return the policies as names and instances. Results go by name, so no two may share one."""
    chosen = [_one(policy) for policy in policies]
    names = [policy_name(policy) for policy in chosen]
    own = [policy.name for policy in chosen if isinstance(policy, Policy)]
    if not names or len({name.lower() for name in names}) < len(names) or {n.lower() for n in own} & set(POLICIES):
        remedy = f"Give one or more, and your own a `name` other than {', '.join(POLICIES)}."
        raise InputError(Problem(f"Each policy needs a name of its own, but they are {names}.", remedy, key="policies"))
    return chosen


def _one(policy: object) -> str | Policy:
    if isinstance(policy, type) and issubclass(policy, Policy):
        return policy()
    if isinstance(policy, Policy):
        return policy
    if isinstance(policy, str):
        return policy.strip().lower()
    remedy = f"Give one of {', '.join(POLICIES)}, or a subclass of crowdsim.Policy."
    raise InputError(Problem(f"{shown(policy)} is not a policy.", remedy, key="policies"))
