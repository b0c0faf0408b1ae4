"""Find the cheapest plan that seems to meet the targets.

Under each stopping rule the search walks among the plans that are cheaper than the best so far, always on from the one
that comes nearest to meeting the targets. So it crosses plans that fail, and infers no verdict from a neighbour's.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from crowdsim.studies.planning.judging.requirements import Assessment
from crowdsim.studies.planning.searching import moves
from crowdsim.studies.planning.searching.price import Price, post_prices
from crowdsim.studies.planning.searching.race import LOOKS, Race, Result, first_looks
from crowdsim.studies.planning.searching.ranges import Space, value_of
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.studies.variations import Settings

FEW_PLANS = 300  # so few are all tried in the end
_NEAR = 0.7  # a shortfall of about twice what a target allows
_AT_ONCE, _MOST_NEIGHBOURS, _MOST_PLANS = 24, 96, 400  # plans
_LARGE = 100  # posts
_WORTH_A_MOVE, _AFTER_A_FAILURE = 0.005, 0.015  # shares of their pay


@dataclass(eq=False)
class Candidate:
    trial: Trial
    space: Space
    price: Price
    assessment: Assessment
    result: Result | None = None  # None until it matters


class Search:
    def __init__(self, evaluator: Evaluator, spaces: Sequence[Space]) -> None:
        self.evaluator, self.spaces = evaluator, spaces
        self.finer: Space | None = None  # fractions of a label, which are searched last
        self.best: Candidate | None = None
        self._tried: dict[Space, dict[Trial, Candidate]] = {space: {} for space in spaces}
        self._races = {space: Race(evaluator) for space in spaces}
        self._passed: list[Candidate] = []
        self._most_plans = _MOST_PLANS  # for a large rota
        self._least_pay: dict[Space, float] = {}  # for posts, that is still worth trying
        self._least_posts: dict[Space, int] = {}
        self._prices: dict[Trial, Price] = {}
        self._post_prices = post_prices(evaluator.today.scenario)
        self._today = {key: value_of(evaluator.today.scenario, key) for key in spaces[0].values}

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for tried in self._tried.values() for candidate in tried.values()]

    @property
    def is_exhaustive(self) -> bool:
        return sum(space.size for space in self.spaces) <= FEW_PLANS

    def cheapest(self) -> Candidate | None:
        """After `reject`, the next cheapest."""
        self._try((space, space.start) for space in self.spaces)
        while True:
            before = self.best
            for space in sorted(self._tried, key=self._promise):
                self._walk(space)
            if self.best is before:
                break
        if self.is_exhaustive:
            self._try((space, plan) for space in self.spaces for plan in space.every_plan())
        return self.best

    def refine(self, finer: Space) -> None:
        """Search these plans too, from the next call of `cheapest`."""
        self.finer = finer
        self._tried[finer], self._races[finer] = {}, Race(self.evaluator)

    def reject(self, candidate: Candidate, on_fresh_seeds: Assessment) -> None:
        candidate.result, candidate.assessment = "failed", on_fresh_seeds
        self._races[candidate.space].learn_from(candidate.trial, on_fresh_seeds)
        space, plan = candidate.space, candidate.trial.settings
        self._most_plans = max(self._most_plans, len(self._prices) + _MOST_NEIGHBOURS)
        # Hundreds of large rotas cost about the same. If one fails, they would all fail one by one.
        needs_more = _is_large(space, plan) and on_fresh_seeds.lacks_only_time
        if _is_large(space, plan):
            self._least_pay[space] = (1 + _AFTER_A_FAILURE) * self._pay_for_posts(plan)
        if needs_more:
            self._least_posts[space] = _posts(space, plan) + 1
        passed, self._passed, self.best = self._passed, [], None
        for other in passed:
            if other is candidate:
                continue
            if doubts := self._races[other.space].doubts_of(other.trial):
                other.result, other.assessment = "failed", other.assessment.including(doubts)
            else:
                self._accept(other)
        for other in self.candidates:  # what saved too little beside the rejected plan may save much now
            if other.result == "doubtful" and other.assessment.replications < LOOKS[-1]:
                other.result = None
        if needs_more:
            self._try((space, larger) for larger in moves.somewhat_larger(space, plan, _AFTER_A_FAILURE))

    def saves(self, candidate: Candidate) -> bool:
        """A fraction of a label makes a rule harder to follow, so it must save much."""
        if self._is_below_the_floor(candidate.space, candidate.trial):
            return False
        if self.best is None:
            return True
        saves = candidate.price.is_below(self.best.price, settle=candidate.result != "failed")
        is_first_fraction = candidate.space is self.finer and self.best.space is not self.finer
        return saves and (not is_first_fraction or self.saves_much(candidate))

    def saves_much(self, candidate: Candidate) -> bool:
        return self.best is None or candidate.price.is_well_below(self.best.price)

    def _accept(self, candidate: Candidate) -> None:
        self._passed.append(candidate)
        if self.saves(candidate):
            self.best = candidate

    def _promise(self, space: Space) -> tuple[float, ...]:
        tried = self._tried[space].values()
        return min(((one.assessment.shortfall, *one.price.means) for one in tried), default=(math.inf,))

    def _walk(self, space: Space) -> None:
        self._try((space, plan) for plan in (*space.starts, *self._footholds(space)))
        left: set[Candidate] = set()
        idle = 0
        while ahead := [one for one in self._frontier(space) if one not in left]:
            origin = min(ahead, key=lambda one: (one is not self.best, one.assessment.shortfall, one.price.means))
            left.add(origin)
            best, gap, plan = self.best, self._gap(space), origin.trial.settings
            self._try_until_better(space, moves.steps(space, plan))
            # Until some plan passes, giving up would call the targets impossible, so no gap is too wide.
            if self.best is best and not self._has_narrowed(space, gap) and (best is None or gap < 2 * _NEAR):
                self._try_until_better(space, moves.swaps(space, plan, self._post_prices))
            idle = 0 if self.best is not best or self._has_narrowed(space, gap) else idle + 1
            if idle >= self._patience(space, gap):
                return

    def _patience(self, space: Space, gap: float) -> int:
        """Moves without progress, after which a walk ends."""
        if gap >= _NEAR:
            return 1 if self.best else 2
        return 4 if self.best and self.best.space is space else 3

    def _footholds(self, space: Space) -> list[Settings]:
        if self.best is None:
            ample = space.start | {key: space.values[key][-1] for key in space.staff}
            return [space.nearest(self._today), ample]
        same_rota = space.nearest(self.best.trial.settings)
        one_fewer = (space.nearest(same_rota | {key: same_rota[key] - 1}) for key in space.staff)
        return [same_rota, *one_fewer, *moves.more_hands(space, same_rota, self._post_prices)]

    def _frontier(self, space: Space) -> list[Candidate]:
        """The plans to go on from: those that would save, and another rule's best if it is not far behind."""
        tried = self._tried[space].values()
        found = [one for one in tried if one is self.best or self.saves(one)]
        leader = min((one for one in tried if one.result != "failed"), key=lambda one: one.price.means, default=None)
        if leader and self.best and self.best.space is not space and leader.price.is_within_reach(self.best.price):
            found.append(leader)
        return found

    def _gap(self, space: Space) -> float:
        """How near a cheaper plan has come to the targets."""
        gaps = (one.assessment.shortfall for one in self._frontier(space) if one is not self.best)
        return min(gaps, default=0.0 if self.best and self.best.space is space else math.inf)

    def _has_narrowed(self, space: Space, gap: float) -> bool:
        return self._gap(space) < 0.95 * gap - 0.02

    def _try_until_better(self, space: Space, plans: Iterable[Settings]) -> None:
        """A large rota has hundreds of neighbours. They are tried a few at a time, and only those that save most."""
        worthwhile = [plan for plan in plans if self._might_save(space, plan)]
        best = self.best
        if best and len(worthwhile) > _AT_ONCE:
            worthwhile.sort(key=self._pay_for_posts)
        step = math.ceil(len(worthwhile) / _MOST_NEIGHBOURS) or 1
        sample = worthwhile[::step]
        for first in range(0, len(sample), _AT_ONCE):
            self._try((space, plan) for plan in sample[first : first + _AT_ONCE])
            if self.best is not best:
                return

    def _is_below_the_floor(self, space: Space, trial: Trial) -> bool:
        if space not in self._least_pay:
            return False
        is_cheap = self._pay_for_posts(trial.settings) < self._least_pay[space]
        return is_cheap or _posts(space, trial.settings) < self._least_posts.get(space, 0)

    def _pay_for_posts(self, plan: Settings) -> float:
        return sum(price * plan.get(key, 0) for key, price in self._post_prices.items())

    def _might_save(self, space: Space, plan: Settings) -> bool:
        """In a large rota, a saving of a post or two is lost in the chance of the runs, and moves never run out."""
        if self.best is None or not _is_large(space, plan):
            return True
        if len(self._prices) > self._most_plans:
            return False
        best = self.best.trial.settings
        same_rule = all(plan[key] == value for key, value in best.items() if key not in space.staff)
        if not same_rule or self.evaluator.criteria.minimise != "cost":
            return True
        return self._pay_for_posts(plan) <= (1 - _WORTH_A_MOVE) * self._pay_for_posts(best)

    def _try(self, plans: Iterable[tuple[Space, Settings]]) -> None:
        """A first look at each. Then, cheapest first, settle those that would save something."""
        trials = ((space, self.evaluator.trial(plan)) for space, plan in plans)
        new = {trial: space for space, trial in trials if trial and self._is_worth_a_look(space, trial)}
        for trial, (result, first) in first_looks(self.evaluator, list(new)).items():
            self._tried[new[trial]][trial] = Candidate(trial, new[trial], self._prices[trial], first, result)
        for one in sorted((one for one in self.candidates if one.result is None), key=lambda one: one.price.means):
            if self.saves(one):
                one.result, one.assessment = self._races[one.space].run(one.trial, self.saves_much(one))
                if one.result == "passed":
                    self._accept(one)

    def _is_worth_a_look(self, space: Space, trial: Trial) -> bool:
        if trial in self._tried[space] or self._is_below_the_floor(space, trial):
            return False
        price = self._prices.setdefault(trial, Price(trial, self.evaluator))
        others = [key for key in space.values if key not in space.staff]
        alike = (
            one.price
            for one in self._tried[space].values()
            if all(one.trial.settings[key] == trial.settings[key] for key in others)
        )
        return self.best is None or price.might_be_below(self.best.price, alike)


def _is_large(space: Space, plan: Settings) -> bool:
    return _posts(space, plan) >= _LARGE


def _posts(space: Space, plan: Settings) -> int:
    return sum(plan[key] for key in space.staff)
