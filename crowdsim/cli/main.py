"""The `crowdsim` command."""

import atexit
import gc
from importlib import import_module
from typing import Annotated

import typer

from crowdsim import __version__
from crowdsim.cli.interrupts import stop_on_signals
from crowdsim.cli.terminal import guarded, prepare_streams

COMMANDS = (
    "app",
    "new",
    "check",
    "run",
    "plan",
    "roster",
    "sweep",
    "compare",
    "fit",
    "replay",
    "bounds",
    "paper",
    "buy",
    "schema",
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for name in COMMANDS:
    app.command(name)(guarded(import_module(f"crowdsim.cli.{name}").command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"crowdsim {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def crowdsim(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """How many people, on which shifts, under which rule, to be right often enough and in time?

    To see what it does, try crowdsim app, or: crowdsim run medical
    """


def main() -> None:
    prepare_streams()
    stop_on_signals()
    # Importing the libraries and building graphs make many objects that all live on. Searching them for garbage as
    # often as Python would takes a fifth of a run's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="crowdsim")
