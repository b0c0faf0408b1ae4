"""The smallest rolling roster for a week's posts, and the rules that make it no smaller."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from crowdsim.errors import BadValue
from crowdsim.scenario import limits
from crowdsim.scenario.keys.employment import Contract
from crowdsim.studies.rostering.cycles import Walk, closed_walks, joined
from crowdsim.studies.rostering.duties import SATURDAY, Days, Posts, lines_for_hours
from crowdsim.studies.rostering.flow import FlowModel
from crowdsim.studies.rostering.rules import RULES, Rules, Step
from crowdsim.studies.rostering.spreading import spread_evenly

EFFORT = 10.0  # for each call of CP-SAT, in its deterministic seconds
_TRIES = 8  # flows of one size that fall apart, before a line is added
_NEARLY_THE_BEST = 0.02  # a roster with this much more penalty than the least is good enough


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


def _shortest_walk(rules: Rules, tidy: bool) -> tuple[Walk, int]:
    """Also the fewest lines that are not proven impossible. A tidy walk has the least penalty for its length."""
    fewest_possible = _plain_bound(rules)
    steps = rules.all_steps(limits.ROSTER_STEPS)
    if steps is None:
        cause = f"These shifts can follow each other in over {limits.ROSTER_STEPS:,} ways, which is the limit."
        raise BadValue(cause, "Use fewer different shifts, or lower `days_running` and `nights_running`.")
    if fewest_possible <= limits.ROSTER_LINES:
        model = FlowModel(rules, steps, fewest_possible, limits.ROSTER_LINES)
        model.prefer_few_lines()
        _, bound = model.solve(EFFORT)
        fewest_possible = max(fewest_possible, math.ceil(min(bound, limits.ROSTER_LINES + 1) - 1e-6))
    lines, stride = fewest_possible, 1
    while lines <= limits.ROSTER_LINES:
        walk, is_impossible = _walk_of(lines, rules, steps, tidy)
        if walk:
            return walk, fewest_possible
        if is_impossible:
            fewest_possible = lines + 1  # a roster stays one when an empty line is added, so no shorter one exists
        lines, stride = lines + stride, stride if is_impossible else 2 * stride
    cause = f"The roster would be over the limit of {limits.ROSTER_LINES:,} lines."
    raise BadValue(cause, "Check `hours` and `weekends`, or split the group into several.")


def _walk_of(lines: int, rules: Rules, steps: list[Step], tidy: bool) -> tuple[Walk | None, bool]:
    """One walk of so many lines. If none was found, also whether it is proven that there is none."""
    model = FlowModel(rules, steps, lines, lines)
    model.prefer_low_penalties()
    for _ in range(_TRIES):
        flow, bound = model.solve(EFFORT, _NEARLY_THE_BEST if tidy else 1.0)
        if flow is None:
            return None, math.isinf(bound)
        parts = closed_walks(flow)
        whole, *apart = joined(parts, rules)
        if not apart:
            return whole, False
        for part in parts:
            model.forbid_apart({step.before for step in part})
    return None, False
