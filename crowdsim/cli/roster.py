from typer import Exit

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.terminal import INFEASIBLE, tell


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
    """Say how many people the shifts take, and who works when."""
    from crowdsim import roster

    loaded, chosen = options.scenario_and_policies(scenario, settings, policies, replications, seed)
    how, folder = options.how(engine, jobs, cluster, no_limits), results_folder(out, no_report, scenario, "-roster")
    result = deliver(lambda: roster(loaded, chosen, **how), show, folder, as_json)
    if result.impossible:
        if as_json:
            tell(result.answer.headline)
        raise Exit(INFEASIBLE)
    if folder:
        tell(f"Workbook: {folder / 'rota.xlsx'}")
