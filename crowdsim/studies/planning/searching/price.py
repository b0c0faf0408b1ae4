"""Which of two plans on trial is the cheaper, and whether an untried one could be."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from crowdsim.analysis.estimates import student
from crowdsim.analysis.measuring.pay_rates import mean_rate
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import SPENDING
from crowdsim.studies.planning.rota import paid_post_hours, staffed_teams
from crowdsim.studies.planning.searching import harm
from crowdsim.studies.planning.searching.race import LOOKS
from crowdsim.studies.planning.trials import Evaluator, Trial

_SLIGHT = 0.005  # a saving below this share, if it may be chance, is not worth a search's runs
_WORTH_A_CLOSE_CALL = 0.01
_FOR_HALF_THE_CHECKS = 0.01  # of pay and hours. It is more than the overtime that fewer checks usually save
_SPARE = 0.25  # the share of its pay that a first guess at a rota may waste
_ROUNDING = 1e-9
_SURE = 0.75  # the share of walk-ins' and piece-work pay that more posts are taken not to displace


class Price:
    """The measure to minimise, if it is not pay. Then pay, paid hours, posts and labels, in that order.

    Spending is always that of the first look's runs, so that all plans are alike. Fewer checks than today find trouble
    later, so the pay and hours of such a plan carry a surcharge.
    """

    def __init__(self, trial: Trial, evaluator: Evaluator) -> None:
        self.trial, self.evaluator, self.minimise = trial, evaluator, evaluator.criteria.minimise
        self._gaps: dict[tuple[Price, bool], float] = {}

    @cached_property
    def by_run(self) -> np.ndarray:
        scenario, sample = self.trial.scenario, self.trial.first(LOOKS[0])
        cost, hours, labels = (sample.values(name) / periods(scenario) for name in SPENDING)
        posts = sum(team.headcount for team in staffed_teams(scenario).values())
        surcharge = 1 + _FOR_HALF_THE_CHECKS * _halvings_of_checks(self.evaluator.today.scenario, scenario)
        return np.array([surcharge * cost, surcharge * hours, np.full(len(sample), posts), labels])

    @cached_property
    def spending(self) -> tuple[float, ...]:
        return tuple(float(values.mean()) for values in self.by_run)

    @cached_property
    def means(self) -> tuple[float, ...]:
        """For putting plans in a rough order."""
        if self.minimise == "cost":
            return self.spending
        first = self.trial.first(LOOKS[0]).mean(self.minimise)
        return first / periods(self.trial.scenario) if self.minimise == "total_cost" else first, *self.spending

    @cached_property
    def rostered(self) -> tuple[float, float]:
        """The pay and hours of the posts alone, known without a run. A batch's depend on when it ends."""
        scenario = self.trial.scenario
        teams = [] if scenario.is_batch else staffed_teams(scenario).values()
        hours = [(team.headcount * paid_post_hours(scenario, team), mean_rate(team)) for team in teams]
        return sum(own * rate for own, rate in hours), sum(own for own, _ in hours)

    def is_below(self, other: "Price", settle: bool = True) -> bool:
        """Unless told to `settle` it, this makes no further runs."""
        if self.minimise != "cost":
            if (other, settle) not in self._gaps:
                self._gaps[other, settle] = harm.gap(self.evaluator, self.trial, other.trial, settle)
            if abs(self._gaps[other, settle]) > _ROUNDING * other.means[0]:
                return self._gaps[other, settle] < 0
        common = min(len(self.by_run[0]), len(other.by_run[0]))
        for own, others in zip(self.by_run[:, :common], other.by_run[:, :common], strict=True):
            mean, other_mean = float(own.mean()), float(others.mean())
            if math.isclose(mean, other_mean, rel_tol=_ROUNDING):
                continue
            if abs(mean - other_mean) > _SLIGHT * other_mean or ((gap := student(own - others)) and gap.excludes_zero):
                return mean < other_mean
        return False

    def is_well_below(self, other: "Price") -> bool:
        """Given that it is below. This looks at the first thing that the other spends at all."""
        if self.minimise != "cost":
            return True  # no saving in harm is too small to count
        spent = ((own, others) for own, others in zip(self.spending, other.spending, strict=True) if others)
        return any(own < (1 - _WORTH_A_CLOSE_CALL) * others for own, others in islice(spent, 1))

    def is_within_reach(self, other: "Price") -> bool:
        """Whether a better rota under this plan's rule could bring pay and harm below the other's."""
        return self.minimise == "total_cost" and self.means[0] - _SPARE * self.spending[0] < other.means[0]

    def might_be_below(self, other: "Price", alike: Iterable["Price"]) -> bool:
        """Before any run, from its posts and what else was spent by plans that differ from it only in posts."""
        if self.minimise != "cost":
            most = other.means[0] if self.minimise == "total_cost" else self.trial.scenario.targets.cost
            return most is None or self.rostered[0] <= most * (1 + _SPARE)
        part = 0 if other.spending[0] else 1
        to_beat = other.spending[part]
        rest = min((one.spending[part] - one.rostered[part] for one in alike), default=-_SLIGHT * to_beat)
        return self.rostered[part] + min(rest, _SURE * rest) <= to_beat * (1 + _SLIGHT)


def _halvings_of_checks(today: Scenario, plan: Scenario) -> float:
    """Count how many times the plan halves today's checks, at the site that loses most."""
    before = today.check_intervals
    ratios = [every / before.get(site, every) for site, every in plan.check_intervals.items()]
    return math.log2(max([1.0, *ratios]))


def post_prices(scenario: Scenario) -> dict[str, float]:
    """What one post costs on each team: in pay, or if nobody is paid by the hour, in hours."""
    teams = staffed_teams(scenario)
    paid = any(team.per_hour for team in teams.values())
    return {key: paid_post_hours(scenario, team) * (mean_rate(team) if paid else 1) for key, team in teams.items()}
