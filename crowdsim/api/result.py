"""What every call returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crowdsim.api.saving.files import File, write_file, write_folder
from crowdsim.api.saving.formats import json_text, plain_data
from crowdsim.execution.versions import versions

if TYPE_CHECKING:
    import pandas as pd

    from crowdsim.report.common.answer import Answer

FORMAT = 1


class Result(ABC):
    """What every call returns: its figures, its answer in words, its page and its files.

    A subclass imports pandas and its report inside the methods that need them, which keeps `--no-report` light.
    """

    command: str | None = None
    """The command line that repeats this result. If it is set, the page prints it at its foot."""

    caveats: Sequence[str] = ()
    """What the scenario itself says should be borne in mind. The answer and the page open with them."""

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
        return self._answer().with_caveats(self.caveats)

    @abstractmethod
    def _answer(self) -> "Answer":
        """Put the result into words, without importing a plotting library."""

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
        shared = {"format": FORMAT, "versions": versions(), "warnings": self.warnings}
        return plain_data(shared | ({"caveats": list(self.caveats)} if self.caveats else {}) | self._keys())

    def to_json(self) -> str:
        """Return the text of summary.json."""
        return json_text(self.to_dict())

    def to_html(self) -> str:
        """Return the text of report.html."""
        return self._page()

    def report(self, path: str | Path) -> Path:
        """Write the report, one HTML file that needs nothing else."""
        return write_file(Path(path), self._page())

    def save(self, folder: str | Path) -> list[Path]:
        """Write all that the command would. Other files in the way are kept under new names, which are returned."""
        return write_folder(Path(folder), self._files(), type(self).__name__)

    def _files(self) -> Iterator[File]:
        yield from self._more_files()
        yield "report.html", self._page()
        yield "summary.json", self.to_json()

    def __repr__(self) -> str:
        return repr(self.summary)

    def _repr_html_(self) -> str:
        return self.summary.to_html()
