"""What a plan gives up: its misses, false alarms and worst hours, beside today's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.cohorts import Block, Cohort, cohorts_of
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measuring.decisions import by_answer
from crowdsim.analysis.sample import Sample
from crowdsim.estimate.capacity import on_duty
from crowdsim.estimate.posts import posts_by_minute
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.judging.guards import MAY_DROP
from crowdsim.studies.planning.rota import staffed_teams

_MISTAKES = ("missed", "false_alarms")
_DROPPED_WORK = ("never_labelled", "abandoned", "cut_short", "unfinished")  # shown only where there is some
_TASKS_TO_NAME_A_BLOCK = 20  # with fewer, the worst block is merely the unluckiest
_NOTICEABLE_FALL = 0.05


class Share(NamedTuple):
    of_tasks: Estimate | None
    a_period: Estimate | None  # the number of those tasks in a week, or in the batch


class Change(NamedTuple):
    measure: str
    plan: Share
    today: Share
    is_worse: bool  # beyond chance, paired


class BlockShare(NamedTuple):
    block: Block
    on_time: Estimate

    @property
    def margin(self) -> float:
        """How far the share is above its target."""
        return self.on_time.mean - self.block.cohort.target.limit


class Hours(NamedTuple):
    plan: BlockShare
    today: BlockShare | None


class ShortHanded(NamedTuple):
    """A block in which few positives are on time, and too few people are on duty to give a task its labels."""

    positives: BlockShare
    teams: list[Team]  # on duty when there are fewest
    posts: int
    needed: int


@dataclass(frozen=True)
class TradeOff:
    changes: list[Change]
    worst_hours: list[Hours]  # for each kind of time target: of all tasks, then of the positives
    steepest_fall: Hours | None  # the block that loses most since today, if that is noticeable
    short_handed: ShortHanded | None
    has_today: bool  # if not, the figures for today are only the plan's again, and are not to be shown


def trade_off(plan: Tested, today: Tested | None, policy: str) -> TradeOff:
    """Compare two that had the same seeds and the same number of runs. Without a today, the plan stands alone."""
    has_today, today = today is not None, today or plan
    changes = [_change(plan, today, measure) for measure in by_answer(plan.scenario, (*_MISTAKES, *_DROPPED_WORK))]
    shown = [one for one in changes if _is_worth_showing(one)]
    cohorts = cohorts_of(plan.scenario)
    ours, todays = _block_shares(cohorts, plan.sample), _block_shares(cohorts, today.sample)
    worst = []
    for kind in dict.fromkeys(map(_kind, ours)):
        own, before = (_worst([one for one in shares if _kind(one) == kind]) for shares in (ours, todays))
        assert own
        worst.append(Hours(own, before))
    return TradeOff(shown, worst, _steepest_fall(ours, today.sample), _short_handed(plan, ours, policy), has_today)


def _change(plan: Tested, today: Tested, measure: str) -> Change:
    own, before = (
        Share(one.sample.estimate(measure), amount(one.scenario, one.sample, measure)) for one in (plan, today)
    )
    rise = plan.sample.difference(today.sample, measure)
    return Change(measure, own, before, bool(rise and rise.excludes_zero and rise.mean > 0))


def _is_worth_showing(change: Change) -> bool:
    shares = [one.of_tasks.mean for one in (change.plan, change.today) if one.of_tasks]
    return bool(shares) and (change.measure not in _DROPPED_WORK or max(shares) > MAY_DROP / 2)


def _block_shares(cohorts: list[Cohort], sample: Sample) -> list[BlockShare]:
    found = []
    for cohort in cohorts:
        counts = cohort.counts(sample)
        for part in cohort.parts(counts):
            if counts.tasks(part.hours) >= _TASKS_TO_NAME_A_BLOCK and (share := counts.share(part.hours)):
                found.append(BlockShare(Block(cohort, part), share))
    return found


def _kind(share: BlockShare) -> tuple[str, bool]:
    return share.block.cohort.target.measure, share.block.cohort.positive


def _worst(shares: list[BlockShare]) -> BlockShare | None:
    return min(shares, key=lambda one: one.margin, default=None)


def _steepest_fall(shares: list[BlockShare], today: Sample) -> Hours | None:
    def falls() -> Iterator[tuple[float, Hours]]:
        for own in shares:
            before = None if own.block.cohort.positive else own.block.share(today)
            if before and (own.on_time.high or 0) < before.mean:
                yield before.mean - own.on_time.mean, Hours(own, BlockShare(own.block, before))

    fall, hours = max(falls(), key=lambda pair: pair[0], default=(0.0, None))
    return hours if fall > _NOTICEABLE_FALL else None


def _short_handed(plan: Tested, shares: list[BlockShare], policy: str) -> ShortHanded | None:
    scenario = plan.scenario
    late = [one for one in shares if _kind(one) == ("on_time", True) and one.margin < 0]
    for positives in sorted(late, key=lambda one: one.margin):
        task_class = positives.block.cohort.target.task_class
        needed, posts = _people_for_a_positive(plan, policy, task_class), posts_by_minute(scenario, task_class)
        minutes = (60 * np.array(positives.block.part.hours)[:, np.newaxis] + np.arange(60)).ravel()
        short = minutes[(posts[minutes] > 0) & (posts[minutes] < needed)]
        if len(short):
            fewest = short[posts[short].argmin()]
            return ShortHanded(positives, _teams_at(scenario, fewest, task_class), int(posts[fewest]), needed)
    return None


def _people_for_a_positive(plan: Tested, policy: str, task_class: str | None) -> int:
    """Nobody labels a task twice. Under a rule that stops when sure, this is the least that is certain."""
    rules = [one.dispatch for one in plan.scenario.task_classes if task_class in (None, one.name)]
    if is_uniform(policy):
        return math.ceil(min(rule.labels_per_task or 1 for rule in rules))
    takes_several = plan.sample.of_class(task_class).mean("labels_per_task") > 1.01
    return max(min(rule.min_labels for rule in rules), 2 if takes_several else 1)


def _teams_at(scenario: Scenario, minute: int, task_class: str | None) -> list[Team]:
    able = (team for team in staffed_teams(scenario).values() if task_class is None or team.group.skill(task_class))
    return [team for team in able if team.headcount and on_duty(team)[minute]]
