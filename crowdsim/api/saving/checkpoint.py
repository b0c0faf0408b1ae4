"""A folder that keeps a sweep's finished points until the whole is saved."""

from contextlib import suppress
from pathlib import Path

from crowdsim.api.saving.files import write_file


class CheckpointFolder:
    """A file for each point, written whole or not at all."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str) -> str | None:
        try:
            return self._path(name).read_text(encoding="utf-8")
        except (OSError, ValueError):
            return None

    def write(self, name: str, text: str) -> None:
        write_file(self._path(name), text)

    def forget(self, names: list[str]) -> None:
        """Points of another, unfinished sweep stay."""
        with suppress(OSError):
            for name in names:
                self._path(name).unlink(missing_ok=True)
            self.folder.rmdir()

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"
