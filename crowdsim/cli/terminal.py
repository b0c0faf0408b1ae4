"""The terminal: its streams, its messages and the exit status."""

import errno
import functools
import io
import os
import shlex
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import typer
from rich.console import Console

from crowdsim import Infeasible, InputError, InputWarning
from crowdsim.printable import printable

BAD_INPUT, INFEASIBLE, INTERRUPTED = 2, 3, 130
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1."""
        _silence(self.file)


def console(stderr: bool = False) -> Console:
    """It reads no markup, so a user's text stays text. Pass such text through `printable` first."""
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def tell(message: str) -> None:
    """A line on standard error, unwrapped so that it can be searched and copied."""
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:  # with nobody listening, the work still goes on
        _silence(sys.stderr)


def command_line(words: list[str]) -> str:
    """A command that can be pasted into this system's shell."""
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)(["crowdsim", *words])


def prepare_streams() -> None:
    """A name that the terminal's encoding lacks is spelt out, and JSON has the same bytes on every system."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller; print() would then send messages to standard output
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace", newline="\n")


@contextmanager
def printing() -> Iterator[None]:
    """Around what goes to standard output. A reader that closes the pipe has all it wants, which is no failure."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in _CLOSED_PIPE or error.filename:
            raise
        _silence(sys.stdout)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Turn what may go wrong in any command into a message and an exit status."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            with _warnings_as_messages(), printing():
                command(*args, **kwargs)
        except InputError as error:
            for problem in error.problems:
                tell(f"error: {problem}")
            raise typer.Exit(INFEASIBLE if isinstance(error, Infeasible) else BAD_INPUT) from None
        except MemoryError:
            tell("error: This needs more memory than there is. Simulate less at a time, or use fewer --jobs.")
            raise typer.Exit(BAD_INPUT) from None
        except KeyboardInterrupt:
            tell("Interrupted. No result is left half-written.")
            raise typer.Exit(INTERRUPTED) from None
        except OSError as error:
            tell(f"error: {error.filename or 'Output'}: {error.strerror or error}. Free some space, or check access.")
            _silence(sys.stdout)
            raise typer.Exit(BAD_INPUT) from None

    return run


@contextmanager
def _warnings_as_messages() -> Iterator[None]:
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if issubclass(category, InputWarning):
            tell(f"warning: {message}")
        else:
            usual(message, category, *place, **more)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield


def _silence(stream: IO[str]) -> None:
    """Python flushes once more on exit, which must not fail again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
