"""How far a long call has got, and the way to stop it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(Exception):
    """The call was stopped by `Progress.cancel`. It has no result, and has left no file half-written."""


class Progress:
    """Follows the calls that are made inside `watched_by`, and can cancel them.

    Read `done`, `total` and `labels` from any thread, or subclass this and override `changed` and `say`.
    """

    done = 0
    """The runs that are finished. A run is one replication under one policy."""
    total = 0
    """The runs expected in all. A search corrects its guess as it goes, and work that has no runs leaves it at 0."""
    labels = 0
    """The labels so far in the run under way, if that is in this process."""
    cancelled = False

    def cancel(self) -> None:
        """Make the watched call raise Cancelled as soon as it can. Any thread may call this."""
        self.cancelled = True

    def changed(self) -> None:
        """Hear that the work is going on. This is called often, on the thread that does it, so keep it quick."""

    def say(self, message: str) -> None:
        """Hear a sentence on the work, such as that the engine is being compiled. By default it is printed."""
        print(message, file=sys.stderr)

    def expect(self, runs: int) -> None:
        """Note that so many more runs are coming."""
        self.total += runs
        self.pulse()

    def advance(self, runs: int) -> None:
        """Note that so many more runs are done."""
        self.done += runs
        self.pulse()

    def pulse(self, labels: int = 0) -> None:
        """Note that the work is going on, and raise Cancelled if it should not."""
        self.labels = labels
        self.changed()
        if self.cancelled:
            raise Cancelled("The call was cancelled.")


_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(progress: Progress) -> Iterator[Progress]:
    """Have every call that this thread makes inside the `with` block report to `progress`."""
    token = _watcher.set(progress)
    try:
        yield progress
    finally:
        _watcher.reset(token)


def current_progress() -> Progress:
    """Return whoever watches this thread's work."""
    return _watcher.get() or Progress()


def pulse(labels: int = 0) -> None:
    """Give a sign of life, and raise Cancelled if the call was cancelled. Long loops call this a few times a second."""
    current_progress().pulse(labels)
