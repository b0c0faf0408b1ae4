"""How every command that has a result ends: files, then JSON or a few lines for people."""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from crowdsim.cli.terminal import command_line, printing, tell

if TYPE_CHECKING:
    from crowdsim import Result

Found = TypeVar("Found", bound="Result")

# These choose where a result goes or how it is computed, and a report is the same without them.
_WITH_VALUE = ("--out", "--engine", "--jobs", "--cluster")
_FLAGS = ("--json",)


def results_folder(out: Path | None, no_report: bool, source: str, suffix: str = "") -> Path | None:
    """`--out`, or reports/STEM with a suffix such as "-plan". None if no files are wanted."""
    from crowdsim import folder_name

    if no_report:
        return None
    if out:
        return Path(os.path.expanduser(out))  # noqa: PTH111 - Path.expanduser raises on ~unknown
    return Path("reports") / (folder_name(source) + suffix)


def deliver(work: Callable[[], Found], show: Callable[[Found], None], folder: Path | None, as_json: bool) -> Found:
    """Do the work under a progress bar, save its result, and print it. Files come first, in case the pipe closes."""
    from crowdsim import check_writable
    from crowdsim.cli.progress import progress_bar

    if folder:
        check_writable(folder)
    with redirect_stdout(sys.stderr):  # whatever a library prints must not get into the JSON
        try:
            with progress_bar():
                result = work()
        except BrokenPipeError as error:  # not the reader's pipe, so it must not pass for success
            raise OSError(f"The work was cut off ({error.strerror})") from error
        result.command = _repeating_command()
        for kept in result.save(folder) if folder else ():
            tell(f"A file that crowdsim did not write, or that was edited since, was in the way. It is kept as {kept}")
    with printing():
        if as_json:
            sys.stdout.write(result.to_json())
        else:
            show(result)
    for warning in result.warnings:
        tell(f"warning: {warning}")
    if folder:
        tell(f"Report: {folder / 'report.html'}")
    return result


def _repeating_command() -> str:
    words, given = [], iter(sys.argv[1:])
    for word in given:
        if word in _WITH_VALUE:
            next(given, None)
        elif word not in _FLAGS and word.partition("=")[0] not in _WITH_VALUE:
            words.append(word)
    return command_line(words)
