"""What the user may say about a file of demand, and what comes of reading it."""

from dataclasses import dataclass

from crowdsim.tables.arrivals.weekly import Weekly
from crowdsim.tables.dates import DateOrder


@dataclass(frozen=True)
class ArrivalHints:
    """Needed only where a file is ambiguous; the message then says which."""

    time: str | None = None  # the column of arrival times
    count: str | None = None  # the column that counts each row's arrivals
    id: str | None = None  # the column that names the task, where a task has several rows
    sheet: str | None = None
    dates: DateOrder | None = None


@dataclass(frozen=True)
class Demand:
    """A file of arriving tasks, as it was read. The warnings are whole sentences, and each names the file."""

    file: str
    columns: list[str]
    weekly: Weekly
    warnings: list[str]

    @property
    def rates(self) -> list[float]:
        """The arrivals expected in each of the week's 168 hours, from Monday 00:00."""
        return self.weekly.rates
