"""The shifts that a group may work, each on the days that share their posts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK
from crowdsim.analysis.measuring.pay_rates import extra_pay, mean_rate
from crowdsim.estimate.capacity import on_duty, working_minutes
from crowdsim.estimate.posts import least_posts
from crowdsim.scenario.model import Group, Scenario, Shift, Team
from crowdsim.scenario.values.units import DAY, HOUR, MINUTE, WEEK
from crowdsim.studies.planning.rota import post_hours
from crowdsim.studies.rostering.duties import Duty
from crowdsim.studies.rostering.solver import impossible_rules

_BREAK_STEP = 5 * MINUTE


class Limit(NamedTuple):
    """`most` as tables. A shift is in use if any of its options has a post, and each count of those has its limit."""

    shifts: np.ndarray  # by option and shift
    counts: np.ndarray  # by shift and count
    most: np.ndarray  # for each count


@dataclass(frozen=True, eq=False)
class Menu:
    """Each option is one post on a shift. A rota is an array of counts, one for each option."""

    options: list[Team]  # of one group
    least: np.ndarray  # the posts that `at_least` asks for in each minute of the week
    most: int | None  # different shifts that may start on one day
    is_same_all_week: bool = False  # whether they must be the same `most` on every day

    @cached_property
    def on_duty(self) -> np.ndarray:
        """By option and minute of the week."""
        return np.array([on_duty(option) for option in self.options])

    @property
    def reachable(self) -> np.ndarray:
        """Whether any option is on duty in each minute of the week."""
        return np.asarray(self.on_duty.any(axis=0))

    @cached_property
    def moments(self) -> np.ndarray:
        """The minutes that stand for all others: those at which an hour begins, or a shift or `least` changes."""
        changes = np.diff(self.on_duty, prepend=False).any(axis=0) | (np.diff(self.least, prepend=0) != 0)
        changes[:: HOUR // MINUTE] = True
        return np.flatnonzero(changes)

    @cached_property
    def at_work(self) -> np.ndarray:
        """By option and hour of the week, the share of that hour in which the post is on duty and not on a break."""
        minutes = np.array([working_minutes(one.shift) if one.shift else on_duty(one) for one in self.options])
        return minutes.reshape(len(minutes), HOURS_A_WEEK, -1).mean(axis=2)

    @cached_property
    def starts_on(self) -> np.ndarray:
        """By option and weekday."""
        return np.array([[bool(one.shift and day in one.shift.days) for day in range(7)] for one in self.options])

    @cached_property
    def same_times(self) -> np.ndarray:
        """By option and different shift, whether the option has that shift's start and length."""
        times = [one.shift and (one.shift.start, one.shift.length) for one in self.options]
        return np.array([[own == other for other in dict.fromkeys(times)] for own in times])

    @cached_property
    def limit(self) -> Limit:
        if self.most is None or self.same_times.shape[1] <= self.most:
            return Limit(np.zeros((len(self.options), 0)), np.zeros((0, 0)), np.zeros(0))
        if self.is_same_all_week:
            return Limit(1.0 * self.same_times, np.ones((self.same_times.shape[1], 1)), np.array([self.most]))
        return Limit(np.eye(len(self.options)), 1.0 * self.starts_on, np.full(7, self.most))

    @cached_property
    def hours(self) -> np.ndarray:
        """For each option, in a week."""
        return np.array([post_hours(option) for option in self.options])

    @cached_property
    def pay(self) -> np.ndarray:
        """For each option, in a week."""
        return self.hours * [mean_rate(option) for option in self.options]

    def rota_in(self, scenario: Scenario) -> np.ndarray:
        """The posts that a scenario has on these options."""
        teams = [team for team in scenario.teams if team.group_name == self.options[0].group_name]
        return np.array([sum(team.headcount for team in teams if _holds(team, option)) for option in self.options])


def _holds(team: Team, option: Team) -> bool:
    """Whether the team's posts are posts of this option, perhaps among others."""
    if option.shift_name is not None or option.shift is None or team.shift is None:
        return team.shift_name == option.shift_name
    same_times = (team.shift.start, team.shift.length) == (option.shift.start, option.shift.length)
    return same_times and option.shift.days[0] in team.shift.days


def menu_of_choices(scenario: Scenario, name: str, kinds: list[int]) -> Menu:
    """Every one of a group's `shift_choices`. Days of one kind share their posts, as do nights between such days.

    New shifts keep the terms of today's, or a plan would save by dropping the breaks and dodging the night rate.
    """
    group = scenario.predictors[name]
    assert group.shift_choices
    today = [team for team in scenario.teams if team.group_name == name and team.shift]
    rates, break_share = _rates_today(today), _break_share(today)
    options = []
    for start, length in group.shift_choices.times:
        days = defaultdict(list)
        for day in (day for day in range(7) if not _barring(group, start, length, day)):
            next_kind = kinds[(day + 1) % 7] if start + length > DAY else None
            days[kinds[day], next_kind, _own_rate(rates, day * DAY + start, length)].append(day)
        for (_, _, rate), own in days.items():
            breaks = _break(start, length, break_share)
            shift = Shift.model_construct(
                start=start, end=(start + length) % DAY, staff=1, days=tuple(own), per_hour=rate, breaks=breaks
            )
            options.append(Team(name, group, None, shift))
    return Menu(options, least_posts(scenario, name), group.shift_choices.most)


def rules_that_bar_choices(group: Group) -> list[str]:
    """The rules of the group's contract under which nobody may work some of its choices on some day."""
    assert group.shift_choices
    barring = (_barring(group, *times, day) for times in group.shift_choices.times for day in range(7))
    return list(dict.fromkeys(rule for rules in barring for rule in rules))


def _barring(group: Group, start: int, length: int, day: int) -> list[str]:
    one_post = [Counter([Duty("", start, length)] * (weekday == day)) for weekday in range(7)]
    return impossible_rules(one_post, group.contract) if group.contract else []


def menu_of_teams(scenario: Scenario, name: str) -> Menu:
    """The shifts that a group has, whose posts alone may change."""
    return Menu([team for team in scenario.teams if team.group_name == name], least_posts(scenario, name), None)


def _rates_today(teams: list[Team]) -> tuple[np.ndarray, np.ndarray] | None:
    """For each minute of the week, the mean hourly pay of those on duty, and whether a shift's own rate is in it."""
    own = [team for team in teams if team.shift and team.shift.per_hour is not None]
    if not own:
        return None
    minutes = np.arange(0, WEEK, MINUTE)

    def rate(team: Team) -> np.ndarray:
        return team.per_hour + extra_pay(team, minutes, minutes + MINUTE) * HOUR / MINUTE

    weights = np.array([on_duty(team) * max(team.headcount, 1) for team in teams])
    paid = (weights * [rate(team) for team in teams]).sum(axis=0)
    group_rate = rate(Team(own[0].group_name, own[0].group))
    # Where only shifts have rates, hours outside them are not free.
    otherwise = group_rate if group_rate.any() else np.full(len(minutes), max(team.per_hour for team in own))
    rates = np.divide(paid, weights.sum(axis=0), out=otherwise.copy(), where=weights.any(axis=0))
    return rates, ~np.isclose(rates, group_rate)


def _own_rate(today: tuple[np.ndarray, np.ndarray] | None, start: int, length: int) -> float | None:
    """A new shift's own `per_hour`, or None if the group's pay does for all its hours."""
    if today is None:
        return None
    rates, is_own = (one.take(range(start // MINUTE, (start + length) // MINUTE), mode="wrap") for one in today)
    return round(float(rates.mean()), 2) if is_own.any() else None


def _break_share(teams: list[Team]) -> float:
    """Of the hours of today's posts."""
    shifts = [(team.shift, max(team.headcount, 1) * len(team.shift.days)) for team in teams if team.shift]
    on_break = sum(count * (end - begin) for shift, count in shifts for begin, end in shift.pauses)
    return on_break / sum(count * shift.length for shift, count in shifts) if on_break else 0.0


def _break(start: int, length: int, share: float) -> tuple[tuple[int, int], ...]:
    """One break, which begins halfway through the shift or early enough to end within it."""
    taken = min(round(length * share / _BREAK_STEP) * _BREAK_STEP, length - _BREAK_STEP)
    begin = start + min(length // 2 // _BREAK_STEP * _BREAK_STEP, length - taken)
    return ((begin % DAY, (begin + taken) % DAY),) if taken else ()
