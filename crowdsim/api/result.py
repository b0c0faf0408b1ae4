"""What every call returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crowdsim.api.files import File, write_file, write_folder
from crowdsim.api.formats import json_text, plain_data
from crowdsim.execution.versions import versions

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer

FORMAT = 1


class Result(ABC):
    """A subclass imports pandas and its report inside the methods that need them, which keeps `--no-report` light."""

    _command: str | None = None  # the line that repeats it, where it came from a command

    @property
    @abstractmethod
    def summary(self) -> "pd.DataFrame":
        """The main figures as a table."""

    @property
    @abstractmethod
    def warnings(self) -> list[str]:
        """Sentences on what went wrong, or should not be trusted."""

    @cached_property
    def answer(self) -> "Answer":
        """The headline, sentences, key figures and tables that the command prints and its page opens with."""
        return self._answer()

    def _answer(self) -> "Answer":
        raise NotImplementedError

    @abstractmethod
    def _keys(self) -> dict[str, Any]:
        """The command's own keys of summary.json. Estimates may stay as they are."""

    @abstractmethod
    def _page(self) -> str:
        """The report, as HTML."""

    def _more_files(self) -> Iterator[File]:
        yield from ()

    def to_dict(self) -> dict[str, Any]:
        """What summary.json holds."""
        return plain_data({"format": FORMAT, "versions": versions(), "warnings": self.warnings} | self._keys())

    def report(self, path: str | Path) -> Path:
        """Write the report, one HTML file that needs nothing else."""
        return write_file(Path(path), self._page())

    def save(self, folder: str | Path) -> list[Path]:
        """Write all that the command would. Other files in the way are kept under new names, which are returned."""
        return write_folder(Path(folder), self._files(), type(self).__name__)

    def _files(self) -> Iterator[File]:
        yield from self._more_files()
        yield "report.html", self._page()
        yield "summary.json", json_text(self.to_dict())

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html()
