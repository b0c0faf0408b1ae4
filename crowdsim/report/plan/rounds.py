"""What a plan says of its rounds on a map."""

from collections.abc import Iterator

from crowdsim.report.common.wording import counted, duration, mean, share, stated_duration
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.judging.guards import MAY_DROP
from crowdsim.studies.planning.rounds import interval_values
from crowdsim.studies.planning.study import PlanStudy


def interval_clause(scenario: Scenario) -> str:
    """', checking each site every 12 h (2 keep their own interval)', where a plan may choose that time."""
    if not (interval_values(scenario) and scenario.map):
        return ""
    own = sum(bool(site.every and site.weight) for site in scenario.map.sites.values())
    others = f" ({counted(own, 'keeps its', 'keep their')} own interval)" if own else ""
    return f", checking each site every {stated_duration(_interval(scenario))}{others}"


def _interval(scenario: Scenario) -> float:
    return next(demand.every or 0 for demand in scenario.tasks.demands if demand.checks_sites)


def sentences(study: PlanStudy) -> Iterator[str]:
    """Say how long trouble and sites wait under the plan, and how long they do today."""
    assert study.best and study.margins
    outcome, today = study.best.tested.outcome, study.margins.today

    def time(measure: str) -> str:
        before = f" ({mean(today.outcome.figures[measure], duration)} today)" if today else ""
        return mean(outcome.figures[measure], duration) + before

    if outcome.figures["time_to_find_mean"]:
        yield f"On average, trouble is found after {time('time_to_find_mean')}."
    if outcome.figures["between_visits_max"]:
        yield f"The longest that a site goes without a visit is {time('between_visits_max')}."
    for key in interval_values(study.scenario):
        if _interval(study.best.tested.scenario) > _interval(study.scenario):
            yield (
                f"Sites are checked less often than today's every {stated_duration(_interval(study.scenario))}. "
                f"To see the plan with today's rounds, pass --lock {key}."
            )
    if study.scenario.map and not study.scenario.map.streets:
        yield "The map has no streets, so travel is in straight lines. Real streets may call for more posts."
    if outcome.mean("rounds_skipped") > MAY_DROP:
        yield f"Take care: {share(outcome.mean('rounds_skipped'))} of checks are skipped."
