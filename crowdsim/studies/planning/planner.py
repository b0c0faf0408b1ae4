"""The search under one policy, from its first plan to a confirmed one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution.compute import Compute
from crowdsim.scenario.loading import load
from crowdsim.studies.planning.confirmation import FRESH_SEED, Tested, confirm_cheapest, distance
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.explaining.margins import searched_values
from crowdsim.studies.planning.explaining.obstacles import AMPLE, Obstacle, obstacle_to
from crowdsim.studies.planning.searching.ranges import Space
from crowdsim.studies.planning.searching.rules import QUOTA
from crowdsim.studies.planning.searching.search import Search
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.shift_design.ranges import DesignRanges
from crowdsim.studies.shift_design.search import ShiftSearch


@dataclass(frozen=True)
class Plan:
    policy: str
    tested: Tested  # the plan, or if there is none, the nearest miss
    cheaper: list[Tested]  # plans that passed the search, and then did not hold up
    obstacle: Obstacle | None
    search: Search
    fresh: Evaluator

    @property
    def feasible(self) -> bool:
        return self.obstacle is None

    @property
    def price(self) -> tuple[float, ...]:
        return self.fresh.criteria.price(self.tested.outcome)

    @property
    def spaces(self) -> Sequence[Space]:
        """Those that hold the plan's neighbours: fractions of a label only if the plan has one."""
        finer = self.search.finer
        is_whole = finer is None or self.tested.settings[QUOTA] in self.searched[QUOTA]
        return [finer] if finer and not is_whole else self.search.spaces

    @property
    def is_at_the_top(self) -> bool:
        """Whether some team has the most posts that the search could give it."""
        return any(self.tested.settings[key] == self.searched[key][-1] for key in self.search.spaces[0].staff)

    @property
    def unproven(self) -> list[Tested]:
        return [one for one in self.cheaper if one.assessment.verdict == "unclear"]

    @property
    def searched(self) -> dict[str, list[Any]]:
        return searched_values(self.search.spaces)


class Planner:
    """Keeps its runs, so that a second search by other criteria simulates only what is new."""

    def __init__(self, ranges: DesignRanges, policy: str | Policy, compute: Compute) -> None:
        self.ranges, self.policy = ranges, policy_name(policy)
        scenario = ranges.scenario
        self._searched = Evaluator(scenario, policy, compute)
        self._fresh = Evaluator(load(scenario, {"seed": scenario.seed + FRESH_SEED}), policy, compute)

    def fresh(self, criteria: Criteria) -> Evaluator:
        return self._fresh.judging_by(criteria)

    def search(self, criteria: Criteria, widening: int = 1) -> Search:
        evaluator = self._searched.judging_by(criteria)
        spaces = [space.widened(widening) for space in self.ranges.spaces(self.policy)]
        design = self.ranges.design
        return ShiftSearch(evaluator, spaces, design) if design.needs_moves else Search(evaluator, spaces)

    def plan(self, criteria: Criteria) -> Plan:
        """The default ranges come from averages. If they prove to hold too few posts, wider ones are searched."""
        for widening in (1,) if self.ranges.given else (1, AMPLE, AMPLE**2):
            plan = self._plan(self.search(criteria, widening), self.fresh(criteria))
            if not (plan.obstacle and plan.obstacle.lacks_posts and plan.is_at_the_top):
                break
        return plan

    def _plan(self, search: Search, fresh: Evaluator) -> Plan:
        whole = search.cheapest() or min(search.candidates, key=distance, default=None)
        if whole and (fractions := self.ranges.fractions(search.spaces, whole.trial.settings)):
            search.refine(fractions)
        tested, cheaper = confirm_cheapest(search, fresh)
        obstacle = None if tested.assessment.verdict == "met" else obstacle_to(tested, search, fresh)
        return Plan(self.policy, tested, cheaper, obstacle, search, fresh)
