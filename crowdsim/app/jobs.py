"""Work that goes on in the background, and can be stopped."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from crowdsim import Cancelled, InputError, Problem, Progress, watched_by

Found = TypeVar("Found")
_TICK = 0.5  # seconds between two showings of a long job's progress
_RIGHT_OF_WAY = 3  # seconds: figures that take longer must not hold a plan up for good


class Workshop:
    """Runs jobs, and tells the screens when there is something new. Its lock guards all of the app's state."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.version = time.time_ns()  # so that a page from before a restart is never taken for up to date
        self.running: set[Job] = set()

    def announce(self) -> None:
        """Wake the screens that wait for a change."""
        with self.lock:
            self.version += 1
            self.lock.notify_all()

    def give_way(self, job: "Job") -> None:
        """Wait while somebody waits for figures. Python's threads share one core, and a long job would halve it."""
        with self.lock:
            while not job.cancelled and any(time.monotonic() < one.urgent_until for one in self.running):
                self.lock.wait(_TICK)


class Job(Progress, Generic[Found]):
    """One call on a thread of its own. `subject` says what it is about, to tell when its result is out of date."""

    def __init__(
        self, workshop: Workshop, subject: Any, work: "Callable[[Job[Found]], Found]", is_urgent: bool = False
    ) -> None:
        self.subject, self.is_urgent = subject, is_urgent
        self.urgent_until = time.monotonic() + _RIGHT_OF_WAY * is_urgent
        self.found: Found | None = None
        self.problems: tuple[Problem, ...] = ()
        self._workshop, self._shown_at = workshop, time.monotonic()
        with workshop.lock:
            workshop.running.add(self)
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self in self._workshop.running

    def show(self, found: Found) -> None:
        """Hand over what there is so far."""
        self.found = found
        self._workshop.announce()

    def cancel(self) -> None:
        super().cancel()
        self._workshop.announce()

    def changed(self) -> None:
        if not self.is_urgent:
            self._workshop.give_way(self)
            if time.monotonic() - self._shown_at > _TICK:
                self._shown_at = time.monotonic()
                self._workshop.announce()

    def say(self, message: str) -> None:
        """The screens already say that work is going on."""

    def _run(self, work: "Callable[[Job[Found]], Found]") -> None:
        try:
            with watched_by(self):
                self.found = work(self)
        except Cancelled:
            pass
        except Exception as error:
            self.problems = problems_of(error)
        finally:
            with self._workshop.lock:
                self._workshop.running.discard(self)
                self._workshop.announce()


def problems_of(error: Exception) -> tuple[Problem, ...]:
    """Put any failure into words. One that is not the input's fault is also logged."""
    if isinstance(error, InputError):
        return error.problems
    if isinstance(error, MemoryError):
        return (Problem("This needs more memory than there is.", "Simulate less at a time."),)
    if isinstance(error, OSError):
        return (Problem(f"A file could not be used ({error.strerror}).", "Free some space, or check its access."),)
    logging.getLogger("crowdsim").error("The app met a fault of its own.", exc_info=error)
    return (Problem("crowdsim met a fault of its own.", "Your work is kept. The app's window has the details."),)
