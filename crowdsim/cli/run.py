from functools import partial
from typing import Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver

Explain = Annotated[
    bool, Option("--explain", help="Also simulate the steps from the theory's ideal to this scenario. Slower.")
]


@options.with_shared
def command(scenario: options.ScenarioFile, explain: Explain = False, *, shared: options.Shared) -> None:
    """Simulate each policy, and write the report."""
    from crowdsim import run

    loaded, chosen = shared.load(scenario)
    folder = shared.folder(scenario)
    work = partial(run, loaded, chosen, explain=explain, keep_records=bool(folder), **shared.how)
    deliver(work, show, folder, shared.as_json)
