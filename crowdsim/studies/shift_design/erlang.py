"""The rota that workforce tools give: each hour sized alone by Erlang C, and then covered at least cost."""

import math
from dataclasses import replace
from itertools import count

import numpy as np

from crowdsim.analysis.measuring.timeliness import TIME_TARGETS, time_targets
from crowdsim.scenario.model import Scenario, TimeTarget
from crowdsim.scenario.values.units import HOUR, MINUTE
from crowdsim.studies.planning.rota import shifts_key
from crowdsim.studies.shift_design.cover import cheapest_cover
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.menu import menu_of_choices
from crowdsim.studies.shift_design.naming import as_shifts
from crowdsim.studies.shift_design.workload import people_busy, stages_of, tasks_by_hour
from crowdsim.studies.variations import Settings


def erlang_c_people(busy: float, share: float, wait: float) -> int:
    """The fewest servers of an M/M/c queue with this offered load, for this share to wait no more than `wait`.

    `wait` is in mean service times. Erlang's (1917) delay formula comes from the recursion for his loss formula.
    """
    if not busy:
        return 0
    lost = 1.0
    for people in count(1):
        lost = busy * lost / (people + busy * lost)
        if people > busy:
            delayed = lost / (1 - busy / people * (1 - lost))
            if 1 - delayed * math.exp(-(people - busy) * wait) >= share:
                break
    return people


def erlang_rota(design: Design, labels: float) -> Settings | None:
    """For so many labels a task. None unless one group serves one stream, and all tasks have the same time targets."""
    need = _need(design, round(labels, 1))
    if need is None:
        return None
    (name,) = design.groups
    least = np.maximum(np.repeat(need, HOUR // MINUTE), design.menus[name].least)
    days = [day.tobytes() for day in least.reshape(7, -1)]
    menu = menu_of_choices(design.scenario, name, [days.index(day) for day in days])
    menu = replace(menu, is_same_all_week=design.menus[name].is_same_all_week)
    rota = design.remembered(("erlang", least.tobytes()), lambda: cheapest_cover(menu, least))
    return None if rota is None else {shifts_key(name): as_shifts(menu, rota)}


def _need(design: Design, labels: float) -> np.ndarray | None:
    """The posts for each hour. Like those tools, it adds for absence and breaks after sizing the queue."""
    scenario, targets = design.scenario, _shared_targets(design.scenario)
    is_one_queue = len(scenario.predictors) == 1 and all(demand.arrivals for demand in scenario.tasks.demands)
    if not (design.groups and targets and is_one_queue) or scenario.has_steps:
        return None
    ((name, group),) = scenario.predictors.items()
    menu, busy = design.menus[name], people_busy(scenario, name)
    label_time = HOUR * busy.sum() / tasks_by_hour(scenario, name).sum()
    service = sum(stage.task_class.share * stage.service(group).mean for stage in stages_of(scenario, name))
    waits = [target.within - (service if measure == "on_time" else 0) for measure, target in targets.items()]
    attending = (1 - group.absence) * menu.at_work.sum() / menu.hours.sum()
    if not label_time or not attending or min(waits) < 0:
        return None
    needs = [
        [erlang_c_people(load, target.share, wait / label_time) for load in labels * busy]
        for target, wait in zip(targets.values(), waits, strict=True)
    ]
    return np.ceil(np.max(needs, axis=0) / attending - 0.5).astype(int)


def _shared_targets(scenario: Scenario) -> dict[str, TimeTarget]:
    """The time targets by their measure. There are none if classes differ in one, or only some hours count."""
    by_class = {measure: set(time_targets(scenario, measure)) for measure in TIME_TARGETS}
    if any(len(own) > 1 for own in by_class.values()):
        return {}
    targets = {measure: target for measure, (target,) in by_class.items() if target}
    return {} if any(target.counting for target in targets.values()) else targets
