"""Which tasks come, in words."""

from collections.abc import Iterator, Sequence

from crowdsim.report.common.names import Nouns, week_time
from crowdsim.report.common.said_back.answers import about_answers, about_lure
from crowdsim.report.common.said_back.values import arrivals_text, time_taken
from crowdsim.report.common.wording import (
    capital,
    counted,
    listed,
    share,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.scenario.model import Demand, Scenario, TaskClass


def about_tasks(scenario: Scenario, nouns: Nouns) -> Iterator[str]:
    """Say what holds for all the tasks."""
    tasks, classes = scenario.tasks, scenario.task_classes
    yield from _demand(scenario, tasks, nouns)
    if scenario.answers:
        yield about_answers(scenario)
    elif _has_prevalence(scenario):
        positive = f"In all, {share(scenario.prevalence)}" if tasks.classes else stated_share(tasks.prevalence)
        yield f"{positive} are truly positive."
    if tasks.classes:
        yield _order(classes)
    else:
        yield from _waiting(classes[0], nouns)
    if scenario.has_accuracy and tasks.correlation:
        yield f"Some are hard for everyone: errors on the same one have a correlation of {stated(tasks.correlation)}."
    elif scenario.has_accuracy:
        yield "People err independently of each other."
    if len(scenario.answers) > 2:
        yield about_lure(scenario, nouns)


def about_class(scenario: Scenario, task_class: TaskClass, nouns: Nouns) -> Iterator[str]:
    """Say what holds for one class."""
    positive = f"{stated_share(task_class.prevalence)} are truly positive"
    if task_class.answers:
        positive = listed(f"{stated_share(part)} are truly “{name}”" for name, part in task_class.answers.items())
    if scenario.tasks.has_demand:
        part = f"{stated_share(task_class.share)} of {nouns.tasks}"
        yield f"{part}, of which {positive}." if _has_prevalence(scenario) else f"{part}."
    else:
        yield from _demand(scenario, task_class.demand, nouns) if task_class.demand else ["No new ones arrive."]
        if _has_prevalence(scenario):
            yield f"{positive}."
    if task_class.service:
        yield f"{capital(nouns.a_label)} on one takes {time_taken(task_class.service)}."
    yield from _waiting(task_class, nouns)


def _has_prevalence(scenario: Scenario) -> bool:
    """With trouble, the run itself settles which checks are positive."""
    return scenario.has_accuracy and not scenario.trouble


def _demand(scenario: Scenario, demand: Demand, nouns: Nouns) -> Iterator[str]:
    size = counted(demand.count or 0, nouns.task)
    if demand.arrivals:
        yield f"{capital(nouns.tasks)} arrive at random, {arrivals_text(demand.arrivals)}."
    elif demand.checks_sites and demand.every:
        yield f"Each site falls due every {stated_duration(demand.every)}, unless it has an interval of its own."
    elif demand.every:
        yield f"A round of {size} comes every {stated_duration(demand.every)}, from {week_time(scenario.starts)}."
    elif demand.count:
        yield f"One batch of {size} is ready on {week_time(scenario.starts)}."


def _order(classes: Sequence[TaskClass]) -> str:
    lines: dict[int, list[str]] = {}
    for one in sorted(classes, key=lambda one: one.priority):
        lines.setdefault(one.priority, []).append(str(one.name))
    if len(lines) == len(classes):
        return f"Classes are served in this order: {', '.join(name for (name,) in lines.values())}."
    if len(lines) == 1:
        return "All classes share one line."
    named = (listed(names) + " in one line" * (len(names) > 1) for names in lines.values())
    return f"Classes are served in this order: {'; then '.join(named)}."


def _waiting(task_class: TaskClass, nouns: Nouns) -> Iterator[str]:
    if task_class.backlog:
        yield f"A backlog of {counted(task_class.backlog, nouns.task)} is waiting at the start."
    if task_class.patience:
        yield f"One that nobody has begun leaves after {time_taken(task_class.patience)}."
    if task_class.decide_by:
        yield f"One still open after {stated_duration(task_class.decide_by)} is decided on the {nouns.labels} it has."
