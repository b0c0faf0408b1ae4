from typing import Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.terminal import tell

CHECKPOINT = ".crowdsim-points"
Vary = Annotated[
    list[str] | None,
    Option("--vary", metavar="KEY=VALUES", help="A dotted key and its values: 2..8, 0..100:10 or a,b. Repeatable."),
]


def command(
    scenario: options.ScenarioFile,
    vary: Vary = None,
    no_guards: options.NoGuards = False,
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
    """Simulate a grid of settings, and write a report with what-if sliders."""
    from crowdsim import split_variations, sweep

    loaded, chosen = options.scenario_and_policies(scenario, settings, policies, replications, seed)
    keys = split_variations(vary)
    how, folder = options.how(engine, jobs, cluster, no_limits), results_folder(out, no_report, scenario, "-sweep")
    checkpoint = folder / CHECKPOINT if folder and not chosen else None  # one's own policy may have changed
    try:
        result = deliver(
            lambda: sweep(loaded, keys, chosen, checkpoint=checkpoint, guards=not no_guards, **how),
            show,
            folder,
            as_json,
        )
    except KeyboardInterrupt:
        if checkpoint and checkpoint.is_dir():
            tell("The finished points are kept. The same command goes on from there.")
        raise
    result.clear_checkpoint()
