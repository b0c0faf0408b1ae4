"""The terminal: its streams, its messages and the exit status."""

import functools
import io
import os
import sys
from collections.abc import Callable
from typing import Any

import typer
from rich.console import Console

from crowdsim.report.wording import printable
from crowdsim.scenario.problems import InputError

BAD_INPUT, INFEASIBLE, INTERRUPTED = 2, 3, 130


def console(stderr: bool = False) -> Console:
    """It reads no markup, so a user's text stays text. Pass such text through `printable` first."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def tell(message: str) -> None:
    """A line on standard error, unwrapped so that it can be searched and copied."""
    print(printable(message), file=sys.stderr)


def prepare_streams() -> None:
    """A name that the terminal's encoding lacks is spelt out, not a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Turn what may go wrong in any command into a message and an exit status."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            command(*args, **kwargs)
            sys.stdout.flush()
        except InputError as error:
            for problem in error.problems:
                tell(f"error: {problem}")
            raise typer.Exit(BAD_INPUT) from None
        except MemoryError:
            tell("error: This needs more memory than there is. Simulate less at a time, or use fewer --jobs.")
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt:
            tell("Interrupted. Earlier results are as they were.")
            raise typer.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            # The reader has all it wants. Python flushes once more on exit, which must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            tell(f"error: {error.filename or 'Output'}: {error.strerror or error}. Free some space, or check access.")
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(BAD_INPUT) from None

    return run
