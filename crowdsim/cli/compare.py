from typing import Annotated

from typer import Argument

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder

Scenarios = Annotated[
    list[str],
    Argument(metavar="SCENARIO SCENARIO...", help="Today's service, then each proposal. --set applies to all."),
]


def command(
    scenarios: Scenarios,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    policies: options.BuiltInPolicies = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    engine: options.Engine = "auto",
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Hold today's service against proposals, on the same tasks and people."""
    from crowdsim import compare

    overrides = options.overrides(settings, policies, replications, seed)
    how, folder = (
        options.how(engine, jobs, cluster, no_limits),
        results_folder(out, no_report, scenarios[0], "-compare"),
    )
    deliver(lambda: compare(scenarios, overrides, **how), show, folder, as_json)
