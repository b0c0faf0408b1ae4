"""The guards, which keep a plan from saving on what the targets do not name. docs/planning.md states them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crowdsim.analysis.estimates import Estimate, share_of_tasks, student
from crowdsim.analysis.sample import OVERLOAD, Sample
from crowdsim.analysis.targets import Judgement, Target, Verdict, excess, leaving_limits, targets_of, verdict
from crowdsim.estimate.posts import least_posts, posts_of_group
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.judging.blocks import on_hours
from crowdsim.studies.planning.judging.requirements import Requirement, on_target
from crowdsim.studies.planning.rounds import found_at_usual_sites, skip_limits
from crowdsim.studies.planning.trials import Evaluator

# The names of requirements.
KEEPING_UP, MISSES, UNSEEN, SKIPPED = "overloaded", "missed", "never_labelled", "rounds_skipped"
NO_WORSE_THAN_TODAY = ("unfinished", "cut_short")
MAY_DROP = 0.01
MISSES_OVER_ERROR = 1.5
# In half-widths of an interval. A search looks at hundreds of plans, so chance alone would pass a mere 95% level.
_NO_SIGN, _CLEAR, _BEYOND_DOUBT = 0.5, 1.0, 1.6
_ENOUGH_RUNS = 160  # after which a rise in misses counts if it is clear


def on_guards(evaluator: Evaluator, plan: Scenario, sample: Sample) -> dict[str, Requirement]:
    """Judge all that these runs can tell, which leaves out the year. An overloaded plan fails even without guards."""
    guards = evaluator.criteria.guards
    found = {KEEPING_UP: on_keeping_up(sample)} | dict(on_at_least(evaluator.today.scenario, plan))
    if "hours" in guards:
        found |= on_hours(evaluator.guarded_hours, sample)
    if "misses" in guards and plan.has_accuracy:
        found |= {one.name: _on_misses(evaluator, sample, one) for one in _unlimited_misses(plan)}
    if "work" in guards:
        found |= _on_dropped_work(evaluator, sample)
    if guards and plan.check_intervals:
        found |= {name: one for name, one in _on_rounds(evaluator, plan, sample) if one.guard in guards}
    return {name: one for name, one in found.items() if name not in evaluator.criteria.waived}


def on_at_least(today: Scenario, plan: Scenario) -> Iterator[tuple[str, Requirement]]:
    """Judge each group's fewest posts, which takes no runs."""
    for name, group in today.predictors.items():
        if group.at_least and name in plan.predictors:
            least = least_posts(today, name)
            lacking = np.maximum(least - posts_of_group(plan, name), 0).sum() / max(least.sum(), 1)
            found: Verdict = "missed" if lacking else "met"
            yield f"at_least.{name}", Requirement(found, lacking and 0.5 + 2 * lacking, None, guard="at_least")


def on_keeping_up(sample: Sample) -> Requirement:
    """The shortfall is steep, since a share on time stays near 0 until the service keeps up, and shows no way out."""
    growth, arrivals = sample.mean("backlog_growth"), sample.mean("arrivals_between")
    if sample.beyond_capacity:
        left_undone = max(1 - 1 / sample.load, 0)
    elif growth > OVERLOAD * arrivals:
        left_undone = growth / max(arrivals, 1)
    elif sample.overloaded:
        left_undone = 0.0
    else:
        return Requirement("met", 0.0, None, guard="keeps_up")
    # A few runs can hide an overload, so growth that might be chance is unclear.
    return Requirement("missed" if sample.overloaded else "unclear", 0.5 + 10 * left_undone, None, guard="keeps_up")


def _unlimited_misses(scenario: Scenario) -> Iterator[Target]:
    """Go through the misses, or each answer's, that have no target for all tasks or in every class.

    A target on `found` limits them too.
    """
    targets = [target for target in targets_of(scenario) if target.measure in (MISSES, "found")]
    answers: Sequence[str | None] = scenario.answers
    for answer in answers or [None]:
        limited = {target.task_class for target in targets if target.answer == answer}
        if None not in limited and limited != {one.name for one in scenario.task_classes}:
            yield Target(MISSES, 0.0, answer=answer)


def _on_misses(evaluator: Evaluator, sample: Sample, misses: Target) -> Requirement:
    measure = misses.own_measure
    estimate, today = sample.estimate(measure), evaluator.sample_today(len(sample))
    allowed = MISSES_OVER_ERROR * _error_target(evaluator.today.scenario)
    limit = replace(misses, limit=max(allowed, today.mean(measure)))
    rises = (student(sample.values(measure) - allowed), sample.difference(today, measure))
    clarity = min(map(_half_widths_above_zero, rises))
    found: Verdict = "met" if clarity <= _NO_SIGN else "missed" if clarity > _BEYOND_DOUBT else "unclear"
    shortfall = math.log1p(excess(estimate.mean, limit.limit)) if estimate and clarity > _CLEAR else 0.0
    if found == "unclear" and len(sample) >= _ENOUGH_RUNS:
        found = "missed" if shortfall else "met"
    return Requirement(found, shortfall, estimate, limit, "misses")


def _error_target(scenario: Scenario) -> float:
    """Give that of all tasks, or else the mean of the classes' own. Where there is none, it counts as 0."""
    limits = {target.task_class: target.limit for target in targets_of(scenario) if target.measure == "error"}
    return limits.get(None) or sum(one.share * limits.get(one.name, 0) for one in scenario.task_classes)


def _half_widths_above_zero(rise: Estimate | None) -> float:
    if rise is None or rise.low is None or rise.mean <= 0:
        return 0.0
    return rise.mean / (rise.mean - rise.low) if rise.low < rise.mean else math.inf


def _on_dropped_work(evaluator: Evaluator, sample: Sample) -> Iterator[tuple[str, Requirement]]:
    for measure in NO_WORSE_THAN_TODAY:
        yield measure, _small_or_as_today(evaluator, sample, measure)
    unseen, tasks = sample.counts(UNSEEN)
    for name in _free_to_leave(evaluator.today.scenario):
        unseen = unseen + sample.of_class(name).counts("abandoned")[0]
    yield UNSEEN, _small(share_of_tasks(unseen, tasks), UNSEEN)
    # The opening backlog is in none of the measures above.
    for name, allowed in leaving_limits(evaluator.today.scenario).items():
        left = student(sample.of_class(name).values("backlog_abandoned"))
        if left and left.mean > 0:
            limit = Target("abandoned", allowed, task_class=name)
            yield f"backlog.{limit.name}", replace(_small(left, "abandoned", allowed), target=limit)


def _on_rounds(evaluator: Evaluator, plan: Scenario, sample: Sample) -> Iterator[tuple[str, Requirement]]:
    allowed, worst_site = skip_limits(evaluator.today.scenario, plan, sample, MAY_DROP)
    yield SKIPPED, _small(sample.estimate(SKIPPED), SKIPPED, allowed)
    for limit, estimate in filter(None, (worst_site, found_at_usual_sites(plan, sample))):
        if estimate:
            judged = on_target(Judgement(limit, estimate, verdict(limit, estimate)))
            yield f"sites.{limit.measure}", replace(judged, guard="sites")


def _free_to_leave(scenario: Scenario) -> list[str | None]:
    """Name the classes whose tasks may be abandoned with no target to limit that. A time target counts them late."""
    targets = (target for target in targets_of(scenario) if target.step is None)
    covered = {target.task_class for target in targets if target.is_on_time or target.measure == "abandoned"}
    return [one.name for one in scenario.task_classes if one.patience and not covered & {None, one.name}]


def _small(estimate: Estimate | None, measure: str, allowed: float = MAY_DROP) -> Requirement:
    limit = Target(measure, allowed)
    if estimate is None or estimate.mean == 0:
        return Requirement("met", 0.0, estimate, limit, "work")
    return Requirement(verdict(limit, estimate), math.log1p(excess(estimate.mean, allowed)), estimate, limit, "work")


def _small_or_as_today(evaluator: Evaluator, sample: Sample, measure: str) -> Requirement:
    small = _small(sample.estimate(measure), measure)
    if small.verdict == "met" or small.estimate is None:
        return small
    today = evaluator.sample_today(len(sample))
    limit = Target(measure, max(MAY_DROP, today.mean(measure)))
    no_worse = verdict(Target(measure, 0.0), sample.difference(today, measure))
    if no_worse == "met":
        return Requirement("met", 0.0, small.estimate, limit, "work")
    found: Verdict = "missed" if small.verdict == no_worse == "missed" else "unclear"
    return Requirement(found, math.log1p(excess(small.estimate.mean, limit.limit)), small.estimate, limit, "work")
