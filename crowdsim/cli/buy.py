from typing import Annotated

import typer

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver, results_folder


def command(
    market: Annotated[str, typer.Argument(metavar="MARKET", help="A market file, or one of: market, auction.")],
    out: options.Out = None,
    as_json: options.Json = False,
    no_report: options.NoReport = False,
    settings: options.Settings = None,
    replications: options.Replications = None,
    seed: options.Seed = None,
    no_limits: options.NoLimits = False,
) -> None:
    """Choose suppliers for a training set, at posted prices or by auction."""
    from crowdsim import buy

    overrides = options.overrides(settings, replications=replications, seed=seed)
    folder = results_folder(out, no_report, market)
    deliver(lambda: buy(market, overrides, limits=not no_limits), show, folder, as_json)
