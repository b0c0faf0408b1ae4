from typing import Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder

Explain = Annotated[
    bool, Option("--explain", help="Also simulate the steps from the theory's ideal to this scenario. Slower.")
]


def command(
    scenario: options.ScenarioFile,
    explain: Explain = False,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    policies: options.Policies = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    engine: options.Engine = "auto",
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Simulate each policy, and write the report."""
    from crowdsim import run

    loaded, chosen = options.scenario_and_policies(scenario, settings, policies, replications, seed)
    how = options.how(engine, jobs, cluster, no_limits)
    folder = results_folder(out, no_report, scenario)
    deliver(lambda: run(loaded, chosen, explain=explain, keep_records=bool(folder), **how), show, folder, as_json)
