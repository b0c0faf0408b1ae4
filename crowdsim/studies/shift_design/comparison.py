"""A plan's rota beside the one that Erlang C gives, on the same tasks."""

from dataclasses import dataclass, replace

from crowdsim.analysis.targets import Judgement, judge_parts, targets_of
from crowdsim.studies.planning.confirmation import Tested, measure_at, screened
from crowdsim.studies.planning.rota import post_hours, staffed_teams
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.erlang import erlang_rota


@dataclass(frozen=True)
class Side:
    tested: Tested
    hours: float  # rostered, in a week
    worst_hours: list[Judgement]  # for each time target of all tasks, the hour of the day with the lowest share


@dataclass(frozen=True)
class Comparison:
    plan: Side
    erlang: Side


def compare_with_erlang(plan: Tested, fresh: Evaluator, design: Design) -> Comparison | None:
    """None where Erlang C has no rota to offer. It gets the plan's rule, seeds and number of runs."""
    settings = erlang_rota(design, plan.sample.mean("labels_per_task"))
    trial = settings and fresh.trial(plan.settings | settings)
    if not trial:
        return None
    return Comparison(_side(plan), _side(screened(fresh, measure_at(fresh, trial, plan.assessment.replications))))


def _side(tested: Tested) -> Side:
    timed = (one for one in targets_of(tested.scenario) if one.is_on_time and one.task_class is None)
    by_hour = (judge_parts(tested.sample, replace(target, each="hour")) for target in timed)
    worst = [min(hours, key=lambda one: one.estimate.mean if one.estimate else 1.0) for hours in by_hour if hours]
    hours = sum(team.headcount * post_hours(team) for team in staffed_teams(tested.scenario).values())
    return Side(tested, hours, worst)
