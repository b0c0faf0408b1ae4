"""The arguments and options that commands share, so that each reads the same everywhere."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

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


def scenario_and_policies(
    file: str, settings: list[str] | None, policies: list[str] | None, replications: str | None, seed: int | None
) -> "tuple[Scenario, list[str | Policy] | None]":
    """Load the scenario. Built-in policies go into it, but a list with one of the user's own is handed on beside it."""
    from crowdsim import load

    if policies and names_a_file(policies):
        return load(file, overrides(settings, None, replications, seed)), read_policies(policies)
    return load(file, overrides(settings, policies, replications, seed)), None


def how(engine: str, jobs: int | None, cluster: str | None, no_limits: bool = False) -> "ComputeOptions":
    return {"engine": engine, "jobs": jobs, "cluster": cluster, "limits": not no_limits}
