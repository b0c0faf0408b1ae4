from typing import Annotated

from typer import Option

from crowdsim.cli import options
from crowdsim.cli.answers import show
from crowdsim.cli.delivery import deliver
from crowdsim.cli.terminal import tell

CHECKPOINT = ".crowdsim-points"
Vary = Annotated[
    list[str] | None,
    Option("--vary", metavar="KEY=VALUES", help="A dotted key and its values: 2..8, 0..100:10 or a,b. Repeatable."),
]


@options.with_shared
def command(
    scenario: options.ScenarioFile, vary: Vary = None, no_guards: options.NoGuards = False, *, shared: options.Shared
) -> None:
    """Simulate a grid of settings, and write a report with what-if sliders."""
    from crowdsim import split_variations, sweep

    loaded, chosen = shared.load(scenario)
    keys = split_variations(vary)
    folder = shared.folder(scenario, "-sweep")
    checkpoint = folder / CHECKPOINT if folder and not chosen else None  # one's own policy may have changed
    try:
        result = deliver(
            lambda: sweep(loaded, keys, chosen, checkpoint=checkpoint, guards=not no_guards, **shared.how),
            show,
            folder,
            shared.as_json,
        )
    except KeyboardInterrupt:
        if checkpoint and checkpoint.is_dir():
            tell("The finished points are kept. The same command goes on from there.")
        raise
    result.clear_checkpoint()
