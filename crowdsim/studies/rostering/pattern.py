"""What a roster is like to work, beyond the rules that it keeps."""

from dataclasses import dataclass
from itertools import groupby

from crowdsim.scenario.values.units import HOUR
from crowdsim.studies.rostering.duties import SATURDAY, Days


@dataclass(frozen=True)
class Pattern:
    """Counts are for one person's turn through all the lines."""

    hours_by_line: list[float]
    heaviest_seven_days: float  # in hours, from any weekday
    nights: int
    weekends: int
    weekends_running: int
    breaks: int  # runs of days off
    lone_days_off: int
    changes_of_shift: int  # from one day to the next


def pattern_of(days: Days) -> Pattern:
    hours = [duty.length / HOUR if duty else 0.0 for duty in days]
    weeks = [sum((hours + hours[:7])[first : first + 7]) for first in range(len(days))]
    weekends = [any(days[monday + SATURDAY : monday + 7]) for monday in range(0, len(days), 7)]
    breaks = _runs([duty is None for duty in days])
    pairs = zip(days, days[1:] + days[:1], strict=True)
    return Pattern(
        hours_by_line=weeks[::7],
        heaviest_seven_days=max(weeks),
        nights=sum(duty.is_night for duty in days if duty),
        weekends=sum(weekends),
        weekends_running=max(_runs(weekends), default=0),
        breaks=len(breaks),
        lone_days_off=breaks.count(1),
        changes_of_shift=sum((one.start, one.end) != (then.start, then.end) for one, then in pairs if one and then),
    )


def _runs(marks: list[bool]) -> list[int]:
    """The lengths of the runs of true marks, where the first mark follows the last."""
    first = marks.index(False) if False in marks else 0
    return [len(list(run)) for is_marked, run in groupby(marks[first:] + marks[:first]) if is_marked]
