"""A bar with the time left, on a terminal only."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich import progress

from crowdsim.api.inputs import watched_by
from crowdsim.cli.terminal import console, tell
from crowdsim.execution.compute import Progress


class Bar(Progress):
    def __init__(self, bar: progress.Progress) -> None:
        self.bar, self.total = bar, 0
        self.task = bar.add_task("Simulating", total=None, visible=False)

    def expect(self, runs: int) -> None:
        self.total += runs
        self.bar.update(self.task, total=self.total, visible=True)

    def advance(self, runs: int) -> None:
        self.bar.advance(self.task, runs)

    def say(self, message: str) -> None:
        tell(message)


@contextmanager
def progress_bar() -> Iterator[None]:
    screen = console(stderr=True)
    columns = ("{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), "runs,")
    left = (progress.TimeRemainingColumn(), "left")
    hidden = not screen.file.isatty()
    bar = progress.Progress(*columns, *left, console=screen, transient=True, redirect_stdout=False, disable=hidden)
    with watched_by(Bar(bar)), nullcontext() if hidden else bar:
        yield
