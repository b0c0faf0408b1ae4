from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crowdsim.cli.terminal import tell

Place = Annotated[
    Path, Argument(metavar="[FILE or FOLDER]", help="A scenario to open, or a folder to work in.", show_default=False)
]
Port = Annotated[int | None, Option("--port", metavar="N", min=0, max=65535, help="By default 8765, or a free one.")]
NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the address.")]


def command(place: Place = Path(), port: Port = None, no_browser: NoBrowser = False) -> None:
    """Try a rota in your browser, and see the answer at once."""
    from crowdsim.app.server import Server

    server = Server(place, port)
    print(server.address, flush=True)
    tell("crowdsim is at the address above, for this computer only. Leave this window open; Ctrl-C stops it.")
    server.run(open_browser=not no_browser)
