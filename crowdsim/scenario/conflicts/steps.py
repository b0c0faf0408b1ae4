"""Conflicts in a protocol's steps, and in the machine."""

from collections.abc import Iterator

from crowdsim.errors import listed, suggest
from crowdsim.scenario.classes import Stage
from crowdsim.scenario.conflicts.targets import in_counting
from crowdsim.scenario.keys.dispatch import REPLACED_BY_STEPS
from crowdsim.scenario.keys.steps import MACHINE, Step
from crowdsim.scenario.model import Scenario, TimeTarget
from crowdsim.scenario.text.document import Conflict, KeyPath


def in_machine(scenario: Scenario) -> Iterator[Conflict]:
    machine = scenario.machine
    if machine is None:
        return
    given = (machine.auc is not None, machine.sensitivity is not None, machine.specificity is not None)
    if given not in ((True, False, False), (False, True, True)):
        cause = "The machine's accuracy is " + ("given twice." if given[0] else "missing or incomplete.")
        yield Conflict(("machine",), cause, "Give either `auc`, or both `sensitivity` and `specificity`.")
    elif machine.separation <= 0:
        cause = "At this `sensitivity` and `specificity` the machine does no better than a guess."
        yield Conflict(("machine",), cause, "Give each as the chance of being right.")
    if MACHINE in scenario.predictors:
        cause = "A step could not tell this group from the `machine`."
        yield Conflict(("predictors", MACHINE), cause, "Give the group another name.")


def in_steps(scenario: Scenario) -> Iterator[Conflict]:
    if not scenario.has_steps:
        return
    yield from _mixed_with_steps(scenario)
    has_voted = set()
    targets: dict[str | None, TimeTarget | None] = {}
    for stage in scenario.stages:
        if stage.step is None:
            continue
        path = (*dispatch_path(scenario, stage.task_class.name, "steps"), stage.step_name or "")
        yield from _in_conditions(scenario, stage, stage.step, (*path, "when"))
        yield from in_counting(path, stage.step)
        if targets.setdefault(stage.step_name, stage.step.on_time) != stage.step.on_time:
            cause = "Steps of one name are measured together, and another class's has a different `on_time`."
            yield Conflict(path, cause, "Give them the same, or give this step another name.")
        if not stage.by_machine:
            yield from _in_people(scenario, stage, stage.step, path)
        elif stage.class_number in has_voted:
            yield Conflict((*path, "by"), "The machine has voted already, and sees no task twice.", "Keep one step.")
        else:
            has_voted.add(stage.class_number)
            yield from _in_machine_step(scenario, stage.step, path)


def dispatch_path(scenario: Scenario, task_class: str | None, key: str) -> KeyPath:
    """Return where this key of a class's stopping rule was written: in the class, or else for all tasks."""
    keys = (scenario.tasks.classes or {}).get(task_class or "")
    if keys and getattr(keys.dispatch, key, None) is not None:
        return ("tasks", "classes", task_class or "", "dispatch", key)
    return ("dispatch", key)


def _mixed_with_steps(scenario: Scenario) -> Iterator[Conflict]:
    """A class's own steps may stand beside the other classes' counts of labels."""
    found: list[KeyPath] = []
    if scenario.dispatch.steps:
        found += [("dispatch", key) for key in REPLACED_BY_STEPS if getattr(scenario.dispatch, key)]
    for name, keys in (scenario.tasks.classes or {}).items():
        if keys.dispatch and (keys.dispatch.steps or scenario.dispatch.steps):
            stated = [key for key in REPLACED_BY_STEPS if getattr(keys.dispatch, key)]
            found += [("tasks", "classes", name, "dispatch", key) for key in stated]
    for name, group in scenario.predictors.items():
        if group.from_label > 1:
            found.append(("predictors", name, "from_label"))
        if group.to_label:
            found.append(("predictors", name, "to_label"))
    for path in found:
        cause = f"`{path[-1]}` cannot be mixed with `steps`, which say who gives how many labels."
        yield Conflict(path, cause, "Remove it, and use each step's `by`, `labels` and `when`.")


def _in_conditions(scenario: Scenario, stage: Stage, step: Step, path: KeyPath) -> Iterator[Conflict]:
    when = step.conditions
    for key in ("score_above", "score_below"):
        if getattr(when, key) and not scenario.machine:
            yield Conflict(path, f"`{key}` looks at a score, and there is no `machine`.", "Add one, or remove this.")
    if when.unsure and not stage.task_class.dispatch.confidence:
        yield Conflict(path, "Nothing says when a task is `unsure`.", "Add `confidence` under dispatch.")
    has_no_scores = (when.score_above or 0) >= (when.score_below or 1)
    if has_no_scores or (when.all_negative and (when.any_positive or when.disagree)):
        yield Conflict(path, "These conditions can never all hold.", "For either one, write two steps.")


def _in_people(scenario: Scenario, stage: Stage, step: Step, path: KeyPath) -> Iterator[Conflict]:
    groups = scenario.predictors
    unknown = [name for name in step.by or () if name not in groups]
    for name in unknown:
        if name == MACHINE:
            yield Conflict((*path, "by"), "The machine cannot share a step with people.", "Give it a step of its own.")
        else:
            yield Conflict((*path, "by"), f"There is no group called {name} in `predictors`.", suggest(name, groups))
    if unknown or any(groups[name].awaits_shifts for name in stage.groups):
        return
    teams = [team for team in scenario.teams if team.group_name in stage.groups and team.can_come]
    who = listed(step.by or ["the groups"])
    if not stage.groups:
        cause = f"Nobody can do this step, since the class {stage.task_class.name} is not in the `takes` of {who}."
        yield Conflict((*path, "by"), cause, "Add it there, name another group, or give the class its own `steps`.")
    elif not teams:
        cause = f"Nobody can do this step, since nobody of {who} ever comes."
        yield Conflict((*path, "by"), cause, "Give them `staff` above 0, or name another group.")


def _in_machine_step(scenario: Scenario, step: Step, path: KeyPath) -> Iterator[Conflict]:
    machine = scenario.machine
    if machine is None:
        yield Conflict((*path, "by"), "There is no `machine`.", "Add one, such as machine: {auc: 0.9, flags: 10%}.")
    elif machine.auc is not None and machine.flags is None:
        cause = "An `auc` alone does not say on which tasks the machine votes yes."
        yield Conflict((*path, "by"), cause, "Add `flags` under machine, such as flags: 10%.")
    if step.labels > 1 or step.service is not None:
        yield Conflict(path, "The machine gives one vote, in no time.", "Remove this step's `labels` and `service`.")
