"""The arguments and options that commands share, so that each reads the same everywhere."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from crowdsim.cli.delivery import results_folder
from crowdsim.cli.policy_files import names_a_file, read_policies

if TYPE_CHECKING:
    from crowdsim import ComputeOptions, Policy, Scenario

ScenarioFile = Annotated[
    str, Argument(metavar="SCENARIO", help="A scenario file, or an example: medical, radiology, patrol...")
]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Where results go. By default, under reports/.")]
Json = Annotated[bool, Option("--json", help="Print summary.json, and nothing else, on standard output.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no files.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Override one dotted key of the file. Repeatable.")
]
BuiltInPolicies = Annotated[
    list[str] | None, Option("--policy", metavar="P", help="uni, us, ig or oldest. Repeatable.")
]
Policies = Annotated[
    list[str] | None,
    Option("--policy", metavar="P", help="uni, us, ig, oldest, or your own file.py:Class. Repeatable."),
]
Replications = Annotated[
    str | None, Option("--replications", metavar="N", help="How many independent runs, or auto for enough to be clear.")
]
Seed = Annotated[int | None, Option("--seed", metavar="S", help="The root of all random numbers.")]
Engine = Annotated[str, Option("--engine", metavar="auto|simpy|compiled", help="How to compute. Results are the same.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use. By default all, when that pays.")]
Cluster = Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="Compute on this Dask scheduler.")]
NoGuards = Annotated[
    bool, Option("--no-guards", help="Allow savings on what the targets do not name, such as nights or misses.")
]
NoLimits = Annotated[bool, Option("--no-limits", help="Lift the limits on a simulation's size.")]


def overrides(
    settings: list[str] | None,
    policies: list[str] | None = None,
    replications: str | int | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """`--set` and its shorthands, for `load`."""
    from crowdsim import InputError, Problem, parse_settings

    if names_a_file(policies):
        remedy = "Use run, sweep, plan, roster or replay for one of your own."
        raise InputError(Problem("This command takes only the built-in policies.", remedy, key="--policy"))
    shorthands = {
        "dispatch.policies": ",".join(policies) if policies else None,
        "replications": replications,
        "seed": seed,
    }
    chosen = {key: value for key, value in shorthands.items() if value is not None}
    return {key: value for key, value in parse_settings(settings or ()).items() if key not in chosen} | chosen


def how(engine: str, jobs: int | None, cluster: str | None, no_limits: bool = False) -> "ComputeOptions":
    return {"engine": engine, "jobs": jobs, "cluster": cluster, "limits": not no_limits}


@dataclass(frozen=True)
class Shared:
    """The options of every command that simulates a scenario. A command takes them as one parameter, `shared`."""

    out: Out = None
    as_json: Json = False
    no_report: NoReport = False
    settings: Settings = None
    policies: Policies = None
    replications: Replications = None
    seed: Seed = None
    engine: Engine = "auto"
    jobs: Jobs = None
    cluster: Cluster = None
    no_limits: NoLimits = False

    @property
    def how(self) -> "ComputeOptions":
        return how(self.engine, self.jobs, self.cluster, self.no_limits)

    def folder(self, source: str, suffix: str = "") -> Path | None:
        return results_folder(self.out, self.no_report, source, suffix)

    def load(self, file: str) -> "tuple[Scenario, list[str | Policy] | None]":
        """Built-in policies go into the scenario, but a list with one of the user's own is handed on beside it."""
        from crowdsim import load

        own = self.policies if names_a_file(self.policies) else None
        changes = overrides(self.settings, None if own else self.policies, self.replications, self.seed)
        return load(file, changes), read_policies(own) if own else None


def with_shared(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer an option for each field of the command's `shared` parameter, since it has no groups of options."""
    own = dict(inspect.signature(command).parameters)
    group = own.pop("shared").annotation
    fields = inspect.signature(group).parameters

    def run(**given: Any) -> None:
        shared = group(**{name: given.pop(name) for name in fields})
        command(**given, shared=shared)

    run.__doc__ = command.__doc__
    run.__signature__ = inspect.Signature([*own.values(), *fields.values()])  # type: ignore[attr-defined]
    return run
