"""The smallest rolling roster for a week's posts, and the rules that make it no smaller."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from crowdsim.errors import BadValue
from crowdsim.scenario import limits
from crowdsim.scenario.keys.employment import Contract
from crowdsim.studies.rostering.cycles import Walk, closed_walks, joined
from crowdsim.studies.rostering.duties import SATURDAY, Days, Posts, lines_for_hours
from crowdsim.studies.rostering.flow import FlowModel
from crowdsim.studies.rostering.rules import LONE_SHIFT, RULES, Rules, Step
from crowdsim.studies.rostering.spreading import spread_evenly

EFFORT = 6.0  # for each call of CP-SAT, in its deterministic seconds
_TRIES = 8  # flows of one size that fall apart, before a line is added
_FEW_STEPS = 3_000
_CHOICES = (1, 3, None)  # of the shift that follows another, with more steps than that; None for all
_NEARLY_THE_BEST = 0.05  # a roster with this much more penalty than the least is good enough


@dataclass(frozen=True)
class Solution:
    days: Days
    fewest_possible: int  # lines; it is the roster's own number if that is proven to be the smallest


def impossible_rules(posts: Posts, contract: Contract) -> list[str]:
    """The rules that no number of lines can meet. Any other is met once each line has few enough shifts."""
    broken = {
        "days_running": contract.days_running == 0,
        "nights_running": contract.nights_running == 0 and any(duty.is_night for day in posts for duty in day),
        "weekends": contract.weekends == 0 and any(posts[SATURDAY:]),
    }
    return [rule for rule, is_broken in broken.items() if is_broken]


def smallest_roster(posts: Posts, contract: Contract) -> Solution:
    """Raises BadValue for a roster beyond the limits."""
    walk, fewest_possible = _shortest_walk(Rules(posts, contract), tidy=True)
    return Solution([step.duty for step in spread_evenly(walk)], fewest_possible)


def forcing_rules(posts: Posts, contract: Contract, lines: int) -> dict[str, int]:
    """The rules that between them ask for so many lines, each with the number that would do without it.

    None of them can be left out of the answer. It is empty if the hours, or one shift a day, ask for as many.
    """

    def lines_without(lifted: Collection[str]) -> int:
        walk, _ = _shortest_walk(Rules(posts, contract, lifted), tidy=False)
        return min(len(walk) // 7, lines)

    if lines == _plain_bound(Rules(posts, contract, RULES)):
        return {}
    needless: list[str] = []
    for rule in RULES:
        if lines_without([*needless, rule]) == lines:
            needless.append(rule)
    return {rule: lines_without([rule]) for rule in RULES if rule not in needless}


def _plain_bound(rules: Rules) -> int:
    """The fewest lines by counting alone: the hours, the posts of the fullest day, and those of the weekend."""
    fullest = [day.total() for day in rules.posts]
    weekend = max(fullest[SATURDAY:])
    return max(
        lines_for_hours(rules.posts, rules.hours),
        *fullest,
        math.ceil(weekend / rules.weekends - 1e-9) if weekend else 0,
    )


class _Sizing(NamedTuple):
    """A flow with few lines, and the steps among which it was found."""

    flow: Counter[Step]
    steps: list[Step]
    has_every_step: bool

    @property
    def lines(self) -> int:
        return self.flow.total() // 7


def _shortest_walk(rules: Rules, tidy: bool) -> tuple[Walk, int]:
    """Also the fewest lines that are not proven impossible. A tidy walk has a low penalty for its length."""
    sizing, fewest_possible = _smallest_flow(rules)
    lines, stride = sizing.lines, 1
    while lines <= limits.ROSTER_LINES:
        walk, is_impossible = _walk_of(lines, rules, sizing, tidy)
        if walk:
            return walk, fewest_possible
        if is_impossible and sizing.has_every_step:
            fewest_possible = lines + 1  # a roster stays one when an empty line is added, so no shorter one exists
        lines, stride = lines + stride, stride if is_impossible else 2 * stride
    raise _too_long()


def _smallest_flow(rules: Rules) -> tuple[_Sizing, int]:
    """Also a bound on the lines. Where shifts are many, a few changes between them nearly always do as well as all."""
    fewest_possible = _plain_bound(rules)
    if fewest_possible > limits.ROSTER_LINES:
        raise _too_long()
    best = None
    for choices in (None,) if rules.all_steps(_FEW_STEPS) else _CHOICES:
        if (steps := rules.all_steps(limits.ROSTER_STEPS, choices)) is None:
            break
        model = FlowModel(rules, steps, fewest_possible, limits.ROSTER_LINES)
        model.prefer_few_lines()
        flow, bound = model.solve(EFFORT)
        if choices is None and math.isinf(bound):
            raise _too_long()
        if choices is None:
            fewest_possible = max(fewest_possible, math.ceil(bound - 1e-6))
        if flow and (best is None or flow.total() < best.flow.total()):
            best = _Sizing(flow, steps, has_every_step=choices is None)
        if best and best.lines == fewest_possible:
            break
    if best is None:
        cause = f"These shifts can follow each other in too many ways; the limit is {limits.ROSTER_STEPS:,}."
        raise BadValue(cause, "Split the group, or lower `days_running` and `nights_running`.")
    return best, fewest_possible


def _walk_of(lines: int, rules: Rules, sizing: _Sizing, tidy: bool) -> tuple[Walk | None, bool]:
    """One walk of so many lines. If none was found, also whether it is proven that these steps make none."""
    model = FlowModel(rules, sizing.steps, lines, lines)
    known = sizing.flow if sizing.lines == lines else None
    for _ in range(_TRIES):
        flow, bound = (known, 0.0) if known and not tidy else _tidiest_flow(model)
        flow, known = flow or known, None
        if flow is None:
            return None, math.isinf(bound)
        parts = closed_walks(flow)
        whole, *apart = joined(parts, rules)
        if not apart:
            return whole, False
        for part in parts:
            model.forbid_apart({step.before for step in part})
    return None, False


def _tidiest_flow(model: FlowModel) -> tuple[Counter[Step] | None, float]:
    """If the solver cannot weigh every penalty in its time, it weighs only the larger ones."""
    for unit in (1, LONE_SHIFT):
        model.prefer_low_penalties(unit)
        flow, bound = model.solve(EFFORT, _NEARLY_THE_BEST)
        if flow or math.isinf(bound):
            break
    return flow, bound


def _too_long() -> BadValue:
    cause = f"The roster would be over the limit of {limits.ROSTER_LINES:,} lines."
    return BadValue(cause, "Check `hours` and `weekends`, or split the group into several.")
