"""The classes that fall behind because only some groups may take them."""

from dataclasses import dataclass

from crowdsim.analysis.targets import ON_TIME
from crowdsim.estimate.posts import posts_by_minute
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import HOUR, MINUTE
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.judging.guards import MAY_DROP
from crowdsim.studies.planning.rota import staffed_teams

_HELD_UP = (*ON_TIME, "abandoned", "backlog_cleared")  # the targets that too few people would miss


@dataclass(frozen=True)
class Takers:
    """Those who may take one class."""

    task_class: str
    groups: list[str]
    posts: int
    closed_hours: float  # in a week, with none of them on the rota


def takers_of(scenario: Scenario, task_class: str) -> Takers:
    groups = [name for name, group in scenario.predictors.items() if group.skill(task_class)]
    posts = sum(team.headcount for team in staffed_teams(scenario).values() if team.group_name in groups)
    closed_minutes = int((posts_by_minute(scenario, task_class) == 0).sum())
    return Takers(task_class, groups, posts, closed_minutes * MINUTE / HOUR)


def short_of_takers(tested: Tested) -> list[Takers]:
    """List the classes that not every group may take, and that pile up, are late or run out of people."""
    scenario, sample = tested.scenario, tested.sample
    missed = (one.target for one in tested.assessment.unmet.values() if one.target and one.verdict == "missed")
    short = {target.task_class for target in missed if target.measure in _HELD_UP} | set(sample.overloaded_classes)
    short |= {name for name, own in sample.classes.items() if own.mean("below_quota") > MAY_DROP}
    found = (takers_of(scenario, name) for name in scenario.tasks.classes or () if name in short)
    return [one for one in found if len(one.groups) < len(scenario.predictors)]
