"""The keys that name some hours of each week."""

from typing import Annotated

from pydantic import AfterValidator

from crowdsim.scenario.values.fields import NOT_EMPTY, Clock, Days, Section, written
from crowdsim.scenario.values.units import DAY, WEEK, WEEKDAYS


class Hours(Section):
    """Some hours of each week."""

    start: Clock | None = None
    """Without start and end, the whole day."""
    end: Clock | None = None
    """At or before start means the next day."""
    days: Annotated[Days, NOT_EMPTY, AfterValidator(lambda days: tuple(sorted(set(days))))] = written(WEEKDAYS)
    """The days on which these hours begin."""

    @property
    def spells(self) -> list[tuple[int, int]]:
        """When each spell of these hours begins, from Monday 00:00, and how long it lasts."""
        start = self.start or 0
        length = ((self.end or 0) - start) % DAY or DAY
        return [((day * DAY + start) % WEEK, length) for day in self.days]
