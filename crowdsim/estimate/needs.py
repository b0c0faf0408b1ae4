"""The labels that one task of each class takes at each of its stages, leaving queues and deadlines aside."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from crowdsim.dispatch.setup import set_up
from crowdsim.estimate.named_votes import NamedPanel
from crowdsim.estimate.protocol import passage
from crowdsim.estimate.votes import LONGEST, Panel, Pattern
from crowdsim.estimate.workload import tasks_by_class
from crowdsim.scenario.model import Scenario, Stage
from crowdsim.scenario.policies import is_uniform

_NEVER_SETTLED = 0.02  # the share of tasks still open after LONGEST labels, beyond which no estimate is given


@dataclass(frozen=True)
class ClassNeeds:
    reached: np.ndarray  # for each stage, the share of tasks that get so far
    labels: np.ndarray  # likewise the labels that it takes, for each task of the class
    most_labels: int  # that its people can give one task
    patterns: list[Pattern]
    exhausted: float = 0.0  # the share of tasks that run out of people before the rule closes them
    open_ended: bool = False  # tasks take labels until a deadline or nobody is left, so there is no estimate
    is_known: bool = True  # how far tasks get


def class_needs(scenario: Scenario, policy: str) -> list[ClassNeeds]:
    """Return those of each class. Classes that differ in nothing that matters here are worked out once."""
    setup, groups = set_up(scenario, policy), scenario.predictors.values()
    known: dict[str, ClassNeeds] = {}
    needs = []
    for _, grouped in groupby(scenario.stages, lambda stage: stage.class_number):
        stages = list(grouped)
        task_class = stages[0].task_class
        skills = [group.skill(task_class.name) for group in groups]
        rates = [skill and skill.model_dump(exclude={"service", "per_label", "after"}) for skill in skills]
        if (key := repr((task_class.dispatch, task_class.prevalence, task_class.answers, rates))) not in known:
            panel = NamedPanel(scenario, stages, policy) if scenario.answers else Panel(scenario, task_class)
            if task_class.dispatch.steps:
                way = panel.passage() if isinstance(panel, NamedPanel) else passage(panel, setup, stages)
                known[key] = ClassNeeds(*way, panel.most_labels, [])
            else:
                known[key] = _by_rule(panel, policy, stages)
        needs.append(known[key])
    return _within_budget(scenario, needs) if scenario.has_budget else needs


def _by_rule(panel: Panel, policy: str, stages: list[Stage]) -> ClassNeeds:
    scenario, dispatch, prevalence = panel.scenario, panel.dispatch, stages[0].task_class.prevalence
    reach = panel.reach(policy, prevalence)
    settles = is_uniform(policy) or bool(dispatch.confidence or dispatch.agree or dispatch.max_labels)
    is_endless = not is_uniform(policy) and len(reach) == LONGEST and reach[-1] > _NEVER_SETTLED
    by_stage = np.split(reach, [stage.last_label for stage in stages if stage.last_label])
    has_patterns = settles and scenario.has_accuracy and not scenario.machine  # a score gives each task its own
    has_patterns &= not scenario.beliefs_change
    return ClassNeeds(
        reached=np.array([own[:1].sum() for own in by_stage]),
        labels=np.array([own.sum() for own in by_stage]),
        most_labels=panel.most_labels,
        patterns=panel.patterns(policy, prevalence) if has_patterns else [],
        exhausted=panel.exhausted(policy, prevalence) if settles or scenario.has_budget else 0.0,
        open_ended=is_endless or not settles,
        is_known=not is_endless,
    )


def _within_budget(scenario: Scenario, needs: list[ClassNeeds]) -> list[ClassNeeds]:
    """A budget that runs out cuts later labels more than earlier ones, so how far tasks get is then not known."""
    tasks = tasks_by_class(scenario)
    budget = float(tasks @ [one.dispatch.labels_per_task or 0 for one in scenario.task_classes])
    wanted = float(tasks @ [one.labels.sum() for one in needs])
    if wanted <= budget * (1 + 1e-9) and all(one.is_known for one in needs):
        return [replace(one, open_ended=False) for one in needs]
    return [replace(one, labels=one.labels * (budget / wanted), open_ended=False, is_known=False) for one in needs]
