from typing import Annotated

import typer

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder


def command(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer runs, and so wider intervals.")] = False,
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    seed: options.Seed = None,
    engine: options.Engine = "auto",
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
) -> None:
    """Reproduce the figures of Manino et al. (2019)."""
    from crowdsim import paper

    how = options.how(engine, jobs, cluster)
    deliver(lambda: paper(quick=quick, seed=seed or 0, **how), show, results_folder(out, no_report, "paper"), as_json)
