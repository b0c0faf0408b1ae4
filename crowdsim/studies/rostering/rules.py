"""A contract's rules and preferences, as the steps that one person may take from day to day.

A state holds all that the rules need to know of a person's past. Any walk through the states keeps the rules on rest
and on days and nights in a row. So a closed walk is a rolling roster, sound from its last line to its first too.
"""

from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from crowdsim.scenario.keys.employment import Contract
from crowdsim.scenario.values.units import DAY, HOUR
from crowdsim.studies.rostering.duties import SATURDAY, SUNDAY, Duty, Posts

RULES = ("rest", "nights_running", "days_running", "weekends")  # beside `hours`, and one shift a day

# What counts against a roster, among those with as few lines.
LONE_DAY_OFF = 16
LONG_STRETCH = 8  # for each shift that takes a run of them beyond 48 hours
LONE_SHIFT = 6
SECOND_WEEKEND = 6  # running
CHANGE_OF_SHIFT = 4  # from one day to the next
WEEKEND = 2
LONG_BREAK = 1  # for each day off beyond the third in a row, which makes other weeks heavier
_LONG_STRETCH_BEGINS = 48 * HOUR  # of work without a day off


class State(NamedTuple):
    """A person at the midnight with which a day begins."""

    day: int  # 0 for Monday
    free_from: int = 0  # the earliest start that leaves them their rest, in seconds from this midnight
    days_worked: int = 0  # in a row
    nights_worked: int = 0
    days_off: int = 3  # in a row, counted up to 3
    last_times: tuple[int, int] | None = None  # the start and end of yesterday's shift
    worked_last_weekend: bool = False  # on a Sunday, that is the weekend before this one


class Step(NamedTuple):
    before: State
    duty: Duty | None  # None for a day off
    after: State
    penalty: int

    @property
    def takes_a_weekend(self) -> bool:
        return _takes_a_weekend(self.before, self.duty)


def _takes_a_weekend(state: State, duty: Duty | None) -> bool:
    """Whether this is a line's first shift on a Saturday or a Sunday."""
    return duty is not None and (state.day == SATURDAY or (state.day == SUNDAY and not state.days_worked))


class Rules:
    """The rules of a contract for one week's posts. Those named in `lifted` do not apply."""

    def __init__(self, posts: Posts, contract: Contract, lifted: Collection[str] = ()) -> None:
        self.posts, self.hours = posts, contract.hours
        self.rest = 0 if "rest" in lifted else round(contract.rest)
        self.days_running = None if "days_running" in lifted else contract.days_running
        self.nights_running = None if "nights_running" in lifted else contract.nights_running
        self.weekends = 1.0 if "weekends" in lifted else contract.weekends
        duties = {duty for day in posts for duty in day}
        self._earliest = min(duty.start for duty in duties)
        self._has_nights_from_midnight = any(duty.is_night and duty.starts_before_noon for duty in duties)
        self._known: dict[tuple[State, Duty | None], Step | None] = {}

    def step(self, state: State, duty: Duty | None) -> Step | None:
        """What becomes of a person who works this shift today, or has the day off. None if a rule forbids it."""
        if (state, duty) not in self._known:
            self._known[state, duty] = self._work(state, duty) if duty else self._day_off(state)
        return self._known[state, duty]

    def all_steps(self, limit: int, choices: int | None = None) -> list[Step] | None:
        """Every step that a person can come to, or None if there are more than `limit`.

        With `choices`, a shift may be followed only by so many of the shifts that are most like it.
        """
        states, steps = [State(0)], []
        seen = set(states)
        for state in states:
            for step in self._steps_from(state, choices):
                steps.append(step)
                if step.after not in seen:
                    seen.add(step.after)
                    states.append(step.after)
            if len(steps) > limit:
                return None
        return steps

    def _steps_from(self, state: State, choices: int | None) -> list[Step]:
        duties = list(self.posts[state.day])
        if state.last_times:
            start, end = state.last_times
            duties.sort(key=lambda duty: abs(duty.start - start) + abs(duty.end - end))
        allowed = filter(None, (self.step(state, duty) for duty in duties))
        return [self._day_off(state), *islice(allowed, choices if state.last_times else None)]

    def _work(self, state: State, duty: Duty) -> Step | None:
        days = state.days_worked + 1
        follows_on = state.days_worked or duty.starts_before_noon
        nights = (state.nights_worked if follows_on else 0) + 1 if duty.is_night else 0
        if duty.start < state.free_from or _exceeds(days, self.days_running) or _exceeds(nights, self.nights_running):
            return None
        times = (duty.start, duty.end)
        after = State(
            day=(state.day + 1) % 7,
            free_from=self._tomorrow(duty.end + self.rest),
            days_worked=days if self.days_running is not None else min(days, 2),
            nights_worked=nights if self.nights_running is not None else 0,
            days_off=0,
            last_times=times,
            worked_last_weekend=state.day == SUNDAY or state.worked_last_weekend,
        )
        penalty = (
            LONE_DAY_OFF * (state.days_off == 1)
            + LONG_STRETCH * (days * duty.length > _LONG_STRETCH_BEGINS)
            + CHANGE_OF_SHIFT * (state.last_times not in (None, times))
            + (WEEKEND + SECOND_WEEKEND * state.worked_last_weekend) * _takes_a_weekend(state, duty)
        )
        return Step(state, duty, after, penalty)

    def _day_off(self, state: State) -> Step:
        # Monday 22:00 and Wednesday 00:00 begin two nights in a row, though no shift starts on the Tuesday.
        began_late = state.last_times is not None and state.last_times[0] >= DAY / 2
        after = State(
            day=(state.day + 1) % 7,
            free_from=self._tomorrow(state.free_from),
            nights_worked=state.nights_worked if began_late and self._has_nights_from_midnight else 0,
            days_off=min(state.days_off + 1, 3),
            worked_last_weekend=state.days_worked > 0 if state.day == SUNDAY else state.worked_last_weekend,
        )
        return Step(state, None, after, LONE_SHIFT * (state.days_worked == 1) + LONG_BREAK * (state.days_off == 3))

    def _tomorrow(self, free_from: int) -> int:
        """The same time as seen from the next midnight, or 0 if it rules out no shift."""
        return free_from - DAY if free_from - DAY > self._earliest else 0


def _exceeds(count: int, most: int | None) -> bool:
    return most is not None and count > most
