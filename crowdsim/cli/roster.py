from typer import Exit

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver
from crowdsim.cli.terminal import INFEASIBLE, tell


@options.with_shared
def command(scenario: options.ScenarioFile, *, shared: options.Shared) -> None:
    """Say how many people the shifts take, and who works when."""
    from crowdsim import roster

    loaded, chosen = shared.load(scenario)
    folder = shared.folder(scenario, "-roster")
    result = deliver(lambda: roster(loaded, chosen, **shared.how), show, folder, shared.as_json)
    if result.impossible:
        if shared.as_json:
            tell(result.answer.headline)
        raise Exit(INFEASIBLE)
    if folder:
        tell(f"Workbook: {folder / 'rota.xlsx'}")
