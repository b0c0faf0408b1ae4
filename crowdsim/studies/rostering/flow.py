"""How many people take each step: an integer flow around the week, whose size does not grow with the roster's."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from typing import Any

from crowdsim.progress import pulse
from crowdsim.studies.rostering.duties import Duty
from crowdsim.studies.rostering.rules import Rules, State, Step

_HEARTBEAT = 0.1  # seconds
_SHARE_DIGITS = 10_000  # the largest denominator of `weekends`


class FlowModel:
    """Flows that fill every post and keep the rule on weekends. A flow may fall into several separate rosters."""

    def __init__(self, rules: Rules, steps: list[Step], fewest: int, most: int) -> None:
        from ortools.sat.python import cp_model  # slow to import, and seldom needed

        self._sat, self._sum = cp_model, cp_model.LinearExpr.sum
        self._model: Any = cp_model.CpModel()
        self._lines = self._model.new_int_var(fewest, most, "")
        self._people = {
            step: self._model.new_int_var(0, rules.posts[step.before.day][step.duty] if step.duty else most, "")
            for step in steps
        }
        self._keep_people_moving()
        self._fill_posts(rules)
        share = Fraction(rules.weekends).limit_denominator(_SHARE_DIGITS)
        weekends = self._total([step for step in steps if step.takes_a_weekend])
        self._model.add(weekends * share.denominator <= self._lines * share.numerator)

    def prefer_few_lines(self) -> None:
        self._model.minimize(self._lines)

    def prefer_low_penalties(self, unit: int = 1) -> None:
        """A larger `unit` leaves out the smaller penalties, which makes for an easier problem."""
        self._model.minimize(self._sum([step.penalty // unit * people for step, people in self._people.items()]))

    def forbid_apart(self, states: Collection[State]) -> None:
        """Somebody must leave these states, unless nobody is in them or nobody is outside them."""
        inside = [step for step in self._people if step.before in states]
        outside = [step for step in self._people if step.before not in states]
        leaving = [step for step in inside if step.after not in states]
        cases = [self._total(leaving) >= 1, self._total(inside) == 0, self._total(outside) == 0]
        holds = [self._model.new_bool_var("") for _ in cases]
        for case, chosen in zip(cases, holds, strict=True):
            self._model.add(case).only_enforce_if(chosen)
        self._model.add_bool_or(holds)

    def solve(self, effort: float, gap: float = 0.0) -> tuple[Counter[Step] | None, float]:
        """The best flow found, if any, and a bound on the objective, which is infinite if there is no flow at all.

        `effort` is in CP-SAT's deterministic seconds, so that the answer does not depend on the computer's speed.
        """
        solver = self._sat.CpSolver()
        solver.parameters.num_workers, solver.parameters.random_seed = 1, 0
        solver.parameters.max_deterministic_time = effort
        solver.parameters.relative_gap_limit = gap
        solver.parameters.catch_sigint_signal = False
        solver.parameters.linearization_level = 2
        solver.parameters.add_lp_constraints_lazily = False
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.search_branching = self._sat.LP_SEARCH
        solver.parameters.cut_level = 0
        status = _solve_unless_stopped(solver, self._model)
        if status == self._sat.INFEASIBLE:
            return None, math.inf
        if status not in (self._sat.OPTIMAL, self._sat.FEASIBLE):
            return None, solver.best_objective_bound
        flow = Counter({step: solver.value(people) for step, people in self._people.items()})
        return +flow, solver.best_objective_bound

    def _total(self, steps: list[Step]) -> Any:
        return self._sum([self._people[step] for step in steps])

    def _keep_people_moving(self) -> None:
        """As many leave each state as come to it, and each line has one Monday."""
        leaving: dict[State, list[Step]] = defaultdict(list)
        coming: dict[State, list[Step]] = defaultdict(list)
        for step in self._people:
            leaving[step.before].append(step)
            coming[step.after].append(step)
        for state, steps in leaving.items():
            self._model.add(self._total(steps) == self._total(coming[state]))
        self._model.add(self._total([step for step in self._people if step.before.day == 0]) == self._lines)

    def _fill_posts(self, rules: Rules) -> None:
        working: dict[tuple[int, Duty | None], list[Step]] = defaultdict(list)
        for step in self._people:
            working[step.before.day, step.duty].append(step)
        for day, posts in enumerate(rules.posts):
            for duty, count in posts.items():
                self._model.add(self._total(working[day, duty]) == count)


def _solve_unless_stopped(solver: Any, model: Any) -> Any:
    """The solver works on another thread, so that this one still hears Ctrl-C and a call to cancel."""
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model)
        try:
            pulse()
            while not wait([solving], _HEARTBEAT).done:
                pulse()
        finally:
            while not solving.done():  # a search that has not yet begun does not hear the first time
                solver.stop_search()
                wait([solving], _HEARTBEAT)
        return solving.result()
