"""Hours that no rota in range can cover. They are found before anything is simulated."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from crowdsim.analysis.measuring.timeliness import TIME_TARGETS, time_targets
from crowdsim.errors import Infeasible, Problem, listed
from crowdsim.estimate.capacity import on_duty
from crowdsim.estimate.posts import least_posts, posts_of_group
from crowdsim.scenario.values.units import DAY, HOUR, MINUTE, WEEK, format_clock
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.searching.ranges import Ranges
from crowdsim.studies.shift_design.cover import covering_options
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.menu import rules_that_bar_choices
from crowdsim.studies.shift_design.workload import arrivals_of, stages_of
from crowdsim.week import DAY_NAMES

_MOST_NAMED = 3  # stretches of hours in a message


def refuse_uncoverable(design: Design, criteria: Criteria) -> None:
    """A group's choices must cover its `at_least`, and the hours whose tasks nobody else could start in time."""
    for name in design.groups:
        if fault := _fault_in_choices(design, name, criteria):
            cause, remedy = fault
            if barring := rules_that_bar_choices(design.scenario.predictors[name]):
                cause += f" The contract's {listed(f'`{rule}`' for rule in barring)} of 0 rules some of them out."
            raise Infeasible(Problem(cause, remedy, design.scenario.file, key=f"predictors.{name}.shift_choices"))


def _fault_in_choices(design: Design, name: str, criteria: Criteria) -> tuple[str, str] | None:
    """The cause and the remedy, if there is a fault."""
    menu, add_one = design.menus[name], "Add a start or a length that does."
    if not menu.options:
        return "Nobody may work any of these shifts.", "Allow other shifts, or loosen the contract."
    reachable, needed = menu.reachable, menu.least > 0
    if (missing := needed & ~reachable).any():
        return f"None of these shifts covers {_stretches(missing)}, when `at_least` asks for posts.", add_one
    for wait, minutes in _left_to(design, name, criteria):
        if (missing := minutes & ~_within(reachable, wait)).any():
            return f"None of these shifts covers {_stretches(missing)}, so tasks that come then would be late.", add_one
        if wait < HOUR:  # longer waits leave the choice of hours open
            needed = needed | (minutes & reachable)
    if covering_options(menu, needed) is None:
        cause = f"With `most` at {menu.most}, these shifts cannot cover every hour that needs somebody."
        return cause, "Raise `most`, or allow longer shifts."
    return None


def refuse_if_below_at_least(ranges: Ranges, design: Design) -> None:
    """For groups that keep their shifts, where `--lock` or `--vary` leaves too few posts."""
    scenario = ranges.scenario
    for name, group in scenario.predictors.items():
        teams = {key: team for key, team in staffed_teams(scenario).items() if team.group_name == name}
        if not group.at_least or name in design.groups:
            continue
        most = {key: ranges.most_posts(key, team) for key, team in teams.items()}
        possible = sum(np.where(on_duty(team), most[key], 0) for key, team in teams.items())
        if (short := possible < least_posts(scenario, name)).any():
            cause = f"No rota that may be searched has {group.at_least} posts for {_stretches(short)}."
            remedy = "Lower it, or let the plan change those posts: see --lock and --vary."
            raise Infeasible(Problem(cause, remedy, scenario.file, key=f"predictors.{name}.at_least"))


def _left_to(design: Design, name: str, criteria: Criteria) -> Iterator[tuple[float, np.ndarray]]:
    """For each time target, its seconds, and the minutes of the week whose tasks only this group could start in them.

    A minute counts if the target holds in each hour, or else if the guard on hours would look at it.
    """
    scenario, never = design.scenario, np.zeros(WEEK // MINUTE, bool)
    staffed = ~never if scenario.predictors[name].awaits_shifts else posts_of_group(scenario, name) > 0
    guarded = staffed if "hours" in criteria.guards else never
    for stage in stages_of(scenario, name):
        others = [design.menus.get(other) for other in stage.groups if other != name]
        is_stream = (stage.task_class.demand or scenario.tasks).arrivals is not None
        is_first = stage == next(one for one in scenario.stages if one.class_number == stage.class_number)
        if not (is_stream and is_first) or None in others:  # walk-ins, who have no menu, may come at any time
            continue
        helped = np.logical_or.reduce([never, *(menu.reachable for menu in others if menu and menu.options)])
        comes = np.repeat(arrivals_of(scenario, stage.task_class) > 0, HOUR // MINUTE)
        for target in (time_targets(scenario, measure)[stage.class_number] for measure in TIME_TARGETS):
            if target and not target.counting:
                yield target.within, comes & (guarded | (target.each == "hour")) & ~_within(helped, target.within)


def _within(marked: np.ndarray, seconds: float) -> np.ndarray:
    """Whether each minute of the week is marked, or another within so long after it."""
    count = len(marked)
    running = np.concatenate(([0], np.cumsum(np.tile(marked, 2))))
    return running[np.arange(count) + min(int(seconds // MINUTE) + 1, count)] > running[:count]


def _stretches(minutes: np.ndarray) -> str:
    """'22:00 to 06:00', or 'Saturday 22:00 to Sunday 06:00' where the days differ."""
    by_day = minutes.reshape(7, -1)
    is_daily = bool((by_day == by_day[0]).all())
    marks = by_day[0] if is_daily else minutes
    if marks.all():
        return "any hour"
    first = int(np.argmin(marks))
    runs = groupby(range(first, first + len(marks)), lambda minute: marks[minute % len(marks)])
    spans = [list(run) for is_marked, run in runs if is_marked]

    def clock(minute: int) -> str:
        day, time = divmod(minute * MINUTE % WEEK, DAY)
        return format_clock(time) if is_daily else f"{DAY_NAMES[day]} {format_clock(time)}"

    named = [f"{clock(span[0])} to {clock(span[-1] + 1)}" for span in spans]
    return listed(named if len(named) <= _MOST_NAMED else [*named[: _MOST_NAMED - 1], "other hours"])
