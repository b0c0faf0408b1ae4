from typing import Annotated

from typer import Argument

from crowdsim.cli.terminal import command_line, tell


def command(
    name: Annotated[str, Argument(metavar="NAME", help="An example, such as medical, radiology, patrol or market.")],
    file: Annotated[str | None, Argument(metavar="[FILE]", help="By default NAME.yaml.")] = None,
) -> None:
    """Copy an example to start from. It never overwrites."""
    from crowdsim import new

    path = new(name, file)
    then = "buy" if name.strip().lower() in ("market", "auction") else "check"
    tell(f"Wrote {path}. Edit it, then: {command_line([then, str(path)])}")
