"""How far the work has got: a bar on a terminal, and elsewhere a line whenever no run has ended for a long time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress

from crowdsim import Progress, watched_by
from crowdsim.cli.terminal import console, tell

SLOW_RUN = 2  # seconds, after which the bar also counts the labels of the run under way
SILENCE = 15  # seconds, after which a log is told that the work goes on


class _Shown(Progress):
    """Knows how long it is since a run last ended."""

    def __init__(self) -> None:
        self.counts, self.since = (0, 0), time.monotonic()

    def say(self, message: str) -> None:
        tell(message)

    def waited(self) -> float:
        if self.counts != (self.done, self.total):
            self.counts, self.since = (self.done, self.total), time.monotonic()
        return time.monotonic() - self.since

    def inside(self) -> str:
        return f"{self.labels:,} labels into this run" if self.labels else ""


class Bar(_Shown):
    def __init__(self, bar: progress.Progress) -> None:
        super().__init__()
        self.bar = bar
        self.task = bar.add_task("Working", total=None, visible=False, inside="")

    def changed(self) -> None:
        is_slow = self.waited() > SLOW_RUN
        if self.total:
            inside = self.inside() if is_slow else ""
            self.bar.update(self.task, total=self.total, completed=self.done, visible=True, inside=inside)


class Lines(_Shown):
    def changed(self) -> None:
        if self.waited() > SILENCE:
            runs = f"{self.done:,} of {self.total:,} runs are done" if self.total else ""
            tell(", ".join(filter(None, ("Still working", runs, self.inside()))) + ".")
            self.since = time.monotonic()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the progress of the calls that are made inside, on standard error."""
    screen = console(stderr=True)
    if not screen.file.isatty():
        with watched_by(Lines()):
            yield
        return
    runs = (progress.SpinnerColumn("line"), "Simulating", progress.BarColumn(), progress.MofNCompleteColumn(), "runs,")
    left = (progress.TimeRemainingColumn(), "left", "{task.fields[inside]}")
    bar = progress.Progress(*runs, *left, console=screen, transient=True, redirect_stdout=False)
    with bar, watched_by(Bar(bar)):
        yield
