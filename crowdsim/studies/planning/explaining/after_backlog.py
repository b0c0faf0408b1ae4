"""Which of a plan's posts are there only for the opening backlog. Nobody should be employed for good for those."""

from dataclasses import dataclass

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.confirmation import FEWEST_TO_CONFIRM, Tested, confirm, measure_at
from crowdsim.studies.planning.explaining.people import People, people_for
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.planning.rota import shifts_key, staffed_teams
from crowdsim.studies.planning.searching.ranges import valid
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.variations import Settings


@dataclass(frozen=True)
class AfterBacklog:
    """A smaller rota that holds without the backlog."""

    tested: Tested  # its settings are the posts that differ from the plan's
    change: Estimate | None  # in spending since the plan, paired
    people: People


def after_backlog(plan: Plan, spending: str) -> AfterBacklog | None:
    """Take posts from the groups that work off the backlog, for as long as the service would hold without it."""
    planned = plan.tested.scenario
    if planned.is_batch or not planned.opening_backlog or plan.fresh.criteria.minimise != "cost":
        return None
    cleared = valid(planned, _without_backlog(planned))
    if cleared is None:
        return None
    evaluator = Evaluator(cleared, plan.fresh.policy, plan.fresh.compute, plan.fresh.criteria)
    for settings in reversed(_ever_fewer_posts(evaluator, _posts_on_backlog(plan))):
        tested = confirm(evaluator, settings)
        if tested.assessment.verdict == "met":
            before = evaluator.sample_today(len(tested.sample))
            change = amount_change(cleared, tested.sample, before, spending)
            return AfterBacklog(tested, change, people_for(tested.scenario, planned))
    return None


def _without_backlog(scenario: Scenario) -> Settings:
    """A class that is only a backlog keeps one task, since other keys may name it."""
    settings: Settings = {"tasks.backlog": None, "targets.backlog_cleared": None}
    for name, keys in (scenario.tasks.classes or {}).items():
        is_only_a_backlog = not (keys.share or keys.has_demand)
        settings[f"tasks.classes.{name}.backlog"] = 1 if is_only_a_backlog else None
        settings[f"tasks.classes.{name}.backlog_cleared"] = None
    return settings


def _posts_on_backlog(plan: Plan) -> dict[str, int]:
    """Give the posts that the search was free to change, in the groups that may take a class with a backlog."""
    scenario = plan.tested.scenario
    classes = [one.name for one in scenario.task_classes if one.backlog]
    return {
        key: team.headcount
        for key, team in staffed_teams(scenario).items()
        if any(team.group.skill(name) for name in classes)
        and (len(plan.searched.get(key, ())) > 1 or shifts_key(team.group_name) in plan.searched)
    }


def _ever_fewer_posts(evaluator: Evaluator, posts: dict[str, int]) -> list[Settings]:
    """List rotas that pass a first look, each with one post fewer than the one before."""
    rotas: list[Settings] = [{}]
    for key, count in posts.items():
        for fewer in reversed(range(count)):
            trial = evaluator.trial(rotas[-1] | {key: fewer})
            if trial is None or measure_at(evaluator, trial, FEWEST_TO_CONFIRM).assessment.verdict != "met":
                break
            rotas.append(trial.settings)
    return rotas[1:]
