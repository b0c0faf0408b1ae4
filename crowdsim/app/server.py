"""Listen on this computer, and serve the app until Ctrl-C."""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import crowdsim
from crowdsim import InputError, Problem
from crowdsim.app.folder import Folder

HOST, USUAL_PORT = "127.0.0.1", 8765


class Server:
    """It listens from the moment that it is made, so that its address can be printed before the slow imports."""

    def __init__(self, place: Path, port: int | None) -> None:
        if not os.path.exists(place):  # noqa: PTH110 - Path.exists can raise
            place = _copy_of_example(str(place))
        place = place.resolve()
        self._folder = Folder(place if place.is_dir() else place.parent)
        self._first_file = None if place.is_dir() else self._folder.scenario_file(place.name).name
        self._secret = secrets.token_urlsafe(24)
        self._socket = _listening(port)
        self._port: int = self._socket.getsockname()[1]

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self._port}/?token={self._secret}"

    def run(self, open_browser: bool) -> None:
        """Serve until the process is told to stop."""
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
        import uvicorn

        from crowdsim.app.desk import Desk
        from crowdsim.app.guard import Guard
        from crowdsim.app.routes import application

        sys.setswitchinterval(0.001)  # or each step of a request waits 5 ms for a thread that simulates
        desk = Desk(self._folder, self._first_file)
        guarded = Guard(application(desk), self._port, self._secret)
        config = uvicorn.Config(guarded, log_level="warning", lifespan="off", ws="none", proxy_headers=False)
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([self._socket])
        finally:
            desk.close()


def _copy_of_example(name: str) -> Path:
    """`crowdsim app medical` works on medical.yaml in the current folder, and makes it if it is not there."""
    if name not in crowdsim.Draft.examples():
        remedy = "Name a scenario or a folder, or leave it out to start from an example."
        raise InputError(Problem("There is no such file or folder.", remedy, file=name))
    copy = Path(f"{name}.yaml")
    return copy if copy.exists() else crowdsim.new(name)


def _listening(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return _listening(USUAL_PORT)
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]  # os.strerror knows none of Windows' socket errors
        cause = f"Port {port} cannot be used ({reason})."
        raise InputError(Problem(cause, "Choose another, or leave the option out.", key="--port")) from None
