"""Keys that are each valid, but cannot stand together in a scenario."""

import math
from collections.abc import Iterator
from itertools import pairwise

from crowdsim.errors import InputError, Problem
from crowdsim.scenario import limits
from crowdsim.scenario.document import Conflict, KeyPath
from crowdsim.scenario.model import Arrivals, Group, Scenario, Shift, TimeTarget
from crowdsim.scenario.units import format_clock, format_duration


def conflicts(scenario: Scenario) -> Iterator[Conflict]:
    yield from _in_tasks(scenario)
    yield from _in_timing(scenario)
    for name, group in scenario.predictors.items():
        yield from _in_accuracy(("predictors", name), group)
        yield from _in_presence(("predictors", name), group)
        yield from _in_employment(("predictors", name), group)
    yield from _in_staffing(scenario)
    yield from _in_policies(scenario)
    yield from _in_stopping_rule(scenario)
    yield from _in_prices(scenario)


def _in_prices(scenario: Scenario) -> Iterator[Conflict]:
    sections = [scenario.targets, *(scenario.tasks.classes or {}).values()]
    is_timed = any(isinstance(value, TimeTarget) for section in sections for _, value in section)
    if scenario.prices and scenario.prices.late and not is_timed:
        remedy = "Add `on_time` or `started_on_time` under targets, or remove this price."
        yield Conflict(("prices", "late"), "Nothing says when a task is late.", remedy)


def refuse_if_shifts_are_missing(scenario: Scenario) -> None:
    """A group with only `shift_choices` is sound in a file, but cannot be simulated until a plan has chosen."""
    cause = "This group has `shift_choices`, but no `shifts` yet."
    remedy = "Let crowdsim plan choose them and use the scenario that it writes, or add `shifts` of your own."
    waiting = [name for name, group in scenario.predictors.items() if group.awaits_shifts]
    if waiting:
        raise InputError(*(Problem(cause, remedy, scenario.file, key=f"predictors.{name}") for name in waiting))


def _in_arrivals(path: KeyPath, arrivals: Arrivals) -> Iterator[Conflict]:
    if (arrivals.per_hour is None) == (arrivals.per_day is None):
        yield Conflict(path, "Arrivals need exactly one rate.", "Give either `per_hour` or `per_day`.")


def _in_tasks(scenario: Scenario) -> Iterator[Conflict]:
    tasks = scenario.tasks
    if (tasks.count is None) == (tasks.arrivals is None):
        yield Conflict(("tasks",), "Tasks come as a batch or as a stream.", "Give either `count` or `arrivals`.")
    elif tasks.every and tasks.count is None:
        yield Conflict(("tasks", "every"), "A stream has no rounds.", "Remove `every`, or give `count` for `arrivals`.")
    if tasks.arrivals:
        yield from _in_arrivals(("tasks", "arrivals"), tasks.arrivals)
        if 0 in (tasks.arrivals.per_hour, tasks.arrivals.per_day):
            yield Conflict(("tasks", "arrivals"), "At a rate of 0 no task ever comes.", "Write a rate above 0.")
    total = math.fsum(load.share for load in scenario.task_classes)
    if abs(total - 1) > 1e-6:
        cause = f"The classes' shares sum to {total * 100:g}%, not 100%."
        yield Conflict(("tasks", "classes"), cause, "Change a `share`, or add a class for the rest.")


def _in_timing(scenario: Scenario) -> Iterator[Conflict]:
    tasks = scenario.tasks
    if scenario.is_batch:
        if scenario.warmup:
            yield Conflict(("warmup",), "A batch has no warm-up.", "Remove `warmup`, or make rounds with `every`.")
    elif scenario.duration is None:
        if tasks.every or tasks.arrivals:
            yield Conflict(("duration",), "Rounds and streams need a `duration`.", "Add one, such as duration: 28d.")
    elif scenario.warmup >= scenario.duration:
        cause = f"The warm-up takes the whole `duration` of {format_duration(scenario.duration)}."
        yield Conflict(("warmup",), cause, "Shorten `warmup`, or lengthen `duration`.")
    elif tasks.every and math.ceil(scenario.warmup / tasks.every) * tasks.every >= scenario.duration:
        yield Conflict(("warmup",), "No round comes after the warm-up.", "Shorten `warmup`, or lengthen `duration`.")


def _in_accuracy(path: KeyPath, group: Group) -> Iterator[Conflict]:
    given = (group.accuracy is not None, group.sensitivity is not None, group.specificity is not None)
    if given not in ((True, False, False), (False, True, True)):
        cause = "The group's accuracy is " + ("given twice." if given[0] else "missing or incomplete.")
        yield Conflict(path, cause, "Give either `accuracy`, or both `sensitivity` and `specificity`.")
    if group.gold and group.assumed_accuracy is not None:
        cause = "The dispatcher cannot both test the group and assume its accuracy."
        yield Conflict((*path, "assumed_accuracy"), cause, "Keep either `gold` or `assumed_accuracy`.")
    if group.to_label is not None and group.from_label > group.to_label:
        cause = f"`from_label` ({group.from_label}) is above `to_label` ({group.to_label})."
        yield Conflict((*path, "from_label"), cause, "Lower the first, or raise the second.")


def _in_presence(path: KeyPath, group: Group) -> Iterator[Conflict]:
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
        yield from _in_arrivals((*path, "arrivals"), group.arrivals)
    for name, shift in (group.shifts or {}).items():
        yield from _in_breaks((*path, "shifts", name, "breaks"), shift)


def _in_employment(path: KeyPath, group: Group) -> Iterator[Conflict]:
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


def _in_staffing(scenario: Scenario) -> Iterator[Conflict]:
    coming = [team for team in scenario.teams if team.can_come]
    groups = scenario.predictors.values()
    if any([group.staff, group.shifts, group.arrivals].count(None) == 3 for group in groups):
        return  # already reported, or left for a plan to staff
    if not coming:
        remedy = "Give a group or a shift `staff` above 0 and `absence` below 100%, or walk-ins a `per_hour` above 0."
        yield Conflict(("predictors",), "Nobody can ever come.", remedy)
    elif not any(team.group.may_give(1) for team in coming):
        path = ("predictors", coming[0].group_name, "from_label")
        yield Conflict(path, "Nobody may give a task's first label.", "Staff a group that has no `from_label`.")


def _in_policies(scenario: Scenario) -> Iterator[Conflict]:
    rules, policies = scenario.dispatch, scenario.policies
    if not policies:
        yield Conflict(("dispatch",), "Nothing says when a task has had enough labels.", STOPPING_RULES)
    if "uni" in policies and rules.labels_per_task is None:
        cause = "`uni` gives every task the same number of labels, but none is set."
        yield Conflict(("dispatch", "policies"), cause, "Add `labels_per_task` under dispatch.")
    adaptive = [policy for policy in policies if policy != "uni"]
    if adaptive and not scenario.has_stopping_rule:
        yield Conflict(("dispatch", "policies"), f"Under {' and '.join(adaptive)} nothing ends a task.", STOPPING_RULES)
    if rules.agree and not adaptive:
        cause = "`agree` has no effect under uni, the only one of the `policies`."
        yield Conflict(("dispatch", "agree"), cause, "Add an adaptive policy such as oldest, or remove `agree`.")


STOPPING_RULES = "Set `confidence`, `agree`, `max_labels`, `decide_by` or, for a batch or uni, `labels_per_task`."


def _in_stopping_rule(scenario: Scenario) -> Iterator[Conflict]:
    rules = scenario.dispatch
    for key, least in (("min_labels", rules.min_labels), ("agree", rules.agree or 0)):
        if rules.max_labels is not None and least > rules.max_labels:
            cause = f"`{key}` ({least}) is above `max_labels` ({rules.max_labels})."
            yield Conflict(("dispatch", key), cause, "Lower the first, or raise the second.")
    if rules.confidence is None:
        return
    for load in scenario.task_classes:
        for side, prior in (("positive", load.prevalence), ("negative", 1 - load.prevalence)):
            if prior >= getattr(rules.confidence, side) - 1e-12:
                tasks = f"a task of class {load.name}" if load.name else "a task"
                cause = f"At this `prevalence`, {tasks} is {prior * 100:g}% sure to be {side} before anyone looks."
                remedy = f"Set the {side} confidence above that, as confidence: {{positive: ..., negative: ...}}."
                if prior == 1:
                    remedy = "Write a prevalence between 0 and 1: one in a hundred is 1%."
                yield Conflict(("dispatch", "confidence"), cause, remedy)
                return
