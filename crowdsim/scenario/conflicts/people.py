"""Conflicts among the keys of the people."""

from collections.abc import Iterator
from itertools import pairwise

from crowdsim.errors import InputError, Problem
from crowdsim.scenario import limits
from crowdsim.scenario.conflicts.tasks import in_arrivals
from crowdsim.scenario.model import Group, Scenario, Shift
from crowdsim.scenario.text.document import Conflict, KeyPath
from crowdsim.scenario.values.units import format_clock


def refuse_if_shifts_are_missing(scenario: Scenario) -> None:
    """A group with only `shift_choices` is sound in a file, but cannot be simulated until a plan has chosen."""
    cause = "This group has `shift_choices`, but no `shifts` yet."
    remedy = "Let crowdsim plan choose them and use the scenario that it writes, or add `shifts` of your own."
    waiting = [name for name, group in scenario.predictors.items() if group.awaits_shifts]
    if waiting:
        raise InputError(*(Problem(cause, remedy, scenario.file, key=f"predictors.{name}") for name in waiting))


def in_positions(path: KeyPath, group: Group) -> Iterator[Conflict]:
    if group.to_label is not None and group.from_label > group.to_label:
        cause = f"`from_label` ({group.from_label}) is above `to_label` ({group.to_label})."
        yield Conflict((*path, "from_label"), cause, "Lower the first, or raise the second.")


def in_presence(path: KeyPath, group: Group) -> Iterator[Conflict]:
    on_shifts = group.shifts or group.shift_choices
    if group.shift_choices and (group.staff is not None or group.arrivals):
        other = "arrivals" if group.arrivals else "staff"
        yield Conflict((*path, "shift_choices"), f"A group with `{other}` works no shifts.", "Remove one of the two.")
    elif [group.staff, on_shifts, group.arrivals].count(None) != 2:
        yield Conflict(path, "A group comes to work in exactly one way.", "Give one of `staff`, `shifts`, `arrivals`.")
    for key, used, needed, present in (
        ("absence", group.absence, "shifts", on_shifts),
        ("lateness", group.lateness.mean, "shifts", on_shifts),
        ("contract", group.contract, "shifts", on_shifts),
        ("pool", group.pool, "arrivals", group.arrivals),
        ("patience", group.patience.mean, "arrivals", group.arrivals),
    ):
        if used and not present:
            yield Conflict((*path, key), f"`{key}` applies only to a group with `{needed}`.", "Remove it.")
    if group.arrivals:
        yield from in_arrivals((*path, "arrivals"), group.arrivals)
    for name, shift in (group.shifts or {}).items():
        yield from _in_breaks((*path, "shifts", name, "breaks"), shift)


def in_employment(path: KeyPath, group: Group) -> Iterator[Conflict]:
    if group.at_least and group.arrivals:
        yield Conflict((*path, "at_least"), "Walk-ins, who come by `arrivals`, have no posts.", "Remove `at_least`.")
    if choices := group.shift_choices:
        if choices.starts and choices.start_every:
            cause = "The starts are given twice."
            yield Conflict((*path, "shift_choices"), cause, "Give either `starts` or `start_every`.")
        elif len(choices.times) > limits.SHIFT_CHOICES:
            cause = f"These make {len(choices.times):,} shifts, which is over the limit of {limits.SHIFT_CHOICES}."
            yield Conflict((*path, "shift_choices"), cause, "Give fewer `lengths`, or fewer starts.")
    if group.cost.extra and not group.cost.per_hour:
        cause = "`extra` multiplies the group's `per_hour`, which is 0."
        yield Conflict((*path, "cost", "extra"), cause, "Give `per_hour` beside it, or remove `extra`.")
    for place, extra in enumerate(group.cost.extra or ()):
        if (extra.start is None) != (extra.end is None):
            cause = "These hours need both a `start` and an `end`."
            yield Conflict((*path, "cost", "extra", place), cause, "Give both, or for whole days, neither.")


def _in_breaks(path: KeyPath, shift: Shift) -> Iterator[Conflict]:
    hours = f"{format_clock(shift.start)} to {format_clock(shift.end)}"
    if any(end > shift.length for _, end in shift.pauses):
        yield Conflict(path, f"A break lies outside its shift, {hours}.", "Move it inside, as [start, end].")
    elif any(begin == end for begin, end in shift.pauses):
        yield Conflict(path, "A break ends when it begins.", "Give it a later end, or remove it.")
    elif any(later[0] < earlier[1] for earlier, later in pairwise(shift.pauses)):
        yield Conflict(path, "Two breaks overlap.", "Join them into one.")
    elif sum(end - begin for begin, end in shift.pauses) == shift.length:
        yield Conflict(path, f"Breaks fill the whole shift, {hours}.", "Shorten them.")


def in_staffing(scenario: Scenario) -> Iterator[Conflict]:
    for name, group in scenario.predictors.items():
        if group.awaits_shifts and scenario.is_batch:
            cause = "`shift_choices` are for a week's work, and a batch has none."
            remedy = "Give the group `shifts`, or make the tasks rounds or a stream."
            yield Conflict(("predictors", name, "shift_choices"), cause, remedy)
    coming = [team for team in scenario.teams if team.can_come]
    groups = scenario.predictors.values()
    if any([group.staff, group.shifts, group.arrivals].count(None) == 3 for group in groups):
        return  # already reported, or left for a plan to staff
    if not coming:
        remedy = "Give a group or a shift `staff` above 0 and `absence` below 100%, or walk-ins a `per_hour` above 0."
        yield Conflict(("predictors",), "Nobody can ever come.", remedy)
        return
    for task_class in scenario.task_classes:
        takers = [team for team in coming if team.group.skill(task_class.name)]
        if not takers and task_class.name is not None:
            remedy = "Add it to the `takes` of a group that has people."
            yield Conflict(("tasks", "classes", task_class.name), "Nobody takes this class.", remedy)
        elif takers and not any(team.group.may_give(1) for team in takers):
            path = ("predictors", takers[0].group_name, "from_label")
            yield Conflict(path, "Nobody may give a task's first label.", "Staff a group that has no `from_label`.")
