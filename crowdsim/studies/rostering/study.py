"""Each group's roster and head count, and how the posts that they fill stand against the targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crowdsim.dispatch.own_policy import Policy
from crowdsim.errors import BadValue, InputError, Problem
from crowdsim.execution.compute import Compute
from crowdsim.scenario.conflicts import refuse_if_shifts_are_missing
from crowdsim.scenario.keys.employment import Contract
from crowdsim.scenario.model import Scenario
from crowdsim.studies.rostering.absence import fewest_during_breaks, short_shifts
from crowdsim.studies.rostering.duties import Days, lines_for_hours, posts_of
from crowdsim.studies.rostering.establishment import Establishment, establishment
from crowdsim.studies.rostering.pattern import Pattern, pattern_of
from crowdsim.studies.rostering.solver import forcing_rules, impossible_rules, smallest_roster
from crowdsim.studies.run import RunStudy, run_study


@dataclass(frozen=True)
class Roster:
    """One group's."""

    contract: Contract
    lines: list[Days]  # of seven days each, from Monday
    fewest_possible: int  # lines, as far as the solver has proven
    lines_for_hours: int
    forced_by: dict[str, int]  # the rules that ask for more lines than the hours, each with the number without it
    establishment: Establishment
    pattern: Pattern
    at_least: int  # the group's, or else 1
    short_as_written: float  # the share of shifts that fall below `at_least` even if everybody comes
    short_with_absence: float
    left_in_breaks: int | None  # the fewest at work during a break, if that is below the group's `at_least`

    @property
    def is_proven(self) -> bool:
        return len(self.lines) == self.fewest_possible


@dataclass(frozen=True)
class Rosters:
    """For the groups of one scenario, by name."""

    scenario: Scenario
    found: dict[str, Roster]
    impossible: dict[str, list[str]]  # the rules that no roster can meet


@dataclass(frozen=True)
class RosterStudy:
    rosters: Rosters
    run: RunStudy

    @property
    def verdict(self) -> str | None:
        """A roster is no better than the posts that it fills."""
        below_floor = any(roster.short_as_written for roster in self.rosters.found.values())
        return "missed" if self.rosters.impossible or below_floor else self.run.verdict


def roster_study(scenario: Scenario, policies: Sequence[str | Policy], compute: Compute) -> RosterStudy:
    """Roster every group that has posts on shifts, under its contract or else the default one."""
    refuse_if_shifts_are_missing(scenario)
    if not any(team.shift and team.headcount for team in scenario.teams):
        cause = "A roster fills the posts of `shifts`, and no group has any."
        remedy = 'Give a group some, such as shifts: {day: {start: "08:00", end: "16:00", staff: 3}}.'
        raise InputError(Problem(cause, remedy, scenario.file, key="predictors"))
    return RosterStudy(rosters_for(scenario, scenario.predictors), run_study(scenario, policies, compute))


def rosters_for(scenario: Scenario, groups: Iterable[str]) -> Rosters:
    """A group without posts on shifts is passed over."""
    found, impossible = {}, {}
    for name in groups:
        group = scenario.predictors[name]
        contract, posts = group.contract or Contract(), posts_of(group)
        if not any(posts):
            continue
        if broken := impossible_rules(posts, contract):
            impossible[name] = broken
            continue
        try:
            found[name] = _roster(scenario, name, contract)
        except BadValue as error:
            raise InputError(Problem(error.cause, error.remedy, scenario.file, key=f"predictors.{name}")) from None
    return Rosters(scenario, found, impossible)


def _roster(scenario: Scenario, name: str, contract: Contract) -> Roster:
    group = scenario.predictors[name]
    posts, at_least = posts_of(group), group.at_least or 1
    teams = [one for one in scenario.teams if one.group_name == name]
    in_breaks = fewest_during_breaks(teams)
    solution = smallest_roster(posts, contract)
    lines = [solution.days[monday : monday + 7] for monday in range(0, len(solution.days), 7)]
    return Roster(
        contract=contract,
        lines=lines,
        fewest_possible=solution.fewest_possible,
        lines_for_hours=lines_for_hours(posts, contract.hours),
        forced_by=forcing_rules(posts, contract, solution.fewest_possible),
        establishment=establishment(teams, contract, len(lines)),
        pattern=pattern_of(solution.days),
        at_least=at_least,
        short_as_written=short_shifts(posts, at_least, absence=0.0),
        short_with_absence=short_shifts(posts, at_least, group.absence),
        left_in_breaks=in_breaks if in_breaks is not None and in_breaks < (group.at_least or 0) else None,
    )
