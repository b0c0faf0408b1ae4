from typing import TYPE_CHECKING, Annotated

import typer

from crowdsim.cli import options
from crowdsim.cli.delivery import deliver, results_folder
from crowdsim.cli.terminal import INFEASIBLE, console, tell
from crowdsim.report.wording import printable

if TYPE_CHECKING:
    from crowdsim.api.buy import BuyResult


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
    from crowdsim.api.buy import buy
    from crowdsim.market.refusals import Infeasible

    overrides = options.overrides(settings, replications=replications, seed=seed)
    folder = results_folder(out, no_report, market)
    try:
        deliver(lambda: buy(market, overrides, limits=not no_limits), show, folder, as_json)
    except Infeasible as refusal:
        tell(str(refusal))
        raise typer.Exit(INFEASIBLE) from None


def show(result: "BuyResult") -> None:
    from rich import box
    from rich.table import Column, Table

    from crowdsim.report import market_words as words

    purchase, screen = result._purchase, console()
    (first, *others), rows = words.order_rows(purchase)
    figures = (Column(name, justify="right", overflow="fold") for name in others)
    table = Table(Column(first, overflow="fold"), *figures, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(printable, row))
    screen.print(printable(words.headline(purchase)), style="bold", soft_wrap=True)
    screen.print(table)
    for sentence in filter(None, (words.promise(purchase), words.weights(purchase), words.simulated(purchase))):
        screen.print(sentence)
