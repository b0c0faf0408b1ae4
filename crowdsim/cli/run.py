from typing import TYPE_CHECKING

from crowdsim.cli import options
from crowdsim.cli.delivery import deliver, results_folder

if TYPE_CHECKING:
    from crowdsim.api.run import RunResult


def command(
    scenario: options.ScenarioFile,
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
    from crowdsim.api.run import run
    from crowdsim.scenario.loading import load

    loaded = load(scenario, options.overrides(settings, policies, replications, seed))
    how = options.how(engine, jobs, cluster, no_limits)
    deliver(lambda: run(loaded, **how), show, results_folder(out, no_report, scenario), as_json)


def show(result: "RunResult") -> None:
    print(result.summary["mean"].unstack(0))
