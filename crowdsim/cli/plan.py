from functools import partial
from typing import Annotated

from typer import Exit, Option

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver
from crowdsim.cli.terminal import INFEASIBLE, tell

Vary = Annotated[
    list[str] | None,
    Option("--vary", metavar="KEY=VALUES", help="Search only these keys, over values such as 2..8 or a,b. Repeatable."),
]
Lock = Annotated[list[str] | None, Option("--lock", metavar="KEY", help="Keep this key as it is. Repeatable.")]
Minimise = Annotated[
    str | None,
    Option("--minimise", metavar="MEASURE", help="error or missed: find the best that targets.cost can buy."),
]


@options.with_shared
def command(
    scenario: options.ScenarioFile,
    vary: Vary = None,
    lock: Lock = None,
    minimise: Minimise = None,
    no_guards: options.NoGuards = False,
    *,
    shared: options.Shared,
) -> None:
    """Find the cheapest staffing and stopping rule that meet the targets."""
    from crowdsim import plan, split_variations

    loaded, chosen = shared.load(scenario)
    keys = split_variations(vary)
    folder = shared.folder(scenario, "-plan")
    search = partial(plan, loaded, keys, chosen, lock=lock or (), guards=not no_guards, minimise=minimise)
    result = deliver(lambda: search(**shared.how), show, folder, shared.as_json)
    if result.best is None or result.impossible:
        if shared.as_json:
            tell(result.answer.headline)
        raise Exit(INFEASIBLE)
    if folder:
        tell(f"Scenario: {folder / f'{result.best}.yaml'}")
        tell(f"Workbook: {folder / 'rota.xlsx'}")
